import pytest
from hypothesis import given
from hypothesis import strategies as st

from coelm import CxgTokenizer, Inventory
from tests.support import PATTERNS, from_hub


@pytest.fixture(scope="module", params=["byte-level", "sentencepiece"])
def reloaded(request, texts, inventory, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tokenizer")
    CxgTokenizer.train(texts, inventory, 500, request.param).save_pretrained(folder)
    return CxgTokenizer.from_pretrained(folder)


@given(text=st.text(st.characters(codec="utf-8", exclude_characters="▁")))
def test_any_text_comes_back_from_its_tokens(reloaded, text):
    assert reloaded.decode(reloaded(text).input_ids) == text


def test_constructions_are_the_last_ids(reloaded):
    assert list(reloaded.construction_ids) == list(range(len(reloaded) - len(PATTERNS), len(reloaded)))
    assert reloaded.patterns == PATTERNS
    assert reloaded.schematic == [True] * 3 + [False] * 4


def test_a_typed_construction_token_stays_text_and_a_real_one_is_skipped(reloaded):
    marker = reloaded.construction_id("as ADJ as")
    typed = f"so {reloaded.decode([marker])} it goes"
    ids = reloaded(typed).input_ids
    assert "as ADJ as" in typed and marker not in ids
    assert reloaded.decode([*ids[:1], marker, *ids[1:]], skip_special_tokens=True) == typed


def test_a_saved_tokenizer_carries_its_inventory(reloaded):
    assert Inventory.load(reloaded.name_or_path).fingerprint == reloaded.inventory_fingerprint


@pytest.mark.parametrize("name", ["openai-community/gpt2", "google-bert/bert-base-cased"])
def test_a_base_tokenizers_ids_stay_as_they_are(inventory, texts, name):
    from transformers import AutoTokenizer

    base = AutoTokenizer.from_pretrained(from_hub(name, weights=False))
    size, ours = len(base), CxgTokenizer.from_base(base, inventory)
    assert ours(texts[0][:500]).input_ids == base(texts[0][:500]).input_ids
    assert (len(base), len(ours)) == (size, size + len(PATTERNS))


def test_constructions_are_not_added_twice(tokenizer, inventory):
    with pytest.raises(ValueError, match="already has the constructions"):
        CxgTokenizer.from_base(tokenizer, inventory)
