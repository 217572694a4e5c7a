"""Chooses the sentences from which a model learns to write on request, in equal numbers for all constructions."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle, islice, zip_longest
from typing import NamedTuple

import numpy as np

from coelm.corpus.collection import Collection
from coelm.errors import CorpusError
from coelm.inventory.inventory import Inventory
from coelm.matching.hits import Hit, Hits
from coelm.patterns.dictionary_forms import DictionaryForm
from coelm.progress import log
from coelm.reading.documents import Document
from coelm.settings.training import WriterSettings
from coelm.studies.requests import Request, is_whole_sentence, straight
from coelm.words.table import Needs

_CANDIDATES_FOR_EACH = 3
_MOST_REPEATS = 2
_SLOTS_IN_A_REQUEST = (0, 0, 0, 0, 0, 1, 1, 1, 1, 2)
"""One of these numbers is drawn for each sentence."""
_WEIGHT_OF_THE_VERB = 5
_LONGEST_FILLER = 3
_VERBS_OF_AN_OPEN_SLOT = 8


class Lesson(NamedTuple):
    request: Request
    sentence: str


def choose_lessons(
    corpora: Sequence[Collection],
    inventory: Inventory,
    settings: WriterSettings,
    oddness: Callable[[str], float],
    seed: int,
) -> list[Lesson]:
    """Return the lessons in a random order. The corpora, and the entries' own examples, take turns to give one.

    Of a corpus's short, whole sentences, those with the least `oddness` are taken.
    """
    draw = random.Random(seed)
    examples = (Document(each.label, text) for each in inventory for text in each.examples)
    found = [_candidates(corpus, inventory, settings, draw) for corpus in (*corpora, corpora[0].of(examples))]
    idioms = {each.label for each in inventory if isinstance(each.form, DictionaryForm)}

    lessons: list[Lesson] = []
    lacking = []
    for label in (label for label in inventory.labels if label not in idioms):
        own = _in_turns(sorted(each[label], key=lambda lesson: oddness(lesson.sentence)) for each in found)
        lessons += islice(cycle(own), min(settings.sentences, _MOST_REPEATS * len(own)))
        lacking += [label] * (not own)
    of_idioms = [[own[0] for label, own in each.items() if own and label in idioms] for each in found]
    lessons += _in_turns(draw.sample(each, len(each)) for each in of_idioms)[: settings.idioms]

    if not lessons:
        raise CorpusError(f"No sentence of up to {settings.longest} words has one of the constructions. Add more text.")
    if lacking:
        log.warning(f"{len(lacking):,} constructions, such as {lacking[0]}, have no short sentence to be learned from.")
    draw.shuffle(lessons)
    return lessons


def _in_turns(lists: Iterable[Sequence[Lesson]]) -> list[Lesson]:
    """Return the first lesson of each list, then the second of each, and so on, without repeats."""
    lessons = (lesson for turn in zip_longest(*lists) for lesson in turn if lesson)
    return list({(lesson.request.construction.label, lesson.sentence): lesson for lesson in lessons}.values())


def _candidates(
    corpus: Collection, inventory: Inventory, settings: WriterSettings, draw: random.Random
) -> dict[str, list[Lesson]]:
    """Return a random sample of each construction's short, whole sentences, by its label."""
    room = np.array([1 if isinstance(each.form, DictionaryForm) else settings.sentences for each in inventory])
    room *= _CANDIDATES_FOR_EACH
    bars = np.ones(len(inventory))
    kept: dict[int, list[tuple[float, Lesson]]] = defaultdict(list)
    lots = np.random.default_rng(draw.getrandbits(32))
    for hits in corpus.hits(inventory, Needs.LEMMAS):
        # Each hit draws a lot, and the lowest are kept. So few hits of a common construction are ever looked at.
        short = hits.where(_sentence_lengths(hits) <= settings.longest)
        drawn = lots.random(len(short))
        rows = np.flatnonzero(drawn < bars[short.ids])
        for hit, id, lot in zip(short.where(rows), short.ids[rows].tolist(), drawn[rows].tolist(), strict=True):
            if lot < bars[id] and is_whole_sentence(sentence := _unquoted(straight(hit.place.sentence_text))):
                kept[id].append((lot, Lesson(Request(inventory[id], dict(_some_slots(hit, draw))), sentence)))
                if len(kept[id]) > room[id]:
                    kept[id].sort(key=lambda pair: pair[0])
                    bars[id] = kept[id].pop()[0]
    return defaultdict(list, {inventory.labels[id]: [lesson for _, lesson in own] for id, own in kept.items()})


def _sentence_lengths(hits: Hits) -> np.ndarray:
    """Return the number of words in each hit's sentence."""
    words = hits.table.words
    return words.count_between(words.sentences)[words.sentences.searchsorted(hits.starts, "right") - 1]


def _unquoted(sentence: str) -> str:
    """Return a sentence that is all direct speech without its quotation marks."""
    bare = sentence.strip('"')
    return sentence if '"' in bare else bare


def _some_slots(hit: Hit, draw: random.Random) -> Iterator[tuple[str, str]]:
    """Yield none, one or two of a hit's slots, each with its words, or if it is the verb, with its lemma."""
    count = draw.choice(_SLOTS_IN_A_REQUEST)
    if not count:
        return
    slots = hit.columns
    texts = {name: slot.lemmas if name == "verb" else straight(slot.text) for name, slot in slots.items()}
    names = [name for name, text in texts.items() if text[:1].isalpha() and len(text.split()) <= _LONGEST_FILLER]
    weights = [_WEIGHT_OF_THE_VERB if name == "verb" else 1 for name in names]
    for name in draw.choices(names, weights, k=count) if names else ():
        yield name, texts[name]


def usual_verbs(requests: Iterable[Request]) -> dict[str, list[str]]:
    """Return the verbs that were asked for, with repeats, for each construction whose main word is an open verb."""
    verbs = defaultdict(list)
    for request in requests:
        if request.construction.form.head == "verb" and "verb" in request.slots:
            verbs[request.construction.label].append(request.slots["verb"])
    return {name: sorted(own) for name, own in sorted(verbs.items()) if len(set(own)) >= _VERBS_OF_AN_OPEN_SLOT}
