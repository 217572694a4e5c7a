"""The two built-in tests: their items, their scores, and what lm-eval makes of them."""

import json
import re
import shutil
import sys
from collections import Counter

import numpy as np
import pytest
import torch
from datasets import load_dataset
from transformers import (
    AutoModelForCausalLM,
    AutoTokenizer,
    BertConfig,
    BertForMaskedLM,
    LlamaConfig,
    Trainer,
    TrainerCallback,
    TrainingArguments,
)

import coelm
from coelm.evaluation.bits_per_byte import document_losses
from coelm.evaluation.construction_items import TESTS, construction_items
from coelm.evaluation.construction_tests import figures_of, trigram_scores
from coelm.evaluation.scoring import likelihoods
from coelm.evaluation.texts import joined, text_scores
from coelm.studies.trigrams import Trigrams, sample_trigrams
from tests.support import ROOT, from_hub, refusal, run, spawn

FORM, MEANING = TESTS


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def model(model_folder, tmp_path):
    return shutil.copytree(model_folder, tmp_path / "model")


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.mark.parametrize("test", TESTS)
def test_each_answer_is_right_in_one_item_and_wrong_in_its_twin(test):
    items = construction_items(test)
    sizes = Counter(item["construction"] for item in items)
    assert len(sizes) >= 30 and min(sizes.values()) >= 100
    assert set(sizes) <= set(coelm.Inventory.load("en-named").labels)
    assert len({(item["prefix"], item["good"], item["bad"]) for item in items}) == len(items)
    for first, second in zip(items[::2], items[1::2], strict=True):
        assert first["prefix"] != second["prefix"] and first["good"] != first["bad"]
        assert [first[name].rstrip(".?") for name in ("good", "bad")] == [
            second[name].rstrip(".?") for name in ("bad", "good")
        ]
        assert not re.search(r"[][{}<>|]", first["prefix"] + first["good"])


def test_every_template_was_answered_well_by_the_blind_reader():
    rows = (line.split("\t") for line in (ROOT / "benchmarks/labels/test-items-answers.tsv").read_text().splitlines())
    passed = {(test, template) for test, template, right, asked in rows if int(right) >= 0.9 * int(asked)}
    assert {(test, item["template"]) for test in TESTS for item in construction_items(test)} <= passed


def test_neither_trigrams_nor_the_nearest_name_win():
    form, meaning = map(construction_items, TESTS)
    assert figures_of(form, trigram_scores(sample_trigrams(), form))["acc"] < 0.6
    assert figures_of(meaning, trigram_scores(sample_trigrams(), meaning))["acc"] < 0.55
    places = np.array([[item["prefix"].rfind(item[name][:-1]) for name in ("good", "bad")] for item in meaning])
    assert figures_of(meaning, places)["acc"] == pytest.approx(0.5, abs=0.02)


def test_the_probabilities_of_a_trigram_model_sum_to_one():
    trigrams = Trigrams(["a b c a b a", "c c b ."])
    for before in ("a b", "c a", "zzz"):
        total = sum(np.exp(trigrams.log_probability(before, word)) for word in ["a", "b", "c", ".", "unseen"])
        assert total == pytest.approx(1)


def test_the_command_scores_whole_twins_shows_the_baseline_and_writes_the_items(model, tmp_path):
    command = ("evaluate", model, "--tasks", ",".join(TESTS), "--limit", 20)
    figures = json.loads(run(*command, "--json").out)["results"][FORM]
    assert figures["acc_low"] <= figures["acc"] <= figures["acc_high"]
    assert "trigram" in run(*command, "-o", tmp_path / "items.jsonl").out
    items = [item for item in lines(tmp_path / "items.jsonl") if item["task"] == FORM]
    assert set(Counter(item["twins"] for item in items).values()) == {2}
    assert np.mean([item["correct"] for item in items]) == figures["acc"]
    assert "has no chat template" in refusal(*command, "--chat-template")
    assert "Pass --device cpu" in refusal(*command, "--device", "cuda:99")


def test_plain_lm_eval_gives_our_scores_from_a_folder_that_was_moved(model, tmp_path):
    run("tasks", "-o", tmp_path / "first")
    folder = (tmp_path / "first").rename(tmp_path / "moved")
    assert len(load_dataset(str(folder), MEANING, split="test", cache_dir=str(tmp_path))) == len(
        construction_items(MEANING)
    )
    run("export", model, "-o", tmp_path / "plain")
    flags = ["--include_path", folder, "--tasks", ",".join(TESTS), "--limit", 12, "--device", "cpu", "--log_samples"]
    spawn(
        sys.executable,
        "-m",
        "lm_eval",
        "--model_args",
        f"pretrained={tmp_path / 'plain'}",
        *flags,
        "-o",
        tmp_path / "out",
    )
    plain = AutoModelForCausalLM.from_pretrained(tmp_path / "plain"), AutoTokenizer.from_pretrained(tmp_path / "plain")
    for test in TESTS:
        theirs = lines(next((tmp_path / "out").rglob(f"samples_{test}*")))
        texts = [(item["prefix"], item[name]) for item in construction_items(test)[:12] for name in ("good", "bad")]
        good, bad = text_scores(*plain, texts)[0].reshape(-1, 2).T
        leads = [float(row["filtered_resps"][0][0]) - float(row["filtered_resps"][1][0]) for row in theirs]
        assert leads == pytest.approx(good - bad, abs=1e-3)
    run("tasks", "-o", folder, "--overwrite")


