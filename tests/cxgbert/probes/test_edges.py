import gzip
import json
import random
from statistics import fmean, mode

import pytest

from coelm.cxgbert.data.edge_files import read_edge_splits
from coelm.cxgbert.probes.encoder import Encoder
from tests.support import conllu, refusal, run, shared


@pytest.mark.parametrize("causal", [False, True])
def test_each_word_is_aligned_with_its_own_tokens(clone, model_folder, causal):
    encoder, words = (
        Encoder(str(model_folder if causal else clone), 16),
        ["We", "unconstitutionally", ",", *["go"] * 20],
    )
    ((example, starts, ends),) = encoder.align([words])
    read = [encoder.tokenizer.decode(example["input_ids"][a:b]).strip() for a, b in zip(starts, ends, strict=True)]
    assert read[:3] == words[:3] and read[-1] == ""


def test_labels_of_two_spans_are_learned(clone, write):
    rng, rows = random.Random(0), []
    for _ in range(100):
        words = rng.choices(["we", "people", "of"], k=6)
        spans = [
            (a, b, [f"from {words[a]}", f"to {words[b]}"]) for a, b in ((0, 3), (4, 1), (5, 2))[: rng.randint(1, 3)]
        ]
        targets = [{"span1": [a, a + 1], "span2": [b, b + 1], "label": labels} for a, b, labels in spans]
        rows.append(json.dumps({"text": " ".join(words), "targets": targets}))
    options = ["--model", clone, "--runs", 2, "--epochs", 6, "--json"]
    found = json.loads(run("cxgbert", "edges", write("a.json", "\n".join(rows)), *options).out)
    assert found["metrics"]["f1"]["mean"] > 0.9 and found["lookup_f1"] == 1


def test_tags_and_dependencies_come_from_conllu(write):
    text = conllu("Dogs/NOUN/NNS/2 bark/VERB/VBP/0").replace("2\t_\t_\t_\n", "2\tnsubj\t_\t_\n")
    path = write("a.conllu", text)
    upos, xpos, edges = (
        read_edge_splits(path, path, path, kind)["test"][0].targets for kind in ("upos", "xpos", "dependencies")
    )
    assert upos == [(((0, 1),), ("NOUN",)), (((1, 2),), ("VERB",))] and xpos[1].labels == ("VBP",)
    assert edges == [(((0, 1), (1, 2)), ("nsubj",))]


def treebank_sentences():
    """Return the CoNLL-U text of each sentence of a real treebank."""
    with gzip.open(shared("treebank/en_ewt-ud-dev.conllu.gz"), "rt", encoding="utf-8") as file:
        return file.read().strip().split("\n\n")


def tagged_words(sentences):
    """Return (word, universal tag) for each word of these sentences."""
    rows = [line.split("\t") for sentence in sentences for line in sentence.split("\n")]
    return [(row[1], row[3]) for row in rows if row[0].isdecimal()]


def plain_baselines(train, test):
    """Return the accuracy of the commonest tag, and of each word's commonest tag. With one tag a word, it is the F1."""
    all_tags = [tag for _, tag in train]
    tags_by_word = {}
    for word, tag in train:
        tags_by_word.setdefault(word, []).append(tag)
    commonest = mode(all_tags)
    by_commonest = fmean(tag == commonest for _, tag in test)
    by_lookup = fmean(tag == mode(tags_by_word.get(word, [commonest])) for word, tag in test)
    return by_commonest, by_lookup


def test_a_real_treebank_is_probed(model_folder, write):
    # These sentences fit into the model's 64 tokens, so every word is a target.
    short = [text for text in treebank_sentences() if sum(len(word) + 1 for word, _ in tagged_words([text])) < 64]
    sentences = random.Random(0).sample(short, 600)
    options = ["--model", model_folder, "--runs", 1, "--epochs", 8, "--batch-size", 8, "--layer", 0, "--json"]
    result = json.loads(run("cxgbert", "edges", write("a.conllu", "\n\n".join(sentences)), *options).out)

    # The last tenth is the test split, and the tenth before it is dev.
    test = tagged_words(sentences[540:])
    by_commonest, by_lookup = plain_baselines(tagged_words(sentences[:480]), test)
    assert result["rows"] == len(test)
    assert result["lookup_f1"] == pytest.approx(by_lookup)
    assert result["metrics"]["f1"]["mean"] > by_commonest + 0.2


def test_the_targets_beyond_the_models_length_are_counted_in_a_warning(model_folder, write):
    long = [text for text in treebank_sentences() if len(tagged_words([text])) > 50]
    path = write("a.conllu", "\n\n".join(long))
    options = ["--dev", path, "--test", path, "--model", model_folder, "--runs", 1, "--epochs", 1, "--train-limit", 2]
    done = run("cxgbert", "edges", path, *options)
    scored = int(done.out.split()[1])  # The table begins "On 123 rows".
    left_out = len(tagged_words(long)) - scored
    # Dev and test both lose that many. Train is cut to two sentences, and loses fewer.
    assert done.err.count(f"Targets left out, as beyond 64 tokens or unreadable: {left_out}.") == 2


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ('{"text": "a b", "targets": [{"span1": [1, 3], "label": "X"}]}', "line 1: not a text with labelled spans"),
        ('{"text": "a b"}', "line 1: not a text with labelled spans"),
        ('{"text": "a b", "targets": []}', "has no labelled spans"),
        ('{"text": "a b", "targets": [{"span1": [0, 1], "label": "X"}]}', "too few sentences"),
    ],
)
def test_bad_spans_are_refused_before_the_model_loads(write, row, message):
    assert message in refusal("cxgbert", "edges", write("a.jsonl", row), "--model", "no-such-model")
