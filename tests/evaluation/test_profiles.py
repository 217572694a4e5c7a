"""The profile's scores and figures, against plain oracles and on made-up data whose answer is known."""

import json
import math
import random
from collections import defaultdict

import numpy as np
import pytest
import torch
from transformers import AutoModelForCausalLM, GPT2Config, GPTNeoXConfig, OPTConfig

import coelm
from coelm.evaluation.profiles import Profiler
from coelm.evaluation.word_losses import Scores, score_passages
from coelm.studies.contrasts import draw_contrasts
from coelm.studies.instances import find_instances
from coelm.workflows.profiling import runs_and_steps
from tests.support import TINY, refusal, run


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def instances_in(texts, *patterns):
    return instances_of(coelm.Corpus.from_texts(texts), *patterns)


def instances_of(corpus, *patterns):
    inventory = coelm.Inventory.from_patterns(patterns)
    return find_instances(inventory, corpus.collection.hits(inventory))


def contrasts_of(found, most, seed=0):
    return draw_contrasts(found, coelm.Inventory.from_patterns(list(found.by_construction)), 1, most, seed)


def untrained(kind, tokenizer, context=512):
    torch.manual_seed(0)
    sizes = {"vocab_size": len(tokenizer), "hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    sizes["max_position_embeddings"] = context
    if kind == "coelm":
        model = coelm.CoelmForCausalLM(coelm.CoelmConfig(**sizes, intermediate_size=16, pair_memory=64))
        torch.nn.init.normal_(model.model.memory.table)
        return model.eval()
    config = {"gpt2": GPT2Config, "neox": GPTNeoXConfig, "opt": OPTConfig}[kind](**sizes)
    return AutoModelForCausalLM.from_config(config).eval()


@torch.no_grad()
def bits(model, tokenizer, text):
    ids = torch.tensor([tokenizer.eos_token_id, *tokenizer(text, add_special_tokens=False).input_ids])
    logits = model(input_ids=ids[None]).logits[0, :-1, : tokenizer.construction_ids.start]
    return torch.nn.functional.cross_entropy(logits, ids[1:], reduction="sum").item() / math.log(2)


SHORT = ["We saw the end of the war, and a café in the old town.", "It is as good as new.", "He sat on the big box 😀"]


@pytest.mark.parametrize("kind", ["coelm", "gpt2", "neox", "opt"])
def test_words_and_contrasts_score_as_each_text_does_by_itself(kind, tokenizer):
    model = untrained(kind, tokenizer)
    found = instances_in(SHORT, "the NOUN of", "the ADJ NOUN", "in the", "ADP the")
    contrasts = contrasts_of(found, 10)
    assert len(contrasts) >= 5
    scores = score_passages(model, tokenizer, dict(enumerate(found.passages)), contrasts)
    for contrast, margin in zip(contrasts, scores.margins, strict=True):
        text = SHORT[contrast.passage]
        foil = text[: contrast.start] + contrast.foil
        expected = bits(model, tokenizer, foil) - bits(model, tokenizer, text[: contrast.end])
        assert margin == pytest.approx(expected, abs=1e-3)
    for passage, first in zip(found.passages, found.first_words, strict=False):
        so_far = scores.bits[first : first + len(passage.ends)].cumsum()
        assert so_far == pytest.approx([bits(model, tokenizer, passage.text[:end]) for end in passage.ends], abs=1e-3)


def test_a_long_document_is_read_once_in_windows_that_fit(texts, tokenizer):
    model = untrained("gpt2", tokenizer, context=48)
    found = instances_in(texts[:2], "the NOUN", "of DET")
    read = []
    model.register_forward_pre_hook(lambda _, args, inputs: read.append(inputs["input_ids"].numel()), with_kwargs=True)
    passages = dict(enumerate(found.passages))
    plain = score_passages(model, tokenizer, passages, [])
    assert sum(read) == sum(len(tokenizer(text).input_ids) for text in texts[:2])
    assert (plain.bits > 0).all()
    with_contrasts = score_passages(model, tokenizer, passages, contrasts_of(found, 100))
    assert with_contrasts.bits == pytest.approx(plain.bits, abs=1e-3)
    assert with_contrasts.margins.all()


def test_a_slot_takes_the_whole_of_a_token_that_stands_for_two_words(write):
    rows = ["1 va _ VERB", "2-3 au _ _", "2 à _ ADP", "3 le _ DET", "4 marché _ NOUN"]
    file = write("a.conllu", "".join(row.replace(" ", "\t") + "\t_" * 6 + "\n" for row in rows))
    found = instances_of(coelm.Corpus(file), "DET NOUN")
    (instance,) = found.by_construction["DET NOUN"]
    assert [found.sizes[slice(*slot.words)].sum() for slot in instance] == [
        len(" au"),
        len(" marché".encode()),
    ]


def test_a_foil_replaces_one_fixed_word_and_leaves_the_trigrams_near_chance(texts):
    found = instances_in(texts, "ADJ NOUN", "NOUN with", "this NOUN", "great NOUN")
    contrasts = contrasts_of(found, 50, seed=1)
    assert contrasts == contrasts_of(found, 50, seed=1) != contrasts_of(found, 50, seed=2)
    assert {contrast.construction for contrast in contrasts} == {"NOUN with", "this NOUN", "great NOUN"}
    for contrast in contrasts:
        real, *rest = texts[contrast.passage][contrast.start : contrast.end].split()
        assert real.lower() in contrast.construction and contrast.foil.split()[0] != real
        assert contrast.foil.split()[1:] == rest


def test_an_entrys_own_foils_are_used_and_a_bad_one_is_refused(write):
    inventory = coelm.Inventory.load("en-named").only(["equative", "way"])
    corpus = coelm.Corpus.from_texts(["She is as tall as her mother.", "He elbowed his way out."]).collection
    found = find_instances(inventory, corpus.hits(inventory))
    foils = [contrast.foil for contrast in draw_contrasts(found, inventory, 1, 5, 0)]
    assert foils == ["than her mother.", "your way out."]
    file = write("a.yaml", "constructions:\n  - name: a\n    patterns: [as ADJ as]\n    foils: [than]\n")
    assert 'line 4: "than" is no foil' in refusal("inventory", "list", file)


def test_what_the_trigrams_win_too_is_not_shown_as_known(texts):
    found = instances_in(texts, "the NOUN")
    scores = {"model": Scores(np.ones(len(found.forms)), np.ones(40))}
    for lead, is_known in ((1.0, False), (-1.0, True)):
        contrasts = [contrast._replace(trigram=lead) for contrast in contrasts_of(found, 40)]
        (row,) = Profiler(found, contrasts, scores, seed=0).profile().rows
        assert (row["contrast"], row["known"]) == (1, is_known)


def test_architectures_with_and_without_branches_read_the_same_context(texts, tokenizer, monkeypatch):
    model, found = untrained("gpt2", tokenizer, context=128), instances_in(texts[:1], "of the")
    arguments = model, tokenizer, dict(enumerate(found.passages)), contrasts_of(found, 20)
    packed = score_passages(*arguments)
    monkeypatch.setattr("coelm.evaluation.scoring._PACKABLE_ARCHITECTURES", ())
    assert score_passages(*arguments).margins == pytest.approx(packed.margins, abs=1e-3)


def test_a_corpus_without_instances_is_not_scored(model_folder, write, monkeypatch):
    monkeypatch.setattr("coelm.evaluation.evaluator.load_model", None)
    assert "Name more text" in run("profile", model_folder, "--on", write("a.txt", "We left."), "--pattern", "way").err


def test_the_loss_and_the_control_are_those_of_a_plain_count(texts):
    found = instances_in(texts, "ADJ NOUN")
    losses = np.random.default_rng(0).random(len(found.forms))
    profile = Profiler(found, [], {"model": Scores(losses, np.zeros(0))}, seed=0).profile()
    inside = {slot.words[0] for instance in found.by_construction["ADJ NOUN"] for slot in instance}
    outside = defaultdict(list)
    for word in set(range(len(losses))) - inside:
        outside[found.forms[word]].append(losses[word])
    matched = [word for word in inside if len(outside[found.forms[word]]) > 1]
    control = sum(np.mean(outside[found.forms[word]]) for word in matched) / found.sizes[matched].sum()
    (row,) = profile.rows
    assert row["loss"] == pytest.approx(losses[list(inside)].sum() / found.sizes[list(inside)].sum())
    assert row["control"] == pytest.approx(control)
    assert row["gain"] == pytest.approx(control - losses[matched].sum() / found.sizes[matched].sum())
    assert row["contrast"] is None and "have a foil" in row["note"]
    assert [slot["slot"] for slot in profile.slots] == ["ADJ", "NOUN"]


def test_a_model_that_wins_every_contrast_still_gets_an_interval(texts):
    found = instances_in(texts, "the NOUN")
    contrasts = contrasts_of(found, 20)
    scores = Scores(np.ones(len(found.forms)), np.ones(20))
    (row,) = Profiler(found, contrasts, {"model": scores}, seed=0).profile().rows
    assert 0.7 < row["contrast_low"] < 0.85 and row["contrast"] == row["contrast_high"] == 1


def test_the_interval_of_a_gain_that_is_truly_zero_nearly_always_holds_zero(texts):
    found = instances_in(texts, "ADJ NOUN")
    rng = np.random.default_rng(0)
    scores = {str(number): Scores(rng.random(len(found.forms)), np.zeros(0)) for number in range(200)}
    rows = Profiler(found, [], scores, seed=0).profile().rows
    assert 0.88 < np.mean([row["gain_low"] < 0 < row["gain_high"] for row in rows]) < 0.995
    assert rows[1]["loss_difference"] == pytest.approx(rows[1]["loss"] - rows[0]["loss"])


def test_an_untrained_model_is_near_chance_and_a_rare_construction_gets_a_note(texts, tokenizer):
    patterns = ["the NOUN", "of DET", "NOUN in", "and VERB", "a ADJ", "our NOUN", "for DET", "kick the bucket"]
    model = untrained("coelm", tokenizer).train()
    frame = coelm.profile(model, texts[:12], pattern=patterns, tokenizer=tokenizer, contrasts=100).set_index(
        "construction"
    )
    (mean,) = frame.attrs["means"]
    assert 0.4 < mean["contrast"] < 0.7  # It wins a few more than half, since a foil more often has more tokens.
    assert math.isnan(frame.loss["kick the bucket"])
    assert frame.note["kick the bucket"].startswith("too few instances: 0")
    assert model.training


def planted(texts, seed, share):
    rng = random.Random(seed)
    phrases = (f" zib {noun} vok " for noun in iter(lambda: rng.choice(["law", "war", "land", "peace"]), None))
    return ["".join(word + (next(phrases) if rng.random() < share else " ") for word in text.split()) for text in texts]


def test_a_planted_construction_shows_in_its_model_and_not_in_the_twin(texts, files, annotated_folder, write, tmp_path):
    models = []
    for name, share in (("twin", 0), ("planted", 0.05)):
        corpus = write(f"{name}.jsonl", "\n".join(json.dumps({"text": text}) for text in planted(texts[:20], 0, share)))
        same = ("--inventory", files / "patterns.txt", "--tokenizer", annotated_folder / "tokenizer")
        run("annotate", corpus, *same, "-o", tmp_path / f"{name}-data")
        run("train", tmp_path / f"{name}-data", "-o", tmp_path / name, *TINY, "--max-steps", 100)
        models.append(tmp_path / name)
    works = [half for text in texts[20:] for half in (text[:1500], text[1500:])]
    twin, knows = coelm.profile(models, planted(works, 1, 0.02), pattern="zib * vok").itertuples()
    assert knows.known and not twin.known and knows.contrast_low > twin.contrast_high
    assert knows.loss_difference_high < 0 < knows.contrast_difference_low


def test_the_command_gives_a_table_data_and_a_page_with_curves_and_scores_nothing_twice(
    files, annotated_folder, write, tmp_path, monkeypatch
):
    run("train", annotated_folder, "-o", tmp_path / "model", *TINY, "--max-steps", 4, "--save-steps", 2)
    corpus = write("some.jsonl", "\n".join((files / "corpus.jsonl").read_text().splitlines()[:8]))
    command = ("profile", tmp_path / "model", "--checkpoints", "--on", corpus)
    command += ("--pattern", "passive", "--pattern", "the NOUN of", "--pattern", "let-alone")
    text = run(*command, "-o", tmp_path / "page.html").out
    assert all(part in text for part in ("checkpoint-2", "checkpoint-4", "mean of all", "Note on let-alone"))
    page = (tmp_path / "page.html").read_text()
    assert all(part in page for part in ("Learning curves", "Knows worst", "<mark>", "The trigram has"))

    monkeypatch.setattr("coelm.evaluation.evaluator.load_model", None)
    assert len(json.loads(run(*command, "--json").out)["rows"]) == 6
    assert "the NOUN of,NOUN," in run(*command, "--slots", "--format", "csv").out
    assert "has no checkpoints" in refusal(
        "profile", tmp_path / "cache", "--checkpoints", "--on", files / "corpus.jsonl"
    )


def test_the_steps_of_checkpoints_and_revisions_are_read_from_their_names():
    names = ["run/model/checkpoints/checkpoint-20", "EleutherAI/pythia-70m@stage1-step1000-5B", "a/b@a3f9c01"]
    assert list(runs_and_steps(names).values()) == [("run", 20), ("EleutherAI/pythia-70m", 1000)]
