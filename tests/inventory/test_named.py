"""Named constructions: the built-in ones, and a user's own YAML."""

import csv
import io
import json

import pytest
import spacy

from coelm import CxgTokenizer, Inventory
from tests.support import ROOT, refusal, run

NAMED = Inventory.load("en-named")
MINE = """\
lists:
  sound: rattle, roar
  noise: ["@sound", on, no]
constructions:
  - name: noisy-motion
    title: Noisy motion
    meaning: Something moves with a noise.
    parent: motion
    roles: {mover: what moves, verb: the noise, path: where it goes}
    head: verb
    group: verbs
    labels: [Noise*]
    patterns:
      - verb:@sound -obl-> path:*
      - verb:@noise path:away
    links: verb ?-nsubj-> mover:*
    unless:
      - verb:* with
  - name: motion
    group: verbs
    head: verb
    patterns: ["verb:VERB -obl-> *"]
  - as ADJ as
"""


def test_en_named_has_a_hundred_whole_entries():
    assert len(NAMED) >= 100
    for entry in NAMED:
        described = entry.description
        assert all([described.title, entry.meaning, entry.form.roles, entry.examples, described.near_misses]), (
            entry.name
        )
        assert described.precision and described.measured and entry.frequency, entry.name


@pytest.mark.parametrize("entry", list(NAMED), ids=lambda entry: entry.name)
def test_an_entry_matches_its_examples_and_not_its_near_misses(entry):
    def matches(sentence):
        return any(construct.name == entry.name for construct in NAMED.find(sentence))

    assert [sentence for sentence in entry.examples if not matches(sentence)] == []
    assert [sentence for sentence in entry.description.near_misses if matches(sentence)] == []


def test_a_verb_has_at_most_one_argument_structure(texts):
    heads = [use.head for use in NAMED.find(" ".join(texts[:5])) if NAMED[use.name].form.group]
    assert len(heads) == len(set(heads)) > 200


@pytest.mark.parametrize(
    ("pattern", "text", "found"),
    [
        ("<s> {the} NOUN", "The dog saw the cat. The end.", ["The dog", "The end"]),
        ("NOUN PUNCT </s>", "Dogs, cats.", ["cats."]),
        ("_before:<s>|, so AUX", "So is he, so was I, and so am I.", ["So is", "so was"]),
        ("{see} _what:NP", "I saw the cat and saw.", ["saw"]),
        ("to action:VB REST", "I want to go home now, please.", ["to go home now"]),
        ("v:VERB -obj-> o:*; o << v", "I ate it. What did you eat?", ["What did you eat"]),
        ("v:{eat} ?-obj-> o:*", "I ate it. We eat.", ["ate it", "eat"]),
        ('@pet [@pet & xpos="NNS"]', "The dog cats and the dog cat.", ["dog cats"]),
    ],
)
def test_edges_context_order_options_and_lists(pattern, text, found, write):
    entries = {"lists": {"pet": "dog cat"}, "constructions": [pattern]}
    assert [use.text for use in Inventory.load(write("a.yaml", json.dumps(entries))).find(text)] == found


def test_without_lists_an_at_sign_is_part_of_a_word():
    assert [use.text for use in Inventory.from_patterns(["@user NOUN"]).find("Ask @user questions.")] == [
        "@user questions"
    ]


def test_a_phrase_can_be_kept_to_a_list_by_its_head(write):
    entries = "lists: {time: [hour, day]}\nconstructions:\n  - '{spend} OBJ@time'\n  - for NP@time\n"
    mine = Inventory.load(write("mine.yaml", entries))
    found = mine.find("We spent two long days there. She spent the day's pay for a whole hour. It is for the dog.")
    assert [use.text for use in found] == ["spent two long days", "for a whole hour"]


def test_a_users_entries_match_once_with_whole_roles_exceptions_and_groups(write):
    mine = Inventory.load(write("mine.yaml", MINE))
    (noisy,) = mine.find("An old cart rattled down the lane.")
    assert (noisy.name, noisy.head) == ("noisy-motion", 3)
    assert {slot.name: slot.text for slot in noisy.slots} == {
        "mover": "An old cart",
        "verb": "rattled",
        "path": "down the lane",
    }
    found = mine.find("He roared with laughter. She walked to town. It is as good as new.")
    assert [use.label for use in found] == ["motion", "motion", "as ADJ as"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("meaning:", "meening:", "line 7: there is no field meening. Did you mean meaning?"),
        ("verb:@sound", "verb:@suond", "line 14: .* there is no word list suond. Did you mean sound?"),
        ("parent: motion", "parent: motoin", "line 8: there is no construction motoin"),
        ("- name: motion", "- name: motion\n    parent: noisy-motion", "descends from itself"),
        ("- name: motion", "- name: noisy-motion", "line 19: two constructions have the name"),
        ("- verb:* with", "- v:* with", "line 10: .* lacks the slot verb"),
        ("{mover:", "{moover:", "line 9: no pattern of noisy-motion has a slot for the role moover"),
        ("- as ADJ as", "- {take} care", "line 23: this YAML can't be read"),
        ("- verb:* with", "- {with}", "line 18: this must be one piece of text"),
        ("title: Noisy motion", "meaning: twice", "line 7: .*meaning is given twice"),
        ("title: Noisy motion", "precision: high", "line 6: high must be a number from 0 to 1"),
        ("constructions:", "construction:", "there are no constructions"),
    ],
)
def test_a_mistake_in_the_yaml_is_named_with_its_line(old, new, message, write):
    with pytest.raises(Exception, match=f"mine.yaml.*{message}") as refused:
        Inventory.load(write("mine.yaml", MINE.replace(old, new)))
    assert type(refused.value).__name__ == "PatternError"


