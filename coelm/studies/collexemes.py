"""The three collexeme analyses of Stefanowitsch and Gries. Each gives rows, with the strongest first."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from coelm.corpus.tally import LemmaCounts, Tally
from coelm.errors import CorpusError, PatternError, SettingsError
from coelm.matching.hits import FilledSlot, Hit, Token
from coelm.reading.tagset import UPOS
from coelm.studies.contingency import Association, association, holm
from coelm.studies.results import Result
from coelm.studies.search import Search, check_lemmas
from coelm.words.table import Needs

Row = dict[str, Any]

_MOST_FILLERS = 0.95
_LEAST_EXPECTED = 1
"""A word that never fills the slot has a row if chance would have put it there so often."""


def find_collexemes(searches: Sequence[Search], slots: Sequence[str], total: str = "auto") -> Result:
    """Return a simple analysis for one search, a distinctive one for several, or a covarying one for two slots."""
    labels = [search.form.label for search in searches]
    if len(slots) > (2 if len(searches) == 1 else 1) or len(set(slots)) < len(slots):
        raise SettingsError("Name one --slot, or for a covarying analysis of one pattern, two different ones.")
    if len(set(labels)) < len(labels):
        raise SettingsError("A pattern is compared with itself. Name another one after --against.")
    is_simple = len(searches) == 1 and len(slots) < 2
    if total != "auto" and not is_simple:
        raise SettingsError("--total is for a simple analysis. The others count the hits alone. Leave it out.")
    slots = slots or [searches[0].main_slot()]
    for search in searches:
        for slot in slots:
            search.check_slot(slot)

    lemmas: LemmaCounts = Counter()
    found = [_fillers(search, slots, Tally(lemmas=lemmas if is_simple else None)) for search in searches]
    size = hit_count = sum(map(len, found))
    if is_simple:
        if any(len(filler.tokens) > 1 and " " in filler.text for (filler,) in found[0]):
            raise PatternError(f"The slot {slots[0]} takes several words. Name a slot of one word, or a phrase as NP.")
        rows, size, counted = simple([token for (filler,) in found[0] for token in filler.tokens], lemmas, total)
        title = f"The words that the slot {slots[0]} of {labels[0]} attracts"
    elif len(searches) > 1:
        rows = distinctive({label: [each.lemmas for (each,) in own] for label, own in zip(labels, found, strict=True)})
        title = f"The words in the slot {slots[0]} that prefer {' or '.join(labels)}"
        counted = "the hits of all the constructions that fill the slot"
    else:
        rows = covarying([(first.lemmas, second.lemmas) for first, second in found[0]])
        title = f"The words that go together in the slots {' and '.join(slots)} of {labels[0]}"
        counted = "the hits that fill both slots"
    figures = {"hits": hit_count, "total": size, "total_counts": counted} | searches[0].precision()
    return Result("collexemes", title, list(rows[0]), rows, 1 if is_simple else 2, figures)


def fillers_of_each_slot(search: Search) -> dict[str, list[Row]]:
    """Return the simple analysis of every open slot in short, under a name such as "1: ADJ"."""
    steps = {search.form.columns.get(step.slot, ""): step for step in search.form.steps if not step.is_fixed}
    steps.pop("", None)
    if not steps:
        raise PatternError(f'"{search.form}" has no open slot to fill. Put a tag or * in it, as in "as ADJ as".')
    lemmas: LemmaCounts = Counter()
    filled: dict[str, dict[object, tuple[Token, ...]]] = {name: {} for name in steps}
    for hit in search.hits(Needs.LEMMAS, Tally(lemmas=lemmas)):
        for name in hit.columns.keys() & steps:
            filled[name][_place(hit, [name])] = hit.columns[name].tokens

    tables = {}
    for number, (name, step) in enumerate(steps.items(), 1):
        tokens = [token._replace(lemma=token.lemma or token.form) for own in filled[name].values() for token in own]
        tables[f"{number}: {step.name or step.label}"] = [
            {
                "word": row["word"],
                "in_slot": row["together"],
                "in_corpus": row["together"] + row["word_elsewhere"],
                "strength": -row["g2"] if row["direction"] == "repelled" else row["g2"],
            }
            for row in (simple(tokens, lemmas, "auto")[0] if tokens else ())
            if row["together"]
        ]
    return tables


def _fillers(search: Search, slots: Sequence[str], tally: Tally) -> list[list[FilledSlot]]:
    """Return what fills the slots in each hit that fills them all."""
    fillers = {}
    for hit in search.hits(Needs.LEMMAS, tally):
        if hit.columns.keys() >= set(slots):
            for slot in slots:
                check_lemmas(hit, slot)
            fillers[_place(hit, slots)] = [hit.columns[slot] for slot in slots]
    if not fillers:
        raise CorpusError(f"{search.form.label} has no hit that fills {' and '.join(slots)}. Try it with coelm search.")
    return list(fillers.values())


def _place(hit: Hit, slots: Sequence[str]) -> tuple[object, ...]:
    """Return a value that is equal for hits with the very same words in some slots, since those count once."""
    return hit.number, *((slot.start, slot.end, slot.tokens) for slot in map(hit.columns.__getitem__, slots))


def simple(fillers: Sequence[Token], lemmas: LemmaCounts, total: str) -> tuple[list[Row], int, str]:
    """Return the rows for the words that a slot attracts or repels, the table's total, and what that total counts.

    `lemmas` counts the corpus. `total` is "auto", "words", some UPOS tags, or a number.
    """
    tags = _tags_counted(fillers, total)

    def is_counted(tag: str, is_word: bool) -> bool:
        return is_word if tags is None else tag in tags

    # A word that fills the slot under another tag counts with all its uses under that tag.
    as_fillers = {(filler.lemma, filler.upos) for filler in fillers}
    in_corpus = Counter[str]()
    for (lemma, tag, is_word), count in lemmas.items():
        if is_counted(tag, is_word) or (lemma, tag) in as_fillers:
            in_corpus[lemma] += count

    in_slot = Counter(filler.lemma for filler in fillers)
    in_corpus |= in_slot  # Hits that overlap can share a word.
    size = int(total) if total.isdecimal() else in_corpus.total()
    least = len(fillers) + max(in_corpus[lemma] - count for lemma, count in in_slot.items())
    if size < least:
        raise SettingsError(f"--total {total} is less than the counts that it must hold. Make it at least {least}.")
    counted = "all words" if tags is None else f"the words tagged {' or '.join(tags)}"
    if total.isdecimal():
        counted = f"the number that was given. A word's frequency counts {counted}"
    words = [
        word for word, count in in_corpus.items() if word in in_slot or count * len(fillers) >= _LEAST_EXPECTED * size
    ]
    words = [word for word in words if in_corpus[word] - in_slot[word] <= size - len(fillers)]
    tables = [({"word": word}, association(in_slot[word], in_corpus[word], len(fillers), size)) for word in words]
    return _ranked(tables), size, counted


def _tags_counted(fillers: Sequence[Token], total: str) -> Collection[str] | None:
    """Return the UPOS tags of the words that are counted, or None for all words."""
    if total == "words":
        return None
    if total != "auto" and not total.isdecimal():
        named = total.upper().replace(",", " ").split()
        if not named or not set(named) <= set(UPOS):
            raise SettingsError(
                f"--total {total} is not understood. Pass auto, words, a tag such as VERB, or a number."
            )
        return named
    tags = []
    covered = 0
    for tag, count in Counter(filler.upos for filler in fillers).most_common():
        if covered < _MOST_FILLERS * len(fillers):
            tags.append(tag)
            covered += count
    return tags


def distinctive(fillers: Mapping[str, Sequence[str]]) -> list[Row]:
    """Return how each lemma goes with each construction that it fills, as against the others.

    Of two constructions, a word has a row only for the one that it prefers, since the other's is its mirror image.
    """
    counts = {name: Counter(own) for name, own in fillers.items()}
    overall = sum(counts.values(), Counter[str]())
    total = overall.total()
    tables = []
    for lemma, with_word in overall.items():
        own = [
            ({"construction": name, "word": lemma}, association(here[lemma], with_word, len(fillers[name]), total))
            for name, here in counts.items()
        ]
        tables += [max(own, key=lambda table: table[1].strength)] if len(counts) == 2 else own
    names = list(fillers)
    return sorted(_ranked(tables), key=lambda row: names.index(row["construction"]))


def covarying(pairs: Sequence[tuple[str, str]]) -> list[Row]:
    """Return how the lemmas of two slots go together, within the construction."""
    firsts, seconds = (Counter(lemmas) for lemmas in zip(*pairs, strict=True))
    return _ranked(
        [
            ({"word": first, "partner": second}, association(count, firsts[first], seconds[second], len(pairs)))
            for (first, second), count in Counter(pairs).items()
        ]
    )


def _ranked(tables: Sequence[tuple[Row, Association]]) -> list[Row]:
    ranked = sorted(tables, key=lambda table: (-table[1].strength, *table[0].values()))
    adjusted = holm([measures.log10_p for _, measures in ranked])
    return [
        labels | measures._asdict() | {"log10_p_adjusted": p}
        for (labels, measures), p in zip(ranked, adjusted, strict=True)
    ]
