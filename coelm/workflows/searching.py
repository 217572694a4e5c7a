"""The work of `coelm search` and `coelm compare`: concordances, counts, slot fillers and key constructions."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from coelm.corpus.sampling import sample_stream
from coelm.errors import CorpusError, PatternError, SettingsError
from coelm.inventory.inventory import Inventory
from coelm.patterns.definitions import Definition
from coelm.patterns.pattern import Query
from coelm.reports.results import Result
from coelm.studies.association import ConstructionCounts, Filler, KeyConstruction, collostructions, keyness
from coelm.studies.concordance import sort_key, split_order
from coelm.studies.counts import frequency_list, rates
from coelm.studies.hits import Hit, Tally
from coelm.words.pieces import in_pieces
from coelm.workflows.inputs import CorpusInput
from coelm.workflows.studies import Finding, Study


def concordance(
    finding: Finding, sample_size: int | None = None, seed: int = 0, order: str | None = None, with_slots: bool = False
) -> Iterable[Hit]:
    """Return the hits, or `sample_size` of them drawn by `seed`. Unless they are sampled or sorted, they are lazy."""
    slot, _ = split_order(order or "match")
    if slot:
        finding.slots.check(slot)
    lines: Iterable[Hit] = finding.hits(with_slots or bool(slot))
    if sample_size:
        lines = sample_stream(lines, sample_size, seed)
    return sorted(lines, key=sort_key(order)) if order else lines


def count_by(pattern: str, study: Study, by: Sequence[str], seed: int = 0) -> Result:
    """Return a row for each group, with its hits, its words, and its rate with an interval."""
    finding = Finding(study, pattern, Tally(documents=[]))
    by = list(dict.fromkeys(by))
    of_hits = list(filter(finding.is_of_hits, by))
    of_documents = [name for name in by if name not in of_hits]
    found = finding.hits(with_slots=any(name in finding.slots.names for name in by))
    hits = [(hit.document, tuple(finding.value(name, hit) for name in of_hits)) for hit in found]
    documents = finding.tally.documents
    if not documents:
        raise CorpusError("The corpus is empty. Name one that has text.")
    groups = [tuple(study.fields.value(name, each.id, each.metadata) for name in of_documents) for each in documents]
    for place, name in enumerate(of_documents):
        if all(group[place] is None for group in groups):
            known = [key for document in documents for key in document.metadata]
            raise study.fields.refuse_missing(name, [*known, *finding.slots.names, *study.coding.columns])
    rows = []
    for (group, kind), rate in rates(documents, groups, hits, seed).items():
        values = dict(zip([*of_documents, *of_hits], group + kind, strict=False))
        labels = {f"meta_{name}" if name in rate._fields else name: values.get(name) for name in by}
        rows.append(labels | rate._asdict())
    return Result("rates", f"{pattern}, by {' and '.join(by)}", rows, len(by), totals(finding))


def count_fillers(pattern: str, study: Study, slot: str, by_lemma: bool) -> Result:
    """Return the frequency list of what fills a slot."""
    finding = Finding(study, pattern, Tally(documents=[]))
    finding.slots.check(slot)
    hits = finding.hits_with_lemmas([slot]) if by_lemma else finding.hits(with_slots=True)
    fillers = [(hit.document, hit.slots[slot]) for hit in hits if slot in hit.slots]
    texts = ((number, filler.lemma if by_lemma else filler.form) for number, filler in fillers)
    rows = frequency_list(finding.tally.documents or [], texts)
    figures = {"tokens": len(fillers), "types": len(rows), "hapaxes": Counter(row.tokens for row in rows)[1]}
    title = f"The {'lemmas' if by_lemma else 'forms'} in the slot {slot} of {pattern}"
    return Result("frequencies", title, [row._asdict() for row in rows], 1, totals(finding) | figures)


def totals(finding: Finding) -> dict[str, float]:
    """Return the figures of a search that has ended."""
    tally = finding.tally
    return {"hits": tally.hits, "words": tally.words, "per_million": tally.per_million} | finding.study.precision()


def find_fillers(pattern: str, study: Study) -> dict[str, list[Filler]]:
    """Return, for each open slot of a pattern, the words that fill it, with the most attracted first."""
    if study.coded:
        raise SettingsError("--fillers reads no coded sheet. Use --frequencies SLOT, or coelm collexemes.")
    finding = Finding(study, pattern)
    query = finding.query if isinstance(finding.query, Definition) else Query.of(finding.query)
    if all(step.is_fixed for step in query.steps):
        raise PatternError(f'"{pattern}" has no open slot to fill. Put a tag or * in it, as in "as ADJ as".')
    if study.corpus.indexes and not study.where:
        return collostructions(query, study.corpus.tagged_in_pieces(needs=query.needs))
    return collostructions(query, study.corpus.tag(in_pieces(finding.documents()), needs=query.needs))


def compare_corpora(corpora: CorpusInput, inventory: Inventory) -> list[KeyConstruction]:
    """Return the constructions, from the most typical of the first source to the most typical of the second."""
    first, second = (
        ConstructionCounts(inventory, replace(corpora, sources=[source]).tagged(inventory), str(source))
        for source in corpora.sources
    )
    return keyness(inventory, first, second)
