import pytest
import torch
import transformers as hf
from hypothesis import given, settings
from hypothesis import strategies as st

from coelm import CoelmConfig, CoelmForCausalLM
from coelm.evaluation.scoring import likelihoods
from coelm.models.loading import load_model, load_tokenizer

IDS = st.lists(st.integers(0, 3), min_size=1, max_size=20)


@pytest.fixture(scope="module", params=["coelm", "llama", "gpt2", "gpt_neox", "opt"])
def model(request, tokenizer):
    torch.manual_seed(0)
    sizes = {"vocab_size": len(tokenizer), "hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    sizes |= {"max_position_embeddings": 24, "initializer_range": 0.5} | (
        {} if request.param in ("gpt2", "opt") else {"intermediate_size": 8}
    )
    if request.param == "coelm":
        return CoelmForCausalLM(CoelmConfig(**sizes)).eval()
    return hf.AutoModelForCausalLM.from_config(hf.AutoConfig.for_model(request.param, **sizes)).eval()


@settings(max_examples=15)
@given(st.lists(st.tuples(IDS, st.lists(IDS, min_size=1, max_size=4)), min_size=1, max_size=15))
def test_packed_trees_score_as_each_request_does_alone(model, tokenizer, questions):
    requests = [(context, answer) for context, answers in questions for answer in answers]
    for (context, answer), found in zip(requests, likelihoods(model, tokenizer, requests), strict=True):
        logits = model(torch.tensor([(context + answer)[-25:-1]])).logits[0, -len(answer) :]
        scores = logits[:, : tokenizer.construction_ids.start].log_softmax(-1)
        assert found.nats == pytest.approx(scores[range(len(answer)), answer].sum().item(), rel=1e-4)
        assert found.greedy == (scores.argmax(1).tolist() == answer)


def test_an_answer_without_tokens_never_wins(model_folder):
    model, tokenizer = load_model(str(model_folder)), load_tokenizer(str(model_folder))
    empty, real = likelihoods(model, tokenizer, [([5, 6], []), ([5, 6], [7, 8, 9])])
    assert empty.nats < real.nats and not empty.greedy
