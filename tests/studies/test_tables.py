"""The tables that a study ends in, each against a plain count or another implementation."""

import csv
import json
import math
import random
from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency, poisson

from coelm import Corpus, Inventory
from coelm.studies.contingency import holm
from coelm.studies.counting import simpson
from coelm.studies.productivity import growth
from tests.support import refusal, run

WORDS = Inventory.from_patterns(["the cat", "a dog", "no fish"])
GIVING = [
    {"text": "She gave him a book. He didn't send the old man a letter.", "speaker": "A", "id": "emma-1815#1"},
    {"text": "They give money to the children. She gave it to him.", "speaker": "B", "id": "kim-1901#1"},
]


def text(cats, dogs, words=400):
    return "the cat. " * cats + "a dog. " * dogs + "so on. " * (words // 2 - cats - dogs)


def test_counts_have_a_row_for_each_work_and_construction():
    rows = [{"id": "a#1", "text": text(2, 0), "genre": "x"}, {"id": "a#2", "text": text(1, 4), "genre": "x"}]
    corpus = Corpus.from_texts([*rows, {"id": "b#1", "text": text(0, 1), "genre": "y"}])
    table = corpus.counts(WORDS)
    assert table.hits.tolist() == [3, 4, 0, 0, 1, 0]
    assert table.words.tolist() == [800] * 3 + [400] * 3
    assert table.genre.tolist() == list("xxxyyy")
    wide = corpus.counts(WORDS, wide=True, reference=corpus)
    assert wide.types.tolist() == [2, 1]
    assert wide["the cat"].tolist() == [3750, 0]
    rates = [1e6 * hits / 1200 for hits in (3, 5)]
    assert wide.mean_log_frequency[0] == pytest.approx((3 * math.log10(rates[0]) + 4 * math.log10(rates[1])) / 7)


def test_the_named_constructions_have_norms_and_the_counts_of_match():
    corpus = Corpus.from_texts(GIVING)
    assert corpus.counts(wide=True).mean_association.gt(0).all()
    counted = corpus.counts().groupby("construction").hits.sum()
    assert dict(counted[counted > 0]) == Counter(corpus.match().name)


def test_diversity_is_the_share_of_pairs_that_differ():
    uses = "aaaabbbcd"
    pairs = list(combinations(uses, 2))
    assert simpson(list(Counter(uses).values())) == pytest.approx(sum(a != b for a, b in pairs) / len(pairs))


def test_holms_correction_gives_the_values_of_its_definition():
    adjusted = holm([math.log10(p) for p in (0.01, 0.04, 0.03, 0.005, 0.9)])
    assert [10**each for each in adjusted] == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.9])


def grouped(counts):
    rows = [
        {"id": f"{group}{number}#0", "group": group, "text": text(*own)}
        for group, works in counts.items()
        for number, own in enumerate(works)
    ]
    return Corpus.from_texts(rows).compare(inventory=WORDS, by="group").set_index(["group", "construction"])


def test_a_construction_is_key_only_if_the_works_agree():
    table = grouped({"x": [(20, 1)] * 9 + [(22, 170)], "y": [(5, 2), (6, 1)] * 5, "z": [(4, 1), (6, 2)] * 5})
    assert table.index[table.is_key].tolist() == [("x", "the cat")]
    cats, dogs = table.loc["x", "the cat"], table.loc["x", "a dog"]
    assert dogs.keyness > cats.keyness > 100
    assert cats.log_ratio == pytest.approx(math.log2(202.5 / 4000 / (105.5 / 8000)))
    assert cats.low < cats.log_ratio < cats.high
    expected = chi2_contingency([[202, 3798], [105, 7895]], correction=False, lambda_="log-likelihood").statistic
    assert cats.keyness == pytest.approx(expected)
    assert dogs.dispersion == pytest.approx(170 / 179 - 0.1)


def test_groups_that_differ_only_by_chance_have_few_findings():
    rng = np.random.default_rng(0)
    ps = []
    for _ in range(20):
        counts = poisson.rvs(rng.gamma(2, 5, (2, 12, 2)), random_state=rng).tolist()
        ps += grouped(dict(zip("xy", counts, strict=True))).loc["x"].p.tolist()
    assert sum(p < 0.05 for p in ps) <= 5
    assert min(ps) < 0.2


