"""Reads the pattern language, which docs/patterns.md describes. Punctuation that stands alone is always a word."""

import re
from dataclasses import replace
from typing import NoReturn

from coelm.errors import PatternError
from coelm.patterns.condition_syntax import Labels, WordLists, read_condition
from coelm.patterns.conditions import ANY_WORD, Combined, Condition, Has, for_compounds
from coelm.patterns.pattern import ROLES, Choice, Gap, Link, Mark, Node, Pattern, Repeat, Step, length_range, steps_in
from coelm.patterns.slots import MOST_CHARACTERS, MOST_SLOTS, NAME, PHRASES, QUOTED, in_authors_spelling, read_slots
from coelm.progress import log
from coelm.reading.tagset import PENN, UPOS
from coelm.storage.migrations.lemmas import meant_lemma
from coelm.words.characters import fold

DEFAULT_GAP = 10
"""The most words that a gap without bounds (`...`) takes."""
MOST_REPEATS = 20
"""The most times that `+` repeats its slot."""
LONGEST_MATCH = 100
"""The most words that a pattern may span, with its gaps at their longest. A phrase counts as one."""

_BOUNDS = r"\{(?:(?P<least>\d{0,4}),)?(?P<most>\d{1,4})\}"
_GAP = re.compile(rf"(?:\.\.\.|…)|(?:\.\.\.|…|\*|\[\]){_BOUNDS}")
"""Matches `...` alone, or with bounds: `...{2}`, `...{,3}` or `...{1,3}`. Before bounds, `*` does as well as dots."""
_REPETITION = re.compile(rf"(?<=[^?.!\s])\?$|(?<=[\w$*\])}}>])(?:\+|{_BOUNDS})$")
_CONDITION = r'\[\]|\[(?=[!( ]*(?:\w+\s*!?=|@\w))(?:"(?:[^"\\]|\\.)*"|[^]"])*\]'
_ENCLOSED = re.compile(rf"{QUOTED.pattern}|{_CONDITION}|<[^\s<>]+>")
_ARROW = re.compile(r"(?P<sign>[!?]?)-(?P<relations>[\w:|]+|\*)->")
_NOT_UNDERSTOOD = re.compile(
    r"""
      ^!?<?-+\[?[\w:|]*\]?-*>$ | ^<-+\w+-*$ | ^!?-[a-z]+-$    # This is nearly an arrow.
    | [{}]\w | \w[{}] | \w!?=["'] | \[\w+!?= | ^<"           # These are parts of a lemma, a condition or a quoted word.
    | (?<![A-Za-z])[A-Z]{2,}\$?[][*+?=&] | [][!=&][A-Z]{2,}(?![A-Za-z])  # A sign that we don't know is stuck to a tag.
    | ^\.\.\.\{ | \.[*+] | \[\][*+]                        # These belong to regular expressions.
    """,
    re.VERBOSE,
)
_DOUBTS = {
    r'"\w+"': "is a word between two quotation marks. For the word alone, leave them out",
    r"\w+[_/][A-Z]{2,}\S*": 'is plain text. For a word with a tag, write [word="..." & xpos="..."]',
    "Noun|Verb|Adj|Adv|Adp|Aux|Det|Pron|Propn": "is a word. Write a tag in capitals",
    r"\w+(\.{2,}|\?)\w+|[<>][a-z]+": "is plain text. A gap is ... alone, a wildcard is *, and a link is -obj->",
}
"""What a part of a pattern means if it looks like one of these expressions. A released list may mean just that."""
_ANY_DOUBT = re.compile("|".join(_DOUBTS))
_MARKS = ("<s>", "</s>", "REST")
_MASK = "x"
_DEEPEST = 10
_ADVICE = 'Slots have spaces between them, and look like {take}|{give}, [word="un.*"], ...{0,5}, -obj-> or <"a word">'


