"""Finds a word's company: the words that stand near it, and the constructions that it prefers."""

from collections import Counter
from typing import Any

import numpy as np

from coelm.corpus.collection import Collection
from coelm.corpus.tally import LemmaCounts, Tally
from coelm.errors import CorpusError
from coelm.inventory.inventory import Inventory
from coelm.studies.contingency import log_dice, log_likelihood
from coelm.studies.results import Result
from coelm.studies.search import Search, neighbours
from coelm.words.characters import fold, word_key
from coelm.words.table import Needs


def collocates(search: Search, left: int, right: int) -> Result:
    """Return a row for each lemma within so many words of a hit, in its sentence. The highest logDice comes first.

    A word that lies in the windows of two hits counts once.
    """
    lemmas: LemmaCounts = Counter()
    seen: dict[tuple[int, int], tuple[str, bool]] = {}
    for hit in search.hits(Needs.LEMMAS, Tally(lemmas=lemmas, wants_sentences=True)):
        for offset, lemma, is_before in neighbours(hit, left, right):
            seen[hit.number, offset] = lemma, is_before
    totals = search.totals()
    if not totals["hits"]:
        raise CorpusError(f"{search.form.label} has no hit. Try it with coelm search.")
    in_corpus = _by_lemma(lemmas)
    sides = Counter(seen.values())
    rows = []
    for lemma, together in Counter(lemma for lemma, _ in seen.values()).items():
        frequency = max(together, in_corpus[lemma])
        row: dict[str, Any] = {
            "word": lemma,
            "together": together,
            "left": sides[lemma, True],
            "right": sides[lemma, False],
        }
        rows.append(row | _measures(together, frequency, totals["hits"], len(seen), totals["words"]))
    rows.sort(key=lambda row: (-row["log_dice"], row["word"]))
    title = f"The words near {search.form.label}"
    return Result.of("collocates", title, rows, ["word"], totals | {"window_left": left, "window_right": right})


def sketch(word: str, inventory: Inventory, corpus: Collection) -> Result:
    """Return a row for each slot of a construction that a lemma fills, or whose phrase it heads, by logDice."""
    lemmas: LemmaCounts = Counter()
    tally = Tally(lemmas=lemmas)
    sizes = np.zeros(len(inventory), np.int64)
    together = Counter[tuple[str, str]]()
    examples: dict[tuple[str, str], str] = {}
    for hits in corpus.hits(inventory, Needs.LEMMAS, tally):
        sizes += np.bincount(hits.ids, minlength=len(inventory))
        is_word = (hits.table.lemmas or hits.table.words).keys == np.uint64(word_key(word))
        so_far = np.append(0, is_word.cumsum())
        for hit in hits.where(so_far[hits.ends] > so_far[hits.starts]):
            for name in {
                slot.column or slot.name
                for slot in hit.slots
                if (slot.lemmas or slot.forms) == fold(word) and (slot.column or slot.fixed)
            }:
                together[hit.label, name] += 1
                if (hit.label, name) not in examples or 20 < len(hit.text) < len(examples[hit.label, name]):
                    examples[hit.label, name] = " ".join(hit.text.split())
    frequency = _by_lemma(lemmas)[fold(word)]
    if not frequency:
        raise CorpusError(f'The corpus has no word with the lemma "{word}". Give its dictionary form.')
    rows: list[dict[str, Any]] = []
    for (label, slot), count in together.items():
        uses = int(sizes[inventory.ids[label]])
        row: dict[str, Any] = {"construction": label, "slot": slot, "together": count, "uses": uses}
        row |= _measures(min(count, frequency), frequency, uses, uses, tally.words)
        rows.append(row | {"example": examples[label, slot]})
    rows.sort(key=lambda row: (-row["log_dice"], row["construction"], row["slot"]))
    figures = {"frequency": frequency, "words": tally.words}
    return Result.of("sketch", f"The constructions that {word} prefers", rows, ["construction", "slot"], figures)


def _by_lemma(lemmas: LemmaCounts) -> Counter[str]:
    counts = Counter[str]()
    for (lemma, _, is_word), count in lemmas.items():
        counts[lemma] += count * is_word
    return counts


def _measures(together: int, frequency: int, hits: int, places: int, words: int) -> dict[str, Any]:
    """Return a word's association with `hits` that have so many `places` for it, in a corpus of so many `words`."""
    return {
        "frequency": frequency,
        "expected": frequency * places / words,
        "log_dice": log_dice(together, frequency, hits),
        "g2": log_likelihood(together, places, frequency - together, max(words - places, frequency - together)),
    }