def test_a_masked_model_reads_each_token_with_the_rest_of_its_word_hidden(tmp_path):
    tokenizer = AutoTokenizer.from_pretrained(from_hub("google-bert/bert-base-cased", weights=False))
    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    model = BertForMaskedLM(BertConfig(vocab_size=len(tokenizer), initializer_range=1.0, **sizes)).eval()
    ids = tokenizer("We blicked it").input_ids
    word = range(2, len(ids) - 2)
    assert len(word) > 1
    expected = 0
    for place in range(2, len(ids) - 1):
        hidden = range(place, word.stop) if place in word else [place]
        masked = [tokenizer.mask_token_id if other in hidden else id for other, id in enumerate(ids)]
        expected += model(torch.tensor([masked])).logits[0, place].log_softmax(-1)[ids[place]].item()
    assert text_scores(model, tokenizer, [("We", "blicked it")])[0] == pytest.approx([expected], abs=1e-3)

    model.save_pretrained(tmp_path / "bert")
    tokenizer.save_pretrained(tmp_path / "bert")
    assert FORM in run("evaluate", tmp_path / "bert", "--tasks", FORM, "--limit", 4).out
    assert "is a masked model" in refusal("profile", tmp_path / "bert", "--on", ROOT / "README.md")


@pytest.mark.parametrize(
    ("prefix", "text", "whole"),
    [
        ("The dog", "'s bowl is empty.", "The dog's bowl is empty."),
        ("It is", "n't.", "It isn't."),
        ('She said, "', "Go.", 'She said, "Go.'),
        ('She said "go"', "twice.", 'She said "go" twice.'),
        ("The dogs\n", "bark.", "The dogs\nbark."),
        ("He said", "'so what'.", "He said 'so what'."),
        ("Well", ", no.", "Well, no."),
    ],
)
def test_a_text_joins_its_prefix_as_a_writer_would_join_them(prefix, text, whole):
    assert joined(prefix, text) == whole


def test_a_model_whose_tokenizer_adds_a_start_token_gets_it_in_every_window():
    tokenizer = AutoTokenizer.from_pretrained(from_hub("openai-community/gpt2", weights=False), add_bos_token=True)
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    model = AutoModelForCausalLM.from_config(LlamaConfig(vocab_size=len(tokenizer), max_position_embeddings=8, **sizes))
    firsts = []
    model.register_forward_pre_hook(
        lambda _, args, named: firsts.extend(named["input_ids"][:, 0].tolist()), with_kwargs=True
    )
    document_losses(model, tokenizer, [np.arange(100, 130)], 8)
    likelihoods(model, tokenizer, [([tokenizer.bos_token_id, *range(100, 130)], [5])])
    assert firsts == [tokenizer.bos_token_id] * 5


def test_a_chat_template_makes_the_prefix_the_users_turn(model):
    tokenizer = coelm.CxgTokenizer.from_pretrained(model)
    tokenizer.chat_template = "<|endoftext|>Q: {{ messages[0].content }} A:"
    loaded = coelm.CoelmForCausalLM.from_pretrained(model)
    in_chat = text_scores(loaded, tokenizer, [("We are", ", well.")], chat=True)[0]
    assert in_chat == text_scores(loaded, tokenizer, [("<|endoftext|>Q: We are A:", ", well.")], start_token=False)[0]
    assert in_chat != text_scores(loaded, tokenizer, [("We are", ", well.")])[0]


def test_running_out_of_gpu_memory_is_one_line(model, monkeypatch):
    def fail(*args, **kwargs):
        raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2 GiB")

    monkeypatch.setattr("coelm.evaluation.evaluator.load_model", fail)
    assert "--device cpu" in refusal("evaluate", model, "--tasks", FORM, "--limit", 2)


def test_the_callback_reaches_a_reporter_that_comes_before_it(model, texts, annotated, tokenizer, tmp_path):
    reported = []

    class Reporter(TrainerCallback):
        def on_log(self, args, state, control, logs=None, **kwargs):
            reported.append((state.global_step, dict(logs)))

    corpus = coelm.Corpus.from_texts(texts[:6])
    train = coelm.ReassembledDataset(annotated, tokenizer, block_size=32)
    callbacks = [
        Reporter(),
        coelm.CurriculumCallback(train),
        coelm.ProfileCallback(corpus, pattern="ADJ NOUN", every=2, limit=4),
    ]
    args = TrainingArguments(tmp_path / "run", max_steps=3, use_cpu=True, save_strategy="no", logging_steps=1)
    loaded = coelm.CoelmForCausalLM.from_pretrained(model)
    Trainer(loaded, args, train_dataset=train, processing_class=tokenizer, callbacks=callbacks).train()
    ours = {step: logs for step, logs in reported if MEANING in logs}
    assert list(ours) == [2, 3] and sum("loss" in logs for _, logs in reported) == 3
    (loss,) = corpus.profile(loaded, pattern="ADJ NOUN", tokenizer=tokenizer).loss
    assert ours[3]["construction_loss/ADJ NOUN"] == pytest.approx(loss, abs=1e-4)