def read_pattern(text: str, known: frozenset[str] = PENN, lists: WordLists | None = None) -> Pattern:
    """Return the pattern that `text` spells.

    `known` holds the fine tags that it may name, and any relations beyond the universal ones, written as `-name->`.
    Without word `lists`, `@name` is a word.
    """
    _warn_of_doubtful_parts(text)
    is_plain = len(text) > MOST_CHARACTERS or not re.search(
        r"[][(){}|*+?=:…]|\.\.\.|-.*[->]|NP|PP|CLAUSE|BJ|@|s>|REST", text
    )
    if is_plain or (in_authors_spelling(text) and not _ARROW.search(text)):
        return read_plain_pattern(text, known)
    reader = _Reader(" ".join(text.split()), known, lists)
    pattern = reader.pattern()
    return pattern if reader.has_operators else read_plain_pattern(text, known)


def read_plain_pattern(text: str, known: frozenset[str] = PENN) -> Pattern:
    """Return the run of words and tags that `text` spells. It has no operators, so `*` and `...` are words."""
    return Pattern.of(read_slots(text, known))


def _warn_of_doubtful_parts(text: str) -> None:
    """Warn of text that is read in one way, but that another query language would read in another."""
    if not _ANY_DOUBT.search(text):
        return
    for part in _ENCLOSED.sub("x", text).split():
        for doubt, reading in _DOUBTS.items():
            if re.fullmatch(doubt, part):
                log.warning(f'In "{text.strip()[:200]}", {part} {reading}.')


