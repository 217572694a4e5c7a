import json
import random

import pytest
import torch

from coelm.cxgbert.data.pair_files import Pair, write_band
from coelm.cxgbert.data.vectors import read_vectors
from coelm.cxgbert.probes.encoder import Encoder
from coelm.cxgbert.probes.fitting import fit
from coelm.errors import CoelmError
from coelm.settings import FittingSettings
from tests.support import refusal, run

FAST = ["--runs", 2, "--learning-rate", 2e-3, "--epochs", 6, "--batch-size", 16, "--bias-correction"]


@pytest.fixture
def pairs(tmp_path):
    """A task that any learner can pass: the second sentence of a positive ends in "people"."""
    rng = random.Random(0)

    def pair(same):
        first, second = (" ".join(rng.choices(["the", "of", "and", "we", "our"], k=rng.randint(1, 3))) for _ in "ab")
        return Pair(same, "0.0", "0.1", first, second + (" in", " people")[same] * 6)

    sizes = {"train": 120, "dev": 20, "test": 40}
    write_band(tmp_path / "pairs/2-50", {name: [pair(n % 2) for n in range(size)] for name, size in sizes.items()})
    return tmp_path / "pairs"


def cells(*words):
    return json.loads(run("cxgbert", "probe", *words, "--json").out)["bands"]["2-50"]["columns"]


def test_every_column_of_table_4_runs_and_is_not_run_again(pairs, clone, write):
    vectors = write("glove.txt", "the 1 0 0\nin 0 1 0\npeople 0 0 1\n")
    command = [pairs, "--model", clone, "--vectors", vectors, *FAST]
    found = cells(*command)
    assert list(found) == ["full", "5000", "1000", "500", "100", "frozen", "none", "bilstm"]
    assert all(
        found[name]["best"] > 0.85 and len(found[name]["runs"]) == 2 for name in ("full", "100", "frozen", "bilstm")
    )
    assert found["500"] is None and found["none"]["spread"] is None
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(Encoder, "load")
        table = run("cxgbert", "probe", *command).out
    assert all(word in table for word in ("inoc 100", "TF-IDF", "spread", f"{100 * found['none']['best']:.1f}"))


def test_a_causal_model_is_probed_too_but_has_no_next_sentence_head(pairs, model_folder):
    found = cells(pairs, "--model", model_folder, "--columns", "100,frozen,none", *FAST, "--runs", 1)
    assert found["100"]["best"] > 0.85 and found["frozen"]["best"] > 0.85 and found["none"] is None


@pytest.mark.parametrize("causal", [False, True])
def test_padding_changes_no_state(clone, model_folder, causal):
    encoder = Encoder(str(model_folder if causal else clone), 64)
    examples = encoder.encode([(("We the people", "of the " * n), 0) for n in (1, 9, 4)])
    alone = [encoder.load()(**{k: torch.tensor([v]) for k, v in row.items() if k != "labels"})[0] for row in examples]
    torch.testing.assert_close(encoder.summary_states(examples), torch.stack([own[0, -causal] for own in alone]))


def test_a_batch_in_pieces_takes_the_step_of_berts_own_optimizer(clone):
    encoder = Encoder(str(clone), 128)
    ours = encoder.load("AutoModelForSequenceClassification")
    plain = encoder.load("AutoModelForSequenceClassification")
    plain.load_state_dict(ours.state_dict())
    examples = encoder.encode([(("We the people " * n,), n % 2) for n in range(1, 25)])
    fit(ours, examples, FittingSettings(learning_rate=1e-3, epochs=1))
    plain(**encoder.tokenizer.pad(examples, return_tensors="pt")).loss.backward()
    slope = plain.classifier.weight.grad
    step = 1e-3 * 0.1 * slope / (0.001 * slope**2).sqrt()
    torch.testing.assert_close(ours.classifier.weight, plain.classifier.weight - step, atol=1e-4, rtol=0)


def test_vectors_are_read_in_each_common_layout(write):
    path = write("v.vec", "4 2\nthe 1 2 \n. . . 9 9\nParis 3 4\nparis 5 6\n")
    found = read_vectors(path, ["The", "Paris", ".", "zebra"])
    assert {word: vector.tolist() for word, vector in found.items()} == {"The": [1, 2], "Paris": [3, 4]}
    with pytest.raises(CoelmError, match="line 2 is no word vector"):
        read_vectors(write("short.txt", "a 1 2\nb 1\n"), ["b"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--columns", "bilstm"], "bilstm with --vectors"),
        (["--bands", "9-10"], "some of: 2-50"),
        (["--epoch", "1"], "Did you mean --epochs"),
        (["--runs", "0"], "runs is 0"),
    ],
)
def test_a_wrong_flag_is_named(pairs, options, message):
    assert message in refusal("cxgbert", "probe", pairs, "--model", "no-such-model", *options)
