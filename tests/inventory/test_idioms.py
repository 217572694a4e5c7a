"""Dictionary forms, the inventory en-idioms, and the roles that `explain` gives."""

import json
from functools import cache

import pytest

import coelm
from coelm import CoelmError, Corpus, Inventory
from tests.support import refusal, run

TABLE = """form,kind,meaning
pull someone's leg,,To tease.
take something into account,,To consider.
spill the beans,,To tell a secret.
throw/toss in the towel,,To give up.
give something up,phrasal verb,To stop.
give up,phrasal verb,To stop trying.
give up the ghost,,To die.
look after someone,prepositional verb,To care for.
take a walk,light verb,To walk.
by and large,fixed phrase,Mostly.
at all,fixed phrase,In any way.
at all costs,fixed phrase,By any means.
"""


@cache
def idioms():
    return Inventory.load("en-idioms")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("She was pulling my leg.", "pull-someone's-leg"),
        ("He pulled the old man's leg.", "pull-someone's-leg"),
        ("We took the costs into account.", "take-something-into-account"),
        ("The costs were taken into account.", "take-something-into-account"),
        ("We take into account all the costs.", "take-something-into-account"),
        ("The beans were spilled.", "spill-the-beans"),
        ("He spilled the political beans.", "spill-the-beans"),
        ("They tossed the towel in.", "throw-in-the-towel"),
        ("They gave it up.", "give-something-up"),
        ("They gave up the plan.", "give-something-up"),
        ("They never give up.", "give-up"),
        ("The car gave up the ghost.", "give-up-the-ghost"),
        ("She looks after him.", "look-after-someone"),
        ("We took two long walks.", "take-a-walk"),
        ("Win at all costs.", "at-all-costs"),
        ("By and large, it works.", "by-and-large"),
        ("He pulled a leg of lamb from the oven and spilled the milk.", None),
    ],
)
def test_a_form_is_found_in_its_variants_and_the_longest_wins(text, name, write, tmp_path):
    inventory = Inventory.load(write("mine.csv", TABLE))
    inventory.save(tmp_path / "saved")
    for each in (inventory, Inventory.load(tmp_path / "saved")):
        assert [hit.name for hit in each.find(text)] == [name] * bool(name)
    assert [hit.name for hit in inventory.only(["give up", "at all"]).find(text)] == [name] * (name == "give-up")


@pytest.mark.parametrize(
    ("row", "problem"),
    [("a [b]", "is no word"), ("a b,verb", "no kind"), ("give up", "line 7 has"), ("someone", "no dictionary form")],
)
def test_a_bad_row_is_named(row, problem, write):
    with pytest.raises(CoelmError, match=f"mine.csv, line 14: .*{problem}"):
        Inventory.load(write("mine.csv", TABLE + row))


@pytest.mark.parametrize(
    ("form", "kind", "text", "is_found"),
    [
        ("the coast is clear", "idiom", "The coast was clear.", True),
        ("the penny drops", "idiom", "At last the penny has dropped.", True),
        ("reap what one sows", "idiom", "They reaped what they sowed.", True),
        ("hold one's nose", "idiom", "The voters held their noses.", True),
        ("toss and turn", "idiom", "I tossed and turned all night.", True),
        ("fair-weather friend", "idiom", "His fair-weather friends left.", True),
        ("give someone a chance", "light verb", "They gave him one last chance.", True),
        ("rip someone off", "phrasal verb", "I was cheated and ripped off.", True),
        ("cordon something off", "phrasal verb", "Police cordoned off the square.", True),
        ("run something down", "phrasal verb", "She ran down the stairs.", False),
        ("have no idea", "light verb", "She had a better idea.", False),
        ("take place", "light verb", "She took his place.", False),
    ],
)
def test_a_form_varies_as_far_as_its_meaning_holds(form, kind, text, is_found, write):
    assert bool(Inventory.load(write("mine.csv", f"form,kind\n{form},{kind}")).find(text)) == is_found


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("The man took forever to copy it.", "take forever"),
        ("The view took my breath away.", "take someone's breath away"),
        ("He had a heart attack.", "have a heart attack"),
        ("She kicked the bucket over.", None),
        ("I ate a piece of cake.", None),
        ("The exam was a piece of cake.", "a piece of cake"),
    ],
)
def test_the_entry_that_is_meant_wins(text, title):
    assert [idioms()[hit.name].description.title for hit in idioms().find(text)] == [title] * bool(title)


def test_nearly_every_entry_finds_its_own_example():
    inventory = Inventory.load("en-idioms")
    inventory.keeps_literal_uses = True
    assert len(inventory) > 5000 and all(each.meaning and each.examples for each in inventory)
    hits = Corpus.from_texts([{"id": each.name, "text": each.examples[0]} for each in inventory]).match(inventory)
    assert (hits.id == hits.name).groupby(hits.id).any().sum() > 0.97 * len(inventory)