class _Reader:
    """Reads one pattern. A part of it is given by its start and its end in `text`."""

    def __init__(self, text: str, known: frozenset[str], lists: WordLists | None) -> None:
        self._has_lists = lists is not None
        self.text = text
        self.has_operators = False
        self._known = known
        self._labels = Labels(known, self._refuse, lists or {})
        self._named: dict[str, Step] = {}
        # In the mask, the insides of quoted words, conditions and bracketed tags look like letters.
        self._mask = _ENCLOSED.sub(lambda found: found[0][0] + _MASK * (len(found[0]) - 2) + found[0][-1], text)

    def _refuse(self, place: int, problem: str) -> NoReturn:
        ending = "" if problem.endswith((".", "?")) else "."
        where = f'"{self.text[:200]}", at character {place + 1} ({self.text[place : place + 20].strip() or "the end"})'
        raise PatternError(f"{where}: {problem}{ending}", place)

    def pattern(self) -> Pattern:
        """Return the whole pattern. If it has a link, semicolons separate its clauses."""
        whole = (0, len(self.text))
        has_links = bool(_ARROW.search(self._mask))
        sequence: tuple[Node, ...] = ()
        links: list[Link] = []
        for start, end in self._split(*whole, ";") if has_links else [whole]:
            parts = self._split(start, end, " ")
            if any(_ARROW.fullmatch(self.text, *part) for part in parts):
                sequence = sequence or (self._end_of_link(*parts[0]),)
                links += self._links(parts, sequence[0] if start == 0 else None)
            elif sequence and len(parts) == 3 and self.text[slice(*parts[1])] == "<<":
                links.append(Link(self._earlier(*parts[0]), ANY_WORD, self._earlier(*parts[2]), "<<"))
            elif sequence and parts:
                self._refuse(parts[0][0], "after a semicolon there must be a link, such as v -obj-> NOUN")
            elif parts:
                sequence = self._sequence(start, end, 0)

        pattern = Pattern(self.text, sequence, tuple(links), self._known)
        least, most = length_range(sequence)
        if len({step.place for step in pattern.steps}) > MOST_SLOTS or len(links) > MOST_SLOTS or most > LONGEST_MATCH:
            raise PatternError(
                f'"{self.text[:200]}" is too long. Write at most {MOST_SLOTS} slots, which with the gaps span at most '
                f"{LONGEST_MATCH} words."
            )
        if not least or (pattern.steps and all(step.is_context for step in pattern.steps)):
            raise PatternError(f'"{self.text}" needs no word at all. Give it a slot that is not optional.')
        if not links and all(step.phrase in ROLES for step in pattern.steps) and pattern.steps:
            self._refuse(0, f"{pattern.steps[0].phrase} depends on another slot. Add one, as in VERB OBJ")
        return pattern

    def _split(self, start: int, end: int, separator: str) -> list[tuple[int, int]]:
        """Return the parts between the separators that stand outside all brackets. Empty parts are left out."""
        parts = []
        at = start
        while at <= end:
            if at == end or self._mask[at] == separator:
                parts += [(start, at)] * (start < at)
                start = at + 1
            at = max(at, self._end_of_group(at, end) - 1) + 1
        return parts

    def _end_of_group(self, start: int, end: int) -> int:
        """Return the end of the group in round brackets that begins at `start`, or 0 if none does."""
        if start >= end or self._mask[start] != "(" or self._mask[start + 1 : start + 2] in (" ", ")", ""):
            return 0
        depth = 0
        for at in range(start, end):
            depth += self._mask[at] == "(" and self._mask[at + 1 : at + 2] != " "
            depth -= self._mask[at] == ")" and self._mask[at - 1] != " "
            if not depth:
                return at + 1
        return 0

    def _sequence(self, start: int, end: int, depth: int) -> tuple[Node, ...]:
        if depth > _DEEPEST:
            self._refuse(start, "brackets are nested too deeply")
        return tuple(node for part in self._split(start, end, " ") for node in self._part(*part, depth))

    def _part(self, start: int, end: int, depth: int) -> tuple[Node, ...]:
        """Return the nodes for what stands between two spaces, with its name and its repetition."""
        if gap := _GAP.fullmatch(self.text, start, end):
            self.has_operators = True
            return (Gap(*self._bounds(gap, start) if gap["most"] else (0, DEFAULT_GAP)),)
        name = NAME.match(self._mask[start:end])
        if name and name[1] in UPOS | self._known:
            name = None
        body_start = start + name.end() if name else start
        repetition = _REPETITION.search(self._mask[body_start:end])
        body_end = body_start + repetition.start() if repetition else end

        is_group = self._end_of_group(body_start, body_end) == body_end
        if is_group:
            nodes = self._options(body_start + 1, body_end - 1, depth + 1)
            inside = self._mask[body_start:body_end]
            # Brackets make what they hold optional, unless they are needed to group it.
            if not (name or repetition or ("|" in inside and " " in inside)):
                nodes = (Repeat(nodes, 0, 1),)
        else:
            nodes = self._options(body_start, body_end, 0)
        self.has_operators = self.has_operators or is_group or bool(name or repetition)
        if name:
            nodes = self._with_name(nodes, name[1], start)
        if not repetition:
            return nodes
        bounds = {"?": (0, 1), "+": (1, MOST_REPEATS)}.get(repetition[0]) or self._bounds(repetition, body_end)
        return (Repeat(nodes, *bounds),)

    def _bounds(self, written: re.Match[str], place: int) -> tuple[int, int]:
        most = int(written["most"])
        least = most if written["least"] is None else int(written["least"] or 0)
        if least > most:
            self._refuse(place, f"the range runs backwards. Write {{{most},{least}}}")
        return least, most

    def _options(self, start: int, end: int, depth: int) -> tuple[Node, ...]:
        """Return the nodes for a part that may have bars between several options.

        Inside brackets, `depth` is how many are open, and an option may be a whole sequence. Elsewhere it is 0.
        """
        parts = self._split(start, end, "|") or [(start, end)]  # Bars alone are that punctuation mark.
        self.has_operators = self.has_operators or parts != [(start, end)]
        options = [self._sequence(*part, depth) if depth else self._atom(*part) for part in parts]
        if len(options) == 1:
            return options[0]
        words = [option[0] for option in options if len(option) == 1 and _is_plain_step(option[0])]
        if len(words) < len(options):
            return (Choice(tuple(options)),)
        conditions = tuple(word.condition for word in words if isinstance(word, Step))
        return (Step(self.text[start:end], Combined("any", conditions), place=start),)

    def _atom(self, start: int, end: int) -> tuple[Node, ...]:
        """Return the node for one slot, or several for a word that is split, such as "don't"."""
        written = self.text[start:end]
        mark = Mark(written) if written in _MARKS and written.strip("<>") not in self._known else None
        if node := mark or self._special_step(written, start, end):
            self.has_operators = True
            if isinstance(node, Step) and not node.phrase and (of_compound := for_compounds(node.condition)):
                # Text is split at most hyphens, so the word may be several tokens.
                return (Choice(((replace(node, condition=of_compound), Mark("-")), (node,))),)
            return (node,)
        mask = self._mask[start:end]
        is_unclosed = re.match(r"\(\w", mask) and ")" not in self._mask[start:]
        is_unopened = re.search(r"[A-Z]{2}\)$|\|", mask) and mask.endswith(")") and "(" not in self._mask[:end]
        is_stuck = re.search(_CONDITION, written) and not _ENCLOSED.fullmatch(written)
        if (
            is_unclosed
            or is_unopened
            or is_stuck
            or (_NOT_UNDERSTOOD.search(mask) and not _ENCLOSED.fullmatch(written))
        ):
            self._refuse(start, f"{written} is not understood. {_ADVICE}")
        try:
            slots = read_slots(written, self._known)
        except PatternError as error:
            raise PatternError(str(error).replace(f'"{written}"', f'"{self.text[:200]}"'), start) from None
        return tuple(Step.of(slot, start, part) for part, slot in enumerate(slots))

    def _special_step(self, written: str, start: int, end: int) -> Step | None:
        """Return the step for a slot that is no plain word or tag, or else None."""
        condition: Condition = ANY_WORD
        if written in PHRASES:
            return Step(written, phrase=written, place=start)
        phrase, _, name = written.partition("@")
        if self._has_lists and phrase in PHRASES:
            return Step(written, self._labels.listed(name, start + len(phrase)), phrase=phrase, place=start)
        if same := re.fullmatch(r"=([^\W\d]\w*)", written):
            if same[1] not in self._named:
                self._refuse(start, f"no earlier slot has the name {same[1]}. Name one, as in {same[1]}:NOUN")
            return Step(written, same_as=same[1], place=start)
        if re.fullmatch(r'"\w+"', written) and re.search(_CONDITION, self.text):
            self._refuse(start, "a word needs no quotation marks. Leave them out")
        if re.fullmatch(_CONDITION, written):
            condition = read_condition(self.text, start + 1, end - 1, self._labels)
        elif self._has_lists and re.fullmatch(r"@\w[\w-]*", written):
            condition = self._labels.listed(written[1:], start)
        elif lemma := re.fullmatch(r"\{([^{}\s/]*[^\W\d][^{}\s/]*)\}", written):
            condition = self._wildcard(["lemma"], lemma[1], start) if "*" in written else _with_lemma(fold(lemma[1]))
        elif re.fullmatch(r"[\w$*'’-]+", written) and "*" in written and re.search(r"[^\W\d]", written):
            if written.rstrip("*") in UPOS:
                self._refuse(start, f"* is a wildcard. To repeat a slot, write {written.rstrip('*')}{{0,3}}")
            is_tag = written.isupper() and (len(written.strip("*")) > 1 or written.endswith("*"))
            condition = self._wildcard(["upos", "xpos"] if is_tag else ["word"], written, start)
        elif written != "*":
            return None
        return Step(written, condition, place=start)

    def _wildcard(self, columns: list[str], written: str, place: int) -> Condition:
        pieces = (written if "upos" in columns else fold(written)).split("*")
        return self._labels.condition(columns, ".*".join(map(re.escape, pieces)), True, place)

    def _with_name(self, nodes: tuple[Node, ...], name: str, place: int) -> tuple[Node, ...]:
        """Return the nodes with a name on all their steps, which then count as one slot."""
        if name in self._named:
            self._refuse(place, f"two slots have the name {name}. For the same lemma again, write ={name}")
        named = _renamed(nodes, name)
        self._named[name] = next(steps_in(named), Step("*"))
        return named

    def _earlier(self, start: int, end: int) -> Step:
        """Return the step that has this name."""
        if self.text[start:end] not in self._named:
            self._refuse(start, "each side of << must be the name of an earlier slot")
        return self._named[self.text[start:end]]

    def _end_of_link(self, start: int, end: int) -> Step:
        """Return the step at one end of a link: an earlier one by its name, or a new one."""
        self.has_operators = True
        if known := self._named.get(self.text[start:end]):
            return known
        nodes = self._part(start, end, 0)
        if isinstance(nodes[0], Choice) and nodes[0].options[0][-1] == Mark("-"):
            self._refuse(start, "a hyphenated word can't end a link. Give it a name in a clause of its own first")
        if len(nodes) > 1 or not isinstance(nodes[0], Step):
            self._refuse(start, "each end of a link must be one slot")
        return nodes[0]

    def _links(self, parts: list[tuple[int, int]], first: Node | None) -> list[Link]:
        """Return the links of a clause such as `a -obj-> b -det-> c`. `first` is its first slot, if read."""
        links = []
        is_joined = first is not None or self.text[slice(*parts[0])] in self._named
        head = first if isinstance(first, Step) else self._end_of_link(*parts[0])
        for index in range(1, len(parts), 2):
            place = parts[index][0]
            arrow = _ARROW.fullmatch(self.text, *parts[index])
            if not arrow or index + 1 == len(parts):
                self._refuse(
                    place,
                    "a link has one slot on each side. Give a run of slots a clause of its own, before a semicolon",
                )
            if not is_joined and self.text[slice(*parts[index + 1])] not in self._named:
                self._refuse(parts[0][0], "the link must begin or end at the name of an earlier slot")
            names_before = set(self._named)
            dependent = self._end_of_link(*parts[index + 1])
            if arrow["sign"] == "!" and (
                index + 2 < len(parts) or set(self._named) != names_before or (head.name and not is_joined)
            ):
                self._refuse(place, "a word that must be absent can have no name and no links")
            relations = [] if arrow["relations"] == "*" else arrow["relations"].split("|")
            conditions = tuple(self._labels.condition(["deprel"], name, False, place) for name in relations)
            links.append(Link(head, Combined("any", conditions) if relations else ANY_WORD, dependent, arrow["sign"]))
            head = dependent
            is_joined = True
        return links


def _with_lemma(lemma: str) -> Condition:
    """Return the condition for `{lemma}`. Where an earlier index has a mistaken lemma, today's text has another."""
    meant = meant_lemma(lemma)
    return (
        Combined("any", (Has("lemma", meant), Has("lemma", lemma)), is_one_word=True) if meant else Has("lemma", lemma)
    )


def _is_plain_step(node: Node) -> bool:
    return isinstance(node, Step) and not (node.phrase or node.same_as or node.name)


def _renamed(nodes: tuple[Node, ...], name: str) -> tuple[Node, ...]:
    """Return the nodes with this name on every step that has none."""
    renamed: list[Node] = []
    for node in nodes:
        if isinstance(node, Step):
            node = replace(node, name=node.name or name)
        elif isinstance(node, Repeat):
            node = replace(node, body=_renamed(node.body, name))
        elif isinstance(node, Choice):
            node = Choice(tuple(_renamed(option, name) for option in node.options))
        renamed.append(node)
    return tuple(renamed)
