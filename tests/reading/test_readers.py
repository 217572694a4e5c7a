import bz2
import csv
import gzip
import io
import json
import lzma

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coelm import Corpus
from coelm.errors import CorpusError
from coelm.reading.sources import Source
from tests.support import conllu

TEXTS = ["Café “au lait” – it’s good.", 'Two lines,\nand a "quote"; too.', "null", "NA", "007", " spaced "]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


def texts_of(path, **options):
    return [document.text for document in Source(path, **options)]


def as_csv(texts, header=("id", "text"), **dialect):
    out = io.StringIO()
    csv.writer(out, lineterminator="\n", **dialect).writerows([header, *enumerate(texts)])
    return out.getvalue()


def as_jsonl(texts):
    return "".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts)


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
def test_encodings_line_ends_and_gzip_give_the_same_texts(write, encoding, newline, pack):
    for name, contents, expected in (
        ("a.csv", as_csv(TEXTS), TEXTS),
        ("a.jsonl", as_jsonl(TEXTS), TEXTS),
        ("a.txt", TEXTS[0] + "\n", [TEXTS[0] + "\n"]),
    ):
        path = write(name + ".gz" * (pack is not bytes), pack(contents.replace("\n", newline).encode(encoding)))
        assert texts_of(path) == expected


@pytest.mark.parametrize(("encoding", "named"), [("cp1252", "windows1252"), ("utf-16-le", "utf16le")])
def test_a_guessed_encoding_is_named(write, caplog, encoding, named):
    texts_of(write("a.txt", TEXTS[0].encode(encoding)))
    assert named in caplog.text.lower().replace("-", "")


@pytest.mark.parametrize(
    "contents",
    [
        as_csv(TEXTS, delimiter=";"),
        as_csv(TEXTS, delimiter="\t"),
        as_csv(TEXTS, header=("ID", "Text ")),
        "Reviews of 2024\n\n" + as_csv(TEXTS),
        "sep=;\n" + as_csv(TEXTS, delimiter=";") + ";\n\n",
    ],
)
def test_a_spreadsheets_csv_gives_the_texts_as_typed(write, contents):
    assert texts_of(write("a.csv", contents)) == TEXTS


def test_a_missing_column_names_those_that_exist(write):
    path = write("reviews.csv", "id,body,stars\n1,Good.,5\n")
    with pytest.raises(CorpusError, match=r"reviews.csv has no column .* id, body, stars. Pass --text-column body"):
        texts_of(path)
    assert texts_of(path, text_column="body") == ["Good."]


def test_json_lines_may_mix_ids_and_hold_blanks_and_nulls(write, caplog):
    path = write("a.jsonl", '{"id": 1, "text": "a\u2029b"}\n\n{"id": "x", "text": "c"}\n{"text": null}\n')
    assert [(d.id, d.text) for d in Source(path)] == [("1", "a\u2029b"), ("x", "c")]
    assert "skipped: 1" in caplog.text


@pytest.mark.parametrize("indent", [None, 2])
def test_one_json_array_is_read(write, indent):
    assert texts_of(write("a.jsonl", json.dumps([{"text": text} for text in TEXTS], indent=indent))) == TEXTS


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_parquet_is_read(write, pack):
    sink = io.BytesIO()
    pq.write_table(pa.table({"id": range(len(TEXTS)), "text": TEXTS}), sink)
    assert texts_of(write("a.parquet" + ".gz" * (pack is not bytes), pack(sink.getvalue()))) == TEXTS


@pytest.mark.parametrize(
    ("name", "contents", "line"),
    [
        ("a.jsonl", '{"text": "a"}\n{"text": "cut\n{"text": "b"}\n', 2),
        ("a.jsonl", '{"text": "a"}\n{"text": 7}\n{"text": "b"}\n', 2),
        ("a.jsonl", '["odd"]\n{"text": "a"}\n{"text": "b"}\n', 1),
        ("a.jsonl", '{"text": "a"}\n{"text": ' + "[" * 100_000 + '\n{"text": "b"}\n', 2),
        ("a.csv", "id,text\n1,a\n2,one, comma\n3,b\n", 3),
        ("a.conllu", conllu("a/X") + "1\tshort\n\n" + conllu("b/X"), 3),
    ],
    ids=["cut", "number", "list", "nested", "comma", "columns"],
)
def test_a_broken_line_is_named_or_counted(write, caplog, name, contents, line):
    path = write(name, contents)
    with pytest.raises(CorpusError, match=f"{name}, line {line}[:,] .*--skip-bad"):
        texts_of(path)
    assert texts_of(path, skip_bad=True) == ["a", "b"]
    assert "broken records, skipped: 1" in caplog.text


