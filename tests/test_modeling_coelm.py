import math

import pytest
import torch
from transformers import LlamaConfig, LlamaForCausalLM

from coelm import CoelmConfig, CoelmForCausalLM
from coelm.models.loading import load_model, load_tokenizer
from tests.support import without_coelm

SIZES = {
    "vocab_size": 9000,
    "hidden_size": 64,
    "intermediate_size": 96,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
}


@pytest.fixture
def model():
    torch.manual_seed(0)
    return CoelmForCausalLM(CoelmConfig(**SIZES, num_constructions=8000))


def test_the_loss_and_its_gradients_are_llamas_without_any_logits(model):
    llama = LlamaForCausalLM(LlamaConfig(**SIZES, rms_norm_eps=1e-5, rope_parameters=model.config.rope_parameters))
    llama.load_state_dict(model.state_dict())
    ids = torch.randint(9000, (3, 100))
    labels = ids.masked_fill(torch.rand(ids.shape) < 0.2, -100)
    ours, theirs = (each.train()(input_ids=ids, labels=labels) for each in (model, llama))
    (3 * ours.loss).backward(), (3 * theirs.loss).backward()
    assert ours.logits is None
    torch.testing.assert_close(ours.loss, theirs.loss)
    torch.testing.assert_close(*([p.grad for p in each.parameters()] for each in (model, llama)))


def test_the_papers_initialisation_and_rotary_scaling(model):
    layer = model.model.layers[0]
    assert layer.mlp.up_proj.weight.std().item() == pytest.approx(math.sqrt(2 / (5 * 64)), rel=0.05)
    assert layer.mlp.down_proj.weight.std().item() == pytest.approx(2 / (2 * math.sqrt(64)), rel=0.05)
    assert model.model.rotary_emb.inv_freq[0] == 1 / 4


@pytest.mark.parametrize("mask", [None, torch.ones(1, 12, dtype=torch.long)])
@pytest.mark.parametrize("training", [False, True])
def test_packed_documents_do_not_attend_to_each_other(model, mask, training):
    ids, positions = torch.randint(9000, (1, 12)), torch.tensor([[*range(5), *range(7)]])
    packed = model.train(training)(input_ids=ids, position_ids=positions, attention_mask=mask).logits
    torch.testing.assert_close(packed[:, 5:], model(input_ids=ids[:, 5:]).logits)


def test_generation_leaves_constructions_out_unless_asked(model):
    options = {"input_ids": torch.tensor([[5]]), "max_new_tokens": 20, "do_sample": True}
    assert model.generate(**options).max() < 1000
    assert model.generate(**options, suppress_tokens=None).max() >= 1000


def test_a_misspelt_setting_is_refused():
    with pytest.raises(ValueError, match="Did you mean hidden_size"):
        CoelmConfig(hiden_size=8)


LOAD_SAVE_LOAD = """
import torch, transformers as hf
def check(folder):
    tokenizer, body, model = (c.from_pretrained(folder, trust_remote_code=True) for c in (hf.AutoTokenizer, hf.AutoModel, hf.AutoModelForCausalLM))
    inputs = tokenizer("We the people <|cxg:as ADJ as|>", return_tensors="pt")
    logits = model(**inputs).logits
    torch.testing.assert_close(logits, torch.load("expected.pt"))
    torch.testing.assert_close(model.lm_head(body(**inputs).last_hidden_state), logits)
    assert model.config.use_cache and model.generation_config.suppress_tokens == list(tokenizer.construction_ids)
    print(hf.pipeline("text-generation", folder, trust_remote_code=True)("We the", max_new_tokens=5)[0]["generated_text"])
    return tokenizer, model
for part in check(sys.argv[1]):
    part.save_pretrained("again")
check("again")
"""  # noqa: E501


def test_a_checkpoint_loads_saves_and_loads_again_without_coelm(model_folder, tmp_path):
    inputs = load_tokenizer(str(model_folder))("We the people <|cxg:as ADJ as|>", return_tensors="pt")
    torch.save(load_model(str(model_folder))(**inputs).logits, tmp_path / "expected.pt")
    assert without_coelm(LOAD_SAVE_LOAD, model_folder, cwd=tmp_path).out.count("We the") >= 2
