import math

import numpy as np
import pytest
import torch

from coelm import CoelmConfig, CoelmForCausalLM, CxgTokenizer
from coelm.evaluation.bits_per_byte import PlainText, bits_per_byte, unigram_bits_per_byte


@pytest.mark.parametrize("style", ["byte-level", "sentencepiece"])
def test_every_token_counts_once_and_no_construction_takes_a_share(texts, inventory, style):
    tokenizer = CxgTokenizer.train(texts, inventory, 400, style)
    model = CoelmForCausalLM(
        CoelmConfig(vocab_size=len(tokenizer), hidden_size=8, num_hidden_layers=1, num_attention_heads=2)
    )
    torch.nn.init.zeros_(model.lm_head.weight)  # all tokens are equally likely
    documents = [np.array(tokenizer(text).input_ids) for text in (texts[0], "é", texts[1][:99])]
    text = PlainText(documents, bytes=1000)
    expected = sum(map(len, documents)) * math.log2(400) / 1000
    assert bits_per_byte(model, tokenizer, text, context=16) == pytest.approx(expected)
    assert unigram_bits_per_byte(np.zeros(400), text) == pytest.approx(expected)
