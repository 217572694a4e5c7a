import json
import math
import shutil
from collections import defaultdict
from functools import partial
from itertools import chain
from statistics import fmean

import lm_eval
import pytest
import torch
from huggingface_hub import ModelCard
from lm_eval.models.huggingface import HFLM
from scipy.stats import spearmanr
from transformers import AutoModelForCausalLM, AutoTokenizer

from coelm.evaluation.clustering import ClusteringResult
from coelm.evaluation.evaluator import ModelEvaluator
from coelm.evaluation.harness import load_task
from coelm.evaluation.tasks import HARNESS_TASKS, plan_tasks
from tests.support import from_hub, refusal, run, shared


@pytest.fixture
def model(model_folder, tmp_path):
    return shutil.copytree(model_folder, tmp_path / "model", ignore=shutil.ignore_patterns("checkpoints"))


@pytest.fixture
def data(write):
    questions = [
        {"goal": f"We want {n}", "sol1": "the people", "sol2": "zq xj vvk qqz", "label": int(n == 0)} for n in range(8)
    ]
    pairs = [{"linguistics_term": "order", "sentence_good": "It is the people", "sentence_bad": "It is eht elpoep"}]
    write("data/blimp.jsonl", "\n".join(map(json.dumps, pairs)))
    return write("data/piqa.jsonl", "\n".join(map(json.dumps, questions))).parent


def results(*words):
    return json.loads(run("evaluate", *words, "--json").out)["results"]


def test_scores_come_with_errors_and_chance_and_go_on_the_card_once(model, data, files):
    command = [model, "--data-dir", data, "--shots", "0,2", "--on", files / "corpus.jsonl"]
    found = results(*command)
    assert list(found) == ["piqa", "piqa/2-shot", "blimp", "bits_per_byte/corpus"]
    assert found["piqa"] == pytest.approx({"acc": 7 / 8, "acc_stderr": 1 / 8, "chance": 0.5, "rows": 8})
    assert found["blimp"]["acc"] == 1 and 2 < found["bits_per_byte/corpus"]["bits_per_byte"] < 5
    again = run("evaluate", *command)
    assert not again.err and "87.5% ± 12.5%" in again.out and "other rows of the same file" in again.out
    card = ModelCard.load(model / "README.md")
    assert ("piqa", 0.875) in [(result.dataset_type, result.metric_value) for result in card.data.eval_results]
    assert "| piqa | 8 | acc | 0.875" in card.text
    assert results(model, "--data-dir", data, "--tasks", "piqa", "--limit", 3)["piqa"]["rows"] == 3


def test_several_models_give_one_table_and_an_export_scores_the_same(model, data, files, tmp_path):
    run("export", model, "-o", tmp_path / "plain")
    header, row = run(
        "evaluate", model, tmp_path / "plain", "--on", files / "corpus.jsonl", "--limit", 4
    ).out.splitlines()
    assert header.split()[-2:] == [str(model), str(tmp_path / "plain")] and row.split()[-3:] == row.split()[-6:-3]


def test_plain_lm_eval_runs_our_checkpoint(model, data):
    (task,) = plan_tasks(["piqa"], data, {}, [0], None, 0)
    lm = HFLM(str(model), trust_remote_code=True, device="cpu")
    assert lm_eval.evaluate(lm, {"piqa": load_task(task)})["results"]["piqa"]["acc,none"] == 7 / 8


@pytest.mark.parametrize("shots", [0, 1])
def test_every_stock_task_scores_as_in_lm_eval(model_folder, tmp_path, shots):
    """With a plain export, where there is nothing to mask."""
    run("export", model_folder, "-o", tmp_path / "plain")
    folder, config = shared("eval"), tmp_path / "plain/config.json"
    names = list(HARNESS_TASKS) if not shots else ["openbookqa"]
    config.write_text(json.dumps(json.loads(config.read_text()) | {"max_position_embeddings": 1024}))
    lm = HFLM(str(tmp_path / "plain"), device="cpu")
    ours = results(
        tmp_path / "plain", "--data-dir", folder, "--tasks", ",".join(names), "--limit", 12, "--shots", shots
    )
    for task in plan_tasks(names, folder, {}, [shots], 12, 0):
        rows = {task.kind: task.scored_row_numbers(len(task.rows))}
        theirs = lm_eval.evaluate(lm, {task.kind: load_task(task)}, samples=rows, bootstrap_iters=0)["results"][
            task.kind
        ]
        assert ours[task.name]["acc"] == theirs["acc,none"]
        assert ours[task.name].get("perplexity", 0) == pytest.approx(theirs.get("perplexity,none", 0), rel=1e-3)


