"""The work of `coelm collexemes`."""

from collections import Counter
from collections.abc import Sequence

from coelm.errors import CorpusError, PatternError, SettingsError
from coelm.patterns.definitions import Definition
from coelm.reports.results import Result
from coelm.studies import collexemes
from coelm.studies.hits import HitSlot, Tally
from coelm.workflows.studies import Finding, Study


def find_collexemes(patterns: Sequence[str], study: Study, slots: Sequence[str], total: str = "auto") -> Result:
    """Return a simple analysis for one pattern, a distinctive one for several, or a covarying one for two slots."""
    if len(slots) > (2 if len(patterns) == 1 else 1) or len(set(slots)) < len(slots):
        raise SettingsError("Name one --slot, or for a covarying analysis of one pattern, two different ones.")
    if len(set(patterns)) < len(patterns):
        raise SettingsError("A pattern is compared with itself. Name another one after --against.")
    is_simple = len(patterns) == 1 and len(slots) < 2
    if total != "auto" and not is_simple:
        raise SettingsError("--total is for a simple analysis. The others count the hits alone. Leave it out.")
    findings = [Finding(study, pattern, Tally(lemmas=Counter() if is_simple else None)) for pattern in patterns]
    slots = slots or [_default_slot(findings[0])]
    for finding in findings:
        for slot in slots:
            finding.slots.check(slot)
    fillers = {pattern: _fillers(finding, pattern, slots) for pattern, finding in zip(patterns, findings, strict=True)}
    own = fillers[patterns[0]]
    size = sum(map(len, fillers.values()))
    if is_simple:
        if any(" " in filler.lemma and " " in filler.text for (filler,) in own):
            raise PatternError(f"The slot {slots[0]} takes several words. Name a slot of one word, or a phrase as NP.")
        rows, size, counted = collexemes.simple(
            [filler for (filler,) in own], findings[0].tally.lemmas or Counter(), total
        )
        title = f"The words that the slot {slots[0]} of {patterns[0]} attracts"
    elif len(patterns) > 1:
        rows = collexemes.distinctive({pattern: [filler for (filler,) in each] for pattern, each in fillers.items()})
        title = f"The words in the slot {slots[0]} that prefer {' or '.join(patterns)}"
        counted = "the hits of all the constructions that fill the slot"
    else:
        rows = collexemes.covarying([(first.lemma, second.lemma) for first, second in own])
        title = f"The words that go together in the slots {' and '.join(slots)} of {patterns[0]}"
        counted = "the hits that fill both slots"
    figures = {"hits": sum(map(len, fillers.values())), "total": size, "total_counts": counted}
    return Result("collexemes", title, rows, 1 if is_simple else 2, figures | study.precision())


def _default_slot(finding: Finding) -> str:
    """Return the slot of a named construction's main word, or a pattern's only slot, or its only named one."""
    names = finding.slots.names
    if isinstance(finding.query, Definition) and finding.query.head in names:
        return finding.query.head
    named = [name for name in names if name.isidentifier() and not name.isupper()]
    if len(names) == 1 or len(named) == 1:
        return (named or names)[0]
    advice = f"Pass --slot with one of: {', '.join(names)}." if names else "Put a tag in it, as in verb:VERB."
    raise PatternError(f"The pattern has {len(names)} open slots. {advice}")


def _fillers(finding: Finding, pattern: str, slots: Sequence[str]) -> list[tuple[HitSlot, ...]]:
    """Return what fills the slots in each hit. Hits that have the very same words in them count once."""
    fillers = []
    seen: set[tuple[HitSlot, ...]] = set()
    finding.tally.documents = []  # The hits then know their documents' numbers.
    document = None
    for hit in finding.hits_with_lemmas(slots):
        if hit.document != document:
            document = hit.document
            seen.clear()
        if (own := tuple(hit.slots[slot] for slot in slots)) not in seen:
            seen.add(own)
            fillers.append(own)
    if not fillers:
        raise CorpusError(f"{pattern} has no hit that fills {' and '.join(slots)}. Try it with coelm search.")
    return fillers
