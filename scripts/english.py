"""Adds to a trained English parser what no other language needs: older forms, and the meanings of 's and 'd."""

from collections import Counter
from dataclasses import replace

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.common import CORPORA, documents
from coelm.parser.contracted_verbs import clues
from coelm.reading.documents import batches
from coelm.words.characters import fold, word_key
from coelm.words.dictionaries import english_tags
from coelm.words.given import given_table
from coelm.words.table import Needs
from scripts.forms_en import listed_forms, older_forms, word_counts

CONTRACTIONS = {"is": "'s", "has": "'s", "had": "'d", "would": "'d"}
ALSO_WORDS_OF_TODAY = ("art", "bare", "brake", "clad", "twill", "wilt", "wrought")
OTHER_STAND_INS = {"thou": "you", "thee": "him", "ye": "you", "thy": "your", "thyself": "yourself", "'t": "it"}
WORDS_OF_EACH_CORPUS = 1_200_000
WEIGHT_OF_A_CONTRACTION = 3
LEAST_WEIGHT = 0.15


def with_english_extras(model, parsed):
    older = older_forms(list(listed_forms()), word_counts())
    stand_ins = {form: modern for form, (_, _, modern) in older.items() if form not in ALSO_WORDS_OF_TODAY}
    ranks = {word_key(form): model.vocabulary.rank(modern) for form, modern in (stand_ins | OTHER_STAND_INS).items()}
    rows = np.array([row for row in ranks.items() if row[1]], np.uint64)
    model = replace(model, vocabulary=replace(model.vocabulary, stand_ins=rows))
    exceptions = {
        key: lemma for key, lemma in model.lemmatizer.exceptions.items() if not is_unchanged_plural(key, lemma)
    }
    model = replace(model, lemmatizer=replace(model.lemmatizer, exceptions=exceptions))
    return replace(model, contraction_weights=contraction_weights(model, parsed))


def is_unchanged_plural(key, lemma):
    """Return whether a lemma comes from a slip in the treebank's text, such as "this criteria"."""
    return (
        key.endswith(f" {lemma}")
        and english_tags(lemma) == {"NNS"}
        and lemma.endswith(("ia", "eses"))
        and lemma != "media"
    )


def written_out(model):
    """Yield the clues of each "is", "has", "had" and "would", whether it is "have", and how much it counts."""
    for path in CORPORA:
        for batch in batches(documents(path, WORDS_OF_EACH_CORPUS)):
            tagged = model.parse(model.split([document.text for document in batch]), Needs.TAGS)
            for form, contraction in CONTRACTIONS.items():
                for word in np.flatnonzero(tagged.words.keys == np.uint64(word_key(form))).tolist():
                    is_have = form in ("has", "had")
                    # As a main verb, "have" is hardly ever contracted.
                    is_auxiliary = tagged.tagset[tagged.tags[word]][0] == "AUX"
                    if not is_have or is_auxiliary or tagged.words.form(word + 1) == "better":
                        share = 1 if path.name.startswith(("conversation", "fiction")) else 0.4 + 0.4 * is_have
                        yield clues(tagged, word, contraction), is_have, share


def contracted(model, parsed):
    """Yield the same for the real contractions in a teacher's sentences. One before its participle is "have"."""
    for batch in batches(each for each in parsed if any(fold(word.form) in ("'s", "'d") for word in each.words)):
        tagged = model.parse(given_table(batch, Needs.TAGS).words, Needs.TAGS)
        for place, (sentence, word) in enumerate((each, word) for each in batch for word in each.words):
            if fold(word.form) in ("'s", "'d") and word.upos == "AUX":
                own_clues = clues(tagged, place, fold(word.form))
                later = (each for each in sentence.words if each.start > word.start and each.head == word.head)
                is_last = word.deprel == "aux" and not any(each.deprel.startswith(("aux", "cop")) for each in later)
                is_perfect = is_last and sentence.words[word.head - 1].xpos in ("VBN", "VBD")
                is_have = is_perfect or any(clue.endswith((" verb been", " verb better")) for clue in own_clues)
                yield own_clues, is_have, WEIGHT_OF_A_CONTRACTION


def contraction_weights(model, parsed):
    """Return the weights of a logistic regression that tells "have" from "be" and "would"."""
    found, means_have, shares = zip(*written_out(model), *contracted(model, parsed), strict=True)
    examples = list(map(Counter, found))
    vectorizer = DictVectorizer()
    regression = LogisticRegression(C=3, fit_intercept=False, solver="liblinear")
    matrix = vectorizer.fit_transform(examples)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    regression.fit(matrix, means_have, np.array(shares))
    weights = zip(vectorizer.feature_names_, regression.coef_[0].round(2).tolist(), strict=True)
    return {clue: weight for clue, weight in weights if abs(weight) >= LEAST_WEIGHT}
