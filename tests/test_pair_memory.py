import copy

import pytest
import torch

from coelm import CoelmConfig, CoelmForCausalLM
from coelm.evaluation.scoring import likelihoods
from tests.support import TINY, refusal, run, without_coelm

IDS = torch.randint(1, 50, (2, 12), generator=torch.Generator().manual_seed(0))


@pytest.fixture(params=[False, True], ids=["input", "gated"])
def model(request):
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
    config = CoelmConfig(vocab_size=50, pair_memory=97, pair_gate=request.param, pad_token_id=0, **sizes)
    model = CoelmForCausalLM(config)
    for parameter in model.model.memory.parameters():
        torch.nn.init.normal_(parameter)
    return model.eval()


def test_later_text_leaves_earlier_logits_as_they_were(model):
    logits, changed = model(IDS).logits, model(torch.cat([IDS[:, :7], IDS[:, 7:] % 49 + 1], 1)).logits
    assert torch.equal(logits[:, :7], changed[:, :7]) and not torch.allclose(logits[:, 7], changed[:, 7])


@pytest.mark.parametrize("model", [False], indirect=True)
def test_an_embedding_follows_from_a_token_and_the_one_before(model):
    first = model(torch.tensor([[5, 6, 7, 5, 6, 8, 6]]), output_hidden_states=True).hidden_states[0][0]
    assert torch.equal(first[1], first[4]) and not torch.equal(first[1], first[6])


@pytest.mark.parametrize("model", [True], indirect=True)
def test_a_gated_memory_joins_only_before_the_last_layer_and_a_copy_uses_its_own(model):
    body, read = copy.deepcopy(model).model, []
    model.model.memory.gate.data.zero_()
    body.layers[-1].input_layernorm.register_forward_pre_hook(lambda _, args: read.append(args[0]))
    first, states, _ = body(IDS, output_hidden_states=True).hidden_states
    recalled = body.memory(IDS, torch.nn.functional.pad(IDS[:, :-1], (1, 0), value=-1))
    weights = 2 * torch.sigmoid(states / states.square().mean(-1, keepdim=True).sqrt() @ body.memory.gate)
    assert torch.equal(first, body.embed_tokens(IDS))
    torch.testing.assert_close(read[0], states + weights[..., None] * recalled)


@pytest.mark.parametrize("reentrant", [False, True])
def test_gradient_checkpointing_changes_no_gradient(model, reentrant):
    def gradients():
        model.train().zero_grad()
        model(IDS, labels=IDS, use_cache=False).loss.backward()
        return [parameter.grad.clone() for parameter in model.parameters()]

    plain = gradients()
    model.activation_checkpointing_enable({"use_reentrant": reentrant})
    torch.testing.assert_close(gradients(), plain)


def test_a_cache_and_packed_documents_change_no_logit(model):
    whole, start = model(IDS).logits, model(IDS[:, :5])
    torch.testing.assert_close(model(IDS[:, 5:], cache=start.cache).logits, whole[:, 5:])
    packed = model(IDS.view(1, -1), position_ids=torch.arange(12).repeat(2)[None]).logits
    torch.testing.assert_close(packed.view_as(whole), whole)


@pytest.mark.parametrize("beams", [1, 3])
def test_generation_is_the_same_with_a_cache_and_with_padding(model, beams):
    options = {"max_new_tokens": 8, "num_beams": beams}
    padded = torch.nn.functional.pad(IDS, (3, 0))
    cached = model.generate(padded, attention_mask=(padded > 0).long(), **options)[:, 3:]
    assert torch.equal(cached, model.generate(IDS, use_cache=False, **options))


def test_continuations_that_share_a_context_score_as_they_do_alone(model, tokenizer):
    context, rows = IDS[0, :4].tolist(), IDS[:, 4:].tolist()
    for found, row in zip(likelihoods(model, tokenizer, [(context, row) for row in rows]), rows, strict=True):
        scores = model(torch.tensor([context + row])).logits[0, 3:-1].log_softmax(-1)
        assert found.nats == pytest.approx(scores[range(8), row].sum().item(), abs=1e-4)


def test_a_trained_one_loads_and_generates_without_coelm_and_is_not_exported(annotated_folder, tmp_path):
    run("train", annotated_folder, "-o", tmp_path / "model", *TINY, "--max-steps", 4, "--recipe", "memory")
    script = """
from transformers import AutoModel, pipeline
memory = AutoModel.from_pretrained("model", trust_remote_code=True).memory
assert memory.table.any() and memory.gate.any()
generator = pipeline("text-generation", "model", trust_remote_code=True)
print(generator("We", min_new_tokens=4, max_new_tokens=4)[0]["generated_text"])
"""
    assert len(without_coelm(script, cwd=tmp_path).out.strip()) > len("We")
    assert "pair memory" in refusal("export", tmp_path / "model", "-o", tmp_path / "plain")