def test_named_constructions_survive_saving_printing_and_a_tokenizer(write, tmp_path, texts):
    mine = Inventory.load(write("mine.yaml", MINE))
    mine.save(tmp_path / "saved")
    tokenizer = CxgTokenizer.train(texts[:2], mine, 300)
    tokenizer.save_pretrained(tmp_path / "checkpoint")
    printed = write("printed.yaml", run("inventory", "list", tmp_path / "saved", "--yaml").out)
    for source in (tmp_path / "saved", tmp_path / "checkpoint", printed, ROOT / "tests/stored/v3/inventory"):
        loaded = Inventory.load(source)
        assert (loaded.fingerprint, loaded.entries) == (mine.fingerprint, mine.entries)
    assert Inventory.load(ROOT / "tests/stored/v3/entries.yaml").fingerprint == mine.fingerprint
    assert tokenizer.construction_id("motion") == tokenizer.construction_ids[1]
    assert Inventory.load(write("other.yaml", MINE.replace("roar", "hum"))).fingerprint != mine.fingerprint


def test_explain_gives_the_most_specific_first_in_every_format():
    command = ["explain", "--text", "Yes. She elbowed her way out."]
    printed = run(*command).out
    assert printed.index("The way-construction (way)") < printed.index("Caused motion")
    assert "mover: She · verb: elbowed · path: out" in printed
    nothing, sentence = map(json.loads, run(*command, "--format", "jsonl").out.splitlines())
    way = sentence["constructs"][0]
    assert (nothing["constructs"], way["name"], way["head"], way["roles"]["mover"]) == ([], "way", 3, "She")
    assert next(csv.DictReader(io.StringIO(run(*command, "--format", "csv").out)))["title"] == "The way-construction"
    assert "CxnElt=2:way.mover" in run(*command, "--format", "conllu").out.replace("2:caused-motion.agent,", "")
    assert "--text" in refusal("explain")


def test_the_other_commands_and_spacy_take_names(write):
    corpus = write("a.txt", "She elbowed her way out.\n\nThey made their way home.\n\nHe lost his way.")
    named = ["--inventory", "en-named"]
    assert "2 in 14 words" in run("search", "way", corpus, *named).out
    assert "elbow " in run("search", "way", corpus, *named, "--fillers").out
    assert "Did you mean way?" in refusal("search", "wway", corpus, *named)
    assert "\n  way " in run("compare", corpus, write("b.txt", "It rained all day."), *named).out
    constructs = json.loads(run("match", corpus, *named, "--format", "jsonl").out)["constructs"]
    assert [construct["head"] for construct in constructs if construct["name"] == "way"] == [1, 7]
    pipeline = spacy.blank("en")
    pipeline.add_pipe("coelm", config={"inventory": "en-named"})
    document = pipeline("She elbowed her way out.")
    assert "way" in [span.label_ for span in document.spans["constructions"]]


def test_stats_scores_each_name_against_a_files_labels(write):
    def sentence(verb, label):
        rows = [f"1\t{verb}\t{verb}\tVERB\tVB\t_\t0\troot\t_\t{label}", "2\thome\thome\tNOUN\tNN\t_\t1\tobl\t_\t_"]
        return "\n".join(rows) + "\n\n"

    cases = [
        ("roar", "Cxn=Noise-Loud#2"),
        ("rattle", "_"),
        ("hum", "Cxn=Other,Noise"),
        ("buzz", "X=1|Cxn=noisy-motion"),
    ]
    gold = write("gold.conllu", "".join(sentence(*case) for case in cases))
    command = ["inventory", "stats", write("mine.yaml", MINE), "--on", gold]
    (scores,) = json.loads(run(*command, "--json").out)["names"].values()
    assert scores["by_head"] == {"gold": 3, "found": 2, "right": 1, "precision": 0.5, "recall": 1 / 3, "f1": 0.4}
    assert "50.0%   33.3%  40.0%" in run(*command).out
