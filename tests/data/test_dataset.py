from collections import Counter

import numpy as np
import pyarrow as pa
import pytest

from coelm import CoelmError, ReassembledDataset
from coelm.data.curriculum import Curriculum
from coelm.data.dataset import Schedule
from coelm.data.mixture import Mixture, window_start
from coelm.data.packing import TokenRing
from coelm.data.shards import AnnotatedCorpus
from coelm.settings import CurriculumSettings


def rows(annotated, tokenizer, **pacing):
    dataset = ReassembledDataset(annotated, tokenizer, 48)
    dataset.schedule = Schedule(Curriculum(CurriculumSettings(t_w=0, t_s=0, **pacing), 100), 8, seed=1)
    return [dataset[index] for index in range(len(dataset))]


def test_p_s_falls_in_a_line_and_p_a_on_a_cosine():
    curriculum = Curriculum(CurriculumSettings(), 250_000)
    assert (curriculum.t_w, curriculum.t_s) == (2000, 80_000)
    assert [curriculum.at(step) for step in (1999, 2000, 80_000)] == [(0, 1), (1, 1), (0, 0)]
    assert curriculum.at(2000 + 78_000 // 4) == pytest.approx((0.75, (1 + np.cos(np.pi / 4)) / 2))


def test_a_window_is_a_slice_of_the_joined_documents(annotated):
    shuffled = annotated.shuffle(seed=0).select(range(9))
    ring, plain = TokenRing.of_dataset(shuffled, -1), [token for ids in shuffled["input_ids"] for token in (-1, *ids)]
    for start in (0, 1, 700, len(plain) - 5):
        assert ring.window(start, 2000).tokens.tolist() == (plain * 2)[start : start + 2000]


def test_stored_tokens_are_mapped_and_never_copied(annotated_folder):
    corpus, before = AnnotatedCorpus(annotated_folder), pa.total_allocated_bytes()
    ring = corpus.rings("train")["corpus"]
    ring.window(0, len(ring))
    assert pa.total_allocated_bytes() - before < len(ring) / 10
    assert not any(values.flags.owndata for batch in ring._shard(0)._batches for _, values in batch)


def test_a_marked_row_is_the_plain_row_cut_short_and_never_inside_a_marked_construct(annotated, tokenizer):
    marker, seen = tokenizer.construction_id("of the NOUN"), 0
    for marked, plain in zip(rows(annotated, tokenizer, p_s_end=1), rows(annotated, tokenizer), strict=True):
        ids = marked["input_ids"]
        words = ids[ids < tokenizer.construction_ids.start]
        assert len(ids) == 48 and words.tolist() == plain["input_ids"][: len(words)].tolist()
        assert ((marked["position_ids"] == 0) == (ids == tokenizer.eos_token_id))[1:].all()
        for place in np.flatnonzero(ids == marker):
            following = tokenizer.decode(ids[place + 1 :]).lower().split()
            assert following[:2] == ["of", "the"] and len(following) > 2
            seen += 1
    assert seen > 10


def test_an_epoch_reads_every_token_once():
    for epoch in range(2):
        starts = [window_start(37 * epoch + count, 370, 10, (0, 0)) for count in range(37)]
        assert sorted((start + n) % 370 for start in starts for n in range(10)) == list(range(370))
        assert starts != sorted(starts)


def test_corpora_are_sampled_by_their_weights_from_the_start():
    turns = [Mixture([3, 1])[index] for index in range(0, 40)]
    assert Counter(corpus for corpus, _ in turns) == {0: 30, 1: 10}
    assert [count for corpus, count in turns if corpus == 1] == list(range(10))


def test_without_its_callback_the_dataset_raises(annotated, tokenizer):
    with pytest.raises(CoelmError, match="CurriculumCallback"):
        ReassembledDataset(annotated, tokenizer, 64)[0]