def test_the_table_of_variants_has_the_predictors():
    table = Corpus.from_texts(GIVING).variants(["verb:VERB to:IOBJ theme:OBJ", "verb:VERB theme:OBJ to to:NP"])
    assert table.variant.str.contains("IOBJ").tolist() == [True, True, False, False]
    assert table.to_lemma.tolist() == ["he", "man", "child", "he"]
    assert table.to_words.tolist() == [1, 3, 2, 1]
    assert table.to_pronoun.tolist() == [True, False, False, True]
    assert table.theme_definite.tolist() == [False, False, False, True]
    assert table.negated.tolist() == [False, True, False, False]
    assert table.tense.tolist() == ["past", "past", "present", "past"]
    assert set(table.voice) == {"active"}
    assert (table.work[0], table.speaker[3], table.decade[3]) == ("emma-1815", "B", "1900")


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet", "jsonl"])
def test_an_export_keeps_derived_fields_and_coded_columns(suffix, write, tmp_path):
    corpus = write("c.jsonl", "\n".join(map(json.dumps, GIVING)))
    sheet = tmp_path / "sheet.csv"
    run("search", "{give}", corpus, "--sheet", sheet)
    pd.read_csv(sheet).assign(keep="yes", sense=["=a", "b", "c"]).to_csv(sheet, index=False)
    output = tmp_path / f"hits.{suffix}"
    run("search", "{give}", corpus, "--coded", sheet, "--field", "book=work:[a-z]+", "-o", output)
    readers = {"csv": pd.read_csv, "xlsx": pd.read_excel, "parquet": pd.read_parquet}
    table = readers[suffix](output) if suffix in readers else pd.read_json(output, lines=True)
    assert table.book.tolist() == ["emma", "kim", "kim"]
    assert table.decade.astype(int).tolist() == [1810, 1900, 1900]
    assert table.sense.str.lstrip("'").tolist() == ["=a", "b", "c"]
    assert "--overwrite" in refusal("search", "{give}", corpus, "-o", output)


def test_growth_is_the_mean_over_all_samples():
    uses = "aaaabbcde"
    for size, types, hapaxes in growth(np.array(list(Counter(uses).values()))):
        samples = [Counter(sample) for sample in combinations(uses, size)]
        assert types == pytest.approx(np.mean([len(sample) for sample in samples]))
        assert hapaxes == pytest.approx(np.mean([list(sample.values()).count(1) for sample in samples]))


def test_productivity_is_compared_at_equal_numbers_of_hits():
    rng = random.Random(0)
    words = [f"w{a}{b}" for a in "bcdfghjklm" for b in "aeiou"]
    rows = [
        {"id": f"{size}x{number}#0", "size": size, "text": " ".join(f"very {rng.choice(words)}." for _ in range(5))}
        for size, works in (("large", 100), ("small", 12))
        for number in range(works)
    ]
    large, small = Corpus.from_texts(rows, language="en").productivity("very w:*", by="size").itertuples()
    assert large.types > 1.2 * small.types
    assert large.types_low <= small.types_at_size <= large.types_high
    assert large.types_at_size == pytest.approx(50 * (1 - 0.98**30), abs=1)


def test_collocates_have_rychlys_log_dice():
    corpus = Corpus.from_texts(["They drank strong tea. A strong man likes tea and more tea. Tea is cheap."])
    table = corpus.collocates("strong", left=0, right=3).set_index("word")
    assert table.together.to_dict() == {"tea": 2, "like": 1, "man": 1}
    assert table.log_dice["tea"] == pytest.approx(14 + math.log2(2 * 2 / (2 + 4)))


def test_a_sketch_gives_the_slots_that_a_word_fills():
    table = Corpus.from_texts(GIVING).sketch("give").set_index(["construction", "slot"])
    assert (table.together["ditransitive", "verb"], table.uses["ditransitive", "verb"]) == (1, 2)
    assert table.together["to-dative", "verb"] == 2


def test_an_example_finds_the_closest_hits_first():
    corpus = Corpus.from_texts(["He told it to me. She blew the dust off the table. They slept."])
    table = corpus.similar("She sneezed the foam off the coffee.")
    assert table.text.tolist() == ["blew the dust off the table", "told it to me"]
    assert sorted(corpus.search(table.attrs["pattern"]).text) == sorted(table.text)
    assert corpus.similar("She [told] the story to us.").text.tolist() == ["told it to me"]


def test_coded_near_misses_give_the_recall(tmp_path):
    corpus = Corpus.from_texts(["It was as cold as ice. It was as very cold as snow. He came as well as she did."])
    sheet = tmp_path / "misses.csv"
    assert len(corpus.misses("as ADJ as", sheet=sheet)) == 2
    rows = list(csv.DictReader(sheet.open(encoding="utf-8-sig")))
    pd.DataFrame([row | {"keep": "yes" if "very" in row["match"] else "no"} for row in rows]).to_csv(sheet, index=False)
    figures = corpus.misses("as ADJ as", coded=sheet).attrs
    assert (figures["hits"], figures["missed"], figures["recall"]) == (1, 1, 0.5)


@pytest.mark.parametrize(
    "command",
    ["count", "count --wide", "compare --by speaker", "productivity {give}_x:*", "collocates {give}", "sketch give"],
)
def test_a_page_keeps_the_text_as_text(command, write):
    rows = [row | {"speaker": f"<script>{number}", "id": f"<script>{number}#0"} for number, row in enumerate(GIVING)]
    corpus = write("c.jsonl", "\n".join(map(json.dumps, rows)))
    name, *rest = (word.replace("_", " ") for word in command.split())
    page = run(name, *rest, corpus, "--format", "html").out
    assert "<table" in page and "<script>0" not in page
