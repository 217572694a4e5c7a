"""Turns a dictionary form, such as "pull someone's leg", into the patterns that find its uses.

docs/idioms.md says how a form is written, and what is found.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import product

from coelm.errors import PatternError
from coelm.patterns.pattern import Pattern, Step
from coelm.patterns.slots import Level, Slot
from coelm.patterns.syntax import read_pattern
from coelm.words.characters import fold
from coelm.words.table import Needs

KINDS = ("idiom", "phrasal verb", "prepositional verb", "light verb", "fixed phrase")
IDIOMS = "idioms"
"""The group of all dictionary forms. One of it also loses its main word to any longer one that has this word."""
MAIN = "main"
"""The name of the slot that has the verb, or else the longest word."""

_OPEN = ("someone", "something")
_POSSESSIVES = ("one's", "someone's", "something's")
_ARTICLES = ("a", "an", "the")
_SUBJECT = "ONE"
"""Stands for the word "one" where that is the subject of a clause, as in "reap what one sows"."""
_BEFORE_A_SUBJECT = ("all", "as", "know", "than", "what", "when", "while")
_POSSESSOR = '(PRP$|her|one POS|DET? ADJ? [upos="NOUN|PROPN|PRON"]{1,2} POS)'
_VARIABLE = {
    "someone's": _POSSESSOR,
    "something's": _POSSESSOR,
    "one's": "(PRP$|her|one POS)",
    _SUBJECT: '[xpos="PRP" | word="one"]',
    "oneself": "myself|yourself|himself|herself|itself|oneself|ourselves|yourselves|themselves",
    ",": ",?",
}
_ROLES = {"someone": "the person concerned", "something": "the thing concerned"}
_NOMINAL = '(NP|DET? [upos="ADJ|NOUN|PROPN|PRON|NUM"]{1,3})'
_PARTICLES = frozenset(
    "about across along apart around aside away back by down forth in off on out over round through together up".split()
)
_PREPOSITIONS = _PARTICLES | set(
    "above after against as at before behind below between beyond for from into like of onto past to under upon with "
    "within without".split()
)
_DETERMINERS = frozenset({*_ARTICLES, *_POSSESSIVES, "no"})
_NO_VERBS = (_PREPOSITIONS | _DETERMINERS | {*_OPEN, *"all and i if it not so that there what when you".split()}) - {
    "back",
    "round",
}
_TAKING_A_PLACE = frozenset(
    "blow break call charge climb come draw drive drop fit fly get go have hurry jump keep lay lead live look move "
    "pass pull put ride roll run sleep slip sneak stand step stick swim trade try turn walk work".split()
)
"""After these verbs, a word such as "down" is often a true preposition: "She ran down the stairs"."""
_NOT_ALWAYS_AS_WRITTEN = ("a", "an", "the", "cannot", "gonna", "gotta", "outta", "wanna", "lemme", "gimme", "dunno")
"""A use may lack these articles, and the text has the other words in two parts."""
_TOKEN = re.compile(r"\([^()]+\)|[^\s(),]+|,")
_WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*'?|'[^\W_]+")


class DictionaryForm(Pattern):
    """A named pattern whose text is a dictionary form. Its alternatives are made when they are first needed."""

    needs = Needs.TREES
    reads_tree = True
    _kind: str
    _tokens: list[str]

    def __init__(self, text: str, kind: str, stored: tuple[Pattern, ...] = ()) -> None:
        """A saved inventory has `stored` the alternatives, so that its hits outlast a change in how they are made."""
        tokens = _TOKEN.findall(fold(text).rstrip(".!?"))
        fixed = _fixed(tokens)
        for word in re.findall(r"[^\s(),/]+", " ".join(tokens)):
            if not _WORD.fullmatch(word):
                raise PatternError(f'"{word}" is no word. A form has only words, commas, slashes and round brackets.')
        if not fixed or text.count("(") != text.count(")"):
            raise PatternError(f'"{text}" is no dictionary form. Write it like: pull someone\'s leg')
        needed = (token.partition("/")[0] for token in tokens if token != "," and token[0] != "(")
        roles = {name: _ROLES[name] for name in _OPEN if name in tokens}
        self.__dict__.update(text=text, name="-".join(needed).lstrip("'"), head=MAIN, roles=roles, group=IDIOMS)
        for place in range(1, len(tokens) - 1):
            if tokens[place] == "one" and tokens[place - 1] in _BEFORE_A_SUBJECT and tokens[place + 1] not in _NO_VERBS:
                tokens[place] = _SUBJECT
        self.__dict__.update(_kind=kind, _tokens=tokens)
        if stored:
            self.__dict__.update(alternatives=stored)

    @cached_property
    def alternatives(self) -> tuple[Pattern, ...]:
        spell = _verbal if _is_verbal(self._tokens, self._kind) else _unbroken
        return tuple(map(read_pattern, spell(self._tokens, self._kind)))

    @property
    def slots(self) -> tuple[Slot, ...]:
        return tuple(Slot(Level.WORD, token.partition("/")[0]) for token in _fixed(self._tokens))

    @property
    def lists(self) -> dict[str, list[str]]:
        return {}

    @property
    def kind(self) -> str:
        return "semi-idiomatic" if self.roles or _VARIABLE.keys() & set(self._tokens) - {","} else "idiomatic"

    @property
    def specificity(self) -> tuple[int, int, bool, bool, bool]:
        """A key that is greater for the form that should win a word.

        That is the longer one, and then the one with more content words: "take forever" wins "took forever to come"
        from "take to something". Next come a possessive, a particle rather than a preposition, and an object.
        """
        words = [slot.value for slot in self.slots if self._kind != "light verb" or slot.value not in _ARTICLES]
        content_words = [word for word in words[1:] if word not in _PREPOSITIONS and word not in _ARTICLES]
        has_variable = not _VARIABLE.keys().isdisjoint(self._tokens)
        return len(words), len(content_words), has_variable, self._kind != "prepositional verb", bool(self.roles)

    def fixes(self, step: Step) -> bool:
        """The form's own words are fixed, even where it gives a choice. A light verb's article is not."""
        if self._kind == "light verb" and step.label in ("a", "an", "a|an", "the"):
            return False
        return step.is_lexical and step.name not in self.roles and step.label != ","

    def may_occur(self, sentences_with: Mapping[str, set[int]]) -> bool:
        choices = (
            [*token.split("/"), *_longest_parts(token), *_verb_lemmas(token)]
            for token in _fixed(self._tokens)
            if "'" not in token
        )
        sentences = []
        for words in (words for words in choices if words[0] not in _NOT_ALWAYS_AS_WRITTEN):
            found = [sentences_with[word] for word in words if word in sentences_with]
            if not found:
                return False
            sentences.append(set.union(*found) if len(found) > 1 else found[0])
        return not sentences or bool(set.intersection(*sorted(sentences, key=len)))


def _fixed(tokens: Sequence[str]) -> list[str]:
    """Return the tokens that every use has."""
    return [token for token in tokens if token not in _OPEN and token not in _VARIABLE and token[0] != "("]


def _longest_parts(token: str) -> list[str]:
    """Return the longest part of each hyphenated word, since the text has some whole and others in parts."""
    return [max(word.split("-"), key=len) for word in token.split("/") if "-" in word]


def _verb_lemmas(token: str) -> list[str]:
    """Return what a token's lemma may be if it is a verb in the present, as "drops" is in "the penny drops"."""
    words = [word for word in token.split("/") if word.isalpha()]
    if "is" in words or "are" in words:
        return ["be"]
    return [re.sub("(?<=[cs]h)es$|s$", "", re.sub("ies$", "y", word)) for word in words if word.endswith("s")]


