"""A checkpoint and its export under other releases of transformers, without coelm."""

import json
import os
import sys
from pathlib import Path

import pytest
import torch
import transformers as hf

import coelm
from coelm.models.exporting import export
from tests.support import spawn

RELEASES = {
    "4.56": ["transformers==4.56.2", "huggingface_hub<1", "tokenizers==0.22.*"],
    "4.57": ["transformers==4.57.6", "huggingface_hub<1", "tokenizers==0.22.*"],
    "5.22": ["transformers==5.22.2"],
}
SIZES = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "num_attention_heads": 4}
PROMPTS = ["We the people of the United States, in order", "It is <|cxg:as ADJ as|>"]
GENERATE = f"""
import json, os, sys
sys.modules["coelm"] = None
os.environ["HF_MODULES_CACHE"] = os.path.join(os.getcwd(), "modules")
import transformers as hf
written = {{"version": hf.__version__}}
for folder in sys.argv[1:]:
    trust = not folder.endswith("export")
    tokenizer = hf.AutoTokenizer.from_pretrained(folder, trust_remote_code=trust, padding_side="left")
    model = hf.AutoModelForCausalLM.from_pretrained(folder, trust_remote_code=trust)
    assert model.config.use_cache
    inputs = tokenizer({PROMPTS}, padding=True, return_tensors="pt")
    written[folder] = model.generate(**inputs, max_new_tokens=12, do_sample=False).tolist()
    if folder.endswith("coelm"):
        model.save_pretrained("saved-again")
        tokenizer.save_pretrained("saved-again")
        hf.AutoModelForTokenClassification.from_pretrained(folder, trust_remote_code=True)(**inputs)
print(json.dumps(written))
"""


def environment_of(release):
    """Install the release beside this environment, once, and return variables under which Python prefers it."""
    folder = Path(sys.prefix) / "other-transformers" / release
    if not folder.exists():
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
        spawn(*pip, "--upgrade", "--target", f"{folder}.draft", *RELEASES[release])
        Path(f"{folder}.draft").rename(folder)
    return os.environ | {"PYTHONPATH": str(folder)}


def sharpened(model):
    """With large weights, a wrong position or a lost cache changes the likeliest token."""
    for parameter in model.parameters():
        if parameter.ndim == 2:
            parameter.data.normal_(std=0.4)
    model.config.use_cache = False  # Trainer leaves a model so.
    return model.eval()


@pytest.fixture(scope="module")
def expected(tokenizer, tmp_path_factory):
    """For each model's folder, the tokens that the model writes here without a cache."""
    root = tmp_path_factory.mktemp("models")
    torch.manual_seed(0)
    sizes = SIZES | {"vocab_size": len(tokenizer), "eos_token_id": None, "pad_token_id": tokenizer.pad_token_id}
    ours = sizes | {"num_constructions": len(tokenizer.construction_ids)}
    rotary = {"rope_type": "default", "rope_theta": 50.0, "partial_rotary_factor": 0.5}
    models = {
        "coelm": coelm.CoelmForCausalLM(coelm.CoelmConfig(**ours, rope_theta=50.0, tie_word_embeddings=True)),
        "memory": coelm.CoelmForCausalLM(coelm.CoelmConfig(**ours, pair_memory=64, pair_gate=True)),
        "neox": hf.GPTNeoXForCausalLM(hf.GPTNeoXConfig(**sizes, rope_parameters=rotary)),
    }
    inputs = tokenizer(PROMPTS, padding=True, padding_side="left", return_tensors="pt")
    options = {"max_new_tokens": 12, "use_cache": False, "suppress_tokens": list(tokenizer.construction_ids)}
    written = {}
    for name, model in models.items():
        sharpened(model).save_pretrained(root / name)
        tokenizer.save_pretrained(root / name)
        tokens = model.generate(**inputs, **options).tolist()
        if name != "neox":
            written[str(root / name)] = tokens
        if name != "memory":
            export(str(root / name), root / f"{name}-export")
            written[str(root / f"{name}-export")] = tokens
    return written


@pytest.mark.parametrize("release", ["4.57", "5.22", None])
def test_checkpoints_and_exports_write_the_same_tokens(release, expected, tmp_path):
    environment = environment_of(release) if release else None
    written = json.loads(spawn(sys.executable, "-c", GENERATE, *expected, cwd=tmp_path, env=environment).out)
    assert written.pop("version").startswith(release or hf.__version__)
    assert written == expected

    saved_again = coelm.CoelmForCausalLM.from_pretrained(tmp_path / "saved-again")
    original = coelm.CoelmForCausalLM.from_pretrained(next(iter(expected)))
    ids = torch.arange(20)[None]
    torch.testing.assert_close(saved_again(ids).logits, original(ids).logits)


def test_an_older_release_is_refused_by_name(expected, tmp_path):
    refused = spawn(sys.executable, "-c", GENERATE, *expected, cwd=tmp_path, env=environment_of("4.56"), code=1)
    assert "transformers>=4.57 is required" in refused.err
    assert "4.56.2" in refused.err
