"""Works out the words of each role of a named construction's hit.

The matcher finds the head of each role. Here a role gets its phrase, a relative pronoun gives way to what it stands
for, and a verb gets the subject or the object that is only understood.
"""

from coelm.matching import understood
from coelm.matching.role_phrases import RolePhrases
from coelm.matching.sentence_trees import Sentence
from coelm.patterns.pattern import Pattern, Step

Filling = tuple[Step, int, int, int]
"""A step, and the first word, the end and the head of what fills it, counted through the batch."""

_DIRECTIONS = frozenset(
    "across along around away back down forward from home into off onto out past round through to toward "
    "towards up".split()
)
_RAISING = frozenset(
    "assume believe consider declare expect feel find hear imagine know like need prefer report see show suppose "
    "think want watch wish".split()
)
"""In "I want him to go", what is wanted is not him but the whole event."""


def with_roles(tree: Sentence, form: Pattern, fillings: list[Filling]) -> list[Filling]:
    """Return a hit's fillings with each role's own words, and with the roles that the pattern could not reach."""
    fillings = _with_understood(tree, form, fillings)
    heads = {head for step, *_, head in fillings if step.name in form.roles}
    phrases = RolePhrases(tree, heads, {head for *_, head in fillings})
    worked_out = []
    for step, first, end, head in fillings:
        words = range(first, end)
        if first == end:  # It is understood.
            words = phrases.around(head, has_marker=False)
        elif step in form.phrase_roles:
            words = phrases.around(head)
        elif step in form.open_roles:
            words = phrases.run_on(words, head)
        elif step.phrase and step.name in form.roles:
            words = phrases.tidied(range(first, min(end, phrases.around(head).stop)), head)
        if step.name == "path":
            words = _whole_path(tree, phrases, heads, words, head)
        elif step.name in form.roles and tree.relation[head] == "obj":
            words = _with_predicate(tree, phrases, heads, words, head)
        worked_out.append((step, words.start, words.stop, head))
    return worked_out


def _with_understood(tree: Sentence, form: Pattern, fillings: list[Filling]) -> list[Filling]:
    """Return the fillings with the heads of the subject and the object. One that was worked out has no words yet."""
    filled = {step.name: head for step, *_, head in fillings}
    found: dict[str, tuple[Step, int | None]] = {}
    for verb, role in form.object_roles:
        if verb in filled and role.name not in filled:
            found[role.name] = role, understood.object_of(tree, filled[verb])
    for verb, role in reversed(form.subject_roles):
        is_own = role.name in filled and tree.relation[filled[role.name]] == "nsubj"
        if verb in filled and (is_own or role.name not in filled):
            copulas = [word for word in tree.below(filled[verb], "cop") if word in filled.values()]
            subject = understood.subject_of(tree, next(iter(copulas), filled[verb]))
            if not is_own or subject != filled[role.name]:
                found[role.name] = role, subject
            break
    kept = [filling for filling in fillings if filling[0].name not in found]
    taken = [range(first, end) if step not in form.phrase_roles else [head] for step, first, end, head in kept]
    for role, head in found.values():
        if head is not None and not any(head in words for words in taken):
            is_own = tree.relation[head].endswith("subj") and tree.head[head] in filled.values()
            kept.insert(0, (role, head, head + is_own, head))
            taken.append([head])
    if not form.subject_roles:
        return kept
    antecedents = [understood.antecedent_of(tree, head) if step.name in form.roles else head for step, *_, head in kept]
    heads = {head for *_, head in kept}
    return [
        filling if word in heads else (filling[0], word, word, word)
        for filling, word in zip(kept, antecedents, strict=True)
    ]


def _whole_path(tree: Sentence, phrases: RolePhrases, heads: set[int], words: range, head: int) -> range:
    """Return a path with the others of its verb that stand beside it, as in "up | from his chair | to the door"."""
    verb = tree.head[head]
    if verb not in heads:
        return words
    directions = (word for word in tree.below(verb, "obl", "advmod", "compound") if _is_direction(tree, word))
    parts = [phrases.around(word) for word in directions if word not in heads]
    for part in parts:
        if part.start == words.stop:
            words = range(words.start, part.stop)
    for part in reversed(parts):
        if part.stop == words.start:
            words = range(part.start, words.stop)
    return words


def _is_direction(tree: Sentence, word: int) -> bool:
    if tree.marker(word):
        return tree.marker(word) in _DIRECTIONS and not tree.is_time(word)
    return tree.form(word) in (*_DIRECTIONS, "in", "on", "over", "here", "there")


def _with_predicate(tree: Sentence, phrases: RolePhrases, heads: set[int], words: range, head: int) -> range:
    """Return an object with what is said of it, unless that has a role of its own."""
    verb = tree.head[head]
    for predicate in tree.below(verb, "xcomp"):
        own = tree.span(predicate)
        if tree.lemma(verb) in _RAISING and own.start == words.stop and not any(word in own for word in heads):
            return range(words.start, phrases.around(predicate).stop)
    return words
