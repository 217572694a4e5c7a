import json
from collections import defaultdict
from itertools import combinations

import pyarrow.parquet as pq
import pytest

import coelm
from benchmarks.planting import PLANTED_WITH_GAPS, joined, planted_with_gaps, recovered, sentences_of
from coelm import Inventory
from coelm.cli.setting_flags import read_recipe_flags
from coelm.induction.trees.candidates import Harvester
from coelm.induction.trees.catenae import Limits, find_catenae, seed_blocks
from coelm.induction.trees.text import ParsedText
from coelm.parser.taggers import tag_corpus
from coelm.reading.documents import Document
from coelm.storage.migrations.recipes import began_without_trees
from coelm.words.table import Needs
from tests.support import ROOT, refusal, run, sample, shared


@pytest.fixture(scope="module")
def sentences():
    return sentences_of(sample("fiction"), 120_000)


@pytest.fixture(scope="module")
def induced(sentences):
    return coelm.induce(planted_with_gaps(sentences, times=40), trees=True)


def test_planted_constructions_come_back_with_their_gaps(induced):
    assert len(recovered(induced)) >= 18, set(PLANTED_WITH_GAPS) - set(recovered(induced))
    assert {"{drag} OBJ into velvet", "{zorb} OBJ from VBG"} <= set(induced.patterns)
    assert "{drag} a window into velvet" not in induced.patterns


def test_all_three_kinds_are_found_and_described(induced, tmp_path):
    assert {"at last", "{tell} IOBJ OBJ", "VERB IOBJ OBJ", "VERB OBJ ADJ"} <= set(induced.patterns)
    induced.save(tmp_path / "saved")
    entry = Inventory.load(tmp_path / "saved")["{drag} OBJ into velvet"]
    assert (entry.lemmas, entry.domains) == (["drag", "into", "velvet"], ("corpus",))
    assert 30 <= entry.frequency <= 40 and all("into velvet" in example for example in entry.examples)
    assert {"horse", "window"} <= set(entry.fillers["OBJ"])
    rows = pq.read_table(tmp_path / "saved/data/constructions.parquet").to_pylist()
    assert ["tickle", "one's", "compass"] in [row["lemmas"] for row in rows]


def test_catenae_have_the_uses_that_a_plain_count_gives(sentences):
    documents = [Document("", text) for text in joined(sentences[:400])]
    text = ParsedText([(tagged for _, tagged in tag_corpus(documents, "builtin", needs=Needs.TREES))])
    items, parents, sentence_of = text.arrays.items.tolist(), text.arrays.parents.tolist(), text.sentences.tolist()
    linked = defaultdict(set)
    for first in range(text.size):
        near = [
            word for word in range(first + 1, min(first + 13, text.size)) if sentence_of[word] == sentence_of[first]
        ]
        for words in (*((first, word) for word in near), *((first, *pair) for pair in combinations(near, 2))):
            links = sum(b - a == 1 or parents[a] == b or parents[b] == a for a, b in combinations(words, 2))
            if links >= len(words) - 1 and all(items[word] >= 0 for word in words):
                linked[tuple(items[word] for word in words)].add(words)
    limits = Limits(passages=5, domains=1, most_words=3)
    found = [catena for seeds in seed_blocks(text, limits) for catena in find_catenae(text, seeds, limits)]
    closed = [catena for catena in found if not any(word.item.is_open for word in catena.words)]
    assert len(closed) > 200 and any(len(catena.words) == 3 for catena in closed)
    for catena in closed:
        uses = set(map(tuple, catena.uses.tolist()))
        assert len(uses) == len(catena.uses)
        assert all(tuple(items[word] for word in use) == catena.key for use in uses)
        if len(catena.words) == 2:  # A catena also takes in words that are near without being linked.
            assert uses >= linked[catena.key]
    rare_pairs = {key for key, uses in linked.items() if len(key) == 2 and len(uses) >= 6 and min(key) > 60}
    assert rare_pairs and rare_pairs <= {catena.key for catena in closed}


