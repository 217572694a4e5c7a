"""Tells what the English 's and 'd stand for, as in "he's taken a cab" and "he's taken for a fool".

The older verbs "art" and "wilt" are told from today's words here too.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import dropwhile, takewhile

import numpy as np

from coelm.words.characters import fold, word_key
from coelm.words.dictionaries import english_tags
from coelm.words.table import Tagged

LEMMAS = {"has": "have", "is": "be", "had": "have", "would": "would", "are": "be", "will": "will"}
TAGS = {"has": "VBZ", "is": "VBZ", "had": "VBD", "would": "MD", "are": "VBP", "will": "MD"}
_BESIDE_THOU = {"art": "are", "wilt": "will"}
_PARTICIPLES = ("VBN", "VBD")
_FINITE = frozenset(("VBZ", "VBP", "VBD", "MD"))
_CUES_OF_TIME = frozenset("if tomorrow soon unless before already ago yesterday since just when".split())
_FARTHEST = 30
_WORDS_AHEAD = 7
_BETWEEN = ("ADV", "PART", "PUNCT", "INTJ")
_IN_A_SUBJECT = ("PRON", "DET", "NOUN", "PROPN", "ADJ")
_QUESTION_WORDS = frozenset("what who where how why when".split())

_Word = tuple[str, str, str]
"""A word's folded form and its two tags."""
_NO_WORD = ("", "", "")


def full_forms(tagged: Tagged, weights: Mapping[str, float]) -> dict[int, str]:
    """Return the word that each contracted verb stands for, by its index.

    A contraction stands for a form of "have" if the `weights` of its `clues` add up to more than 0.
    """
    keys = np.array([word_key("'s"), word_key("'d")], np.uint64)
    found = {}
    for word in np.flatnonzero(np.isin(tagged.words.keys, keys)).tolist():
        upos, xpos = tagged.tagset[tagged.tags[word]]
        if upos not in ("AUX", "VERB") and not (xpos == "POS" and _is_no_possessive(tagged, word)):
            continue
        present = tagged.words.keys[word] == keys[0]
        own_clues = clues(tagged, word, "'s" if present else "'d")
        means_have = sum(weights.get(clue, 0) for clue in own_clues) > 0
        found[word] = ("has" if means_have else "is") if present else ("had" if means_have else "would")
    for thou in np.flatnonzero(tagged.words.keys == np.uint64(word_key("thou"))).tolist():
        sentence = _sentence_of(tagged, thou)
        for word in range(max(thou - 1, sentence.start), min(thou + 3, sentence.stop)):
            if form := _BESIDE_THOU.get(fold(tagged.words.form(word))):
                found[word] = form
    return found


def comes_before_participle(tagged: Tagged, word: int) -> bool:
    """Return whether the next word is a participle that was tagged as an adjective, as in "she'd gone"."""
    form, upos, _ = [*_following(tagged, word), _NO_WORD][0]
    return upos == "ADJ" and "VBN" in english_tags(form)


def clues(tagged: Tagged, word: int, contraction: str) -> list[str]:
    """Return what tells apart the words that a contraction may stand for, at the index of it or of such a word."""
    sentence = _sentence_of(tagged, word)
    before = "" if word == sentence.start else fold(tagged.words.form(word - 1))
    found = list(_clues(before, _following(tagged, word), contraction == "'d"))
    if contraction == "'d" and "may be True True" in found:  # In "she'd come", only the wider context can tell.
        earlier = (tagged.tagset[tag][1] for tag in tagged.tags[sentence.start : word][::-1].tolist())
        found.append(f"after {next((xpos for xpos in earlier if xpos in _FINITE), '')}")
        others = set(map(fold, tagged.words.forms(sentence.start, sentence.stop)))
        found += [f"with {cue}" for cue in sorted(others & _CUES_OF_TIME)]
    return [f"{contraction} {clue}" for clue in found]


def _sentence_of(tagged: Tagged, word: int) -> range:
    """Return the words of a word's sentence. The limit keeps the time linear in a text without full stops."""
    sentence = tagged.words.sentence_around(word)
    return range(max(sentence.start, word - _FARTHEST), min(sentence.stop, word + _FARTHEST))


def _following(tagged: Tagged, word: int) -> list[_Word]:
    """Return the next few words of a word's sentence."""
    words = tagged.words
    end = min(word + _WORDS_AHEAD, words.sentence_around(word).stop)
    tags = (tagged.tagset[tag] for tag in tagged.tags[word + 1 : end].tolist())
    return [(fold(form), upos, xpos) for form, (upos, xpos) in zip(words.forms(word + 1, end), tags, strict=True)]


def _is_no_possessive(tagged: Tagged, word: int) -> bool:
    """Return whether what follows an 's can't be a thing that is owned, as in "Mara's sold her boat"."""
    rest = [*dropwhile(lambda each: each[1] == "ADV", _following(tagged, word)), _NO_WORD, _NO_WORD]
    (form, upos, xpos), (next_form, next_upos, _) = rest[:2]
    goes_on_as_clause = next_upos in ("DET", "PRON", "ADP", "ADV", "PART", "NUM")
    if form in ("been", "got", "a", "an", "the", "not") or (xpos in _PARTICIPLES and goes_on_as_clause):
        return True
    ends_phrase = goes_on_as_clause or next_form in ("", ".", "!", "?", ";")
    may_be_predicate = (
        upos == "ADP" or form == "being" or (ends_phrase and (xpos == "JJ" or "VBG" in english_tags(form)))
    )
    return may_be_predicate and _lacks_verb(tagged, word)


def _lacks_verb(tagged: Tagged, word: int) -> bool:
    """Return whether the clause around an 's needs it as its verb, as in "Come down, dinner's ready"."""
    sentence = _sentence_of(tagged, word)
    earlier = (tagged.tagset[tag] for tag in tagged.tags[sentence.start : word][::-1].tolist())
    opening = list(takewhile(lambda tags: tags[0] not in ("PUNCT", "CCONJ", "SCONJ"), earlier))
    later = (tagged.tagset[tag][1] for tag in tagged.tags[word + 1 : sentence.stop].tolist())
    return all(upos in _IN_A_SUBJECT for upos, _ in opening) and _FINITE.isdisjoint(later)


def _clues(before: str, following: Sequence[_Word], is_past: bool) -> Iterator[str]:
    """Yield the clues, given the word before and the words after.

    The next verb's tag is none of them, since the tagger chose that to suit its own guess at the contraction.
    """
    skipped = _BETWEEN + _IN_A_SUBJECT if before in _QUESTION_WORDS else _BETWEEN
    place = next((n for n, (form, upos, _) in enumerate(following) if upos not in skipped or form == "better"), 0)
    (form, _, _), (next_form, next_upos, _) = [*following[place:], _NO_WORD, _NO_WORD][:2]
    tags = english_tags(form) | ({"VBN"} if form in ("been", "got") else set())
    yield f"may be {'VB' in tags} {not tags.isdisjoint(_PARTICIPLES)}"
    if is_past or not tags.isdisjoint(_PARTICIPLES):
        yield from (f"verb {form}", f"before {before}", f"then {next_upos}", f"word {next_form}")
        yield f"verb {form} then {next_upos}"
        yield from (f"past {between}" for between, _, _ in following[:place])
