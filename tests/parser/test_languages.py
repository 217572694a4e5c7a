"""The five built-in languages, and their lemmas."""

import pytest

from coelm import CoelmError, Corpus, Inventory
from tests.support import refusal, run

GIVING = {
    "de": ("Die Frau gab dem Kind ein Buch. Danach ging sie zum Bahnhof, weil sie noch arbeiten musste.", "dem Kind"),
    "fr": (
        "La femme lui a donné un livre. Ensuite elle est allée au marché, car il fallait manger.",
        "lui",
    ),
    "es": (
        "La mujer le dio un libro. Después salió del pueblo, porque tenía que trabajar mucho.",
        "le",
    ),
    "pt": ("A mulher deu-lhe um livro. Depois eles fizeram o jantar na cozinha, porque não havia mais nada.", "lhe"),
}
FINNISH = "Nainen antoi lapselle kirjan. Sen jälkeen hän meni asemalle, koska hänen täytyi vielä tehdä töitä. " * 8


@pytest.mark.parametrize("language", GIVING)
def test_the_language_is_told_and_an_indirect_object_means_the_same(language):
    text, recipient = GIVING[language]
    told, named = (Corpus.from_texts([text], language=each) for each in (None, language))
    assert told.tag(parse=True).equals(named.tag(parse=True))
    (found,) = told.search("v:VERB -*-> r:IOBJ").r
    assert found.endswith(recipient)
    assert len(Inventory.load(f"{language}-trees")) > 1000


@pytest.mark.parametrize(
    ("language", "forms", "lemma"),
    [("de", "zu dem", "geben"), ("fr", "à le", "aller"), ("es", "de el", "dar"), ("pt", "em a", "fazer")],
)
def test_contractions_are_split_and_irregular_verbs_get_their_lemmas(language, forms, lemma):
    words = Corpus.from_texts([GIVING[language][0]], language=language).tag(parse=True)
    assert forms in " ".join(words.form) and lemma in words.lemma.tolist()


def test_a_pattern_can_ask_for_features():
    assert "Kind" in Corpus.from_texts([GIVING["de"][0]]).search('[Case="Dat" & upos="NOUN"]').text.tolist()
    assert Corpus.from_texts(["She walks. They walked."]).search('[Tense="Past"]').text.tolist() == ["walked"]


def test_what_is_only_for_english_is_refused_in_german(write):
    text = write("a.txt", GIVING["de"][0])
    assert "de-trees" in refusal("explain", text)
    assert run("match", text).out == run("match", text, "--inventory", "de-trees").out


def test_a_language_that_we_lack_can_be_searched_for_words_and_not_for_tags():
    corpus = Corpus.from_texts([FINNISH])
    assert len(corpus.search("antoi lapselle")) == 8
    with pytest.raises(CoelmError, match="Finnish"):
        corpus.search("VERB NOUN")


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("They fed the geese and sped away.", {"feed", "goose", "speed"}),
        ("He awoke on the hottest day and shook the leaves.", {"awake", "hot", "shake", "leaf"}),
        ("He's taken it, and she'd gone.", {"have", "take", "go"}),
        ("Thou hast fought well.", {"have", "fight"}),
    ],
)
def test_irregular_english_forms_get_their_lemmas(text, lemmas):
    found = set(Corpus.from_texts([text]).tag(parse=True).lemma)
    assert lemmas <= found and not {"be", "would"} & found


@pytest.mark.parametrize(("adposition", "count"), [("a", 1), ("à", 1), ("de", 0)])
def test_an_oblique_argument_is_an_indirect_object_only_with_the_datives_adposition(adposition, count, write):
    rows = [
        ("dio", "VERB", 0, "root"),
        ("pan", "NOUN", 1, "obj"),
        (adposition, "ADP", 4, "case"),
        ("Ana", "PROPN", 1, "obl:arg"),
    ]
    lines = (
        f"{n}\t{form}\t{form}\t{upos}\t_\t_\t{head}\t{relation}\t_\t_\n"
        for n, (form, upos, head, relation) in enumerate(rows, 1)
    )
    assert len(Corpus(write("a.conllu", "".join(lines))).search("VERB OBJ IOBJ")) == count