def test_a_cut_off_gzip_file_is_named_and_its_whole_lines_can_be_kept(write):
    texts = [f"Text number {n * n}." for n in range(3000)]
    packed = gzip.compress(as_jsonl(texts).encode())
    path = write("a.jsonl.gz", packed[: len(packed) // 2])
    with pytest.raises(CorpusError, match=r"a.jsonl.gz, line \d+: the compressed data is cut off"):
        texts_of(path)
    kept = texts_of(path, skip_bad=True)
    assert len(kept) > 1000 and kept == texts[: len(kept)]


def test_a_folders_other_files_are_skipped_by_name(write, tmp_path, caplog):
    write("c/.DS_Store", b"\0\0\0\1Bud1"), write("c/photo.png", b"\x89PNG"), write("c/deep/a.txt", "Text.")
    assert [(d.id, d.text) for d in Source(tmp_path / "c")] == [("deep/a.txt", "Text.")]
    assert "photo.png" in caplog.text


def test_a_folders_link_to_elsewhere_is_not_followed(write, tmp_path, caplog):
    write("c/a.txt", "Ours.").with_name("b.txt").symlink_to(write("private.txt", "Theirs."))
    assert texts_of(tmp_path / "c") == ["Ours."]
    assert "b.txt" in caplog.text


def test_a_missing_file_suggests_its_neighbour(write):
    with pytest.raises(CorpusError, match=r"does not exist. Did you mean novels.txt"):
        Source(write("novels.txt", "").with_name("novel.txt"))


def test_a_stray_nul_and_a_row_of_totals_do_no_harm(write, caplog):
    assert texts_of(write("a.csv", "id,text,stars\n1,Good.\0,5\nTotal,,5\n")) == ["Good.\0"]
    assert "skipped: 1" in caplog.text


@pytest.mark.parametrize("contents", [b"%PDF-1.4 text", rb"{\rtf1 text}", b"PK\x03\x04 text"])
def test_another_format_is_refused(write, contents):
    with pytest.raises(CorpusError, match="not a text file"):
        texts_of(write("a.txt", contents))


def test_json_lines_are_known_without_their_suffix(write):
    assert texts_of(write("export", as_jsonl(TEXTS))) == TEXTS


def test_domains_with_one_file_name_stay_apart(write):
    assert len(Corpus([write("law/train.txt", "A."), write("news/train.txt", "B.")]).collection.domains()) == 2


def test_conllu_ranges_and_empty_nodes_are_not_words(write):
    rows = [("1-2", "don't"), ("1", "do"), ("2", "n't"), ("2.1", "gone"), ("3", "go")]
    (sentence,) = Source(write("a.conllu", "\n".join(f"{n}\t{form}\t_\tX" + "\t_" * 6 for n, form in rows)))
    assert [sentence.text[word.start : word.end] for word in sentence.words] == ["do", "n't", "go"]


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\r\0\ufeff")).filter(str.strip), min_size=1))
def test_any_texts_survive_json_lines_and_csv(tmp_path_factory, texts):
    folder = tmp_path_factory.getbasetemp()
    for name, contents in (("any.jsonl", as_jsonl(texts)), ("any.csv", as_csv(texts))):
        (folder / name).write_text(contents, encoding="utf-8")
        assert texts_of(folder / name) == texts


@given(st.sampled_from(["txt", "jsonl", "csv", "conllu", "parquet"]), st.data())
def test_a_damaged_file_is_read_or_refused_in_our_words(tmp_path_factory, suffix, data):
    whole = {"jsonl": as_jsonl(TEXTS), "csv": as_csv(TEXTS)}.get(suffix, conllu("a/X/Y/0 b/X/Y/1", "c/X"))
    contents = bytearray(whole.encode())
    scraps = st.binary(max_size=4) | st.sampled_from([b"\t", b"\n", b'"', b"-2", b".1", b"\x1f\x8b", b"\xff\xfe"])
    for at, cut, added in data.draw(st.lists(st.tuples(st.integers(0, len(contents)), st.integers(0, 3), scraps))):
        contents[at : at + cut] = added
    path = tmp_path_factory.getbasetemp() / f"damaged.{suffix}"
    path.write_bytes(contents)
    try:
        for document in Source(path):
            assert all(0 <= word.start <= word.end <= len(document.text) for word in document.words)
    except CorpusError as error:
        assert path.name in str(error)