def plain_scorer(folder):
    """Return a function that gives a text's log-probability after a prompt, with one pass of the model for each."""
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)

    @torch.no_grad()
    def score(text, prompt=""):
        ids = [tokenizer.bos_token_id, *tokenizer.encode(prompt + text)]
        log_probabilities = model(torch.tensor([ids])).logits[0].log_softmax(-1)
        first = 1 + len(tokenizer.encode(prompt))
        return sum(log_probabilities[place - 1, ids[place]].item() for place in range(first, len(ids)))

    return score


def plain_blimp(score, rows):
    """Return, for each phenomenon, whether the good sentence won each of its pairs."""
    wins = defaultdict(list)
    for row in rows:
        good, bad = (score(f" {row[name]}") for name in ("sentence_good", "sentence_bad"))
        wins[row["linguistics_term"]].append(good > bad)
    return wins


def plain_aann(score, rows):
    """Return, for each kind of ill-formed version, whether each row's good sentence beat it."""
    wins = defaultdict(list)
    for row in rows:
        good = score(row["sent"])
        for version in ("sent_no_a", "sent_no_mod", "sent_no_plural", "sent_reverse_mods"):
            wins[version].append(good > score(row[version]))
    return wins


def plain_five_shot_wug(score, rows):
    """Return the perplexity of the likeliest forms that people produced, and the correlation with people's shares."""
    examples = (
        "The past tense of verb test is tested.\nThe past tense of verb teach is taught.\n"
        "The past tense of verb build is built.\nThe past tense of verb sing is sang.\n"
        "The past tense of verb hit is hit.\n"
    )
    best = []
    pairs = []
    for row in rows:
        prompt = f"{examples}The past tense of verb {row['verb']} is"
        forms = [(score(" " + form["form"], prompt), form["production_probability"] or 0) for form in row["forms"]]
        best.append(max(nats for nats, share in forms if share))
        pairs += forms
    return math.exp(-fmean(best)), spearmanr(pairs).statistic


def test_a_real_model_knows_some_grammar(tmp_path):
    """Its scores are those that it gets when transformers reads each sentence alone."""
    folder = shutil.copytree(from_hub("EleutherAI/pythia-70m"), tmp_path / "pythia")
    names = ["blimp", "aann", "aann_ratings", "wug"]
    limit = 12
    found = results(
        folder, "--data-dir", shared("eval"), "--tasks", ",".join(names), "--limit", limit, "--shots", "0,5"
    )
    rows = {task.name: task.scored_rows for task in plan_tasks(names, shared("eval"), {}, [0], limit, 0)}
    score = plain_scorer(folder)

    for name, wins in (("blimp", plain_blimp(score, rows["blimp"])), ("aann", plain_aann(score, rows["aann"]))):
        assert found[name]["parts"] == pytest.approx({part: fmean(won) for part, won in wins.items()})
        assert found[name]["acc"] == pytest.approx(fmean(chain(*wins.values())))
        assert 0.55 < found[name]["acc"] < 1

    per_byte = [score(row["sentence"]) / len(row["sentence"].encode()) for row in rows["aann_ratings"]]
    ratings = [row["mean_rating"] for row in rows["aann_ratings"]]
    assert found["aann_ratings"]["spearman"] == pytest.approx(spearmanr(per_byte, ratings).statistic)
    assert found["aann_ratings"]["spearman"] > 0

    perplexity, correlation = plain_five_shot_wug(score, rows["wug"])
    assert found["wug/5-shot"]["perplexity"] == pytest.approx(perplexity, rel=0.01)
    assert found["wug/5-shot"]["spearman"] == pytest.approx(correlation)
    assert found["wug/5-shot"]["perplexity"] < found["wug"]["perplexity"] and found["wug/5-shot"]["spearman"] > 0


