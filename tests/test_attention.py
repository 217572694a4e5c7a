"""Packed documents stay apart with every attention back end. flash-attn's two kernels have plain stand-ins."""

from itertools import pairwise

import pytest
import torch
import transformers as hf
from transformers import modeling_flash_attention_utils as flash

import coelm

SIZES = {"hidden_size": 64, "intermediate_size": 48, "num_hidden_layers": 2, "num_attention_heads": 4}


def plain_flash(q, k, v, softmax_scale=None, causal=False):
    heads_first = [tensor.transpose(1, 2) for tensor in (q, k, v)]
    attention = torch.nn.functional.scaled_dot_product_attention
    return attention(*heads_first, is_causal=causal, scale=softmax_scale, enable_gqa=True).transpose(1, 2)


def plain_varlen(q, k, v, cu_seqlens_q, cu_seqlens_k, max_seqlen_q, max_seqlen_k, softmax_scale=None, causal=False):
    assert cu_seqlens_q.dtype == torch.int32 and cu_seqlens_q.diff().max() <= max_seqlen_q
    sequences = [slice(start, end) for start, end in pairwise(cu_seqlens_q.tolist())]
    return torch.cat([plain_flash(q[None, s], k[None, s], v[None, s], softmax_scale, causal)[0] for s in sequences])


@pytest.fixture(autouse=True)
def _stand_ins(monkeypatch):
    kernels = (plain_flash, plain_varlen, None, flash._pad_input, flash._unpad_input)
    monkeypatch.setattr(flash, "_lazy_imports", lambda *args, **options: kernels)
    monkeypatch.setattr(flash, "_loaded_implementation", None)


def with_back_end(model, back_end):
    model.config._attn_implementation_internal = back_end  # This skips the check for a GPU.
    return model


def assert_documents_are_read_alone(model, inputs, logits):
    with_back_end(model, "eager")
    for ids, positions, row_logits in zip(inputs["input_ids"], inputs["position_ids"], logits, strict=True):
        starts = (positions == 0).nonzero()[:, 0].tolist()
        alone = [model(input_ids=ids[None, start:end]).logits[0] for start, end in pairwise([*starts, len(ids)])]
        torch.testing.assert_close(row_logits, torch.cat(alone), atol=1e-5, rtol=0)


@pytest.mark.parametrize("back_end", ["eager", "sdpa", "flash_attention_2", "flex_attention"])
@pytest.mark.parametrize("rows", [1, 3])
@torch.no_grad()
@torch.compiler.set_stance("force_eager")
def test_our_model_keeps_packed_documents_apart(back_end, rows):
    torch.manual_seed(0)
    model = with_back_end(coelm.CoelmForCausalLM(coelm.CoelmConfig(vocab_size=50, **SIZES)).eval(), back_end)
    positions = torch.tensor([[0, 1, 2, 0, 1, 2, 3, 0], [0, 1, 2, 3, 4, 5, 6, 7], [0, 0, 1, 2, 3, 4, 0, 1]])[:rows]
    inputs = {"input_ids": torch.randint(50, positions.shape), "position_ids": positions}
    logits = model(**inputs, attention_mask=torch.ones_like(positions)).logits
    assert_documents_are_read_alone(model, inputs, logits)


@pytest.mark.parametrize("back_end", ["eager", "sdpa", "flash_attention_2"])
@pytest.mark.parametrize("architecture", ["llama", "gpt_neox"])
def test_the_callback_keeps_them_apart_in_other_architectures(architecture, back_end, annotated, tokenizer, tmp_path):
    config = hf.AutoConfig.for_model(architecture, vocab_size=len(tokenizer), **SIZES)
    model = with_back_end(hf.AutoModelForCausalLM.from_config(config), back_end)
    short = annotated.map(lambda row: {"input_ids": row["input_ids"][:20]})
    dataset = coelm.ReassembledDataset(short, tokenizer, block_size=48)
    calls = []
    hook = model.register_forward_hook(
        lambda _, args, inputs, out: calls.append((inputs, out.logits)), with_kwargs=True
    )
    args = hf.TrainingArguments(tmp_path, max_steps=1, learning_rate=0, per_device_train_batch_size=3, use_cpu=True)
    callbacks = [coelm.CurriculumCallback(dataset, p_s_start=0)]
    hf.Trainer(model, args, train_dataset=dataset, processing_class=tokenizer, callbacks=callbacks).train()
    hook.remove()
    assert_documents_are_read_alone(model, *calls[0])
    assert hf.AutoConfig.from_pretrained(tmp_path / "checkpoint-1").use_cache
