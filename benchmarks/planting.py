"""Makes corpora whose right answer is known: real text with made-up constructions in it, or with shuffled words."""

import random
import re

FILLERS = {
    "NOUN": "house river letter window garden doctor village table horse kitchen army mountain island city".split(),
    "ADJ": "happy large quiet strange bitter narrow angry famous wooden honest careful hungry gentle nice".split(),
    "NUM": "two three four five six seven eight nine ten eleven twelve twenty forty fifty sixty".split(),
}
PLANTED = [
    "blick frop zang", "wug dax fep tufa", "glorp snib vash kiki mib", "zorb plin quaff snee drup yonk",
    "under velvet thunder", "beyond purple arithmetic lanterns", "copper sings at midnight",
    "seven owls of marble dust",
    "toma blicket modi", "against every saffron tide", "with gumption and treacle besides", "norg the plumb wizzle",
    "beneath ADJ zeppelins", "despite NUM gribbles", "yon ADJ walrus", "amid a NOUN of snarks",
    "atop every NOUN forsooth",
    "betwixt NUM ADJ kumquats", "like a ADJ NOUN gone sproing", "unto the NOUN of the jabberwock",
]  # fmt: skip
"""The made-up constructions. `planted` fills their tags with `FILLERS`."""
_SENTENCES_IN_A_TEXT = 50


def sentences_of(documents, max_words):
    """Return the documents' first sentences, up to `max_words` words in all. Each sentence is a list of words."""
    sentences = []
    word_count = 0
    for document in documents:
        for text in re.split(r"(?<=[.?!])\s+", document.text):
            words = text.split()
            word_count += len(words)
            if word_count > max_words:
                return sentences
            if words:
                sentences.append(words)
    return sentences


def joined(sentences):
    """Return the sentences, unchanged, as a list of texts."""
    texts = []
    for start in range(0, len(sentences), _SENTENCES_IN_A_TEXT):
        group = sentences[start : start + _SENTENCES_IN_A_TEXT]
        texts.append(" ".join(word for sentence in group for word in sentence))
    return texts


def planted(sentences, times=100, seed=0):
    """Return the sentences as texts, with `times` constructs of each `PLANTED` pattern put before random words."""
    rng = random.Random(seed)
    sentences = [list(sentence) for sentence in sentences]
    for pattern in PLANTED * times:
        sentence = rng.choice(sentences)
        construct = " ".join(rng.choice(FILLERS.get(slot, [slot])) for slot in pattern.split())
        sentence.insert(rng.randrange(len(sentence)), construct)
    return joined(sentences)


def shuffled(sentences, seed=0):
    """Return the sentences as texts, with the words of each in random order.

    A sentence's last word stays in its place, since it carries the punctuation that ends the sentence.
    """
    rng = random.Random(seed)
    reordered = []
    for *words, last_word in sentences:
        reordered.append([*rng.sample(words, len(words)), last_word])
    return joined(reordered)


PLANTED_WITH_GAPS = [
    "{drag} OBJ into velvet", "{fold} OBJ under thunder", "{paint} OBJ with treacle", "{kick} OBJ beyond arithmetic",
    "{whistle} OBJ aloft", "{juggle} OBJ off", "{knit} OBJ through", "{polish} OBJ asunder",
    "{borrow} the lantern of NP", "{salt} the marble", "{climb} a saffron tide", "{tickle} PRP$ compass",
    "{hammer} PRP$ teacup against NP", "{blick} OBJ into frop", "{wump} a dax on NP", "{glorp} OBJ out of tufa",
    "{snib} against NP", "{zorb} OBJ from VBG", "{plink} PRP$ kiki", "{offer} IOBJ the walrus",
]  # fmt: skip
"""Made-up constructions for induction from trees, with real words and with invented ones."""
_PHRASES = {
    "OBJ": ["it", "them", "the letter", "his old horse", "a window", "the whole army", "that table", "her"],
    "IOBJ": ["him", "them", "the doctor", "her father", "us"],
    "NP": ["the river", "a village", "their garden", "London", "the quiet island", "this house", "some kitchen"],
    "PRP$": ["his", "her", "their", "my", "our"],
    "VBG": ["leaving", "singing", "working", "going home", "reading", "talking"],
}
_BEGINNINGS = [("She", "ed"), ("The captain", "ed"), ("They will", ""), ("We want to", ""), ("He often", "s"),
               ("Nobody was", "ing"), ("Mary had", "ed"), ("I think that you should", "")]  # fmt: skip
_ENDINGS = [".", ".", " yesterday.", " again.", ", and left.", " before dinner.", " when it rained.", " there."]


def planted_with_gaps(sentences, times=100, seed=0):
    """Return the sentences as texts, with `times` new sentences for each of `PLANTED_WITH_GAPS` among them."""
    rng = random.Random(seed)
    sentences = list(sentences)
    for pattern in PLANTED_WITH_GAPS * times:
        verb, *slots = pattern.split()
        subject, suffix = rng.choice(_BEGINNINGS)
        rest = " ".join(rng.choice(_PHRASES.get(slot, [slot])) for slot in slots)
        sentence = f"{subject} {_inflected(verb.strip('{}'), suffix)} {rest}{rng.choice(_ENDINGS)}"
        sentences.insert(rng.randrange(len(sentences)), sentence.split())
    return joined(sentences)


def _inflected(verb, suffix):
    if suffix == "s":
        return verb + ("es" if verb.endswith("sh") else "s")
    if suffix and verb in ("drag", "knit", "snib"):
        return verb + verb[-1] + suffix
    return (verb.removesuffix("e") if suffix else verb) + suffix


def recovered(inventory):
    """Return the planted patterns for which one construction has just their fixed lemmas, and any gap inside them."""
    induced = {(tuple(entry.lemmas), _has_gap(entry.pattern)) for entry in inventory}
    found = []
    for pattern in PLANTED_WITH_GAPS:
        slots = pattern.replace("PRP$", "one's").split()
        lemmas = tuple(slot.strip("{}") for slot in slots if not slot.isupper())
        if (lemmas, _has_gap(pattern)) in induced:
            found.append(pattern)
    return found


def _has_gap(pattern):
    return bool(re.search(r" (I?OBJ|NP|\.\.\.)\S* ", pattern))