def _is_verbal(tokens: Sequence[str], kind: str) -> bool:
    """Return whether the first word may be a verb. If it is none, only the plainest pattern can match."""
    first = tokens[0].partition("/")[0]
    if kind == "fixed phrase":
        return first in ("be", "have")
    return first.isalpha() and len(tokens) > 1 and (kind != "idiom" or first not in _NO_VERBS)


def _unbroken(tokens: Sequence[str], kind: str) -> list[str]:
    """Return the pattern of a form that keeps its order. If it is a clause, its verb may be in any tense."""
    main = tokens.index(max(_fixed(tokens), key=len))
    slots = _slots(tokens, allows_adjective=kind == "idiom")
    verb = _verb_of_clause(tokens) if kind == "idiom" else None
    if verb is not None:
        slots[verb] = _in_any_tense(tokens[verb])
    elif kind == "idiom" and tokens[0] not in _NO_VERBS and tokens[-1] in _fixed(tokens):  # fair-weather friends
        slots[-1] = _inflected(tokens[-1])
    slots[main] = f"{MAIN}:{slots[main]}"
    if verb is not None:
        slots[verb] = f"AUX{{0,2}} ADV? {slots[verb]}"
    may_have_hyphens = len(tokens) == len(_fixed(tokens)) and (kind == "idiom" or len(tokens) > 3)
    return [(' <"-">? ' if may_have_hyphens else " ").join(slots)]


