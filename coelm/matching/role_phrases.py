"""Says which words make up the phrase of a role.

In the tree, a role's head often has dependents that belong to the sentence around it. A predicate has the subject and
the adverbials of its clause, and a first conjunct has all the later clauses. These are left out here.
"""

import re
from collections.abc import Collection
from itertools import takewhile

from coelm.matching.sentence_trees import SUBJECTS, VERBS, Sentence

_OF_A_CLAUSE = (*SUBJECTS, "cop", "aux", "mark", "cc", "discourse", "vocative", "parataxis", "dislocated")
_ASIDES = ("acl", "advcl", "advmod", "obl", "nmod", "appos", "parataxis", "discourse", "vocative")
_BEFORE_THEIR_HEADS = (*SUBJECTS, "mark", "case", "det", "amod", "compound", "nummod", "nmod", "aux", "cop", "advmod")
_PAUSES = (",", "-", "--", "–", "—", ":", "...", "…")
_PAIRS = {"(": ")", "[": "]", "“": "”", "‘": "’", '"': '"'}
_OPENING_QUOTES = ('"', "“", "‘", "'")
_OF_THE_SENTENCE = frozenset(
    "actually again already also always anymore anyway anyways certainly clearly currently definitely either ever "
    "generally honestly however indeed lately maybe nevertheless never now obviously often perhaps probably recently "
    "sometimes still surely then therefore though thus today usually yet".split()
)
"""These adverbs say something of the whole sentence, wherever they stand."""
_OF_A_TIME = ("", "in", "on", "at", "by", "for", "over", "within", "throughout", "until", "since", "before", "after")
_OF_A_CIRCUMSTANCE = ("during", "because", "despite", "due", "according", "except", "unlike", "since", "until")
_OF_AN_ADJECTIVE = ("than", "as", "to", "of", "with", "about", "from", "for", "at", "that")
_OF_THE_VERB = {
    "with": "provide supply furnish present equip endow entrust charge replace compare combine confuse share fill",
    "of": "accuse acquit assure convict convince deprive notify remind rid rob",
    "for": "blame criticize excuse exchange forgive mistake name praise punish reward substitute thank",
    "from": "bar borrow derive discourage distinguish exclude keep obtain prevent prohibit protect save separate stop",
    "as": "accept choose define describe identify know recognize regard see treat use view",
    "on": "base blame congratulate focus impose spend",
}
"""After the object of one of these verbs, the preposition is the verb's: "provide [them] with food"."""
_AFTERTHOUGHT = re.compile(r"\w+sel(f|ves)|lot|bit|bunch")
_REFERENCE = re.compile(r"fig\w*\.?|tables?|eq\.?|see|cf\.?|al\.?")