def test_a_stopped_induction_resumes_to_the_same_inventory(sentences, write, tmp_path, monkeypatch):
    corpus = write("a.txt", "\n\n".join(joined(sentences[:1500])))
    monkeypatch.setattr("coelm.induction.trees.catenae._BLOCK_WORDS", 8000)
    run("induce", corpus, "--trees", "-o", tmp_path / "whole", "--workers", 2)
    harvest, blocks = Harvester.harvest, []

    def stopping(self, seeds):
        blocks.append(seeds[0])
        if len(blocks) == 3:
            raise OSError(28, "No space left on device")
        return harvest(self, seeds)

    monkeypatch.setattr(Harvester, "harvest", stopping)
    command = ["induce", corpus, "--trees", "-o", tmp_path / "stopped", "--workers", 1]
    assert "No space" in refusal(*command)
    assert "already parsed" in run(*command).err
    assert blocks.count(blocks[0]) == 1
    assert list(Inventory.load(tmp_path / "stopped")) == list(Inventory.load(tmp_path / "whole"))
    assert "Particle verbs" in (tmp_path / "whole/report.html").read_text()
    assert not began_without_trees(tmp_path / "whole") and not began_without_trees(tmp_path / "new")


def test_a_demo_that_was_begun_without_trees_goes_on_without(tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr("coelm.cli.run.run", lambda args: asked.append(read_recipe_flags(args).induction.trees))
    work = tmp_path / "old/.inventory.work"
    work.mkdir(parents=True)
    manifest = json.loads((ROOT / "tests/stored/v1/inventory/coelm.json").read_text())
    (work / "coelm.json").write_text(json.dumps(manifest | {"format": "work", "job": {"induction": {}}, "about": {}}))
    for flags in (["-o", tmp_path / "old"], ["-o", tmp_path / "new"], ["-o", tmp_path / "new", "--no-trees"]):
        run("demo", *flags)
    assert asked == [False, True, False]


def test_a_corpus_without_trees_is_refused_and_unread_settings_are_named(write, tmp_path):
    corpus = write("a.vrt", "<s>\nHonden\tN\nblaffen\tWW\nniet\tBW\nvaak\tBW\n</s>\n" * 6000)
    assert "no tagger" in run("induce", corpus, "--tagger", "builtin-nl", "-o", tmp_path / "out", code=2).err
    printed = run(
        "induce", write("a.txt", "Yes. " * 12_000), "--trees", "--sweeps", 3, "-o", tmp_path / "out", code=2
    ).err
    assert "no effect: sweeps" in printed and "error:" in printed


@pytest.mark.slow
def test_portuguese_needs_no_other_setting():
    inventory = coelm.induce({"bosque": shared("treebank/pt_bosque-ud-train.conllu.gz")}, trees=True)
    assert {"{ter} lugar", "{começar} a VERB", "por exemplo", "VERB OBJ IOBJ"} <= set(inventory.patterns)


def test_the_built_in_inventory_finds_idioms_frames_and_schemas():
    inventory = Inventory.load("en-trees")
    found = {use.pattern for use in inventory.find("In spite of the rain, nobody prevented us from giving her a hat.")}
    assert {"in spite of NP", "{prevent} OBJ from VBG", "VERB IOBJ OBJ"} <= found
    assert sum(entry.kind != "idiomatic" for entry in inventory) >= len(inventory) / 3
    assert any("@" in entry.pattern and len(*entry.form.lists.values()) > 3 for entry in inventory)


def test_stats_counts_the_hits_in_a_users_list(write):
    inventory = write("mine.txt", "{give} OBJ? up\n{make} PRP$ way\nin spades\n{take} OBJ into account\nVERB up\n")
    lines = "# mine\r\nGive up\t12\r\nmake his way\r\nin spades\r\ntake something into account\r\ngive in\r\nup\r\n"
    listed = write("list.txt", lines.encode("utf-8-sig"))
    (own,) = json.loads(run("inventory", "stats", inventory, "--dictionary", listed, "--json").out)[
        "dictionaries"
    ].values()
    assert (own["expressions"], own["hits"], own["found"]["Give up"]) == (6, 4, "{give} OBJ? up")
    assert "4 dictionary hits, of 6" in run("inventory", "stats", inventory, "--dictionary", listed).out
    assert "several words" in refusal("inventory", "stats", inventory, "--dictionary", write("empty.txt", "\n"))
    assert "--dictionary" in refusal("inventory", "stats", inventory)
