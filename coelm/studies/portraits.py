"""Makes an induced entry readable: its commonest forms, how freely it varies, and the known entry that it is.

A pattern finds its words in one order. So variation is measured on all uses in which the same lemmas hang together in
the tree as they do in the pattern's hits, in whatever order and form.
"""

import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from functools import reduce
from itertools import islice, pairwise, product
from typing import Any, NamedTuple

import numpy as np

from coelm.corpus.choosing import EXPLAINED
from coelm.corpus.collection import Collection
from coelm.inventory.inventory import Inventory
from coelm.matching.hits import Hit, Hits
from coelm.reading.documents import Document
from coelm.storage import RESOURCES
from coelm.studies.explanation import EVERYDAY
from coelm.studies.results import Result
from coelm.words.characters import fold
from coelm.words.table import Needs

STORED = RESOURCES / "portraits-en-trees.json.gz"
"""`scripts/portraits.py` makes this from the six corpora."""
_SAMPLE = 60
_COMPARED = 8
"""So many hits of an entry are compared with the known entries, of which one must fit most."""
_MOST_WAYS = 20
_VARIATION = ("inflected", "passive", "reordered", "interrupted")


class _Use(NamedTuple):
    lot: float
    """A random number of its sentence. Those with the lowest make the sample."""
    words: tuple[str, ...]
    """The forms of the fixed words, in the pattern's order."""
    spelling: str
    is_passive: bool
    is_reordered: bool
    is_interrupted: bool


class _Entry:
    """Gathers a sample of one construction's uses."""

    def __init__(self) -> None:
        self.skeletons: dict[tuple[int, ...], set[tuple[Any, ...]]] = defaultdict(set)
        """For the lemma keys of a hit's fixed words, the ways in which they were linked."""
        self.uses: list[_Use] = []
        self.hits: list[tuple[float, str, frozenset[int]]] = []
        """A lot, a sentence, and the offsets there of a hit's fixed words."""
        self.bar = 1.0

    def thin(self) -> None:
        self.hits = sorted(self.hits, key=lambda hit: hit[0])[:_COMPARED]
        if len(self.uses) > _SAMPLE:
            self.uses.sort()
            self.uses, self.bar = self.uses[:_SAMPLE], self.uses[_SAMPLE].lot


def portraits(inventory: Inventory, corpus: Collection) -> Result:
    """Return a row for each construction that has no name. Without a corpus, en-trees has them ready."""
    rows = _measured(inventory, corpus) if corpus.sources else stored_portraits(inventory)
    return Result.of("portraits", "The forms of each construction, and what it is known as", rows, ["construction"], {})


def stored_portraits(inventory: Inventory) -> list[dict[str, Any]]:
    """Return the rows that ship with the package if they are this inventory's, and otherwise none."""
    stored = json.loads(gzip.decompress(STORED.read_bytes())) if "shapes" in inventory.about else {}
    return stored["rows"] if stored and stored["fingerprint"] == inventory.fingerprint else []


def _measured(inventory: Inventory, corpus: Collection) -> list[dict[str, Any]]:
    entries = {id: _Entry() for id, each in enumerate(inventory) if not each.name}
    counts = np.zeros(len(inventory), int)
    rng = np.random.default_rng(0)
    for hits in corpus.hits(inventory, Needs.TREES):
        counts += np.bincount(hits.ids, minlength=len(inventory))
        if hits.table.lemmas and hits.table.heads is not None:
            _Batch(hits, rng.random(len(hits.table.words.sentences))).add_to(entries)
    links = _known_as(entries, corpus) if corpus.language in ("", "en") else {}
    unknown = dict.fromkeys(("relation", "known_as", "meaning"))
    return [
        {
            "construction": inventory.labels[id],
            "uses": int(counts[id]),
            **_variation(entry.uses),
            **links.get(id, unknown),
        }
        for id, entry in entries.items()
    ]


