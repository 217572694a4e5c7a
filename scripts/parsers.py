"""Trains a built-in parser: python -m scripts.parsers LANGUAGE PARSED.conllu

It learns from the language's treebanks, which it reads several times in each pass, and from the sentences that
`scripts.teacher` has parsed. Lemmas come from the treebanks and the dictionary alone.
"""

import sys
from dataclasses import replace

from coelm.parser.languages import model_file
from coelm.parser.training.tree_training import score_tree_model, train_tree_model
from coelm.reading.sources import Source
from scripts.english import with_english_extras
from scripts.treebanks import MAIN, OTHERS, held_out, splitter, training_part

TREEBANK_COPIES = 3
SIZE = 0.5
"""The other languages' models are this much smaller than the English one, so that all fit into the wheel."""


def as_ours(sentence, has_lemmas):
    """Return a sentence without fine tags, in which the treebanks of one language differ."""
    words = (word._replace(xpos="_", lemma=word.lemma if has_lemmas(word) else "_") for word in sentence.words)
    return replace(sentence, words=tuple(words))


def lessons(language):
    """Return the treebanks' sentences. The lemmas of function words follow the main treebank's conventions alone."""
    if language == "en":
        return training_part(MAIN[language]) * TREEBANK_COPIES
    main = [as_ours(sentence, lambda word: True) for sentence in training_part(MAIN[language])]
    others = (sentence for name in OTHERS[language] for sentence in training_part(name))
    others = [as_ours(sentence, lambda word: word.upos in ("NOUN", "VERB", "ADJ", "ADV")) for sentence in others]
    return main * (2 if language == "pt" else TREEBANK_COPIES) + others


if __name__ == "__main__":
    language, parsed = sys.argv[1:]
    sizes = {"parser_shape": (45_000, 256), "epochs": 3} if language == "en" else {"size": SIZE}
    model = train_tree_model([*lessons(language), *Source(parsed)], language=language, **sizes)
    model = (
        with_english_extras(model, Source(parsed)) if language == "en" else replace(model, splitter=splitter(language))
    )
    model.save(model_file(language), "UD treebanks, and text parsed by a model that was fine-tuned on them")
    print(score_tree_model(model, held_out(language)))
