import json
import shutil

import torch
import transformers as hf

from coelm.models.loading import load_model, load_tokenizer
from tests.support import refusal, run


def test_an_export_is_a_plain_llama_with_the_same_logits(model_folder, tmp_path):
    run("export", model_folder, "-o", tmp_path / "plain")
    model, tokenizer = (
        kind.from_pretrained(tmp_path / "plain") for kind in (hf.AutoModelForCausalLM, hf.AutoTokenizer)
    )
    assert type(model) is hf.LlamaForCausalLM and len(tokenizer) == model.config.vocab_size == 500
    assert not list(tmp_path.glob("plain/*.py")) and not model.generation_config.suppress_tokens
    assert not any(
        "auto_map" in path.read_text() or "cxg" in path.read_text() for path in tmp_path.glob("plain/*config.json")
    )
    ids = tokenizer("We, the people", return_tensors="pt").input_ids
    assert ids[0].tolist() == load_tokenizer(str(model_folder))("We, the people").input_ids
    torch.testing.assert_close(model(ids).logits, load_model(str(model_folder))(ids).logits[..., :500])


def test_a_checkpoints_code_runs_only_when_it_is_trusted(model_folder, tmp_path):
    folder = shutil.copytree(model_folder, tmp_path / "m", ignore=shutil.ignore_patterns("checkpoints"))
    for path in folder.glob("*.py"):
        path.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    run("generate", folder, "We", "--max-new-tokens", 1)
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"model_type": "another"}))
    assert "--trust-remote-code" in refusal("generate", folder, "We")
    assert not (tmp_path / "ran").exists()
