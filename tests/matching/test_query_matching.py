"""The matcher against a twin that tries every way, on generated patterns and trees."""

import json
import random
import re
from itertools import permutations

import pytest

from coelm import Inventory, reassemble
from coelm.data.shards import AnnotatedCorpus
from coelm.errors import PatternError
from coelm.matching.matcher import Matcher
from coelm.parser.taggers import tag_batch
from coelm.patterns.syntax import read_pattern
from coelm.reading.documents import Document, GivenWord
from coelm.words.table import Needs
from tests.support import ROOT, TINY, conllu, refusal, run


def random_sentence(rng):
    """Return words with a projective tree. Their relations never cut a phrase short, so a phrase is a subtree."""
    size = rng.randint(1, 8)
    heads = [0] * size

    def attach(start, end, head):
        while start < end:
            cut = rng.randint(start + 1, end) if head else end
            word = rng.randrange(start, cut)
            heads[word] = head
            attach(start, word, word + 1)
            attach(word + 1, cut, word + 1)
            start = cut

    attach(0, size, 0)
    return [
        GivenWord(
            rng.choice("ab"),
            rng.choice(["NOUN", "ADJ"]),
            "_",
            head,
            2 * n,
            2 * n + 1,
            rng.choice("xy"),
            rng.choice(["obj", "nmod"]) if head else "root",
        )
        for n, head in enumerate(heads)
    ]


def subtree(words, head):
    return [head, *(found for n, word in enumerate(words) if word.head == head + 1 for found in subtree(words, n))]


TESTS = {
    "a": lambda word: word.form == "a",
    "NOUN": lambda word: word.upos == "NOUN",
    "{x}": lambda word: word.lemma == "x",
    "*": lambda word: True,
    '[deprel!="obj"]': lambda word: word.deprel != "obj",
}
REPEATS = {"": [1], "?": [1, 0], "+": range(8, 0, -1)}
PARTS = [*(test + sign for test in TESTS for sign in REPEATS), "...{0,2}", "NP", "OBJ", "=n", "(a a|NOUN)"]


def ways(parts, words, at, heads):
    """Yield (end, the head of each filled slot with its part) for each way to match from a word, the best first."""
    if not parts:
        yield at, heads
        return
    part, *rest = parts
    if part == "(a a|NOUN)":
        yield from ways(["a", "a", *rest], words, at, heads)
        yield from ways(["NOUN", *rest], words, at, heads)
    elif part == "...{0,2}":
        for end in range(at, min(at + 2, len(words)) + 1):
            yield from ways(rest, words, end, heads)
    elif part in ("NP", "OBJ"):
        fitting = [n for n, word in enumerate(words) if word.deprel == "obj" or (part == "NP" and word.upos == "NOUN")]
        for head in sorted(fitting, key=lambda n: -max(subtree(words, n))):
            if min(subtree(words, head)) == at:
                yield from ways(rest, words, max(subtree(words, head)) + 1, [*heads, (part, head)])
    elif part == "=n":
        if at < len(words) and words[at].lemma == words[heads[0][1]].lemma:
            yield from ways(rest, words, at + 1, [*heads, (part, at)])
    else:
        test = part.rstrip("?+")
        for count in REPEATS[part[len(test) :]]:
            if at + count <= len(words) and all(map(TESTS[test], words[at : at + count])):
                yield from ways(rest, words, at + count, heads + [(part, n) for n in range(at, at + count)])


def found_by_matcher(pattern, sentences):
    batch = [Document("d", " ".join(word.form for word in words), words=tuple(words)) for words in sentences]
    matches = Matcher([read_pattern(pattern)]).match(tag_batch(batch, "", needs=Needs.TREES))
    return sorted(zip(matches.starts.tolist(), matches.ends.tolist(), strict=True))