@pytest.mark.parametrize(
    ("task", "contents", "message"),
    [
        ("piqua", None, "Did you mean piqa"),
        ("boolq", None, "boolq.jsonl or .jsonl.gz, which is not in"),
        ("boolq", "\n", "boolq.jsonl is empty"),
        ("boolq", '{"passage": "A."}', "line 1 has no question, label"),
        ("bits_per_byte", None, "Pass --on"),
    ],
)
def test_bad_tasks_are_refused_before_the_model_loads(data, write, task, contents, message):
    if contents:
        write("data/boolq.jsonl", contents)
    assert message in refusal("evaluate", "no-such-model", "--tasks", task, "--data-dir", data)


def test_the_probe_sets_an_untrained_model_beside_the_trained_one(model, tmp_path, monkeypatch):
    # Compiling UMAP takes two minutes, so here Python runs it as it is, for few epochs.
    with monkeypatch.context() as patch:
        patch.setattr("numba.config.DISABLE_JIT", True)
        import umap
    monkeypatch.setattr(umap, "UMAP", partial(umap.UMAP, n_epochs=11))
    found = json.loads(run("probe", model, "--draws", 1, "-o", tmp_path / "plot.html", "--json").out)["results"]
    matched = found.pop("matched")
    assert 0.4 < matched["untrained_acc"] < 0.6 and matched["acc"] != matched["untrained_acc"]
    assert list(found) == ["schematic", "semi-idiomatic"]
    assert all(0.2 <= kind[name] <= 1 for kind in found.values() for name in ("purity", "untrained_purity"))
    assert found["semi-idiomatic"]["ari"] != found["semi-idiomatic"]["untrained_ari"]
    assert (tmp_path / "plot.html").read_text().count("<use") == 2 * 2 * 5 * 50


def test_a_stored_probe_serves_only_the_same_draws_and_seed(model, monkeypatch):
    purities = iter(range(100))
    monkeypatch.setattr("coelm.evaluation.evaluator.cluster", lambda *args: ClusteringResult(next(purities), 0, {}))
    one, other = ({"schematic": [{"DET NOUN": [text]}]} for text in ("a dog", "the cat"))
    asked = [(one, 0), (other, 0), (one, 1), (one, 0), (other, 0)]
    assert [ModelEvaluator(str(model)).probe_or_recall(*own)["schematic"]["purity"] for own in asked] == [0, 2, 4, 0, 2]


def test_the_probe_refuses_too_little_text(model, write):
    assert "needs 5 schematic constructions" in refusal("probe", model, "--on", write("a.txt", "It is short."))


def test_a_task_that_fails_is_reported_and_the_others_are_scored(model_folder, write, tmp_path):
    model = shutil.copytree(model_folder, tmp_path / "model", ignore=shutil.ignore_patterns("checkpoints"))
    write(
        "data/piqa.jsonl", json.dumps({"goal": "Sit", "sol1": "longer than it reads " * 50, "sol2": "no", "label": 0})
    )
    write("data/wug_past_tense.jsonl", '{"verb": ')
    write(
        "data/blimp.jsonl", json.dumps({"linguistics_term": "a", "sentence_good": "We go.", "sentence_bad": "We goes."})
    )
    result = run("evaluate", model, "--data-dir", tmp_path / "data", "--json", code=2)
    printed = json.loads(result.out)
    assert list(printed["results"]) == ["blimp"]
    assert set(printed["failed"][str(model)]) == {"piqa", "wug"}
    assert "piqa failed: An answer has" in result.err.splitlines()[-1]
    assert "blimp" in run("evaluate", model, "--data-dir", tmp_path / "data", code=2).out
