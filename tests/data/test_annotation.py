import numpy as np
import pytest
from datasets import Dataset
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, trainers
from transformers import TokenizersBackend

from coelm import CoelmError, CxgTokenizer, Inventory, ReassembledDataset, annotate
from coelm.data.annotation import COLUMNS
from coelm.data.reassembly import Spans

ODD = Inventory.from_patterns(["as well as", "at last", "🦉 on it", "café au lait"])
PIECES = ["as well as", "at last", "🦉 on it", "cafe\u0301 au lait", "ﬁne…", "É", "<new>", "\n", "“", "x"]


def wordpiece(texts):
    backend = Tokenizer(models.WordPiece(unk_token="[UNK]"))
    backend.normalizer, backend.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
    backend.train_from_iterator(texts, trainers.WordPieceTrainer(vocab_size=400, special_tokens=["[UNK]"]))
    return backend


@pytest.fixture(scope="module", params=["byte-level", "prefix space", "sentencepiece", "metaspace", "wordpiece"])
def any_tokenizer(request, texts):
    from coelm.tokenization_cxg import STYLES

    style = {"prefix space": "byte-level", "metaspace": "sentencepiece"}.get(request.param, request.param)
    backend = STYLES[style](texts, 400) if style in STYLES else wordpiece(texts)
    if request.param == "prefix space":
        backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)
    if request.param == "metaspace":
        backend.normalizer, backend.pre_tokenizer = None, pre_tokenizers.Metaspace()
    backend.add_tokens(["<new>"])
    return CxgTokenizer.from_base(TokenizersBackend(tokenizer_object=backend), ODD)


def spans_of(row):
    return list(zip(*Spans.unpack(*(np.array(row[name], np.int64) for name in COLUMNS[1:])), strict=True))


@given(texts=st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map(" ".join), min_size=1, max_size=3))
def test_a_span_is_just_the_tokens_that_hold_its_characters(any_tokenizer, texts):
    for row in annotate(Dataset.from_dict({"text": texts}), any_tokenizer, ODD):
        plain = any_tokenizer(row["text"], add_special_tokens=False, return_offsets_mapping=True)
        expected = []
        for construct in ODD.find(row["text"]):
            held = [n for n, (a, b) in enumerate(plain.offset_mapping) if a < construct.end and b > construct.start]
            expected.append((held[0], held[-1] + 1 - held[0], ODD.ids[construct.pattern]))
        assert row["input_ids"] == plain.input_ids
        assert spans_of(row) == expected


def test_a_gap_too_long_for_two_bytes_is_bridged(tokenizer, inventory):
    (row,) = annotate(Dataset.from_dict({"text": ["9 " * 80_000 + "as well as"]}), tokenizer, inventory)
    start, length, _ = spans_of(row)[-1]
    assert start > 65_535 and tokenizer.decode(row["input_ids"][start : start + length]) == " as well as"


def test_two_processes_give_the_same_rows(annotated, texts, tokenizer, inventory):
    assert annotate(Dataset.from_dict({"text": texts}), tokenizer, inventory, num_proc=2)[:] == annotated[:]


def test_parts_that_do_not_belong_together_are_refused_by_name(annotated, texts, tokenizer, inventory):
    with pytest.raises(CoelmError, match=f"{inventory.fingerprint}.*{ODD.fingerprint}"):
        annotate(annotated, tokenizer, ODD)
    other = CxgTokenizer.train(texts, inventory, 400)
    with pytest.raises(CoelmError, match=f"{tokenizer.fingerprint}.*{other.fingerprint}"):
        ReassembledDataset(annotated, other, 64)