def test_the_first_batches_have_the_same_hits_as_with_all_patterns_compiled(monkeypatch):
    text = " ".join(each.examples[0] for each in list(idioms())[::40])
    first = idioms().find(text)
    monkeypatch.setattr("coelm.matching.matcher._NARROW_WORDS", 0)
    assert len(first) > 100 and first == Inventory(idioms()).find(text)


def test_a_literal_use_is_a_hit_only_on_request(write):
    corpus = write("a.txt", "At last the talks were on the rocks. The waves broke on the rocks below the cliff.")
    command = ("search", "on the rocks", corpus, "--inventory", "en-idioms", "--format", "jsonl")
    both = [json.loads(line) for line in run(*command, "--literal").out.splitlines()]
    assert [row["reading"] for row in both] == ["figurative", "literal"]
    assert len(run(*command).out.splitlines()) == 1


def test_explain_says_the_idiom_and_folds_what_is_everyday():
    folded, whole = (run("explain", "--text", "He kicked the bucket.", *flag).out for flag in ([], ["--all"]))
    assert "To die." in folded and "Everyday: Transitive" in folded and "agent: He" not in folded
    assert "agent: He" in whole and "Everyday" not in whole
    assert "<rt>mover</rt>" in coelm.explain("She elbowed her way out.")._repr_html_()


def test_explain_shows_a_construct_without_the_next_clause():
    assert "(attributive): She is tall\n" in run("explain", "--all", "--text", "She is tall and she has long hair.").out


def test_inventories_can_be_joined(write):
    mine = write("mine.txt", "the NOUN")
    text = write("a.txt", "He kicked the bucket.")
    listed = run("match", text, "--all", "--inventory", mine, "--inventory", "en-idioms").out
    assert "the NOUN" in listed and "kick-the-bucket" in listed
    assert "same language" in refusal("match", text, "--inventory", "de-trees", "--inventory", "en-named")


@pytest.mark.parametrize(
    ("text", "name", "roles"),
    [
        ("He was talked into leaving.", "into-causative", {"causee": "He", "causer": None}),
        ("She was given a book.", "passive-ditransitive", {"recipient": "She", "theme": "a book"}),
        ("She was given a book.", "passive", {"recipient": "She", "theme": "a book"}),
        ("He lives in a town that I love.", "relative-clause", {"antecedent": "a town"}),
        ("She is tall and she has long hair.", "attributive", {"attribute": "tall"}),
        ("He isn't on the line.", "attributive", {"attribute": "on the line"}),
        ("I met a man who sings.", "intransitive", {"agent": "a man"}),
        ("A house built by my aunt.", "passive", {"theme": "A house", "agent": "by my aunt"}),
        ("We used the new drug (aspirin) today.", "transitive", {"theme": "the new drug (aspirin)"}),
        ("They won.", "intransitive", {"agent": "They"}),
        ("She elbowed her way out of the room and left.", "caused-motion", {"path": "out of the room"}),
        ("He tried to elbow his way out.", "way", {"mover": "He"}),
        ("They told her to elbow her way out.", "way", {"mover": "her"}),
        ("If it rains, we stay.", "conditional", {"consequence": "we stay"}),
        ("She left without paying the bill.", "transitive", {"agent": "She"}),
        ("It was done to save time.", "transitive", {"agent": None, "theme": "time"}),
        ("His right to sell the farm is clear.", "transitive", {"agent": "His", "theme": "the farm"}),
        ("The book is easy to read.", "transitive", {"agent": None, "theme": "The book"}),
        ("I was told that it rained.", "passive", {"recipient": "I", "theme": "that it rained"}),
        ("The drug reduced the pain (Table 1).", "transitive", {"theme": "the pain"}),
        ("They provided the stations with films.", "transitive", {"theme": "the stations"}),
        ("He ran up from the cellar to the door.", "intransitive-motion", {"path": "up from the cellar to the door"}),
        ("It has been stolen.", "perfect", {"verb": "stolen"}),
        ("We have to leave now, and they stay.", "have-to", {"action": "leave now"}),
        ("That makes her a good actress.", "resultative", {"patient": "her", "result": "a good actress"}),
        ("The old man smiled and gave her a hat.", "ditransitive", {"agent": "The old man"}),
    ],
)
def test_roles_have_their_own_words(text, name, roles):
    (sentence,) = coelm.explain(text)
    found = {slot.name: slot.text for hit in sentence.constructs if hit.name == name for slot in hit.roles}
    assert {role: found.get(role) for role in roles} == roles
