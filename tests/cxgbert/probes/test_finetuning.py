import gzip
import json
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from coelm.cxgbert.data.tasks import read_task
from coelm.cxgbert.probes.metrics import Classification, Entities, Squad
from tests.support import refusal, run, shared

FAST = ["--runs", 1, "--learning-rate", 4e-3, "--epochs", 12, "--batch-size", 16, "--bias-correction"]
RNG = random.Random(0)


def filler(most):
    return RNG.choices(["of", "and", "we", "our"], k=RNG.randint(1, most))


SAID = [(" ".join([*filler(2), *[("in", "people")[n % 2]] * 6]), n % 2) for n in range(60)]
GLUE = {
    "mrpc": ("f1", "\ufeffQuality\t#1 ID\t#2 ID\t#1 String\t#2 String\n", '{1}\t7\t8\t"we\t{0}\n'),
    "cola": ("matthews_correlation", "", "gj04\t{1}\t\t{0}\n"),
    "stsb": ("spearman", "index\tsentence1\tsentence2\tscore\n", "0\twe\t{0}\t{1}.000\n"),
    "rte": ("accuracy", "index\tsentence1\tsentence2\tlabel\n", "0\twe\t{0}\t{2}\n"),
    "sst2": ("accuracy", "sentence\tlabel\n", "{0}\t{1}\n"),
}


def scores(task, model, *options):
    found = json.loads(run("cxgbert", "finetune", task, "--model", model, *FAST, *options, "--json").out)
    return {name: own["best"] for name, own in found["metrics"].items()}


@pytest.mark.parametrize("task", GLUE)
def test_a_glue_task_is_learned_from_its_own_layout(clone, write, task):
    metric, header, row = GLUE[task]
    lines = (row.format(text, label, ("entailment", "not_entailment")[label]) for text, label in SAID)
    assert scores(task, clone, "--train", write("train.tsv", header + "".join(lines)))[metric] > 0.8


def qnli_lines():
    with gzip.open(shared("eval/qnli.jsonl.gz"), "rt", encoding="utf-8") as file:
        return file.readlines()


def test_real_qnli_rows_are_read_as_plain_json_gives_them():
    rows = [((row["question"], row["sentence"]), row["label"]) for row in map(json.loads, qnli_lines())]
    splits = read_task("qnli", str(shared("eval/qnli.jsonl.gz")), None)
    assert splits["train"] + splits["dev"] == rows
    assert len(splits["dev"]) == len(rows) // 5 > 1000


def test_real_qnli_rows_are_learned_by_heart(clone, write):
    """Dev has 24 of the 32 training rows, in another order. A constant answer gets about half right."""
    lines = qnli_lines()[:32]
    data = ["--train", write("train.jsonl", "".join(lines)), "--dev", write("dev.jsonl", "".join(reversed(lines)))]
    options = [*FAST, "--epochs", 50, "--runs", 2, "--limit", 24]
    out = run("cxgbert", "finetune", "qnli", "--model", clone, *data, *options).out
    metric, _best, mean, _spread = out.splitlines()[-1].split()
    assert "On 24 rows" in out
    assert metric == "accuracy" and float(mean) > 90


def test_squad_finds_an_answer_beyond_the_first_window(clone, write):
    def paragraph():
        before = " ".join(filler(30)) + " "
        question = {
            "question": "we " * RNG.randint(1, 20),
            "answers": [{"text": "people", "answer_start": len(before)}],
        }
        return {"context": f"{before}people and our", "qas": [question]}

    path = write("train.json", json.dumps({"version": "1.1", "data": [{"paragraphs": [paragraph() for _ in SAID]}]}))
    assert scores("squad", clone, "--train", path, "--max-length", 20) == {"exact_match": 1, "f1": 1}


def test_entities_are_learned_from_conll_columns(clone, model_folder, write):
    def sentence():
        return "".join([*(f"{word} X O\n" for word in filler(4)), "United NNP B-LOC\nZyxq NNP I-LOC\n\n"])

    path = write("train.txt", "-DOCSTART- -X- O\n\n" + "".join(sentence() for _ in SAID))
    assert scores("ner", clone, "--train", path) == {"f1": 1}
    assert "f1" in run("cxgbert", "finetune", "ner", "--model", model_folder, "--train", path, "--runs", 1).out.lower()


def test_the_hubs_layout_is_read_from_the_hub_and_from_files(monkeypatch, tmp_path):
    rows, asked = [{"tokens": ["EU", "says"], "ner_tags": [3, 0]}], []
    monkeypatch.setattr("datasets.load_dataset", lambda *names, split, **_: asked.append((*names, split)) or rows)
    pq.write_table(pa.Table.from_pylist(rows), path := tmp_path / "rows.parquet")
    assert read_task("ner", None, None) == read_task("ner", str(path), str(path))
    assert read_task("ner", None, str(path))["train"] == [((["EU", "says"],), ["B-ORG", "O"])]
    assert [split for *_, split in asked] == ["train", "validation", "train"]


def test_a_tsv_that_a_spreadsheet_saved_loses_only_its_own_quotes(write):
    path = str(write("a.tsv", '"Sentence"\t"Label"\n"a ""good"" film"\t"1"\n"Jaws" or "It"\t0\n'))
    assert read_task("sst2", path, path)["dev"] == [(('a "good" film',), 1), (('"Jaws" or "It"',), 0)]


def test_the_metrics_agree_with_worked_examples():
    assert Classification().compute(predictions=[1, 1, 0, 0], references=[1, 0, 0, 0]) == pytest.approx(
        {"accuracy": 3 / 4, "f1": 2 / 3, "matthews_correlation": 3**-0.5}
    )
    found = Squad().compute(predictions=["The Nile!", "blue river"], references=[["nile"], ["sea", "a river"]])
    assert found == pytest.approx({"exact_match": 1 / 2, "f1": (1 + 2 / 3) / 2})
    predicted, wanted = "I-PER I-PER B-PER O B-LOC I-ORG".split(), "B-PER E-PER S-PER O B-LOC I-LOC".split()
    assert Entities().compute(predictions=[predicted], references=[wanted])["f1"] == pytest.approx(4 / 7)


@pytest.mark.parametrize(
    ("task", "name", "contents", "message"),
    [
        ("mprc", "a.jsonl", "", "Did you mean mrpc"),
        ("sst2", "a.jsonl", "", "a.jsonl is empty"),
        ("sst2", "a.jsonl", '{"sentence": "a"}', "line 1 has no label"),
        ("sst2", "a.jsonl", '{"sentence": "a", "label": -1}', "line 1: label is -1. Write 0 or 1"),
        ("sst2", "a.jsonl", '{"sentence": 3, "label": 1}', "sentence must be text"),
        ("sst2", "a.tsv", "sentence\tlabel\na\t1\tb", "line 2: it has 3 cells"),
        ("stsb", "a.csv", "sentence1,sentence2,label\na,b,nan", "line 2: label is 'nan'"),
        ("ner", "a.txt", "EU B-ORG\nsays\n", "line 2: a word has no tag"),
        ("ner", "a.jsonl", '{"tokens": ["a"], "ner_tags": [0, 0]}', "a tag for each token"),
        ("squad", "a.json", '{"data": [{}]}', "not SQuAD's layout"),
    ],
)
def test_bad_rows_are_refused_before_the_model_loads(write, task, name, contents, message):
    assert message in refusal("cxgbert", "finetune", task, "--model", "none", "--train", write(name, contents))
