"""Writes the patterns that find a dictionary form's uses: inflected, in the passive, or with its parts moved."""

from collections.abc import Sequence
from itertools import product

from coelm.patterns.form_tokens import (
    ARTICLES,
    DETERMINERS,
    KINDS,
    NO_VERBS,
    OPEN,
    PARTICLES,
    POSSESSIVES,
    PREPOSITIONS,
    SUBJECT,
    TOKEN,
    VARIABLE,
    fixed_among,
    verb_lemmas,
)

MAIN = "main"
"""The name of the slot that has the verb, or else the longest word."""
_NOMINAL = '(NP|DET? [upos="ADJ|NOUN|PROPN|PRON|NUM"]{1,3})'
_TAKING_A_PLACE = frozenset(
    "blow break call charge climb come draw drive drop fit fly get go have hurry jump keep lay lead live look move "
    "pass pull put ride roll run sleep slip sneak stand step stick swim trade try turn walk work".split()
)
"""After these verbs, a word such as "down" is often a true preposition: "She ran down the stairs"."""


def patterns_of(tokens: Sequence[str], kind: str) -> list[str]:
    """Return the text of each of a form's patterns, with the plainest first."""
    return _verbal(tokens, kind) if _is_verbal(tokens, kind) else _unbroken(tokens, kind)


def _is_verbal(tokens: Sequence[str], kind: str) -> bool:
    """Return whether the first word may be a verb. If it is none, only the plainest pattern can match."""
    first = tokens[0].partition("/")[0]
    if kind == "fixed phrase":
        return first in ("be", "have")
    return first.isalpha() and len(tokens) > 1 and (kind != "idiom" or first not in NO_VERBS)


def _unbroken(tokens: Sequence[str], kind: str) -> list[str]:
    """Return the pattern of a form that keeps its order. If it is a clause, its verb may be in any tense."""
    main = tokens.index(max(fixed_among(tokens), key=len))
    slots = _slots(tokens, allows_adjective=kind == "idiom")
    verb = _verb_of_clause(tokens) if kind == "idiom" else None
    if verb is not None:
        slots[verb] = _in_any_tense(tokens[verb])
    elif kind == "idiom" and tokens[0] not in NO_VERBS and tokens[-1] in fixed_among(tokens):  # fair-weather friends
        slots[-1] = _inflected(tokens[-1])
    slots[main] = f"{MAIN}:{slots[main]}"
    if verb is not None:
        slots[verb] = f"AUX{{0,2}} ADV? {slots[verb]}"
    may_have_hyphens = len(tokens) == len(fixed_among(tokens)) and (kind == "idiom" or len(tokens) > 3)
    return [(' <"-">? ' if may_have_hyphens else " ").join(slots)]


def _verb_of_clause(tokens: Sequence[str]) -> int | None:
    """Return the place of the word after a short subject that agrees with it, as in "the heavens open"."""
    if tokens[0] not in ("the", "all", "someone's", "one's") or len(tokens) < 3:
        return None
    noun, verb = tokens[1:3]
    is_plural = noun.endswith("s") and verb.isalpha() and verb not in {*PREPOSITIONS, "and", "that"}
    return 2 if "'" not in noun and (is_plural or verb_lemmas(verb)) else None


def _verbal(tokens: Sequence[str], kind: str) -> list[str]:
    """Return the patterns of a form that begins with a verb: in its own order, and with its object moved."""
    first, *rest = tokens
    verbs = first.split("/")
    verb = _any_of([f'[lemma="{each}" & upos="VERB|AUX"]' for each in verbs])
    start = f"{MAIN}:{verb if kind in KINDS[1:3] else _inflected(first)}"
    fixed = fixed_among(rest)
    if kind == "phrasal verb" and len(fixed) == 1:
        return _phrasal(start, verbs, fixed[0], rest)
    if rest[0] in OPEN:
        patterns = _with_open_object(start, verb, rest)
        if kind == "light verb" and len(rest) == 3 and rest[1] in ("a", "an"):  # give them one last chance
            patterns.append(f"{start} {_row(rest[:1])} ...{{0,3}} noun:{_inflected(rest[2])}; {MAIN} -obj-> noun")
        return patterns

    between = "(not|n't)? ADV{0,2}" if first == "be" else "ADV?" * (rest[0] in PREPOSITIONS)
    patterns = [f"{start} {between} {_row(rest, inflects_last=kind != 'fixed phrase')}"]
    if len(rest) > 1 and rest[0] == "and" and rest[1] in fixed:  # tossed and turned
        patterns.append(f"{start} and {_inflected(rest[1])} {_row(rest[2:])}")
    if kind == "idiom" and fixed == rest and all(map(str.isalpha, tokens)):  # state-of-the-art
        patterns.append(f"{MAIN}:" + ' <"-"> '.join(tokens))
    if rest[0] in PARTICLES and len(rest) == 3 and rest[1] in DETERMINERS:  # throw the towel in
        patterns.append(f"{start} {_row([*rest[1:], rest[0]])}")
    size = next((place for place, token in enumerate(rest) if token in PREPOSITIONS or token in OPEN), len(rest))
    if not size or first == "be" or rest[size - 1] not in fixed:
        return patterns
    noun, after = _inflected(rest[size - 1]), _row(rest[size:])
    # A light verb's article may change, but the adjective of "have a good time" must stay.
    before_noun = [word for token in rest[: size - 1] if token[0] != "(" for word in token.split("/")]
    is_free = kind == "light verb" and all(word in ARTICLES for word in before_noun)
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
    role = next((token for token in rest if token in OPEN), "")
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
    if len(fixed_among(after)) > 1 and after[0] in PREPOSITIONS:
        patterns.append(f"{start} {_row(after)}")
    return patterns


def _row(tokens: Sequence[str], inflects_last: bool = False) -> str:
    slots = _slots(tokens, allows_adjective=True)
    if inflects_last and len(tokens) == 1 and tokens[0] not in PREPOSITIONS and fixed_among(tokens):  # red herrings
        slots[0] = _inflected(tokens[0])
    return " ".join(slots)


def _slots(tokens: Sequence[str], allows_adjective: bool) -> list[str]:
    """Return what stands for each token. An open place at either end may be empty, as it is in a question."""
    slots = []
    for place, token in enumerate(tokens):
        if token in OPEN:
            is_at_end = place in (0, len(tokens) - 1)
            name = f"{token}:" * (token not in tokens[:place])
            slots.append(f"{name}NP?" if is_at_end and place else f"{name}{_NOMINAL}")
        elif token[0] == "(":
            slots.append(f"({' '.join(_slots(TOKEN.findall(token[1:-1]), False))})?")
        elif token in ("a", "an"):
            slots.append("(a|an){1}")
        elif token in VARIABLE:
            slots.append(VARIABLE[token])
        elif place and tokens[place - 1] == SUBJECT:
            slots.append(_in_any_tense(token))
        elif place and tokens[place - 1] in POSSESSIVES:  # They held their noses.
            slots.append(_inflected(token))
        else:
            slots.append(_any_of(_spellings(token)))
        if allows_adjective and token in DETERMINERS and place < len(tokens) - 1:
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
    lemmas = "|".join(verb_lemmas(token) or token.split("/"))
    return _any_of([*_spellings(token), f'[lemma="{lemmas}" & upos="VERB|AUX"]'])


def _any_of(options: Sequence[str]) -> str:
    """Return a choice. Without the count, brackets around single words would make them optional."""
    first, *others = options
    if not others and (first.isalpha() or first[0] in "[{"):
        return first
    return f"({'|'.join(options)}){{1}}"
