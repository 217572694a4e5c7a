"""Finds the subjects and objects that a clause leaves to be understood, and those that the parser put elsewhere.

A wrong role misleads a student more than a missing one, so each rule is kept to the cases in which it is nearly sure.
"""

from coelm.matching.sentence_trees import NOMINALS, SUBJECTS, VERBS, Sentence

_RELATIVE_PRONOUNS = ("that", "which", "who", "whom")
_CONTROLLED_BY_SUBJECT = ("promise", "vow", "swear", "threaten", "offer", "use", "spend", "have")
"""In "She promised him to come", the one who comes is the subject. After other verbs it is the object."""
_OF_THE_WHOLE_EVENT = frozenset(
    "accord allow assume base cause compare concern consider enable follow give imply include indicate judge lead "
    "leave make mean note provide regard respect result say speak suggest".split()
)
"""As participles, these mostly say something of the whole clause: "It rained, causing a flood"."""
_ORDINALS = ("first", "second", "third", "last", "next", "only")
_HAVING = ("have", "make", "express", "show", "find", "take", "get", "lose", "lack", "need", "announce", "feel")
"""The subject of such a verb is also that of an infinitive after its object: "She had no wish to go"."""
_CONTROLLING_NOUNS = frozenset(
    "ability attempt authority capacity decision desire determination duty effort failure freedom inability intention "
    "obligation plan power promise refusal responsibility right tendency willingness".split()
)
"""Whoever has such a thing is the subject of its infinitive: "her right to vote", "the power of Congress to tax"."""
_TOUGH = ("easy", "hard", "difficult", "tough", "impossible", "simple", "fun", "expensive", "cheap", "safe")


def subject_of(tree: Sentence, verb: int) -> int | None:
    """Return the head of a verb's subject: its own, or the one that it shares, or what controls it."""
    for _ in tree.words:
        predicate = tree.head[verb] if tree.relation[verb] == "cop" else verb
        if tree.below(predicate, *SUBJECTS):
            return _own_subject(tree, verb, predicate)
        source = _source_of_subject(tree, predicate)
        if source is None:
            return _stray_subject(tree, verb, predicate)
        word, is_subject = source
        if is_subject:
            return word
        verb = next(reversed(tree.below(word, "cop")), word) if tree.upos[word] not in VERBS else word
    return None


def object_of(tree: Sentence, verb: int) -> int | None:
    """Return the head of the object of a verb that has none in the tree."""
    for later in tree.below(verb, "conj"):  # They serve and lodge [it].
        if later - verb <= 3 and (objects := tree.below(later, "obj")):
            return objects[0]
    if _is_tough(tree, verb):
        subject = subject_of(tree, tree.head[verb])
        return subject if subject is not None and tree.form(subject) != "it" else None
    for word in tree.above(verb):
        if tree.relation[word] == "acl" and tree.marker(word) in ("", "to", "that"):  # [the lads] that I hope to see
            return tree.head[word]
        if tree.relation[word] not in ("xcomp", "conj"):
            break
    return None


def antecedent_of(tree: Sentence, word: int) -> int:
    """Return what a relative pronoun stands for, as in "the genes [that] encode it". Other words are themselves."""
    if tree.form(word) not in _RELATIVE_PRONOUNS or tree.span(word).start < word:
        return word
    for clause in tree.above(word)[1:]:
        if tree.full_relation[clause] == "acl:relcl" and tree.head[clause] < word:
            return tree.head[clause] if tree.form(word) != "that" or word < clause else word
        if tree.relation[clause] not in ("conj", "xcomp") or (tree.form(word) == "that" and word > clause):
            break
    return word


def _is_tough(tree: Sentence, verb: int) -> bool:
    """Return whether a verb is like the last of "The book is easy to read", where the subject is its object."""
    adjective = tree.head[verb]
    return adjective in tree.words and tree.lemma(adjective) in _TOUGH and tree.marker(verb) == "to"


def _own_subject(tree: Sentence, verb: int, predicate: int) -> int | None:
    """Return the subject that is nearest before a verb, or else after it. "The aim is [that we win]" has two."""
    subjects = tree.below(predicate, "nsubj", "csubj")
    if verb == predicate:
        markers = tree.below(predicate, "mark") if tree.below(predicate, "cop") else []
        subjects = [word for word in subjects if not any(word < marker for marker in markers)]
    if tree.is_passive(verb) and tree.below(verb, "ccomp"):  # In "It is said that we won", "it" stands for nothing.
        subjects = [word for word in subjects if tree.form(word) != "it"]
    before = [word for word in subjects if word < verb]
    dummies = [word for word in tree.below(predicate, "expl") if tree.form(word) == "it" and verb != predicate]
    return next(iter([*before[-1:], *subjects, *dummies]), None)


