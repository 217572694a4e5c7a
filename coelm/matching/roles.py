"""Works out the words of each role of a named construction's hit.

The matcher gives a linked role all the words that depend on its head. Here a role loses those that belong to the
sentence around it, a relative pronoun gives way to what it stands for, and a verb without a subject of its own gets
the one that it shares.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from coelm.patterns.pattern import Pattern, Step
from coelm.words.characters import fold
from coelm.words.table import Tagged

Filling = tuple[Step, int, int, int]
"""A step, and the first word, the end and the head of what fills it, counted through the batch."""

_SUBJECTS = ("nsubj", "csubj", "expl")
_OF_A_CLAUSE = (*_SUBJECTS, "cop", "aux", "mark", "cc", "advcl", "discourse", "vocative", "parataxis")
_NO_EDGES = ("PUNCT", "CCONJ")
_CLOSING = ("'", '"', "’", "”", ")", "]", "%")
_PAIRS = {"(": ")", "[": "]", "“": "”", '"': '"'}
_RELATIVE_PRONOUNS = ("that", "which", "who", "whom")
_CONTROLLED_BY_SUBJECT = ("promise", "vow", "swear", "threaten", "offer")
"""In "She promised him to come", the one who comes is the subject. After other verbs it is the object."""


@dataclass
class Sentence:
    """The tree of one sentence of a word table."""

    table: Tagged
    words: range

    def __post_init__(self) -> None:
        assert self.table.heads is not None
        self._heads = dict(zip(self.words, self.table.heads[self.words.start : self.words.stop].tolist(), strict=True))
        self._dependents: dict[int, list[int]] = {}
        for word, head in self._heads.items():
            self._dependents.setdefault(head, []).append(word)

    def with_roles(self, form: Pattern, fillings: list[Filling]) -> list[Filling]:
        """Return a hit's fillings with each role's own words, and with a subject that the pattern left out."""
        heads = {head for *_, head in fillings}
        fillings = [self._narrowed(each, heads) if each[0].name in form.roles else each for each in fillings]
        filled = {step.name: head for step, *_, head in fillings}
        for verb, role in reversed(form.subject_roles):
            if verb in filled and role.name not in filled:
                subject = self._subject(filled[verb])
                if subject is not None and not any(first <= subject < end for _, first, end, _ in fillings):
                    fillings = [self._noun_phrase(role, subject, heads), *fillings]
                    break
        return [self._with_antecedent(each, heads) for each in fillings] if form.subject_roles else fillings

    def _noun_phrase(self, role: Step, head: int, heads: set[int]) -> Filling:
        """Return a role's filling with a word's phrase, without its preposition and up to the other slots' `heads`."""
        words = list(self._subtree(head))
        first = max([min(words), *(word + 1 for word in (*heads, *self._below(head, "case")) if word < head)])
        end = min([max(words) + 1, *(word for word in heads if word > head)])
        return self._narrowed((role, first, end, head), heads)

    def _with_antecedent(self, filling: Filling, heads: set[int]) -> Filling:
        """Return a filling as it is, unless it is a relative pronoun, as in "the genes [that] encode it"."""
        step, first, end, word = filling
        clause = self._heads[word]
        if end - first > 1 or clause not in self.words or self._upos(word) != "PRON":
            return filling
        assert self.table.relations
        if self.table.relations[clause] != "acl:relcl" or fold(self.table.words.form(word)) not in _RELATIVE_PRONOUNS:
            return filling
        antecedent = self._heads[clause]
        return self._noun_phrase(step, antecedent, heads) if antecedent < word and antecedent not in heads else filling

    def _relation(self, word: int) -> str:
        assert self.table.relations
        return self.table.relations[word].partition(":")[0]

    def _upos(self, word: int) -> str:
        return self.table.tagset[self.table.tags[word]][0]

    def _below(self, head: int, *relations: str) -> list[int]:
        return [word for word in self._dependents.get(head, ()) if self._relation(word) in relations]

    def _subtree(self, head: int) -> Iterator[int]:
        waiting = [head]
        seen = {head}
        while waiting:
            yield (word := waiting.pop())
            waiting += [each for each in self._dependents.get(word, ()) if each not in seen]
            seen.update(waiting)

    def _subject(self, verb: int) -> int | None:
        """Return a verb's own subject, or else that of the verb that it is joined to, or what controls it."""
        for _ in self.words:
            if self._below(verb, *_SUBJECTS):
                return next(reversed(self._below(verb, "nsubj")), None)
            relation, higher = self._relation(verb), self._heads[verb]
            if higher not in self.words:
                return None
            is_participle = self.table.tagset[self.table.tags[verb]][1] in ("VBG", "VBN")
            if relation == "acl" and is_participle and not self._below(verb, "mark", "aux"):  # [a house] built of stone
                return higher
            if relation not in ("conj", "xcomp") or (relation == "xcomp" and self._below(higher, "expl")):
                return None
            objects = self._below(higher, "iobj") or self._below(higher, "obj")
            lemma = self.table.lemmas[higher] if self.table.lemmas else ""
            if relation == "xcomp" and objects and lemma not in _CONTROLLED_BY_SUBJECT:
                return objects[0]
            verb = higher
        return None

    def _narrowed(self, filling: Filling, heads: set[int]) -> Filling:
        step, first, end, head = filling
        if end - first == 1:
            return filling
        joined_further_up = [
            word
            for word in range(head + 1, end)
            if self._relation(word) in ("conj", "parataxis") and not first <= self._heads[word] < end
        ]
        for word in [*self._outsiders(head, heads), *joined_further_up]:
            subtree = list(self._subtree(word))
            if word < head:
                first = max(first, min(head, max(subtree) + 1))
            else:
                end = min(end, max(head + 1, min(subtree)))
        while first < head and self._upos(first) in _NO_EDGES:
            first += 1
        while end > head + 1 and self._upos(end - 1) in _NO_EDGES and self.table.words.form(end - 1) not in _CLOSING:
            end -= 1
        return step, *self._with_both_brackets(first, end), head

    def _with_both_brackets(self, first: int, end: int) -> tuple[int, int]:
        """Return a phrase's bounds, with a bracket or a quotation mark beside it whose partner is inside."""
        before, *inside, after = (
            self.table.words.form(word) if word in self.words else "" for word in range(first - 1, end + 1)
        )
        for opening, closing in _PAIRS.items():
            excess = inside.count(opening) % 2 if opening == closing else inside.count(opening) - inside.count(closing)
            if excess > 0 and after == closing:
                end += 1
            elif excess and before == opening:
                first -= 1
        return first, end

    def _outsiders(self, head: int, heads: set[int]) -> list[int]:
        """Return the dependents of a role's head that are no part of the role, given the `heads` of all the slots."""
        is_verb = self._upos(head) in ("VERB", "AUX")
        other_clauses = [
            word
            for word in self._below(head, "conj")
            if self._below(word, *_SUBJECTS, *["cop"] * (not is_verb)) or (self._upos(word) == "VERB" and not is_verb)
        ]
        outsiders = [*other_clauses, *self._below(head, "parataxis")]
        if is_verb:
            return outsiders
        clauses = [word for word in self._below(head, "acl") if not heads.isdisjoint(self._subtree(word))]
        if clauses:  # He lives in [a town] that I love.
            return [*outsiders, *clauses, *self._below(head, "case", *_OF_A_CLAUSE), *self._negations(head)]
        if heads.intersection(self._below(head, "cop", *_SUBJECTS)):  # He isn't [on the line].
            return [*outsiders, *self._below(head, *_OF_A_CLAUSE), *self._negations(head)]
        return outsiders

    def _negations(self, head: int) -> list[int]:
        return [word for word in self._below(head, "advmod") if self._upos(word) == "PART"]
