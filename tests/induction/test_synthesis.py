"""The joining of domains against worked examples, and against plain counting."""

import pytest

from coelm.induction.sequences import synthesis
from coelm.patterns.syntax import read_plain_pattern
from tests.induction.toy_text import random_patterns, random_sentences, spans, tagged


def batches_of(sentences):
    """Return the sentences in two batches, so that results must be added up over batches."""
    middle = len(sentences) // 2
    return [tagged(sentences[:middle]), tagged(sentences[middle:])]


def shared(inventories, min_domains):
    parsed = {}
    for domain, saliences in inventories.items():
        parsed[domain] = {read_plain_pattern(text): salience for text, salience in saliences.items()}
    return [(str(pattern), domains) for pattern, domains in synthesis.shared_patterns(parsed, min_domains).items()]


def distinct(patterns, sentences, share=0.8, drop_names=False):
    counts = synthesis.count_distinct(list(map(read_plain_pattern, patterns)), batches_of(sentences), share, drop_names)
    return {str(pattern): count for pattern, count in counts.items()}


def redundant(patterns, sentences, novelty):
    found = synthesis.redundant_patterns(list(map(read_plain_pattern, patterns)), batches_of(sentences), novelty)
    return set(map(str, found))


def constructions(frequencies, sentences, seed=0):
    parsed = {read_plain_pattern(text): frequency for text, frequency in frequencies.items()}
    return synthesis.with_examples(parsed, dict.fromkeys(parsed, ("law", "news")), batches_of(sentences), seed)


def test_a_pattern_needs_enough_domains_and_is_ranked_by_its_total_salience():
    inventories = {
        "law": {"as well as": 3.0, "of the NOUN": 1.0, "pursuant to the": 9.0},
        "news": {"as well as": 1.0, "of the NOUN": 2.0},
        "fiction": {"of the NOUN": 2.0},
    }
    in_three = ("of the NOUN", ("law", "news", "fiction"))
    in_two = ("as well as", ("law", "news"))
    assert shared(inventories, 1) == [("pursuant to the", ("law",)), in_three, in_two]
    assert shared(inventories, 2) == [in_three, in_two]
    assert shared(inventories, 3) == shared(inventories, 4) == [in_three]


def test_a_lone_domain_keeps_its_patterns_and_ties_are_sorted_by_their_slots():
    ranked = shared({"law": {"so far as": 1.0, "as well as": 1.0}}, 2)
    assert [pattern for pattern, _ in ranked] == ["as well as", "so far as"]


def test_frequencies_agree_with_plain_counting_and_keep_their_order():
    sentences = random_sentences(150, seed=1)
    patterns = [*random_patterns(sentences, 60, seed=1), "never seen here"]
    expected = [(pattern, len(spans(pattern, sentences))) for pattern in patterns]
    assert list(distinct(patterns, sentences, share=2).items()) == expected


@pytest.mark.parametrize("patterns", [["CCONJ PRON VERB", "and PRON VERB"], ["and PRON VERB", "CCONJ PRON VERB"]])
def test_of_two_patterns_that_mostly_match_the_same_words_the_specific_one_stays(patterns):
    sentences = ["and/CCONJ we/PRON go/VERB"] * 8 + ["but/CCONJ we/PRON go/VERB"] * 2
    assert distinct(patterns, sentences, share=0.8) == {"and PRON VERB": 8}
    assert distinct(patterns, sentences, share=0.81) == {"and PRON VERB": 8, "CCONJ PRON VERB": 10}


def test_of_duplicates_with_as_many_fixed_words_the_rarer_stays():
    sentences = ["and/CCONJ we/PRON go/VERB"] * 9 + ["and/CCONJ they/PRON go/VERB"]
    assert distinct(["and PRON VERB", "CCONJ we VERB"], sentences) == {"CCONJ we VERB": 9}


def test_duplicates_are_found_among_other_matches_of_the_span_but_not_in_other_spans():
    sentences = ["and/CCONJ we/PRON go/VERB home/ADV"] * 2 + ["but/CCONJ they/PRON run/VERB"] * 8
    patterns = ["and PRON VERB", "CCONJ PRON VERB", "and we go", "and we go home"]
    assert distinct(patterns, sentences) == {"CCONJ PRON VERB": 10, "and we go": 2, "and we go home": 2}


def test_a_pattern_is_a_name_if_a_fixed_word_is_mostly_a_proper_noun():
    name = "of/ADP the/DET union/PROPN"
    noun = "of/ADP the/DET union/NOUN"
    patterns = ["of the union", "of the PROPN"]
    assert distinct(patterns, [name, name, noun], drop_names=True) == {"of the PROPN": 2}
    assert distinct(patterns, [name, name, noun], drop_names=False) == {"of the union": 3, "of the PROPN": 2}
    assert distinct(patterns, [name, noun], drop_names=True) == {"of the union": 2, "of the PROPN": 1}


def plain_redundant(patterns, sentences, novelty):
    uses = {pattern: spans(pattern, sentences) for pattern in patterns}
    shortest = min(len(pattern.split()) for pattern in patterns)

    def turn(pattern):
        return -len(pattern.split()), not read_plain_pattern(pattern).anchored, -len(uses[pattern])

    covered = set()
    dropped = set()
    for pattern in sorted(patterns, key=turn):
        words = [(number, place) for number, start, end in uses[pattern] for place in range(start, end)]
        new_words = [word for word in words if word not in covered]
        needed = novelty / 3 if len(pattern.split()) == shortest else novelty
        if len(new_words) >= needed * len(words):
            covered.update(words)
        else:
            dropped.add(pattern)
    return dropped


@pytest.mark.parametrize("novelty", [0.153, 0.407, 0.811])
def test_redundant_patterns_agree_with_plain_covering(novelty):
    sentences = random_sentences(150, seed=2)
    patterns = [*random_patterns(sentences, 100, seed=2), "never seen here"]
    expected = plain_redundant(patterns, sentences, novelty)
    assert 0 < len(expected) < len(patterns) - 1
    assert redundant(patterns, sentences, novelty) == expected


def test_a_pattern_inside_a_longer_one_is_redundant_unless_novelty_is_turned_off():
    sentences = ["on/ADP the/DET other/ADJ hand/NOUN"] * 2
    patterns = ["the ADJ NOUN", "ADP DET ADJ NOUN"]
    assert redundant(patterns, sentences, 0.15) == {"the ADJ NOUN"}
    assert redundant(patterns, sentences, 0) == set()
    assert redundant([], sentences, 0.15) == set()


def test_examples_are_the_commonest_constructs_in_lower_case_where_that_occurs():
    sentences = [
        "see/VERB a/DET cat/NOUN",
        *["The/DET dog/NOUN ran/VERB"] * 2,
        "the/DET dog/NOUN",
        *["A/DET Fox/NOUN"] * 2,
    ]
    seen, unseen = constructions({"DET NOUN": 6, "as well as": 0}, sentences)
    assert (seen.pattern, seen.frequency, seen.domains) == ("DET NOUN", 6, ("law", "news"))
    assert seen.examples == ("the dog", "A Fox", "a cat")
    assert unseen.examples == ()


def test_a_frequent_pattern_gets_ten_examples_from_a_seeded_sample():
    sentences = [f"the/DET thing{number}/NOUN" for number in range(2000)] + ["the/DET dog/NOUN"] * 1000
    first, again, other = (constructions({"DET NOUN": 3000}, sentences, seed)[0].examples for seed in (0, 0, 1))
    assert len(first) == 10
    assert first[0] == other[0] == "the dog"
    assert first == again != other
