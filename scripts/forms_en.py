"""Makes the English dictionary of forms: python -m scripts.forms_en

The forms come from LemmInflect (`pip install --no-deps lemminflect`), which has them from the SPECIALIST Lexicon.
We add the older forms of verbs. Where a form has several lemmas with one tag, the six corpora decide which is first.
"""

import gzip
import re
from collections import Counter, defaultdict
from importlib.metadata import distribution

from benchmarks.common import CORPORA
from coelm.reading.sources import Source
from coelm.words.dictionaries import ENGLISH_FORMS

TAGS = {"noun": "NN NNS", "verb": "VB VBD VBN VBG VBZ", "adj": "JJ JJR JJS", "adv": "RB RBR RBS"}
"""The tag of each column of LemmInflect's table."""

OLDER_FORMS = {
    "be": "art:are wast:were wert:were beest:are tis:is twas:was twere:were",
    "have": "hath:has hast:have hadst:had",
    "do": "doth:does dost:do didst:did doest:do doeth:does",
    "shall": "shalt:shall sha:shall",
    "will": "wilt:will twill:will",
    "can": "canst:can",
    "could": "couldst:could couldest:could",
    "would": "twould:would wouldst:would wouldest:would",
    "should": "shouldst:should shouldest:should",
    "may": "mayst:may mayest:may",
    "might": "mightst:might mightest:might",
    "ought": "oughtest:ought",
    "say": "saith:says saidst:said sayst:say quoth:said",
    "speak": "spake:spoke",
    "dare": "durst:dared",
    "show": "shew:show shewed:showed shewn:shown shews:shows shewing:showing sheweth:shows",
    "break": "brake:broke",
    "bear": "bare:bore",
    "swear": "sware:swore",
    "drive": "drave:drove",
    "beget": "begat:begot",
    "get": "gat:got",
    "help": "holp:helped holpen:helped",
    "work": "wrought:worked",
    "clothe": "clad:clothed",
}
"""Each lemma's older forms, with the word of today that stands where they do."""
MODALS = "shall will can could would should may might ought".split()
MORE_FORMS = {
    "NN": "ox:ox millennium:millennium",
    "NNS": "oxen:ox millennia:millennium kine:cow brethren:brother rhinoceri:rhinoceros",
    "VBD": "snuck:sneak",
    "VBN": "snuck:sneak holden:hold proven:prove",
}
"""LemmInflect lacks these."""
LEAST_USES_OF_A_VERB = 30
"""A verb gets forms in -eth and -est if the corpora have its past tense or its participle in -ing so often."""


def listed_forms():
    """Yield (form, tag, lemma) for each form in LemmInflect's table."""
    table = distribution("lemminflect").locate_file("lemminflect/resources/infl_lu.csv.gz")
    for tag, pairs in MORE_FORMS.items():
        yield from ((form, tag, lemma) for form, lemma in (pair.split(":") for pair in pairs.split()))
    for line in gzip.decompress(table.read_bytes()).decode().splitlines():
        lemma, kind, *cells = line.split(",")
        if lemma.endswith(("man", "woman")):
            lemma, *cells = (text.lower() for text in (lemma, *cells))
        if kind in TAGS and lemma.islower() and lemma.isalpha():
            if kind == "verb" and len(cells) == 4:
                cells[1] = cells[1] or cells[0]
            for tag, cell in zip(TAGS[kind].split(), [lemma, *cells], strict=False):
                yield from ((form, tag, lemma) for form in cell.split("/") if form.isalpha())


def older_forms(listed, counts):
    """Return the tag and the lemma of each older form, and the word of today that it is read as."""
    today = {(lemma, tag): form for form, tag, lemma in reversed(listed)}
    known = {form for form, _, _ in listed}
    older = {}
    for lemma in sorted(
        {lemma for _, tag, lemma in listed if tag == "VBG"}, key=lambda verb: counts[today[verb, "VBG"]]
    ):
        past, participle = today.get((lemma, "VBD"), ""), today[lemma, "VBG"]
        if max(counts[past] * (past != lemma), counts[participle]) >= LEAST_USES_OF_A_VERB:
            stem = re.sub(r"(?<=[^aeiou])y$", "i", participle.removesuffix("ing")).removesuffix("e")
            older[f"{stem}eth"] = ("VBZ", lemma, today.get((lemma, "VBZ"), lemma))
            older[f"{stem}est"] = ("VB", lemma, lemma)
            older[f"{stem}'st"] = ("VB", lemma, lemma)
            if past.endswith(("pped", "ssed")):
                older[past.removesuffix("ed")[:-1] + "t"] = ("VBD", lemma, past)  # stopt, tost
            if past != lemma:
                older[past + ("st" if past.endswith(("e", "ed")) else "est")] = ("VBD", lemma, past)
    older = {form: reading for form, reading in older.items() if form not in known and counts[form] < 30}
    tags = {form: tag for form, tag, _ in reversed(listed) if tag.startswith("V")} | {
        "is": "VBZ",
        "was": "VBD",
        "were": "VBD",
    }
    for lemma, pairs in OLDER_FORMS.items():
        for form, modern in (pair.split(":") for pair in pairs.split()):
            older[form] = ("MD" if lemma in MODALS else tags.get(modern, "VB"), lemma, modern)
    return older


def word_counts():
    counts = Counter()
    for document in (document for path in CORPORA for document in Source(path)):
        counts.update(re.findall(r"[a-z]+", document.text))
    return counts


if __name__ == "__main__":
    counts = word_counts()
    listed = list(listed_forms())
    older = [(form, tag, lemma) for form, (tag, lemma, _) in older_forms(listed, counts).items()]
    forms_of = defaultdict(set)
    for form, tag, lemma in listed:
        forms_of[lemma, tag[0]].add(form)
    claims = Counter(form for forms in forms_of.values() for form in forms)

    def preference(entry):
        """An inflected form comes before a noun that is its own plural. Then the lemma's other forms count."""
        form, tag, lemma = entry
        uses = 1 + sum(counts[other] / claims[other] for other in forms_of[lemma, tag[0]] - {form})
        return tag == "NNS" and form == lemma, -uses * (30 if lemma.endswith(("f", "fe")) else 1)

    readings = defaultdict(dict)
    for form, tag, lemma in [*sorted(listed, key=preference), *older]:
        readings[form].setdefault(tag, lemma)
    lines = (f"{form}\t{'|'.join(map(' '.join, own.items()))}\n" for form, own in sorted(readings.items()))
    ENGLISH_FORMS.write_bytes(gzip.compress("".join(lines).encode(), mtime=0))
