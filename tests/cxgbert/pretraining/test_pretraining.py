import json
import shutil
from itertools import pairwise

import numpy as np
import pytest
import torch
from transformers import AutoModelForPreTraining, AutoTokenizer, BertConfig, default_data_collator, pipeline

from coelm.cxgbert.data.documents import Documents
from coelm.cxgbert.pretraining.clones import BertClone
from coelm.cxgbert.pretraining.head_start import give_head_start
from coelm.cxgbert.pretraining.instances import Instances
from coelm.cxgbert.pretraining.wordpiece import train_wordpiece
from coelm.settings import BertSettings, built_in_recipes
from coelm.settings.recipes import load_recipe
from tests.support import TINY_BERT, refusal, run

BOUNDS = [0, 5, 6, 8, 30]


@pytest.fixture
def instances(clone):
    """Sentence n is the token 100 + n, three times."""
    documents, tokens = Documents(np.arange(30), np.array(BOUNDS)), [[100 + n] * 3 for n in range(30)]
    return Instances(documents, tokens, AutoTokenizer.from_pretrained(clone), BertSettings(max_length=23), 1000, 0)


def test_a_second_segment_follows_the_first_or_comes_from_another_document(instances):
    labels, seen = [], set()
    for seed in range(1000):
        *segments, label = instances.segments(np.random.default_rng(seed))
        first, second = ({int(np.searchsorted(BOUNDS, token - 100, "right")) for token in own} for own in segments)
        assert len(first) == len(second) == 1 and (first == second) == (label == 0)
        assert label or all(b - a in (0, 1) for a, b in pairwise(segments[0] + segments[1]))
        labels.append(label)
        seen.update(*segments)
    assert len(seen) == 30 and abs(labels.count(0) - labels.count(1)) < 80


def test_after_a_head_start_cls_tells_whether_the_segments_share_tokens():
    torch.manual_seed(0)
    sizes = {"hidden_size": 128, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    model = BertClone(BertConfig(vocab_size=2000, initializer_range=0.05, **sizes)).eval()
    ids = torch.stack([torch.randperm(2000)[:40] for _ in range(200)])
    ids[:100, 25:31] = ids[:100, 5:11]
    segments = (torch.arange(40) >= 20).long().expand_as(ids)

    def best_separation():
        states = model.bert(ids, token_type_ids=segments)[0][:, 0].detach()
        return ((states[:100].mean(0) - states[100:].mean(0)).abs() / states.std(0)).max()

    assert best_separation() < 0.7
    give_head_start(model)
    assert best_separation() > 1.4


def test_a_row_is_masked_as_in_bert(instances):
    rows = default_data_collator(list(instances))
    chosen, words = rows["labels"] >= 0, rows["attention_mask"].sum() - 3 * len(instances)
    assert chosen.sum() / words == pytest.approx(0.15, abs=0.02) and rows["labels"][chosen].min() >= 100
    assert (rows["input_ids"][chosen] == 4).float().mean() == pytest.approx(0.8, abs=0.03)
    assert (rows["input_ids"] == rows["labels"]).sum() / chosen.sum() == pytest.approx(0.1, abs=0.03)
    for ids, types in zip(torch.where(chosen, rows["labels"], rows["input_ids"]), rows["token_type_ids"], strict=True):
        middle, end = (ids == 3).nonzero()[:, 0].tolist()
        assert types.nonzero()[:, 0].tolist() == list(range(middle + 1, end + 1))


def test_the_loss_is_the_stock_models(clone, instances):
    batch = default_data_collator([instances[n] for n in range(8)])
    stock = AutoModelForPreTraining.from_pretrained(clone)
    torch.testing.assert_close(BertClone.from_pretrained(clone)(**batch)["loss"], stock(**batch).loss)


def test_the_tokenizer_follows_from_its_text(texts):
    first, *others = (train_wordpiece(texts, 600) for _ in range(4))
    assert all(other.get_vocab() == first.get_vocab() for other in others)
    assert first.decode(first("We, the People").input_ids) == "[CLS] We, the People [SEP]"


def test_three_clones_learn_and_report_table_2(documents_folder, clone, tmp_path):
    losses = set()
    for corpus, folder in (("cxg", clone), ("base", tmp_path / "base"), ("random", tmp_path / "random")):
        done = run("cxgbert", "pretrain", documents_folder, "-o", folder, *TINY_BERT, "--corpus", corpus, "--json")
        for own in json.loads(done.out).values():
            assert own["masked_loss"] < np.log(400) - 0.2 and own["masked_accuracy"] > 0.01
            assert 0.3 < own["next_accuracy"] < 1 and own["next_loss"] < 0.8
            losses.add(own["masked_loss"])
    assert len(losses) == 6
    assert "next sentence, loss" in run("cxgbert", "pretrain", documents_folder, "-o", clone, *TINY_BERT).out
    assert pipeline("fill-mask", str(clone))("It is [MASK] good.")[0]["score"] > 2 / 400


def test_a_run_that_was_killed_reaches_the_same_weights(documents_folder, clone, tmp_path):
    folder = shutil.copytree(clone, tmp_path / "clone")
    manifest = json.loads((folder / "coelm.json").read_text())
    (folder / "coelm.json").write_text(json.dumps(manifest | {"finished": False}))
    (folder / "checkpoints/checkpoint-40/complete").unlink()
    assert "from checkpoint-20" in run("cxgbert", "pretrain", documents_folder, "-o", folder, *TINY_BERT).err
    assert (folder / "model.safetensors").read_bytes() == (clone / "model.safetensors").read_bytes()
    assert "corpus was cxg" in refusal(
        "cxgbert", "pretrain", documents_folder, "-o", folder, *TINY_BERT, "--corpus", "base"
    )


def test_it_goes_on_from_a_checkpoint(documents_folder, clone, tmp_path):
    options = [*TINY_BERT, "--base", clone, "--max-steps", 2, "--learning-rate", 1e-4]
    run("cxgbert", "pretrain", documents_folder, "-o", tmp_path / "more", *options)
    before, after = (AutoModelForPreTraining.from_pretrained(f).state_dict() for f in (clone, tmp_path / "more"))
    assert 0 < max((before[name] - after[name]).abs().max() for name in before) < 1e-3


def test_a_missing_band_is_refused(documents_folder, tmp_path):
    message = refusal("cxgbert", "pretrain", documents_folder, "-o", tmp_path, "--recipe", "upper-cxg")
    assert "no band 10000+" in message and "100-300" in message


def test_the_papers_eight_models_have_recipes():
    recipes = [load_recipe(name, family="cxgbert") for name in built_in_recipes("cxgbert") if "-" in name]
    assert len({(r.bert.band, r.bert.corpus, r.bert.base, r.training["max_steps"]) for r in recipes}) == 8
