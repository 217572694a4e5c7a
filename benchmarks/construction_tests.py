"""Scores models on the two built-in tests: python -m benchmarks.construction_tests [PART...]

The parts are models, trigram, control_first, control_last, paired_focus and dais.
With COELM_DEMO=FOLDER, the demo's model is scored too.
"""

import gzip
import json
import os
import random
import sys

import numpy as np
import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from benchmarks.common import CORPORA, DATA, report
from coelm.evaluation.construction_items import TESTS, construction_items
from coelm.evaluation.construction_tests import figures_of, score_test, trigram_scores
from coelm.evaluation.evaluator import ModelEvaluator
from coelm.evaluation.tasks import Task, plan_tasks
from coelm.evaluation.texts import text_scores
from coelm.reading.sources import Source
from coelm.studies.trigrams import Trigrams, sample_trigrams

SMALL, GPT2 = "EleutherAI/pythia-70m", "openai-community/gpt2"
MODELS = [SMALL, "EleutherAI/pythia-410m", GPT2, "HuggingFaceTB/SmolLM2-135M", "google-bert/bert-base-uncased"]
LIMIT = 600
SHOWN = ("acc", "acc_low", "acc_high", "both_twins", "rows")


def brief(figures):
    return {name: figures[name] for name in SHOWN}


def sample(test):
    return Task(test, test, construction_items(test), 0, LIMIT, 0).scored_rows


def models():
    torch.manual_seed(0)
    untrained = AutoModelForCausalLM.from_config(AutoConfig.from_pretrained(SMALL), dtype=torch.float32).eval()
    tokenizer = AutoTokenizer.from_pretrained(SMALL)
    results = {"untrained": {test: brief(score_test(untrained, tokenizer, sample(test))[0]) for test in TESTS}}
    for model in [*filter(None, [os.environ.get("COELM_DEMO")]), *MODELS]:
        scores = ModelEvaluator(model).evaluate(plan_tasks(TESTS, None, {}, [0], LIMIT, 0))
        results[model if model in MODELS else "demo"] = {test: brief(figures) for test, figures in scores.items()}
        print(results, file=sys.stderr)
    return results


def trigram():
    learned = {
        "sample": sample_trigrams(),
        "six corpora": Trigrams(each.text for path in CORPORA for each in Source(path)),
    }
    tests = {test: construction_items(test) for test in TESTS}
    return {
        name: {test: brief(figures_of(items, trigram_scores(model, items))) for test, items in tests.items()}
        for name, model in learned.items()
    }


def control_first():
    return control(min, TESTS)


def control_last():
    return control(max, TESTS[:1])  # The first templates of form leave too little room to gain.


def control(pick, tests):
    """Score on one template of each construction, before and after fine-tuning on the others' good answers."""
    tokenizer = AutoTokenizer.from_pretrained(SMALL)
    results = {}
    for test in tests:
        torch.manual_seed(0)
        model = AutoModelForCausalLM.from_pretrained(SMALL, dtype=torch.float32).eval()
        model.get_input_embeddings().requires_grad_(False)
        model.get_output_embeddings().requires_grad_(False)
        items = construction_items(test)
        names = {item["construction"] for item in items}
        held_out = {pick(item["template"] for item in items if item["construction"] == name) for name in names}
        unseen = [item for item in items if item["template"] in held_out and item["twins"] % 2]
        before = score_test(model, tokenizer, unseen)[0]
        seen = [item for item in items if item["template"] not in held_out]
        twins = [seen[first : first + 2] for first in range(0, len(seen), 2)]
        order = [pair for epoch in range(2) for pair in random.Random(epoch).sample(twins, len(twins))]
        optimizer = torch.optim.AdamW([each for each in model.parameters() if each.requires_grad], 5e-5, fused=True)
        for first in range(0, len(order), 8):
            optimizer.param_groups[0]["lr"] = 5e-5 * min(1, (first + 8) / 160) * (1 - first / len(order))
            preference_loss(model, tokenizer, [item for pair in order[first : first + 8] for item in pair]).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimizer.step()
            optimizer.zero_grad()
        results[test] = {"before": brief(before), "after": brief(score_test(model, tokenizer, unseen)[0])}
        print(results, file=sys.stderr)
    return results


def preference_loss(model, tokenizer, items):
    """Return the loss of choosing between the two answers' first tokens that differ."""
    contexts, choices = [], []
    for item in items:
        good, bad = (
            tokenizer(f"{tokenizer.bos_token}{item['prefix']} {item[name]}").input_ids for name in ("good", "bad")
        )
        fork = next(place for place, pair in enumerate(zip(good, bad, strict=False)) if pair[0] != pair[1])
        contexts.append(torch.tensor(good[:fork]))
        choices.append([good[fork], bad[fork]])
    states = model.base_model(torch.nn.utils.rnn.pad_sequence(contexts, batch_first=True)).last_hidden_state
    last = states[range(len(items)), [len(context) - 1 for context in contexts]]
    logits = torch.einsum("ih,ich->ic", last, model.get_output_embeddings().weight[torch.tensor(choices)])
    return -logits.log_softmax(-1)[:, 0].mean()


def paired_focus():
    """Score "easier" against "harder" in the published items on "let alone", beside our own items on it."""
    with gzip.open(DATA / "eval" / "paired_focus.jsonl.gz") as file:
        rows = [row for row in map(json.loads, file) if row["construction"] == "let_alone" and row["Let-Alone"] == "1"]
    fours = random.Random(0).sample(range(len(rows) // 4), 25)
    texts = []
    for row in (row for number in fours for row in rows[4 * number : 4 * number + 4]):
        prefix, rest = row["Sentence"].split(" <MASK>")
        names_the_first = row["Swapped_Condition"] == row["Swapped_Stimulus"]
        texts += [(prefix, word + rest) for word in (("easier", "harder") if names_the_first else ("harder", "easier"))]
    ours = [item for item in construction_items(TESTS[1]) if item["construction"] == "let-alone"]
    results = {}
    for name in (SMALL, GPT2):
        evaluator = ModelEvaluator(name)
        good, bad = text_scores(evaluator.model, evaluator.tokenizer, texts)[0].reshape(-1, 2).T
        own = score_test(evaluator.model, evaluator.tokenizer, ours)[0]["acc"]
        results[name] = {"paired_focus": float((good > bad).mean()), "let-alone": own}
    return results


def dais():
    (task,) = plan_tasks(["dais"], DATA / "eval", {}, [0], 1000, 0)
    items = []
    figures = ModelEvaluator(GPT2).evaluate([task], items=items)["dais"]
    gaps = np.abs([item["log_ratio"] - row["gpt2_ratio"] for item, row in zip(items, task.scored_rows, strict=True)])
    return figures | {"largest_gap_to_the_authors": float(gaps.max()), "within_0.01": float((gaps < 0.01).mean())}


if __name__ == "__main__":
    for part in sys.argv[1:] or ["models", "trigram", "control_first", "control_last", "paired_focus", "dais"]:
        report(f"tests-{part}", globals()[part]())
