import numpy as np
import pytest
from datasets import Dataset
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, trainers
from transformers import TokenizersBackend

from coelm import CoelmError, CxgTokenizer, Inventory, ReassembledDataset, annotate
from coelm.data.spans import COLUMNS, Spans
from coelm.tokenization_cxg import STYLES

ODD = Inventory.from_patterns(["as well as", "at last", "🦉 on it", "café au lait"])
PIECES = ["as well as", "at last", "🦉 on it", "cafe\u0301 au lait", "ﬁne…", "É", "<new>", "\n", "“", "x"]


def wordpiece(texts):
    backend = Tokenizer(models.WordPiece(unk_token="[UNK]"))
    backend.normalizer, backend.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
    backend.train_from_iterator(texts, trainers.WordPieceTrainer(vocab_size=400, special_tokens=["[UNK]"]))
    return backend


@pytest.fixture(scope="module", params=["byte-level", "prefix space", "sentencepiece", "metaspace", "wordpiece"])
def any_tokenizer(request, texts):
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


@given(
    st.lists(st.lists(st.tuples(st.integers(0, 20) | st.integers(0, 200_000), st.integers(1, 40), st.integers(0, 9))))
)
def test_spans_survive_packing(documents):
    firsts, expected, together = [0], [], []
    for entries in documents:
        starts = np.cumsum([gap for gap, _, _ in entries], dtype=int).tolist()
        expected.append([(start, length, number) for start, (_, length, number) in zip(starts, entries, strict=True)])
        together += [(firsts[-1] + start, *rest) for start, *rest in expected[-1]]
        firsts.append(firsts[-1] + (starts[-1] + 40 if starts else 0))
    starts, lengths, numbers = np.array(together, np.int64).reshape(-1, 3).T
    columns = (
        column.to_pylist() for column in Spans(starts, lengths, numbers.astype(np.uint16)).pack(np.array(firsts))
    )
    assert [spans_of(dict(zip(COLUMNS[1:], row, strict=True))) for row in zip(*columns, strict=True)] == expected


def test_spans_add_at_most_60_percent_to_the_token_ids(texts):
    english = Inventory.load("en")
    table = annotate(Dataset.from_dict({"text": texts}), CxgTokenizer.train(texts, english), english).data
    assert sum(table[name].nbytes for name in COLUMNS[1:]) < 0.6 * table["input_ids"].nbytes


def test_two_processes_give_the_same_rows(annotated, texts, tokenizer, inventory):
    assert annotate(Dataset.from_dict({"text": texts}), tokenizer, inventory, num_proc=2)[:] == annotated[:]


def test_parts_that_do_not_belong_together_are_refused_by_name(annotated, texts, tokenizer, inventory):
    with pytest.raises(CoelmError, match=f"{inventory.fingerprint}.*{ODD.fingerprint}"):
        annotate(annotated, tokenizer, ODD)
    other = CxgTokenizer.train(texts, inventory, 400)
    with pytest.raises(CoelmError, match=f"{tokenizer.fingerprint}.*{other.fingerprint}"):
        ReassembledDataset(annotated, other, 64)
