import json
import shutil

import pytest

from coelm.reading.sources import Source
from coelm.workflows import indexing as building
from tests.support import ROOT, refusal, run, sample

PATTERNS = [
    "as ADJ as",
    "DET ADJ NOUN",
    "zeppelin",
    "don't",
    "Mr. PROPN",
    "{take} OBJ",
    "VERB IOBJ OBJ",
    "n:NOUN ADP =n",
    "(so|too) ADJ ... that|to",
    '[word="[A-Z].*ly"]',
    "v:{make} -obj-> o:NOUN",
    "<s> ADV ,",
]


def rows_of(documents):
    return "".join(
        json.dumps({"id": each.id, "text": each.text, "year": each.metadata["year"]}) + "\n" for each in documents
    )


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("indexed") / "corpus"
    folder.mkdir()
    (folder / "a.jsonl").write_text(rows_of(sample("fiction")[:24]))
    (folder / "b.jsonl").write_text(rows_of(sample("speeches")[:16]) + '{"id": "odd", "text": " "}\n')
    (folder / "c.txt").write_text("Ünïcödé 😀 is as good as new. DON’T take it.\n\nVitamin B. Mr. Smith made tea.")
    return folder


@pytest.fixture(scope="module")
def index(corpus):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(building, "_SHARD_CHARACTERS", 60_000)
        run("index", corpus, "-o", corpus.parent / "index", "--workers", 2)
    return corpus.parent / "index"


@pytest.mark.parametrize("flags", [[], ["--slots", "--where", "year=1790..1817"]])
def test_an_index_gives_the_same_hits_in_the_same_order(corpus, index, flags):
    total = 0
    for pattern in PATTERNS:
        raw, indexed = (json.loads(run("search", pattern, source, "--json", *flags).out) for source in (corpus, index))
        assert indexed == raw, pattern
        total += bool(raw["hits"])
    assert total >= len(PATTERNS) - 2


@pytest.mark.parametrize(
    "command",
    [
        ["search", "ditransitive", "--inventory", "en-named", "--by", "file", "--by", "verb"],
        ["search", "as ADJ as", "--fillers"],
        ["collexemes", "v:VERB IOBJ OBJ", "--where", "file=a.jsonl", "--format", "csv"],
        ["match", "--format", "jsonl"],
        ["match", "--inventory", "en-named", "--format", "conllu"],
    ],
)
def test_an_index_serves_as_a_corpus(corpus, index, command):
    place = 1 if command[0] == "match" else 2
    raw, indexed = (run(*command[:place], source, *command[place:]).out for source in (corpus, index))
    assert indexed == raw and len(raw) > 300
    assert list(Source(index)) == list(Source(corpus))


def test_a_long_document_keeps_its_offsets(write, tmp_path, monkeypatch):
    monkeypatch.setattr("coelm.words.pieces._PIECE_CHARACTERS", 3000)
    text = write("long.txt", "\n\n".join(document.text for document in sample("fiction")[:4]))
    run("index", text, "-o", tmp_path / "index")
    raw, indexed = (run("search", "ADJ NOUN", source, "--json", "--slots").out for source in (text, tmp_path / "index"))
    assert indexed == raw


def test_a_treebank_keeps_its_own_words_and_trees(tmp_path):
    german = ROOT / "examples/german.conllu"
    run("index", german, "-o", tmp_path / "index")
    for pattern in ("ADP DET ADJ? NOUN", "im NOUN", "VERB -nsubj-> *", "<ADJA> NOUN"):
        raw, indexed = (
            run("search", pattern, source, "--json", "--slots").out for source in (german, tmp_path / "index")
        )
        assert indexed == raw
    match = ["--inventory", ROOT / "examples/german.txt", "--format", "conllu"]
    assert run("match", tmp_path / "index", *match).out == run("match", german, *match).out


def test_files_are_added_once_and_a_broken_one_loses_nothing(corpus, index, write, tmp_path, monkeypatch):
    monkeypatch.setattr(building, "_SHARD_CHARACTERS", 60_000)
    grown = shutil.copytree(index, tmp_path / "grown")
    more = write("more.txt", "A zeppelin came.")
    assert "already has" in run("index", corpus, "-o", grown).err
    run("index", corpus, more, "-o", grown)
    assert run("search", "NOUN came", grown).out == run("search", "NOUN came", corpus, more).out
    assert "bad.jsonl" in refusal("index", write("bad.jsonl", '{"text": "A zeppelin."}\n{"text'), "-o", grown)
    assert "other models" in refusal("index", write("new.txt", "New."), "-o", grown, "--retag")
    assert "\n1 in " in run("search", "zeppelin", grown).out


def test_a_stopped_build_is_refused_and_resumes(corpus, index, tmp_path, monkeypatch):
    monkeypatch.setattr(building, "_SHARD_CHARACTERS", 60_000)
    write_shard, written = building.write_shard, []

    def stopping(path, *arguments, **keywords):
        written.append(path.name)
        if len(written) == 3:
            raise OSError(28, "No space left on device")
        write_shard(path, *arguments, **keywords)

    monkeypatch.setattr(building, "write_shard", stopping)
    command = ["index", corpus, "-o", tmp_path / "index", "--workers", 1]
    assert "No space" in refusal(*command)
    assert "unfinished" in refusal("search", "the", tmp_path / "index")
    assert "Resuming" in run(*command).err and written.count(written[1]) == 1
    assert (tmp_path / "index/coelm.json").read_text() == (index / "coelm.json").read_text()


@pytest.mark.parametrize("damage", ["flip", "cut", "delete", "manifest", "version"])
def test_a_damaged_index_is_refused_by_name(index, tmp_path, damage):
    copy = shutil.copytree(index, tmp_path / "copy")
    run("search", "zeppelin", copy)
    path = copy / ("coelm.json" if damage in ("manifest", "version") else "shard-00001.safetensors")
    data = path.read_bytes()
    path.unlink()
    changed = {
        "flip": data[:-99] + bytes([data[-99] ^ 1]) + data[-98:],
        "cut": data[:-1],
        "manifest": data[:40],
        "version": data.replace(b'"format_version": 2', b'"format_version": 9'),
    }
    if damage in changed:
        path.write_bytes(changed[damage])
    assert str(path) in refusal("search", "zeppelin", copy)


def test_an_index_inside_a_corpus_is_no_part_of_it(write, tmp_path):
    write("a.txt", "It is as good as new.")
    run("index", tmp_path, "-o", tmp_path / "index")
    assert "\n1 in 6 words" in run("search", "as ADJ as", tmp_path).out


def test_the_stored_sample_opens():
    found = json.loads(run("search", "{give} IOBJ OBJ", ROOT / "tests/stored/v3/index", "--json").out)
    assert [(line["text"], line["year"]) for line in found["lines"]] == [("gave him a hat", 1901)]


def test_an_executor_gives_the_same_index_and_the_same_filtered_corpus(corpus, index, tmp_path):
    spread = ["--executor", "local", "--workers", 1]
    run("index", corpus, "-o", tmp_path / "index", *spread)
    assert run("search", "VERB OBJ", tmp_path / "index").out == run("search", "VERB OBJ", index).out
    for name, flags in (("alone", []), ("spread", spread)):
        run("filter", corpus, "--pattern", "passive", "-o", tmp_path / name, *flags)
    alone, spread = (
        [path.read_bytes() for path in sorted((tmp_path / name).glob("[a-z]*/*"))] for name in ("alone", "spread")
    )
    assert alone == spread and len(alone) == 3
