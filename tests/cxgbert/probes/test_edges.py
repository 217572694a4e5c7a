import json
import random

import pytest

from coelm.cxgbert.data.edge_files import read_splits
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
        read_splits(path, path, path, kind)["test"][0].targets for kind in ("upos", "xpos", "dependencies")
    )
    assert upos == [(((0, 1),), ("NOUN",)), (((1, 2),), ("VERB",))] and xpos[1].labels == ("VBP",)
    assert edges == [(((0, 1), (1, 2)), ("nsubj",))]


def test_a_real_treebank_is_probed(model_folder):
    options = [
        "--model",
        model_folder,
        "--runs",
        1,
        "--epochs",
        8,
        "--batch-size",
        8,
        "--train-limit",
        200,
        "--limit",
        40,
        "--layer",
        0,
    ]
    done = run("cxgbert", "edges", shared("treebank/en_ewt-ud-dev.conllu.gz"), *options)
    assert float(done.out.splitlines()[2].split()[1]) > 10 and "Targets left out, as beyond 64 tokens" in done.err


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
