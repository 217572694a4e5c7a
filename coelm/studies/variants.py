"""Makes the table of an alternation study: a row for each hit, with what may predict the choice of its variant."""

from collections.abc import Sequence
from typing import Any

from coelm.corpus.tally import Tally
from coelm.errors import CorpusError, SettingsError
from coelm.matching.hits import FilledSlot, Hit
from coelm.reading.options import renamed
from coelm.studies.results import Result
from coelm.studies.search import Search
from coelm.words.table import Needs

_OF_A_SLOT = ("", "_lemma", "_upos", "_xpos", "_words", "_pronoun", "_definite")
_DEFINITE = {"Definite=Def", "PronType=Dem", "Poss=Yes"}
_NEGATIVE = {"Polarity=Neg", "PronType=Neg"}
_TENSES = {
    "Tense=Pres": "present",
    "Tense=Past": "past",
    "Tense=Imp": "imperfect",
    "Tense=Fut": "future",
    "Tense=Pqp": "pluperfect",
}
_OF_A_HIT = ("variant", "hit", "id", "text", "start", "end", "sentence", "voice", "tense", "negated", "work", "speaker")


def variant_table(searches: Sequence[Search]) -> Result:
    """Return a row for each hit of some constructions. A slot that a hit lacks has empty cells."""
    labels = [search.form.label for search in searches]
    if len(set(labels)) < len(labels):
        raise SettingsError("A pattern is compared with itself. Name another one after --against.")
    slots = dict.fromkeys(name for search in searches for name in search.columns)
    columns = {name: [f"{'slot_' * (name in _OF_A_HIT)}{name}{ending}" for ending in _OF_A_SLOT] for name in slots}
    rows = []
    for label, search in zip(labels, searches, strict=True):
        for hit in search.hits(Needs.FEATURES, Tally(wants_sentences=True), ids=True):
            sentence = _Sentence(hit)
            fields = dict(search.fields_of(hit))
            place = (label, hit.id, hit.document.id, hit.text, hit.start, hit.end, sentence.text)
            values = (*place, *sentence.clause(), fields.pop("work", None), fields.pop("speaker", None))
            row: dict[str, Any] = dict(zip(_OF_A_HIT, values, strict=True))
            for name, own in columns.items():
                row |= (
                    zip(own, sentence.slot(hit.columns[name]), strict=True)
                    if name in hit.columns
                    else dict.fromkeys(own)
                )
            rows.append(row | renamed(fields, row))
    figures = {"variants": {label: sum(row["variant"] == label for row in rows) for label in labels}}
    return Result.of(
        "variants", f"The hits of {' and '.join(labels)}", rows, _OF_A_HIT[:1], figures | searches[0].precision()
    )


class _Sentence:
    """Reads the tree and the features around one hit."""

    def __init__(self, hit: Hit) -> None:
        self._hit = hit
        self._place = hit.place
        self._table = self._place.table
        self.text = self._place.sentence_text
        if self._table.heads is None:
            raise CorpusError(f"{hit.document.id} has no trees. Pass --retag --parse, with a --tagger that gives them.")
        self._heads = {word: self._table.heads.item(word) for word in self._place.sentence}

    def slot(self, slot: FilledSlot) -> tuple[Any, ...]:
        """Return the values of a slot's columns. The last two are None unless its head is a noun or a pronoun."""
        first, end, head = (self._place.origin + word for word in (*slot.words, slot.head))
        upos, xpos = self._table.tagset[self._table.tags[head]]
        length = int(self._table.words.is_word[first:end].sum())
        kinds = (
            (upos == "PRON", self._is_definite(head, upos))
            if upos in ("NOUN", "PROPN", "PRON", "NUM", "DET")
            else (None, None)
        )
        return slot.text, slot.tokens[-1].lemma or None, upos, None if xpos == "_" else xpos, length, *kinds

    def clause(self) -> tuple[str | None, str | None, bool]:
        """Return the voice, the tense and the negation of the clause that the hit heads or lies in."""
        inside = self._place.words
        word = next((word for word in inside if self._heads[word] not in inside), inside[0])
        word = self._place.head if self._hit.form.reads_tree or self._hit.form.head else word
        word = self._heads[word] if self._relation(word).startswith(("cop", "aux")) else word
        while not self._is_predicate(word) and self._heads[word] >= 0:
            word = self._heads[word]
        is_negated = any(self._features(each) & _NEGATIVE for each in self._dependents(word, "advmod"))
        if not self._is_predicate(word):
            return None, None, is_negated
        is_passive = any(self._relation(each).endswith(":pass") for each in self._dependents(word, ""))
        voice = "passive" if is_passive or "Voice=Pass" in self._features(word) else "active"
        verbs = map(self._features, sorted([word, *self._dependents(word, "aux", "cop")]))
        finite = next((features for features in verbs if "VerbForm=Fin" in features), None)
        if finite is None:
            return voice, "nonfinite" if self._table.features else None, is_negated
        tenses = (name for item, name in _TENSES.items() if item in finite)
        return voice, next(tenses, "imperative" if "Mood=Imp" in finite else "modal"), is_negated

    def _is_predicate(self, word: int) -> bool:
        return self._table.tagset[self._table.tags[word]][0] == "VERB" or bool(self._dependents(word, "cop", "aux"))

    def _is_definite(self, head: int, upos: str) -> bool:
        """A name, a personal pronoun, and a phrase with a definite article, a demonstrative or a possessor are."""
        determiners = self._dependents(head, "det")
        if upos == "PROPN" and not determiners:
            return True
        is_marked = any(self._features(word) & _DEFINITE for word in (head, *determiners))
        return is_marked or "PronType=Prs" in self._features(head) or bool(self._dependents(head, "nmod:poss"))

    def _dependents(self, word: int, *relations: str) -> list[int]:
        return [
            each for each, head in self._heads.items() if head == word and self._relation(each).startswith(relations)
        ]

    def _relation(self, word: int) -> str:
        return self._table.relations[word] if self._table.relations else ""

    def _features(self, word: int) -> set[str]:
        return set(self._table.features[word].split("|")) if self._table.features else set()
