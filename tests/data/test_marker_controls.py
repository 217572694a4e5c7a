"""The settings with which an ablation doses, limits and scatters markers, and chooses its text."""

from collections import Counter

import numpy as np
import pytest
from transformers import TrainingArguments

from coelm import CoelmError, CurriculumCallback, ReassembledDataset
from coelm.data.preference import Preference


@pytest.fixture
def rows(annotated, tokenizer, tmp_path):
    def rows(prefer=None, **pacing):
        dataset = ReassembledDataset(annotated, tokenizer, block_size=64)
        callback = CurriculumCallback(dataset, t_w=0, p_s_end=1, p_a_start=0.5, p_a_end=0.5, **pacing)
        dataset.schedule = callback.schedule(TrainingArguments(tmp_path, max_steps=25))
        if prefer:
            dataset.preference = Preference(prefer, 8, dataset.rings, tokenizer, np.ones(7, bool))
        return np.stack([dataset[number]["input_ids"] for number in range(len(dataset))])

    return rows


@pytest.mark.parametrize("share", [0.01, 0.03])
def test_markers_are_the_share_of_the_tokens_that_was_asked_for(share, rows, tokenizer):
    assert (rows(marker_share=share) >= tokenizer.construction_ids.start).mean() == pytest.approx(share, rel=0.2)


def test_a_share_that_cannot_be_reached_is_warned_of(rows, caplog):
    rows(marker_share=0.4)
    assert "allow markers to be only" in caplog.text


def test_only_the_chosen_constructions_are_marked(rows, tokenizer, write):
    ids = rows(marked=str(write("half.txt", "the NOUN of\nDET ADJ NOUN")))
    expected = {tokenizer.construction_id(pattern) for pattern in ("the NOUN of", "DET ADJ NOUN")}
    assert set(ids[ids >= tokenizer.construction_ids.start]) == expected
    with pytest.raises(CoelmError, match="not annotated with that"):
        rows(marked=str(write("other.txt", "of course")))


def test_scattered_markers_are_the_same_ones_in_other_places_of_the_same_text(rows, tokenizer):
    plain, scattered = rows(), rows(scatter_markers=True)
    is_marker, is_scattered = (ids >= tokenizer.construction_ids.start for ids in (plain, scattered))
    assert plain[is_marker].tolist() == scattered[is_scattered].tolist()
    assert plain[~is_marker].tolist() == scattered[~is_scattered].tolist()
    assert (is_marker & is_scattered).sum() < is_marker.sum() / 4
    following = tokenizer.convert_ids_to_tokens(scattered[:, 1:][is_scattered[:, :-1]].tolist())
    assert all(token.startswith("Ġ") for token in following)


def test_a_preference_draws_rare_constructions_or_rare_words_more_often(rows, tokenizer):
    plain = rows()
    rare_marker = tokenizer.construction_id("as well as")
    assert (rows("constructions") == rare_marker).sum() > 2 * (plain == rare_marker).sum()

    def hapaxes(ids):
        counts = Counter(tokenizer.decode(ids.ravel().tolist(), skip_special_tokens=True).split())
        return sum(count == 1 for count in counts.values()) / counts.total()

    assert hapaxes(rows("words")[:50]) > hapaxes(plain[:50])
