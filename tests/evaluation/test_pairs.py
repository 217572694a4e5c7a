"""A user's own minimal pairs and prompts, and the probe's triplets."""

import gzip
import json
from itertools import islice

import pytest
import torch

from coelm import Inventory
from coelm.corpus.collection import Collection
from coelm.evaluation.clustering import construct_texts
from coelm.evaluation.triplets import draw_triplets
from coelm.models.loading import load_model, load_tokenizer
from coelm.reading.items import read_pairs
from tests.support import from_hub, refusal, run, sample, shared


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def items(*words):
    return json.loads(run("evaluate", *words, "--json").out)["items"]


def test_the_published_scores_of_gpt2_are_reproduced(write):
    with gzip.open(shared("eval/aann_gpt2_scores.jsonl.gz"), "rt") as file:
        lines = list(islice(file, 0, 400, 40))
    flags = ("--pairs", write("aann.jsonl", "".join(lines)), "--score", "mean", "--no-start-token")
    for line, item in zip(lines, items(from_hub("openai-community/gpt2"), *flags), strict=True):
        assert {"good": item["good_score"], **item["bad_scores"]} == pytest.approx(json.loads(line)["gpt2"], abs=1e-3)


@pytest.mark.parametrize("start", [True, False])
@pytest.mark.parametrize("score", ["sum", "mean"])
@pytest.mark.parametrize("prefix", ["", "We hold"])
def test_a_score_is_that_of_a_plain_forward_pass(start, score, prefix, model_folder, write):
    file = write("pairs.csv", f"prefix,good,bad\n{prefix},the law of the land,law the of\n")
    (item,) = items(model_folder, "--pairs", file, "--score", score, "--start-token" if start else "--no-start-token")
    tokenizer = load_tokenizer(str(model_folder))
    ids = [tokenizer.eos_token_id] * start + tokenizer(f"{prefix} the law of the land".strip()).input_ids
    logits = load_model(str(model_folder))(torch.tensor([ids])).logits[0, :-1, : tokenizer.construction_ids.start]
    losses = torch.nn.functional.cross_entropy(logits, torch.tensor(ids[1:]), reduction="none")
    scored = losses[max(0, start + len(tokenizer(prefix).input_ids) - 1) :]
    assert item["good_score"] == pytest.approx(-getattr(scored, score)().item(), abs=1e-3)


def test_groups_and_kinds_get_their_own_rows_and_every_item_is_written(model_folder, write, tmp_path):
    rows = [{"good": "of the", "bad": ["the of", "zq xj"], "group": "a"}, {"good": "zq xj", "bad": "the", "group": "b"}]
    file = write("pairs.jsonl", "\n".join(map(json.dumps, rows)))
    results = json.loads(run("evaluate", model_folder, "--pairs", file, "--json", "-o", tmp_path / "out.csv").out)
    assert results["results"]["pairs/b"] == {"acc": 0, "acc_stderr": 0, "chance": 0.5, "rows": 1}
    assert results["results"]["pairs against bad 2"]["acc"] == 1
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 4


def test_a_spreadsheets_file_reads_as_a_clean_one(write):
    clean = read_pairs(write("a.csv", "good,bad,bad_rating\na café,café a,2.5\n"))
    exported = read_pairs(write("b.csv", "Good; Bad\r\n\r\na\xa0café ;café a\r\n".encode("utf-16")))
    assert [(pair.good, *pair.bad.values()) for pair in (*clean, *exported)] == [("a café", "café a")] * 2


@pytest.mark.parametrize(
    ("name", "contents", "message"),
    [
        ("a.csv", "right,wrong\na,b\n", 'a.csv has no column "good". It has: right, wrong'),
        ("a.csv", "good,bad\na,b\nc,\n", "a.csv, line 3: a pair needs"),
        ("a.jsonl", '{"good": "a", "bad": 3}', 'a.jsonl, line 1: "bad" holds int'),
        ("a.jsonl", "", "a.jsonl has no rows"),
        ("a.txt", "a", "a.txt is not a table"),
    ],
)
def test_a_bad_file_of_pairs_is_refused_by_its_place(name, contents, message, write):
    assert message in refusal("evaluate", "model", "--pairs", write(name, contents))


def test_a_file_of_prompts_gives_what_each_prompt_gives_alone(steered_folder, write):
    flags = ("--temperature", 0, "--max-new-tokens", 5)
    file = write("prompts.csv", "id,prompt,construction\n7,We are,\n8,It is,as ADJ as\n")
    first, second = map(json.loads, run("generate", steered_folder, "--prompts", file, *flags).out.splitlines())
    assert (first["id"], first["text"]) == ("7", "We are" + first["continuation"])
    assert first["text"].split() == run("generate", steered_folder, *flags, "We are").out.split()
    assert (
        second["text"].split()
        == run("generate", steered_folder, "It is", *flags, "--construction", "as ADJ as").out.split()
    )
    assert "Prompt 2: The prompt has" in refusal(
        "generate", steered_folder, "--prompts", write("a.txt", "a\n" + "b " * 99)
    )
    assert "either" in refusal("generate", steered_folder)


def test_shared_words_cannot_tell_a_partner_from_its_foil():
    texts = construct_texts(Collection([]).of(sample("speeches")[:20]).hits(Inventory.load("en")))
    triplets = draw_triplets(texts, seed=0)
    assert len(triplets) > 100
    for triplet in triplets:
        anchor, partner, foil = (text.lower().split() for text in triplet)
        assert partner[-1] == foil[-1]
        assert all(a == b or (a not in anchor and b not in anchor) for a, b in zip(partner, foil, strict=True))
        assert any({triplet.anchor, triplet.partner} <= own and triplet.foil not in own for own in texts.values())
