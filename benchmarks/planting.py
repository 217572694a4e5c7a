"""Real text with made-up constructions in it, or with its words shuffled."""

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


def sentences_of(documents, words):
    sentences = [s.split() for document in documents for s in re.split(r"(?<=[.?!])\s+", document.text) if s.strip()]
    size = 0
    return [sentence for sentence in sentences if (size := size + len(sentence)) <= words]


def joined(sentences):
    return [
        " ".join(word for s in sentences[start : start + 50] for word in s) for start in range(0, len(sentences), 50)
    ]


def planted(sentences, times=100, seed=0):
    """Each goes between any two words of a sentence."""
    rng, sentences = random.Random(seed), [list(sentence) for sentence in sentences]
    for pattern in PLANTED * times:
        sentence = rng.choice(sentences)
        construct = " ".join(rng.choice(FILLERS.get(slot, [slot])) for slot in pattern.split())
        sentence.insert(rng.randrange(len(sentence)), construct)
    return joined(sentences)


def shuffled(sentences, seed=0):
    rng = random.Random(seed)
    return joined([[*rng.sample(s[:-1], len(s) - 1), s[-1]] for s in sentences])
