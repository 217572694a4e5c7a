import shutil

from huggingface_hub import DatasetCard

from coelm import Inventory
from coelm.hub_cards.cards import refresh_model_card
from coelm.storage import RESOURCES
from tests.support import ROOT


def test_a_card_says_that_markers_are_masked_and_invents_no_standard_error(tmp_path):
    folder = shutil.copytree(ROOT / "tests/stored/v1/model", tmp_path / "model")
    results = [{"task": "piqa", "rows": 1, "acc": 1.0}, {"task": "blimp", "rows": 9, "acc": 0.5, "acc_stderr": 0.125}]
    refresh_model_card(folder, results)
    card = (folder / "README.md").read_text()
    assert "| piqa | 1 | acc | 1.000 | not known |" in card
    assert "| blimp | 9 | acc | 0.500 | 0.125 |" in card
    assert "masked out of the softmax" in card


def test_the_english_inventory_keeps_its_licence_and_credits_when_it_is_saved(tmp_path):
    Inventory.load("en").save(tmp_path / "en")
    card = (tmp_path / "en/README.md").read_text()
    assert card == (RESOURCES / "inventory-en/README.md").read_text()
    assert DatasetCard(card).data.license == "cc-by-sa-4.0"
    assert "Wikipedia's authors" in card


def test_a_users_inventory_claims_no_licence(inventory, tmp_path):
    inventory.save(tmp_path / "mine")
    card = (tmp_path / "mine/README.md").read_text()
    assert DatasetCard(card).data.license == "unknown"
    assert "Wikipedia" not in card
