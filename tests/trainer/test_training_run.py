import json

import pytest

from tests.support import TINY, refusal, run


def test_the_log_has_our_figures(model_folder):
    log = json.loads((model_folder / "coelm.json").read_text())["log"]
    early, late = log[1], log[-3]
    assert early["marker_rate"] > 0 and early["marker_loss"] > 0 and 0 < early["p_s"] < 1 and 0 < early["p_a"] < 1
    assert late["marker_rate"] == 0 and late["word_loss"] == pytest.approx(late["loss"], abs=1e-3)
    assert late["tokens_per_second"] > 0 and any("eval_bits_per_byte" in entry for entry in log)


def test_a_run_without_markers_claims_none(annotated_folder, model_folder, tmp_path):
    done = run("train", annotated_folder, "-o", tmp_path, "--recipe", "memory", "--max-steps", 2, *TINY)
    card = (tmp_path / "README.md").read_text()
    assert "no markers" in done.out and "32,768 embeddings for hashed pairs" in card
    for claim in ("trained with construction tokens", "stood before", "with markers from step"):
        assert claim not in card and claim in (model_folder / "README.md").read_text()


def test_a_dry_run_describes_a_mixture_and_writes_nothing(files, annotated_folder, write, texts, tmp_path):
    more = write("more.txt", "\n\n".join(texts[:10]))
    run(
        "annotate",
        more,
        "--inventory",
        annotated_folder,
        "--tokenizer",
        annotated_folder / "tokenizer",
        "-o",
        tmp_path / "b",
    )
    command = [
        "train",
        annotated_folder,
        tmp_path / "b",
        "-o",
        tmp_path / "m",
        "--recipe",
        "paper",
        "--weights",
        "1,3",
        "--dry-run",
    ]
    plan = json.loads(run(*command, "--json").out)["plan"]
    assert (plan["tokens"], plan["t_w"], plan["t_s"]) == (250_000 * 64 * 2048, 2000, 80_000)
    assert plan["corpora"]["more"]["epochs"] == pytest.approx(0.75 * plan["tokens"] / plan["corpora"]["more"]["tokens"])
    assert "75.0%" in run(*command).out and not (tmp_path / "m").exists()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--lerning-rate", "1"], "Did you mean learning_rate"),
        (["--attention", "flash_attention_2", "--use-cpu"], "Pass --attention auto"),
        (["--weights", "1,2"], "each of the 1 corpora"),
        (["--block-size", "1000000"], "too few for a row"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(annotated_folder, tmp_path, flags, message):
    assert message in refusal("train", annotated_folder, "-o", tmp_path / "m", *flags)
    assert not (tmp_path / "m").exists()


def test_bf16_is_chosen_only_where_the_cpu_has_it(annotated_folder, tmp_path, monkeypatch):
    for has, precision in ((True, "bf16"), (False, "fp32")):
        monkeypatch.setattr("torch.cpu._is_avx512_bf16_supported", lambda has=has: has)
        assert f"cpu, {precision}, sdpa" in run("train", annotated_folder, "-o", tmp_path, "--use-cpu", "--dry-run").out


@pytest.mark.parametrize(
    "flags", [["--bf16"], ["--activation-checkpointing"], ["--torch-compile", "--torch-compile-backend", "aot_eager"]]
)
def test_options_for_speed_and_memory_give_the_same_score(annotated_folder, tmp_path, flags):
    command = ["train", annotated_folder, *TINY, "--max-steps", 3, "--json"]
    plain, other = (
        json.loads(run(*command, "-o", tmp_path / str(len(more)), *more).out)["scores"]["corpus"]
        for more in ([], flags)
    )
    assert other["bits_per_byte"] == pytest.approx(plain["bits_per_byte"], abs=0.01)


def test_generation_is_seeded_and_can_be_steered(steered_folder):
    command = ["generate", steered_folder, "We are", "--max-new-tokens", 8]
    plain = run(*command).out
    assert plain.startswith("We are") and plain == run(*command).out != run(*command, "--seed", 1).out
    assert "cxg" not in run(*command, "--construction", "as ADJ as").out
    assert "Did you mean as ADJ as" in refusal(*command, "--construction", "as ADV as")
