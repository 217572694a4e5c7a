"""Trains the built-in English tree model: python -m scripts.parser_en PARSED.conllu

It learns from the English Web Treebank's training set, which it reads several times in each pass, and from the
sentences that `scripts.teacher` has parsed. Lemmas come from the treebank alone.
"""

import sys

from benchmarks.common import DATA, TREEBANK
from coelm.parser.taggers import BUILTIN_FILE
from coelm.parser.training.tree_training import score_tree_model, train_tree_model
from coelm.reading.sources import Source

TREEBANK_COPIES = 3

treebank = list(Source(DATA / "treebank" / "en_ewt-ud-train.conllu.gz"))
model = train_tree_model([*treebank * TREEBANK_COPIES, *Source(sys.argv[1])], learns_splitting=False)
model.save(BUILTIN_FILE, "UD English EWT, and text parsed by a model that was fine-tuned on it")
print(score_tree_model(model, list(Source(TREEBANK))))
