"""Reads conditions on one word as CQL writes them, such as `[lemma="make" & upos!="NOUN"]`."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import NoReturn

from coelm.errors import did_you_mean
from coelm.patterns.conditions import ANY_WORD, Combined, Condition, Has, compiled_regex
from coelm.reading.tagset import FEATURES, RELATIONS, UPOS
from coelm.words.characters import fold

Refuse = Callable[[int, str], NoReturn]
"""A function that raises an error, given a place in the pattern's text and the problem there."""

WordLists = Mapping[str, frozenset[str]]
"""The words of each list that a pattern may name, as in `@motion`."""

_COLUMNS = {"word": "word", "form": "word", "lemma": "lemma", "upos": "upos", "xpos": "xpos", "deprel": "deprel"}
_EITHER_TAG = ("pos", "tag")
_TOKEN = re.compile(
    r"""\s*(?:(?P<column>\w+)\s*(?P<test>!?=)\s*"(?P<value>(?:[^"\\]|\\.)*)"(?P<any_case>\s*%c)?"""
    r"|(?P<sign>[&|!()])|@(?P<list>\w[\w-]*))\s*"
)
_REGEX_SIGN = re.compile(r"[.?*+|()[\]{}\\^]")
_CHOICE_OF_WORDS = re.compile(r"[a-z',-]+(\|[a-z',-]+)+")
"""Matches an expression that only lists words, which are much faster to look up than to match."""
_OLDER_RELATIONS = {"dobj": "obj", "nsubjpass": "nsubj:pass", "prt": "compound:prt", "prep": "case", "pobj": "obl"}
_DEEPEST = 20


class Labels:
    """The tags and relations that a pattern may name. Among `known`, a relation has the form `-name->`."""

    def __init__(self, known: Collection[str], refuse: Refuse, lists: WordLists) -> None:
        self._lists = lists
        relations = {label[1:-2] for label in known if label.endswith("->")}
        self._by_column = {"upos": UPOS, "xpos": known, "deprel": RELATIONS | relations}
        self.refuse = refuse

    def listed(self, name: str, place: int) -> Has:
        """Return the condition that a word is in the list with this name."""
        if name not in self._lists:
            hint = did_you_mean(name, sorted(self._lists)) or " Define it under lists in an inventory's YAML file."
            self.refuse(place, f"there is no word list {name}.{hint}")
        return Has("lemma", f"@{name}", members=self._lists[name])

    def condition(self, columns: Collection[str], value: str, is_regex: bool, place: int) -> Condition:
        """Return the condition that a word has the value in one of the columns. Refuse an unknown label."""
        if is_regex:
            try:
                compiled_regex(value, False)
            except ValueError as error:
                self.refuse(place, f"the regular expression can't be read ({error})")
        if is_regex and set(columns) <= {"word", "lemma"} and _CHOICE_OF_WORDS.fullmatch(value):
            return Combined("any", tuple(Has(column, word) for column in columns for word in value.split("|")))
        possible = []
        for column in columns:
            if column in FEATURES:
                return self._feature(column, value, is_regex, place)
            if column not in self._by_column:
                return Has(column, value if is_regex else fold(value), is_regex)
            # A relation's subtype is the treebank's own affair.
            probe = Has(column, value.partition(":")[0] if column == "deprel" and not is_regex else value, is_regex)
            if any(map(probe.accepts, self._by_column[column])) or (is_regex and column == "deprel" and ":" in value):
                possible.append(Has(column, value, is_regex))
        if not possible:
            hint = did_you_mean(value, sorted(label for column in columns for label in self._by_column[column]))
            if value in _OLDER_RELATIONS:
                hint = f" Did you mean {_OLDER_RELATIONS[value]}?"
            self.refuse(place, f"unknown {'relation' if 'deprel' in columns else 'tag'} {value}.{hint}")
        return possible[0] if len(possible) == 1 else Combined("any", tuple(possible))

    def either_tag(self, expression: str, place: int) -> Condition:
        """Return the condition for `tag="N.*"`. It reads the kind of tag of which it fits more, and so misses NUM.

        Where a word has no fine tag, it reads the universal one.
        """
        either = self.condition(("upos", "xpos"), expression, True, place)
        only_lists_tags = re.fullmatch(r"(\(\?i\))?[\w\\$|]+", expression)
        if isinstance(either, Has) or only_lists_tags:
            return either
        upos, xpos = either.leaves()
        if sum(map(upos.accepts, UPOS)) > sum(map(xpos.accepts, self._by_column["xpos"])):
            return upos
        return Combined("any", (xpos, Combined("all", (Has("xpos", "_", is_regex=True), upos))))

    def _feature(self, name: str, value: str, is_regex: bool, place: int) -> Has:
        """Refuse a value that is plainly a slip. A treebank may have values of its own, beyond the usual ones."""
        usual = FEATURES[name].split()
        longer = (each for each in usual if value.capitalize().startswith(each) and value != each and "," not in value)
        if (
            not is_regex
            and value not in usual
            and ((meant := next(longer, "")) or (not value[:1].istitle() and not value.isdecimal()))
        ):
            hint = f"Did you mean {meant}?" if meant else f"Its usual values are {', '.join(usual)}."
            self.refuse(place, f"{name} has no value {value}. {hint}")
        return Has(name, value, is_regex)


