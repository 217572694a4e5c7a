import json

import coelm
from tests.support import run

TEXTS = [
    *["We take advantage of the rain.", "They take advantage of it.", "She took full advantage of it."] * 2,
    "Advantage was taken of the delay.",
    "They take the flag with pride.",
    "The report focuses on music.",
]


def test_an_entry_has_its_forms_its_variation_and_the_idiom_that_it_is():
    inventory = coelm.Inventory.from_patterns(["{take} advantage of NP", "with pride", "{focus} on NP"])
    corpus = coelm.Corpus.from_texts(TEXTS)
    taking, _, focusing = corpus.describe(inventory).itertuples()
    assert (taking.uses, taking.sampled) == (4, 7) and taking.forms.startswith("take advantage of; took … advantage of")
    assert (taking.inflected, taking.passive, taking.reordered, taking.interrupted) == (0.43, 0.14, 0.14, 0.29)
    assert taking.relation == "equals" and "advantage" in taking.known_as and focusing.known_as == "focus-on-something"
    assert corpus.describe(inventory, new=True).construction.tolist() == ["with pride"]


def test_the_stored_portraits_are_those_of_en_trees():
    rows = list(map(json.loads, run("inventory", "describe", "--format", "jsonl").out.splitlines()))
    assert [row["construction"] for row in rows] == list(coelm.Inventory.load("en-trees").labels)