class RolePhrases:
    """Finds the phrases of one hit's roles. It is given the heads of those `roles`, and of all the hit's `slots`."""

    def __init__(self, tree: Sentence, roles: Collection[int], slots: Collection[int]) -> None:
        self._tree = tree
        self._roles = roles
        self._slots = slots

    def around(self, head: int, has_marker: bool = True) -> range:
        """Return the phrase of a role with this head. Without `has_marker`, it loses its preposition."""
        tree = self._tree
        if tree.relation[head] in ("aux", "cop"):
            return range(head, head + 1)
        others = [word for word in self._roles if word != head]
        span = tree.span(head)
        first = max([span.start, *(word + 1 for word in others if word < head)])
        end = min([span.stop, *(word for word in others if word > head)])
        is_whole_clause = self._is_whole_clause(head)
        is_bare = tree.relation[head] in ("nsubj", "obj", "iobj") and not tree.is_predicate(head)
        has_marker &= not is_bare and not self._is_antecedent(head)
        for word in tree.dependents[head]:
            own = tree.span(word)
            is_marker = not has_marker and tree.relation[word] == "case" and word < head
            has_role = any(other in own for other in others)
            if is_marker or has_role or self._is_outsider(word, head, is_whole_clause):
                if word < head:
                    first = max(first, min(own.stop, head))
                else:
                    end = min(end, max(own.start, head + 1))
        if not self._is_quoted(range(first, end)):
            end = self._end_without_asides(head, end, is_whole_clause)
        return self.tidied(range(first, end), head)

    def run_on(self, words: range, head: int) -> range:
        """Return a role that a pattern runs on to the next punctuation mark, but ending where its phrase does."""
        tree = self._tree
        later_roles = [word for word in self._roles if word > head]
        top = head
        for word in tree.above(head)[1:]:
            is_outside = word < top or word in self._slots or any(role < word for role in later_roles)
            if is_outside or tree.relation[top] not in _BEFORE_THEIR_HEADS:
                break
            top = word
        if top == head and tree.relation[head] in (*_BEFORE_THEIR_HEADS, "fixed", "cc") and not tree.dependents[head]:
            return self.tidied(words, head)  # The tree is of no help.
        end = RolePhrases(tree, later_roles, ()).around(top).stop
        asides = (tree.span(word).start for word in range(top + 1, end) if tree.relation[word] in _ASIDES)
        end = min([end, *(start for start in asides if start >= words.stop and self._follows_pause(start))])
        return self.tidied(range(words.start, end), head)

    def tidied(self, words: range, head: int) -> range:
        """Return a phrase without the signs and conjunctions at its edges, but with both of a pair of brackets."""
        tree = self._tree
        first, end = words.start, self._end_without_reference(head, words.stop)
        while first < head and tree.upos[first] in ("PUNCT", "CCONJ"):
            first += 1
        if end > head + 2 and tree.form(end - 1) == "the":  # The parser has put its noun elsewhere.
            end -= 1 + (tree.upos[end - 2] == "ADP")
        while end > head + 1 and tree.upos[end - 1] in ("PUNCT", "CCONJ") and tree.form(end - 1) != "%":
            end -= 1
        while tree.is_hyphen(end) and end + 1 in tree.words and end + 1 not in self._slots:  # ill-favoured
            end += 2
        while tree.is_hyphen(first - 1) and first - 2 in tree.words and first - 2 not in self._slots:
            first -= 2
        for opening, closing in _PAIRS.items():
            inside = [tree.form(word) for word in range(first, end)]
            excess = inside.count(opening) % 2 if opening == closing else inside.count(opening) - inside.count(closing)
            signs = [*takewhile(lambda word: tree.upos[word] == "PUNCT", range(end, tree.words.stop))]
            closers = [word for word in signs if tree.form(word) == closing]
            if excess > 0 and closers:
                end = closers[:excess][-1] + 1
            elif excess and tree.form(first - 1) == opening:
                first -= 1
        return range(first, end)

    def _end_without_reference(self, head: int, end: int) -> int:
        """Return where a phrase ends without a last bracket that points to a source, as "(Table 1)" does."""
        tree = self._tree
        bracket = next((word for word in range(end - 1, head, -1) if tree.form(word) == "("), end)
        inside = [tree.form(word) for word in range(bracket + 1, end)]
        return bracket if ")" not in inside[:-1] and any(map(_REFERENCE.fullmatch, inside)) else end

    def _is_antecedent(self, head: int) -> bool:
        """Return whether another role is in a clause that modifies this one, as in "in [a town] that I love"."""
        clauses = (self._tree.span(word) for word in self._tree.below(head, "acl"))
        return any(word in clause for clause in clauses for word in self._roles)

    def _is_whole_clause(self, head: int) -> bool:
        """Return whether a role is a clause, and not just a predicate or a noun that happens to head one."""
        tree = self._tree
        if not tree.is_predicate(head):
            return False
        of_clause = [word for word in tree.below(head, "cop", *SUBJECTS) if word in self._slots]
        if tree.upos[head] in VERBS:  # The aim is [to win], but: It was [decided] that we go.
            return not any(tree.relation[word] == "expl" for word in of_clause)
        copulas = tree.below(head, "cop")
        is_inner = len(copulas) > 1 and copulas[-1] not in self._slots  # The trouble is [that it is late].
        return not self._is_antecedent(head) and (not of_clause or is_inner)

    def _is_outsider(self, word: int, head: int, is_whole_clause: bool) -> bool:
        """Return whether a dependent of a role's head is no part of the role."""
        tree = self._tree
        relation = tree.relation[word]
        if relation == "punct":
            return False
        if relation == "conj":
            return self._is_another_clause(word, head, is_whole_clause)
        if is_whole_clause:
            return relation == "cc" or (relation == "parataxis" and self._is_loose(word, head))
        if not tree.is_predicate(head) and tree.upos[head] != "ADJ":
            if word < head and relation in ("advmod", "nmod", "obl") and tree.form(tree.span(word).stop) == ",":
                return True  # It has, of course, [the power].
            return relation in ("cc", "mark", "discourse", "vocative", "advcl", "parataxis") and (
                not self._is_bracketed(word)
            )
        if relation in _OF_A_CLAUSE:
            return not self._is_bracketed(word)
        if relation == "advmod":
            is_final = word > head and tree.form(word) in ("too", "well", "as", "all")
            return is_final or tree.form(word) in ("not", "n't", "n’t", *_OF_THE_SENTENCE)
        if relation in ("obl", "advcl"):
            return not self._completes(word, head)
        return False

    def _completes(self, word: int, head: int) -> bool:
        """Return whether a phrase completes a predicate, as in "proud [of her]", and is no adverbial of the clause."""
        tree = self._tree
        own, marker = tree.span(word), tree.marker(word)
        if word < head:  # [two years] old
            return not marker and own.stop >= head - 1 and not tree.is_predicate(word) and tree.form(own.stop) != ","
        if tree.form(own.start - 1) in _PAUSES or marker in _OF_A_CIRCUMSTANCE or tree.form(word) == "all":
            return False
        if marker == "than":
            return True
        if tree.relation[word] == "advcl" and marker not in ("to", "that") and tree.is_finite(word):
            return marker == "as" and tree.form(head - 1) in ("as", "so")
        is_next = own.start == head + 1 and bool(marker)
        is_next |= tree.relation[word] == "obl" and tree.upos[head] != "ADJ" and bool(marker)
        return (is_next or marker in _OF_AN_ADJECTIVE) and not (tree.is_time(word) and marker in _OF_A_TIME)

    def _is_another_clause(self, word: int, head: int, is_whole_clause: bool) -> bool:
        """Return whether a conjunct of a role's head carries on the sentence, and not the role."""
        tree = self._tree
        has_subject = bool(tree.below(word, *SUBJECTS))
        if not is_whole_clause:
            is_verb = tree.upos[word] == "VERB" and not self._is_participle_of_state(word, head)
            return has_subject or bool(tree.below(word, "cop", "aux")) or (is_verb and tree.upos[head] != "VERB")
        if tree.marker(word) and tree.marker(word) == tree.marker(head):  # that it rains, and that we stay
            return False
        if not self._is_loose(word, head):
            return False
        if not has_subject:
            return tree.is_finite(word) and not tree.is_finite(head)
        if tree.relation[head] == "acl":  # who came, and whom we met
            return not any(tree.xpos[each].startswith("W") for each in tree.span(word)[:3])
        return not tree.marker(head) or tree.form(tree.span(word).start - 1) in (*_PAUSES, ";")

    def _is_participle_of_state(self, word: int, head: int) -> bool:
        """Return whether a verb is like the second word of "cold and [frightened]"."""
        tree = self._tree
        return tree.upos[head] == "ADJ" and tree.xpos[word] in ("VBN", "VBG") and len(tree.span(word)) < 4

    def _is_loose(self, word: int, head: int) -> bool:
        """Return whether a clause may be outside the role. It is inside if the role's governor is still to come."""
        tree = self._tree
        return not (word < tree.head[head] or self._is_bracketed(word) or self._is_quoted(tree.span(head)))

    def _follows_pause(self, word: int) -> bool:
        """Return whether a comma or a dash stands before a word, outside any brackets."""
        tree = self._tree
        if tree.form(word - 1) not in _PAUSES or tree.is_hyphen(word - 1):
            return False
        before = [tree.form(each) for each in range(tree.words.start, word)]
        return before.count("(") <= before.count(")")

    def _is_bracketed(self, word: int) -> bool:
        return self._tree.form(self._tree.span(word).start - 1) in ("(", "[")

    def _is_quoted(self, words: range) -> bool:
        """Return whether some words are the whole of a quotation, which is one role however many clauses it has."""
        tree = self._tree
        is_closed = any(tree.form(word) in ('"', "”", "’", "'") for word in (words.stop, words.stop + 1))
        return is_closed and tree.form(words.start - 1) in _OPENING_QUOTES

    def _end_without_asides(self, head: int, end: int, is_whole_clause: bool) -> int:
        """Return where a phrase ends, before a semicolon and without the remarks and adverbials that trail after it."""
        tree = self._tree
        if tree.head[head] < end:
            end = next((word for word in range(head + 1, end) if tree.form(word) == ";"), end)
        follows_verb = not tree.relation[head].endswith("subj") or tree.head[head] < head
        while True:
            last = next(word for word in range(end - 1, head - 1, -1) if word == head or tree.upos[word] != "PUNCT")
            chain = tree.above(last)
            if head not in chain:
                return end
            is_in_clause = is_whole_clause
            for word in reversed(chain[: chain.index(head)]):
                start = tree.span(word).start
                if head < start < end and self._trails(word, is_in_clause, follows_verb):
                    end = start
                    break
                is_in_clause |= tree.is_predicate(word)
            else:
                return end

    def _trails(self, word: int, is_in_clause: bool, follows_verb: bool) -> bool:
        """Return whether the last constituent of a role is an aside, a new clause, or an adverbial of the verb."""
        tree = self._tree
        relation, marker = tree.relation[word], tree.marker(word)
        after_pause = self._follows_pause(tree.span(word).start)
        if after_pause and any(tree.form(each) == "v." for each in tree.span(word)[:8]) and not marker:
            return True  # A court's opinion cites a case.
        if relation in ("advmod", "discourse") and tree.form(word) in ("then", "though", "anyway", "right", "lol"):
            return word + 1 not in tree.words or tree.upos[word + 1] == "PUNCT"
        if is_in_clause:
            is_remark = relation == "advcl" and tree.xpos[word] == "VBG" and not marker and not tree.is_finite(word)
            return after_pause and (is_remark or relation in ("discourse", "vocative"))
        if relation == "conj":
            return bool(tree.below(word, *SUBJECTS))
        if after_pause and relation in ("appos", "nmod"):  # "May 1, 1853" and "Max, her son" are one phrase each.
            return follows_verb and (bool(marker) or tree.form(tree.span(word).start - 1) != ",")
        if after_pause and relation in _ASIDES:
            return True
        if not follows_verb:
            return False
        if relation == "advmod":
            return tree.form(word) in (*_OF_THE_SENTENCE, "too")
        if relation in ("nmod", "obl"):
            return self._belongs_to_the_verb(word)
        return relation == "acl" and tree.form(word) == "using"

    def _belongs_to_the_verb(self, word: int) -> bool:
        """Return whether a phrase that the parser attached to a noun is more likely the verb's."""
        tree = self._tree
        noun, marker = tree.head[word], tree.marker(word)
        is_when = marker == "after" or (tree.is_time(word) and marker in _OF_A_TIME)
        if marker in _OF_A_CIRCUMSTANCE or (is_when and not tree.is_time(noun)):
            return True
        if tree.relation[noun] != "obj":
            return False
        if not marker:  # She saw [it] herself.
            return bool(_AFTERTHOUGHT.fullmatch(tree.form(word)))
        verb = tree.head[noun]
        has_its_own = any(tree.marker(each) == marker for each in tree.below(verb, "obl", "advcl"))
        return tree.lemma(verb) in _OF_THE_VERB.get(marker, "").split() and not has_its_own