def read_condition(text: str, start: int, end: int, labels: Labels) -> Condition:
    """Return the condition in `text[start:end]`, which is what stands between the square brackets."""
    if not text[start:end].strip():
        return ANY_WORD
    tokens = []
    while start < end:
        token = _TOKEN.match(text, start, end)
        if not token:
            labels.refuse(start, 'a condition must look like word="text", lemma!="text" or upos="NOUN"')
        tokens.append(token)
        start = token.end()
    reader = _Reader(tokens[::-1], end, labels)
    condition = reader.joined("|", 0)
    if reader.tokens:
        labels.refuse(reader.tokens[-1].start(), "conditions must be joined by & or |")
    return condition


class _Reader:
    """Takes tokens from the end of a list, and builds conditions of them. `&` binds more tightly than `|`."""

    def __init__(self, tokens: list[re.Match[str]], end: int, labels: Labels) -> None:
        self.tokens = tokens
        self._end = end
        self._labels = labels

    def joined(self, sign: str, depth: int) -> Condition:
        parts: list[Condition] = []
        while not parts or self._takes(sign):
            parts.append(self.joined("&", depth) if sign == "|" else self._single(depth))
        return parts[0] if len(parts) == 1 else Combined("any" if sign == "|" else "all", tuple(parts))

    def _takes(self, sign: str) -> bool:
        is_next = bool(self.tokens) and self.tokens[-1]["sign"] == sign
        if is_next:
            self.tokens.pop()
        return is_next

    def _single(self, depth: int) -> Condition:
        place = self.tokens[-1].start() if self.tokens else self._end
        if depth > _DEEPEST:
            self._labels.refuse(place, "the condition is nested too deeply")
        if self._takes("!"):
            return Combined("none", (self._single(depth + 1),))
        if self._takes("("):
            inner = self.joined("|", depth + 1)
            if not self._takes(")"):
                self._labels.refuse(place, "this bracket is never closed")
            return inner
        if self.tokens and self.tokens[-1]["list"]:
            return self._labels.listed(self.tokens.pop()["list"], place)
        if not self.tokens or not self.tokens[-1]["column"]:
            self._labels.refuse(place, "a condition is missing")
        name, test, value, any_case = self.tokens.pop().group("column", "test", "value", "any_case")
        if name not in (*_COLUMNS, *_EITHER_TAG, *FEATURES):
            hint = (
                did_you_mean(name.capitalize(), FEATURES)
                or " Write word, lemma, upos, xpos, deprel or a feature such as Case."
            )
            self._labels.refuse(place, f"there is no column {name}.{hint}")
        columns = ("upos", "xpos") if name in _EITHER_TAG else (_COLUMNS.get(name, name),)
        is_regex = bool(_REGEX_SIGN.search(value))
        # In a regular expression, the $ of a tag such as PRP$ would only mark its end.
        is_regex |= bool(any_case) and not set(columns) <= {"word", "lemma"}
        value = re.sub(r"(?i:(?<=prp)|(?<=wp))\$|(?<=[A-Z])\$", r"\\$", value) if is_regex else value
        if (
            any_case
            and is_regex
            and not _CHOICE_OF_WORDS.fullmatch(value if "word" in columns or "lemma" in columns else "")
        ):
            value = f"(?i){value}"
        if is_regex and name in _EITHER_TAG:
            condition = self._labels.either_tag(value, place)
        else:
            condition = self._labels.condition(columns, value, is_regex, place)
        return condition if test == "=" else Combined("none", (condition,))
