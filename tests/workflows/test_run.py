import json

from coelm.storage import write_manifest
from tests.support import TINY, run


def test_the_demo_runs_end_to_end_and_is_not_done_twice(tmp_path):
    command = ["demo", "-o", tmp_path / "demo", "--vocab-size", 500, *TINY]
    command += ["--max-steps", 400, "--per-device-train-batch-size", 8]
    figures = json.loads(run(*command, "--json").out)
    assert figures["constructions"] >= 300 and figures["bits_per_byte"] < 0.9 * figures["unigram"]
    page = (tmp_path / "demo/report.html").read_text()
    assert all(text in page for text in ("as well as", "p_s", "p_a", f"{figures['bits_per_byte']:.3f}", "<svg"))
    assert "http" not in page and "<script src" not in page

    again = run(*command)
    assert "already induced" in again.err and "already trained" in again.err
    assert "{take} place" in again.out and f"{figures['bits_per_byte']:.3f}" in again.out


def test_a_demo_that_an_earlier_release_began_keeps_its_recipe(tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr("coelm.cli.run.run", lambda args: asked.append(args.recipe))
    write_manifest(tmp_path / "old", "run", job={"corpora": {}})
    for flags in (["-o", tmp_path / "old"], ["-o", tmp_path / "old", "--overwrite"], ["-o", tmp_path / "new"]):
        run("demo", *flags)
    assert asked == ["demo", "quick", "quick"]
