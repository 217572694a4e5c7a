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