@pytest.mark.parametrize("seed", range(10))
def test_sequences_match_as_the_twin_does(seed):
    rng = random.Random(seed)
    total = 0
    for _ in range(40):
        parts = [rng.choice(list(TESTS)), *rng.choices(PARTS + ["NP", "OBJ"] * 2, k=rng.randint(0, 3))]
        sentences = [random_sentence(rng) for _ in range(12)]
        reads_tree = any(part in ("NP", "OBJ") or "deprel" in part for part in parts)
        expected = []
        offset = 0
        for words in sentences:
            for start in range(len(words)):
                for end, heads in ways(parts, words, start, []):
                    if all(words[n].head - 1 in [other for _, other in heads] for part, n in heads if part == "OBJ"):
                        if reads_tree or offset + end not in [earlier for _, earlier in expected]:
                            expected.append((offset + start, offset + end))
                        break
            offset += len(words)
        assert found_by_matcher("n:" + " ".join(parts), sentences) == expected, parts
        total += len(expected)
    assert total > 200


@pytest.mark.parametrize("seed", range(10))
def test_links_match_as_the_twin_does(seed):
    rng = random.Random(seed)
    total = 0
    for _ in range(30):
        tests = rng.choices(list(TESTS), k=rng.randint(2, 4))
        links = [
            (rng.randrange(n), n, rng.choice(["obj", "nmod", "*"]), rng.random() < 0.3) for n in range(1, len(tests))
        ]
        absent = rng.choice([None, rng.randrange(len(tests))])
        clauses = [f"s0:{tests[0]}"]
        for old, new, relation, upwards in links:
            ends = (f"s{new}:{tests[new]}", f"s{old}") if upwards else (f"s{old}", f"s{new}:{tests[new]}")
            clauses.append(f" -{relation}-> ".join(ends))
        clauses += [f"s{absent} !-obj-> NOUN"] * (absent is not None)

        def holds(words, chosen, tests=tests, links=links, absent=absent):
            for old, new, relation, upwards in links:
                head, dependent = (chosen[new], chosen[old]) if upwards else (chosen[old], chosen[new])
                if words[dependent].head != head + 1 or relation not in ("*", words[dependent].deprel):
                    return False
            forbidden = absent is not None and any(
                (w.head, w.deprel, w.upos) == (chosen[absent] + 1, "obj", "NOUN") for w in words
            )
            return not forbidden and all(TESTS[test](words[n]) for test, n in zip(tests, chosen, strict=True))

        sentences = [random_sentence(rng) for _ in range(8)]
        spans = []
        offset = 0
        for words in sentences:
            for chosen in permutations(range(len(words)), len(tests)):
                if holds(words, chosen):
                    spans.append((offset + min(chosen), offset + max(chosen) + 1))
            offset += len(words)
        assert found_by_matcher("; ".join(clauses), sentences) == sorted(spans), clauses
        total += len(spans)
    assert total > 20


def test_many_gaps_and_links_end_in_a_result_or_an_error_and_never_hang():
    star = [GivenWord("a", "NOUN", "_", 1 if n else 0, 2 * n, 2 * n + 1, f"x{n}", "nmod") for n in range(60)]
    assert found_by_matcher("n:* " + "... * " * 8 + "=n", [star]) == []
    with pytest.raises(PatternError, match="too many ways"):
        found_by_matcher("v:*" + "; v -*-> *" * 12 + "; v !-nmod-> *", [star])


def test_a_match_gives_its_slots_and_its_head_in_every_format(write):
    command = ["match", write("a.txt", "Yes. She gave the old man a hat."), "--inventory"]
    patterns = write("p.txt", "verb:{give} IOBJ OBJ\na NOUN")
    ditransitive, plain = json.loads(run(*command, patterns, "--format", "jsonl", "--slots").out)["constructs"]
    assert ditransitive["head"] == 3 and "head" not in plain
    assert ditransitive["slots"][:2] == [
        {"name": "verb", "text": "gave", "lemma": "give", "words": [3, 4], "fixed": True},
        {"name": "IOBJ", "text": "the old man", "lemma": "man", "words": [4, 7], "fixed": False},
    ]
    assert [slot["lemma"] for slot in plain["slots"]] == ["a", "hat"]
    conllu = run(*command, patterns, "--format", "conllu").out
    assert "\troot\t_\tCxn=verb%3A{give}_IOBJ_OBJ|" in conllu
    assert "\t2\tiobj\t_\tCxnElt=2:verb%3A{give}_IOBJ_OBJ.IOBJ\n" in conllu
    assert "[gave]{…} the old man a [hat]{{give} ... hat}" in run(*command, write("q.txt", "{give} ... hat")).out


