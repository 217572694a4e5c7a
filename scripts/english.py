"""Adds to a trained English parser what no other language needs: older forms, and the meanings of 's and 'd."""

from collections import Counter
from dataclasses import replace

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.common import CORPORA, documents
from coelm.parser.contracted_verbs import clues
from coelm.reading.documents import batches
from coelm.words.characters import word_key
from coelm.words.table import Needs
from scripts.forms_en import listed_forms, older_forms, word_counts

CONTRACTIONS = {"is": "'s", "has": "'s", "had": "'d", "would": "'d"}
ALSO_WORDS_OF_TODAY = ("art", "bare", "brake", "clad", "twill", "wilt", "wrought")
OTHER_STAND_INS = {"thou": "you", "thee": "him", "ye": "you", "thy": "your", "thyself": "yourself", "'t": "it"}
WORDS_OF_EACH_CORPUS = 1_200_000
LEAST_WEIGHT = 0.15


def with_english_extras(model):
    older = older_forms(list(listed_forms()), word_counts())
    stand_ins = {form: modern for form, (_, _, modern) in older.items() if form not in ALSO_WORDS_OF_TODAY}
    ranks = {word_key(form): model.vocabulary.rank(modern) for form, modern in (stand_ins | OTHER_STAND_INS).items()}
    rows = np.array([row for row in ranks.items() if row[1]], np.uint64)
    model = replace(model, vocabulary=replace(model.vocabulary, stand_ins=rows))
    return replace(model, contraction_weights=contraction_weights(model))


def contraction_weights(model):
    """Return the weights of a logistic regression that has learnt from the words where they are written out."""
    examples, means_have, shares = [], [], []
    for path in CORPORA:
        for batch in batches(documents(path, WORDS_OF_EACH_CORPUS)):
            tagged = model.parse(model.split([document.text for document in batch]), Needs.TAGS)
            for form, contraction in CONTRACTIONS.items():
                for word in np.flatnonzero(tagged.words.keys == np.uint64(word_key(form))).tolist():
                    is_have = form in ("has", "had")
                    # As a main verb, "have" is hardly ever contracted.
                    if (
                        not is_have
                        or tagged.tagset[tagged.tags[word]][0] == "AUX"
                        or tagged.words.form(word + 1) == "better"
                    ):
                        examples.append(Counter(clues(tagged, word, contraction)))
                        means_have.append(is_have)
                        shares.append(1 if path.name.startswith(("conversation", "fiction")) else 0.4 + 0.4 * is_have)
    vectorizer = DictVectorizer()
    regression = LogisticRegression(C=3, fit_intercept=False, solver="liblinear")
    matrix = vectorizer.fit_transform(examples)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    regression.fit(matrix, means_have, shares)
    weights = zip(vectorizer.feature_names_, regression.coef_[0].round(2).tolist(), strict=True)
    return {clue: weight for clue, weight in weights if abs(weight) >= LEAST_WEIGHT}