def _verb_of_clause(tokens: Sequence[str]) -> int | None:
    """Return the place of the word after a short subject that agrees with it, as in "the heavens open"."""
    if tokens[0] not in ("the", "all", "someone's", "one's") or len(tokens) < 3:
        return None
    noun, verb = tokens[1:3]
    is_plural = noun.endswith("s") and verb.isalpha() and verb not in {*_PREPOSITIONS, "and", "that"}
    return 2 if "'" not in noun and (is_plural or _verb_lemmas(verb)) else None


def _verbal(tokens: Sequence[str], kind: str) -> list[str]:
    """Return the patterns of a form that begins with a verb: in its own order, and with its object moved."""
    first, *rest = tokens
    verbs = first.split("/")
    verb = _any_of([f'[lemma="{each}" & upos="VERB|AUX"]' for each in verbs])
    start = f"{MAIN}:{verb if kind in KINDS[1:3] else _inflected(first)}"
    fixed = _fixed(rest)
    if kind == "phrasal verb" and len(fixed) == 1:
        return _phrasal(start, verbs, fixed[0], rest)
    if rest[0] in _OPEN:
        patterns = _with_open_object(start, verb, rest)
        if kind == "light verb" and len(rest) == 3 and rest[1] in ("a", "an"):  # give them one last chance
            patterns.append(f"{start} {_row(rest[:1])} ...{{0,3}} noun:{_inflected(rest[2])}; {MAIN} -obj-> noun")
        return patterns

    between = "(not|n't)? ADV{0,2}" if first == "be" else "ADV?" * (rest[0] in _PREPOSITIONS)
    patterns = [f"{start} {between} {_row(rest, inflects_last=kind != 'fixed phrase')}"]
    if len(rest) > 1 and rest[0] == "and" and rest[1] in fixed:  # tossed and turned
        patterns.append(f"{start} and {_inflected(rest[1])} {_row(rest[2:])}")
    if (
        kind == "idiom" and all(token.isalpha() and token in fixed for token in rest) and first.isalpha()
    ):  # state-of-the-art
        patterns.append(f"{MAIN}:" + ' <"-"> '.join(tokens))
    if rest[0] in _PARTICLES and len(rest) == 3 and rest[1] in _DETERMINERS:  # throw the towel in
        patterns.append(f"{start} {_row([*rest[1:], rest[0]])}")
    size = next((place for place, token in enumerate(rest) if token in _PREPOSITIONS or token in _OPEN), len(rest))
    if not size or first == "be" or rest[size - 1] not in fixed:
        return patterns
    noun, after = _inflected(rest[size - 1]), _row(rest[size:])
    # A light verb's article may change, but the adjective of "have a good time" must stay.
    before_noun = [word for token in rest[: size - 1] if token[0] != "(" for word in token.split("/")]
    is_free = kind == "light verb" and all(word in _ARTICLES for word in before_noun)
    if is_free:  # take a long walk, make two decisions
        pattern = f"{start} ...{{0,4}} noun:{noun} {after}; {MAIN} -obj-> noun"
        # To take place is not to take someone's place, or the first place.
        patterns.append(pattern + "; noun !-nmod:poss|nummod-> *; noun !-det-> the" * (size == 1))
    modifiers = "" if is_free else _row(rest[: size - 1])
    passive = f"{modifiers} noun:{noun} ...{{0,4}} {MAIN}:{verb} {after}"
    is_its_object = f"noun -acl-> {MAIN}; {MAIN} !-obj-> NOUN"
    return [*patterns, f"{passive}; {MAIN} -nsubj:pass-> noun", f"{passive}; {is_its_object}"]


