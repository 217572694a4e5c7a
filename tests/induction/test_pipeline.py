import json
import re

import pytest

import coelm
from benchmarks.planting import PLANTED, joined, planted, sentences_of, shuffled
from coelm.induction.sequences.domain import Domain
from tests.support import refusal, run, sample


@pytest.fixture(scope="module")
def sentences():
    return sentences_of(sample("fiction"), 300_000)


@pytest.fixture(scope="module")
def speeches():
    return sentences_of(sample("speeches"), 60_000)


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpora")
    for name in ("fiction", "speeches"):
        (folder / f"{name}.txt").write_text("\n\n".join(joined(sentences_of(sample(name), 60_000))))
    return sorted(folder.iterdir())


@pytest.mark.parametrize("options", [{"estimator": "counts"}, {"estimator": "neural", "estimator_epochs": 1}])
def test_planted_constructions_come_back_with_their_exact_ends(sentences, options):
    found = coelm.induce(planted(sentences), **options).patterns
    assert len(set(PLANTED) & set(found)) >= 18, set(PLANTED) - set(found)


def test_shuffled_words_give_under_a_tenth_as_many(sentences):
    real, noise = (coelm.induce(texts, estimator="counts") for texts in (joined(sentences), shuffled(sentences)))
    assert len(noise) < len(real) / 10


def test_size_is_aimed_at(corpora):
    assert [len(coelm.induce({"a": corpora[0]}, estimator="counts", size=size)) for size in (50, 400)] == [50, 400]


def test_equation_1_finds_planted_and_known_phrases_and_little_in_shuffled_text(speeches):
    texts = planted(speeches, times=40)
    found = set(coelm.induce(texts, estimator="delta-p").patterns)
    assert len(set(PLANTED) & found) >= 16, set(PLANTED) - found
    assert {"as well as", "in the NOUN of", "ADP the NOUN"} <= found
    assert len(coelm.induce(shuffled(speeches), estimator="delta-p")) < len(found) / 10
    # Eq. 1 looks back only one slot, so it can't tell that "gone" follows the nouns of this one pattern.
    assert "like a ADJ NOUN gone sproing" in set(coelm.induce(texts, estimator="counts").patterns) - found


def test_the_papers_method_ranks_planted_phrases_first_and_uses_none_of_our_additions(speeches):
    inventory = coelm.induce(planted(speeches, times=40), recipe="paper", estimator="counts")
    # The paper allows every XPOS tag, so an open slot comes back as NN, JJ or CD.
    with_fine_tags = {text.replace("NOUN", "NN").replace("ADJ", "JJ").replace("NUM", "CD") for text in PLANTED}
    assert set(inventory.patterns[:10]) <= with_fine_tags
    assert {"amid a NN of snarks", "has been VBN", "we have VBN"} <= set(inventory.patterns)
    # Without significance and closure, every candidate counts as a whole unit.
    figures = inventory.about["domains"]["corpus"]
    assert figures["candidates"] == figures["whole"] > figures["after_horizontal"] > figures["after_vertical"]
    assert figures["after_vertical"] > figures["size"]


@pytest.mark.parametrize("options", [{"recipe": "paper", "estimator": "counts"}, {"estimator": "delta-p"}])
def test_the_papers_method_and_equation_1_obey_the_limits_on_length_and_frequency(speeches, options):
    inventory = coelm.induce(joined(speeches), min_slots=4, max_slots=5, min_frequency=15, **options)
    assert {len(construction.form.run) for construction in inventory} == {4, 5}
    assert min(construction.frequency for construction in inventory) >= 15


def test_one_seed_gives_one_inventory_whatever_the_workers_and_after_a_stop(corpora, tmp_path, monkeypatch):
    command = ["induce", *corpora, "--estimator-epochs", 2, "--sweeps", 8, "-o"]
    run(*command, tmp_path / "unbroken", "--workers", 2)
    with monkeypatch.context() as patch:
        original = Domain.encode
        patch.setattr(Domain, "encode", lambda domain: original(domain) if domain.name == "fiction" else open("/"))  # noqa: SIM115, PTH123
        refusal(*command, tmp_path / "resumed", "--workers", 1)
    assert not (tmp_path / "resumed").exists()
    assert "fiction: already induced" in run(*command, tmp_path / "resumed", "--workers", 1).err

    first, second = (coelm.Inventory.load(tmp_path / name) for name in ("unbroken", "resumed"))
    assert list(first) == list(second) and len(first) > 20
    own = [set(coelm.Inventory.load(tmp_path / f"unbroken/domains/{path.name}").patterns) for path in corpora]
    assert set(first.patterns) <= own[0] & own[1] and own[0] != own[1]
    curves = json.loads((tmp_path / "unbroken/domains/curves.json").read_text())["fiction"]["short"]
    assert curves["objective"][-1] < curves["objective"][0]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["resumed", "unbroken"]


def test_the_builtin_inventory_has_idioms_and_frames_and_no_twins_or_names():
    patterns = coelm.Inventory.load("en").patterns
    assert {"on the other hand", "as well as", "as ADJ as", "in the NOUN of"} <= set(patterns)
    coarse = [re.sub(r"\bDT\b", "DET", re.sub(r"\bNNS?\b", "NOUN", pattern)) for pattern in patterns]
    assert len(set(coarse)) == len(patterns)
    assert not {"united", "america", "york", "london", "john", "congress"} & {
        word for p in patterns for word in p.split()
    }