def _source_of_subject(tree: Sentence, predicate: int) -> tuple[int, bool] | None:
    """Return the word from which a clause takes its subject, and whether it is that subject or only shares it."""
    higher, relation = tree.head[predicate], tree.relation[predicate]
    if higher not in tree.words or _is_tough(tree, predicate):
        return None
    if relation == "conj":
        if not tree.is_finite(predicate) and tree.is_finite(higher) and not tree.below(higher, "aux", "cop"):
            return None  # Only a mistake joins an infinitive or a participle to a verb with a tense.
        if tree.marker(predicate) == "to" and tree.is_finite(higher):
            return None
        if ";" in map(tree.form, range(higher, predicate)) and not tree.is_finite(predicate):
            return None  # It is more likely a command: "I am off; call me".
        if not tree.is_predicate(higher) and tree.relation[higher] not in ("conj", "xcomp", "root"):
            return None
        earlier = (word for word in reversed(tree.below(higher, "conj")) if word < predicate)
        return next((word for word in earlier if tree.below(word, "nsubj")), higher), False
    if relation == "xcomp":
        objects = [word for word in tree.below(higher, "iobj") or tree.below(higher, "obj") if higher < word]
        is_purpose = tree.marker(predicate) == "to" or tree.xpos[predicate] == "VBG"
        if objects and (tree.lemma(higher) not in _CONTROLLED_BY_SUBJECT or not is_purpose):
            return objects[0], True
        return None if tree.below(higher, "expl") else (higher, False)
    if relation == "acl":
        return _source_in_a_noun_phrase(tree, predicate, higher)
    if relation == "advcl" and _is_controlled_adjunct(tree, predicate, higher):
        return higher, False
    return None


def _source_in_a_noun_phrase(tree: Sentence, predicate: int, noun: int) -> tuple[int, bool] | None:
    marker = tree.marker(predicate)
    if not marker and tree.xpos[predicate] in ("VBG", "VBN") and not tree.is_finite(predicate):
        return None if tree.form(predicate) == "using" else (noun, True)  # [a house] built of stone
    if marker != "to" or tree.xpos[predicate] == "VBG":
        return None
    modifiers = [noun, *tree.below(noun, "amod")]
    is_ranked = any(tree.form(word) in _ORDINALS or tree.xpos[word] == "JJS" for word in modifiers)
    if tree.is_passive(predicate) or (is_ranked and tree.lemma(noun) not in ("time", "way", "place", "thing")):
        return noun, True  # [the first woman] to win
    owners = [word for word in tree.below(noun, "nmod") if word < noun or tree.marker(word) == "of"]
    if tree.lemma(noun) in _CONTROLLING_NOUNS and owners and owners[0] < predicate:
        return owners[0], True
    if tree.relation[noun] == "obj" and tree.lemma(tree.head[noun]) in _HAVING:
        return tree.head[noun], False
    return None


def _is_controlled_adjunct(tree: Sentence, adjunct: int, clause: int) -> bool:
    """Return whether an adverbial clause shares the subject, as in "She left without paying" and "Born blind, he…"."""
    between = range(min(adjunct, clause) + 1, max(adjunct, clause))
    other_subjects = [word for word in between if tree.relation[word] == "nsubj" and tree.head[word] != clause]
    if tree.is_finite(adjunct) or tree.below(clause, "expl") or other_subjects:
        return False
    marker = tree.marker(adjunct)
    if marker in ("", "as") and tree.lemma(adjunct) in _OF_THE_WHOLE_EVENT:
        return False
    if tree.xpos[adjunct] == "VBN" and (tree.is_passive(adjunct) or not tree.below(adjunct, "aux")):
        start = tree.span(adjunct).start  # Without a pause or a conjunction, it is more likely said of a noun.
        is_set_off = adjunct < clause or tree.form(start - 1) == "," or tree.xpos[start] in ("IN", "WRB", "TO")
        return marker != "as" and is_set_off
    if marker == "for":  # I thank you for coming.
        return False
    # In "It was done to save time", the one who saves time is not named.
    is_passive = tree.is_passive(clause) or (tree.xpos[clause] == "VBN" and not tree.below(clause, "aux"))
    return tree.upos[clause] == "VERB" and not is_passive


def _stray_subject(tree: Sentence, verb: int, predicate: int) -> int | None:
    """Return the phrase that stands where a finite verb's subject must, though the parser attached it elsewhere."""
    if not tree.is_finite(predicate):
        return None
    if tree.is_passive(verb) and (objects := tree.below(verb, "obj")):  # On this board is conferred [great power].
        return objects[0]
    first = min([verb, *tree.below(predicate, "aux")])
    if predicate < verb:  # What is [that film] about?
        following = (word for word in tree.above(first + 1) if word > first and tree.span(word).start > first)
        return next((word for word in following if tree.relation[word] == "nsubj"), None)
    last = first - 1
    while last in tree.words and tree.upos[last] == "ADV":
        last -= 1
    phrases = [word for word in tree.above(last) if word <= last and tree.upos[word] in NOMINALS]
    bare = [word for word in phrases if not tree.marker(word) and tree.relation[word] not in ("conj", "flat")]
    return bare[0] if bare and last in tree.words and tree.upos[last] in NOMINALS else None