def _phrasal(start: str, verbs: Sequence[str], particle: str, rest: Sequence[str]) -> list[str]:
    """Return the patterns of a verb and its particle, between which an object may stand."""
    slot = _any_of([f'[word="{each}" & deprel!="case|mark"]' for each in particle.split("/")])
    role = next((token for token in rest if token in _OPEN), "")
    if "oneself" in rest:
        return [f"{start} {_row(rest)}"]
    if not role:
        return [f"{start} ADV? {slot}"]
    word = _any_of(particle.split("/"))
    lemmas = "|".join(verbs)
    patterns = [
        f"{start} ...{{0,6}} particle:{word}; {MAIN} -compound:prt|advmod-> particle; "
        f"{MAIN} -obj|nsubj:pass-> {role}:*",
        f"{start} {role}:(PRON|DET|PRP$ ADJ? NOUN|DET ADJ? NOUN) {slot}",
        f"{start} particle:{word}; {MAIN} -compound:prt-> particle; {MAIN} -ccomp|xcomp-> {role}:*",
        f"{start} particle:{word}; {MAIN} -compound:prt-> particle; _noun:* -acl-> {MAIN}",
        f'{MAIN}:[lemma="{lemmas}" & xpos="VBN"] particle:{word}; {MAIN} -compound:prt-> particle; {MAIN} !-nsubj-> *',
    ]
    if _TAKING_A_PLACE.isdisjoint(verbs):  # The parser may take the particle of "ward off evil" for a preposition.
        active = f'{MAIN}:[lemma="{lemmas}" & upos="VERB" & xpos!="VBN" & deprel!="acl:relcl"]'
        patterns.append(f"{active} {word} {role}:NP; {MAIN} !-obj|ccomp|xcomp-> *")
    return patterns


def _with_open_object(start: str, verb: str, rest: Sequence[str]) -> list[str]:
    """Return the patterns of a form such as "take something into account", whose object may stand elsewhere."""
    role, *after = rest
    elsewhere = f"{MAIN} -nsubj:pass|obj-> {'_' * (role in after)}{role}:*"
    patterns = [f"{start} {_row(rest)}", f"{MAIN}:{verb} ADV? {_row(after)}; {elsewhere}"]
    if len(_fixed(after)) > 1 and after[0] in _PREPOSITIONS:
        patterns.append(f"{start} {_row(after)}")
    return patterns


def _row(tokens: Sequence[str], inflects_last: bool = False) -> str:
    slots = _slots(tokens, allows_adjective=True)
    if inflects_last and len(tokens) == 1 and tokens[0] not in _PREPOSITIONS and _fixed(tokens):  # red herrings
        slots[0] = _inflected(tokens[0])
    return " ".join(slots)


def _slots(tokens: Sequence[str], allows_adjective: bool) -> list[str]:
    """Return what stands for each token. An open place at either end may be empty, as it is in a question."""
    slots = []
    for place, token in enumerate(tokens):
        if token in _OPEN:
            is_at_end = place in (0, len(tokens) - 1)
            name = f"{token}:" * (token not in tokens[:place])
            slots.append(f"{name}NP?" if is_at_end and place else f"{name}{_NOMINAL}")
        elif token[0] == "(":
            slots.append(f"({' '.join(_slots(_TOKEN.findall(token[1:-1]), False))})?")
        elif token in ("a", "an"):
            slots.append("(a|an){1}")
        elif token in _VARIABLE:
            slots.append(_VARIABLE[token])
        elif place and tokens[place - 1] == _SUBJECT:
            slots.append(_in_any_tense(token))
        elif place and tokens[place - 1] in _POSSESSIVES:  # They held their noses.
            slots.append(_inflected(token))
        else:
            slots.append(_any_of(_spellings(token)))
        if allows_adjective and token in _DETERMINERS and place < len(tokens) - 1:
            slots[-1] += " ADJ?"
    return slots


def _spellings(token: str) -> list[str]:
    """Return the words that a token offers. A hyphenated one may have spaces instead."""
    words = token.split("/")
    return words + [word.replace("-", " ") for word in words if "-" in word]


def _inflected(token: str) -> str:
    words = token.split("/")
    return _any_of(
        [spelling.format(word) for word, spelling in product(words, ("{{{}}}", "{}")) if word.isalpha()]
        or _spellings(token)
    )


def _in_any_tense(token: str) -> str:
    lemmas = "|".join(_verb_lemmas(token) or token.split("/"))
    return _any_of([*_spellings(token), f'[lemma="{lemmas}" & upos="VERB|AUX"]'])


def _any_of(options: Sequence[str]) -> str:
    """Return a choice. Without the count, brackets around single words would make them optional."""
    first, *others = options
    if not others and (first.isalpha() or first[0] in "[{"):
        return first
    return f"({'|'.join(options)}){{1}}"
