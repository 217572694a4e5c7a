import json
import shutil

import pytest
import torch
import transformers as hf

import coelm
from coelm.models.loading import load_model, load_tokenizer
from tests.support import refusal, run, spawn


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


@pytest.mark.skipif(not shutil.which("llama-simple"), reason="llama.cpp is not on the PATH")
@pytest.mark.parametrize("style", ["byte-level", "sentencepiece"])
def test_llama_cpp_reads_the_same_tokens_and_writes_the_same_greedy_text(style, texts, inventory, write, tmp_path):
    torch.manual_seed(0)
    tokenizer = coelm.CxgTokenizer.train(texts, inventory, 900, style)
    sizes = {"hidden_size": 64, "intermediate_size": 96, "num_hidden_layers": 2, "num_attention_heads": 8}
    config = coelm.CoelmConfig(vocab_size=len(tokenizer), num_constructions=len(inventory), **sizes)
    model = coelm.CoelmForCausalLM(config).eval()
    for parameter in model.parameters():
        if parameter.ndim == 2:
            parameter.data.normal_(std=0.2)  # With large weights, a wrong rotation changes the likeliest token.
    model.lm_head.weight.data[:400] = 0  # Stray bytes would not print.
    model.save_pretrained(tmp_path / "model")
    tokenizer.save_pretrained(tmp_path / "model")
    run("export", tmp_path / "model", "-o", tmp_path / "plain", "--gguf")
    gguf = tmp_path / "plain/model.gguf"

    text = texts[0] + " It's 1,890 — naïve!"
    listed = spawn("llama-tokenize", "-m", gguf, "-f", write("text.txt", text), "--ids", "--no-escape").out
    assert json.loads(listed) == tokenizer(text).input_ids
    prompt = "We the people of the United States"
    tokens = model.generate(**tokenizer(prompt, return_tensors="pt"), max_new_tokens=12, do_sample=False)
    assert spawn("llama-simple", "-m", gguf, "-n", 12, prompt).out.strip() == tokenizer.decode(tokens[0]).strip()