class _Batch:
    """Finds the uses in one word table."""

    def __init__(self, hits: Hits, lots: np.ndarray) -> None:
        table = hits.table
        assert table.lemmas and table.relations and table.heads is not None
        self._hits, self._words, self._lots, self._keys = hits, table.words, lots, table.lemmas.keys
        self._heads = [*table.heads.tolist(), -1]
        self._sentences = np.repeat(np.arange(len(table.words.sentences) - 1), np.diff(table.words.sentences))
        self._passives = set(table.heads[table.relations.where(lambda name: name.endswith(":pass"))].tolist())
        order = self._keys.argsort(kind="stable")
        keys, firsts = np.unique(self._keys[order], return_index=True)
        self._places = dict(zip(keys.tolist(), np.split(order, firsts[1:]), strict=False))

    def add_to(self, entries: dict[int, _Entry]) -> None:
        bars = np.array([entries[id].bar if id in entries else 0 for id in range(len(self._hits.patterns))])
        hits = self._hits.where(self._lots[self._sentences[self._hits.starts]] < bars[self._hits.ids])
        for hit, id in zip(hits, hits.ids.tolist(), strict=True):
            place = hit.place
            if words := [place.origin + slot.head for slot in hit.slots if slot.fixed]:
                entries[id].skeletons[tuple(self._keys[words].tolist())].add(self._links(words))
                offsets = frozenset((place.offsets[words] - place.offsets[place.sentence.start]).tolist())
                entries[id].hits.append((self._lots[self._sentences[words[0]]], place.sentence_text, offsets))
        for entry in entries.values():
            for keys, ways in entry.skeletons.items():
                entry.uses += self._uses(keys, ways, entry.bar)
            entry.thin()

    def _links(self, words: Sequence[int]) -> tuple[Any, ...]:
        """Return for each word which of the others is its head, its head's head, or a dependent of its head."""
        heads = [self._heads[word] for word in words]
        return tuple(
            tuple((head == other, self._heads[head] == other, head == self._heads[other]) for other in words)
            for head in heads
        )

    def _uses(self, keys: tuple[int, ...], ways: set[tuple[Any, ...]], bar: float) -> Iterator[_Use]:
        if not all(key in self._places for key in keys):
            return
        places = [self._places[key] for key in keys]
        rarest, *others = sorted((self._sentences[own] for own in places), key=len)
        shared = reduce(np.intersect1d, others, np.unique(rarest[self._lots[rarest] < bar]))
        for sentence in shared.tolist():
            first, end = self._words.sentences[sentence : sentence + 2]
            choices = (own[slice(*own.searchsorted([first, end]))].tolist() for own in places)
            for words in islice(product(*choices), _MOST_WAYS):
                links = self._links(words)
                is_close = _are_all_tied(links) or max(words) - min(words) < len(words)
                if links in ways and is_close and len(set(words)) == len(words):
                    yield self._use(self._lots[sentence], words)
                    break

    def _use(self, lot: float, words: Sequence[int]) -> _Use:
        forms = {word: fold(self._words.form(word)) for word in words}
        in_order = sorted(words)
        spelling = forms[in_order[0]]
        spelling += "".join(f" {'… ' * (word > before + 1)}{forms[word]}" for before, word in pairwise(in_order))
        is_reordered = in_order != list(words)
        is_interrupted = "…" in spelling and not is_reordered
        return _Use(
            lot, tuple(forms.values()), spelling, bool(self._passives & set(words)), is_reordered, is_interrupted
        )


def _are_all_tied(links: tuple[Any, ...]) -> bool:
    """Return whether each word has some link to another, given what `_Batch._links` returns."""
    pairs = [
        (one, other) for one, row in enumerate(links) for other, link in enumerate(row) if one != other and any(link)
    ]
    return len({word for pair in pairs for word in pair}) == len(links)


def _variation(uses: Sequence[_Use]) -> dict[str, Any]:
    """Return the commonest forms, and the share of the uses that vary in each way."""
    if not uses:
        return {"forms": None, "sampled": 0, **dict.fromkeys(_VARIATION)}
    ((usual, _),) = Counter(use.words for use in uses).most_common(1)
    varies = [(use.words != usual, use.is_passive, use.is_reordered, use.is_interrupted) for use in uses]
    forms = "; ".join(spelling for spelling, _ in Counter(use.spelling for use in uses).most_common(3))
    return {
        "forms": forms,
        "sampled": len(uses),
        **dict(zip(_VARIATION, np.mean(varies, 0).round(2).tolist(), strict=True)),
    }


def _known_as(entries: dict[int, _Entry], corpus: Collection) -> dict[int, dict[str, Any]]:
    """Return, by an entry's id, the entry of en-idioms or en-named that most of its hits are hits of too."""
    known = copy(Inventory.load(EXPLAINED))
    known.keeps_literal_uses = True  # The question is which entry it is, and not how it is meant here.
    is_telling = np.array([each.frequency < EVERYDAY for each in known])
    sampled = [(id, text, offsets) for id, entry in entries.items() for _, text, offsets in entry.hits]
    votes: dict[int, Counter[tuple[str, bool]]] = defaultdict(Counter)
    for hits in corpus.of(Document(str(id), text) for id, text, _ in sampled).hits(known) if sampled else ():
        fitting = set()
        for hit in hits.where(is_telling[hits.ids]):
            theirs, (_, _, ours) = _defining_words(hit), sampled[hit.number]
            if theirs and theirs <= ours:
                fitting.add((hit.number, hit.label, theirs == ours and hit.fixed_word_count > 1))
        for number, label, is_equal in fitting:
            votes[sampled[number][0]][label, is_equal] += 1
    links = {}
    for id, own in votes.items():
        most = sorted(vote for vote, count in own.items() if 2 * count > len(entries[id].hits))
        if most:
            label, is_equal = max(most, key=lambda vote: (vote[1], -known[vote[0]].frequency))
            links[id] = {
                "relation": "equals" if is_equal else "is a case of",
                "known_as": label,
                "meaning": known[label].meaning,
            }
    return links


def _defining_words(hit: Hit) -> frozenset[int]:
    """Return the offsets of a hit's fixed words, or if it has none, that of its main word."""
    place = hit.place
    return frozenset(slot.start for slot in hit.slots if slot.fixed) or frozenset([place.offsets.item(place.head)])