def test_a_plain_pattern_matches_alike_beside_one_that_needs_trees(texts):
    alone, beside = (Inventory.from_patterns(["DET ADJ NOUN", *more]) for more in ([], ["VERB IOBJ OBJ"]))
    text = " ".join(texts)
    assert [construct for construct in beside.find(text) if construct.pattern == "DET ADJ NOUN"] == alone.find(text)


def test_patterns_survive_an_inventory_and_a_released_one_keeps_its_words(tmp_path):
    inventory = Inventory.from_patterns(
        ["{take}  OBJ into account", 'NOUN <"..."> NOUN', "NOUN ... NOUN", "VERB -obj-> *"]
    )
    inventory.save(tmp_path / "new")
    loaded = Inventory.load(tmp_path / "new")
    assert (loaded.patterns, loaded.fingerprint) == (inventory.patterns, inventory.fingerprint)

    released = Inventory.load(ROOT / "tests/stored/0.1.0/inventory-with-dots")
    assert released.fingerprint == "9c127d9294814891"
    assert [construct.text for construct in released.find("Dogs ... cats, and dogs or cats")] == ["Dogs ... cats"]


def test_a_column_that_cannot_be_had_is_refused_and_a_files_own_is_used(write):
    russian = write("ru.conllu", conllu(*["Собаки/NOUN громко/ADV лают/VERB во/ADP дворе/NOUN"] * 10))
    assert "needs trees" in refusal("search", "VERB -obj-> *", russian)
    assert "needs lemmas" in refusal("search", "{лаять}", russian)
    assert "needs morphological features" in refusal("search", '[Case="Nom"]', russian)
    odd = write("a.conllu", "1\tDogs\tcat\tNOUN\tNNS\t_\t2\tobj\t_\t_\n2\tbark\tbark\tVERB\tVBP\t_\t0\troot\t_\t_\n")
    assert "[Dogs bark]" in run("search", "VERB -obj-> {cat}", odd).out
    assert "1\tDogs\tcat\tNOUN\tNNS\tNumber=Plur\t2\tobj" in run("tag", odd, "--parse").out
    assert "1\tDogs\tdog\t" in run("tag", odd, "--parse", "--retag").out
    assert "don't lead to a root" in refusal(
        "tag", write("b.conllu", odd.read_text().replace("0\troot", "1\troot")), "--parse"
    )


def test_tree_patterns_go_through_annotation_training_export_and_the_other_commands(files, write, tmp_path):
    corpus = files / "corpus.jsonl"
    flags = ["--inventory", write("p.txt", "{have} OBJ\nv:VERB -obj-> NOUN\nof NP\nas ADJ as")]
    run("annotate", corpus, *flags, "--vocab-size", 400, "-o", tmp_path / "data")
    annotated = AnnotatedCorpus(tmp_path / "data")
    rows = annotated.load("train")["corpus"][:]
    marked = annotated.tokenizer.decode(
        [token for row in reassemble(rows, annotated.tokenizer, 1, 0)["input_ids"] for token in row]
    )
    assert set(re.findall(r"<\|cxg:\{have\} OBJ\|>\s*(\w+)", marked.lower().replace("obj", "OBJ"))) <= {
        "have",
        "has",
        "had",
        "having",
    }
    assert "<|cxg:{have} OBJ|>" in marked

    run("train", tmp_path / "data", "-o", tmp_path / "model", *TINY, "--max-steps", 2, "--p-s-end", 0.5)
    run("generate", tmp_path / "model", "We", "--construction", "{have}  OBJ")
    assert Inventory.load(tmp_path / "model/checkpoints/checkpoint-2").fingerprint == annotated.inventory.fingerprint
    run("browse", flags[1], "--on", corpus, "-o", tmp_path / "page.html")
    run("cxgbert", "documents", corpus, *flags, "--bands", "2+", "-o", tmp_path / "documents")
    assert "of NP" in run("compare", corpus, write("b.txt", "We left."), *flags).out
    assert json.loads(run("inventory", "stats", flags[1], "--on", corpus, "--json").out)["constructs"] > 500
