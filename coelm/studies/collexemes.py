"""The three collexeme analyses of Stefanowitsch and Gries. Each returns rows, with the strongest first."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from coelm.errors import SettingsError
from coelm.reading.tagset import UPOS
from coelm.studies.contingency import Association, association
from coelm.studies.hits import HitSlot

Row = dict[str, Any]

_MOST_FILLERS = 0.95


def simple(fillers: Sequence[HitSlot], lemmas: Counter[tuple[str, str]], total: str) -> tuple[list[Row], int, str]:
    """Return the rows for the words that fill a slot, the table's total, and what that total counts.

    `lemmas` counts the corpus's words by lemma and tag. `total` is "auto", "words", some UPOS tags, or a number.
    """
    tags = _tags_counted(fillers, total)
    in_corpus = Counter[str]()
    for (lemma, tag), count in lemmas.items():
        if tags is None or tag in tags:
            in_corpus[lemma] += count
    # A filler with another tag is a use of its lemma too, or else the four counts would not add up.
    in_corpus.update(filler.lemma for filler in fillers if tags is not None and filler.upos not in tags)
    in_slot = Counter(filler.lemma for filler in fillers)
    size = int(total) if total.isdecimal() else in_corpus.total()
    least = len(fillers) + max(in_corpus[lemma] - count for lemma, count in in_slot.items())
    if size < least:
        raise SettingsError(f"--total {total} is less than the counts that it must hold. Make it at least {least}.")
    counted = "all words and punctuation marks" if tags is None else f"the words tagged {' or '.join(tags)}"
    tables = [
        ({"word": lemma}, association(count, in_corpus[lemma], len(fillers), size)) for lemma, count in in_slot.items()
    ]
    return (
        _ranked(tables),
        size,
        f"the number that was given. A word's frequency counts {counted}" if total.isdecimal() else counted,
    )


def _tags_counted(fillers: Sequence[HitSlot], total: str) -> Collection[str] | None:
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


def distinctive(fillers: Mapping[str, Sequence[HitSlot]]) -> list[Row]:
    """Return how each word goes with each construction, as against the others.

    Of two constructions, a word has a row only for the one that it prefers, since the other's is its mirror image.
    """
    counts = {name: Counter(filler.lemma for filler in own) for name, own in fillers.items()}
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
    return [labels | measures._asdict() for labels, measures in ranked]
