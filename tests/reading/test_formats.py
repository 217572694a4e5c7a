import csv
import gzip
import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from coelm.errors import CorpusError
from coelm.reading.sources import Source
from coelm.words.segmenter import segment
from tests.support import refusal, run, shared


def texts_of(path, **options):
    return [document.text.strip() for document in Source(path, **options)]


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Он сделал это очень хорошо, с другой стороны.", "cp1251"),
        ("Он сделал это очень хорошо, с другой стороны.", "koi8_r"),
        ("Από την άλλη πλευρά, είναι πολύ καλό βιβλίο.", "cp1253"),
        ("Zażółć gęślą jaźń, był to piękny dzień w Łodzi i świeciło słońce.", "cp1250"),
        ("これは日本語の文章です。とても良い本です。", "shift_jis"),
        ("À côté de l'hôtel, où êtes-vous très âgé? Ça va.", "cp1252"),
        ("It’s ½ of £5 ± 1.", "cp1252"),
    ],
)
def test_a_code_page_is_found_wherever_its_first_letter_stands(write, text, encoding):
    text = "Plain words.\n" * 10_000 + text
    assert texts_of(write("a.txt", text.encode(encoding))) == [text]


def test_a_guess_names_the_flag_that_overrides_it(write):
    path = write("a.txt", "Привет, мир".encode("cp1251"))
    assert "--encoding" in run("tag", path).err
    assert "Привет" in run("tag", path, "--encoding", "cp1251").out
    assert "is not utf-8" in refusal("tag", path, "--encoding", "utf-8")


def test_joined_files_may_each_have_a_byte_order_mark_or_an_encoding(write):
    assert texts_of(write("a.jsonl", '\ufeff{"text": "a"}\n\ufeff{"text": "b"}\n')) == ["a", "b"]
    assert texts_of(write("a.csv", "\ufeffid,text\n1,a\n\ufeffid,text\n2,b\n")) == ["a", "b"]
    assert texts_of(write("a.txt", "café\n".encode("cp1252") + "naïve".encode())) == ["café\nnaïve"]


CELLS = st.lists(
    st.text(st.sampled_from([*'ab ,"\n\t']), max_size=8).map("x{}y".format)
    | st.sampled_from(['"Go', 'on."', '"Go," he said.']),
    min_size=1,
    max_size=5,
)


@given(CELLS)
def test_both_kinds_of_tsv_give_the_texts(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "any.tsv"
    plain = [" ".join(text.split()) for text in texts]
    path.write_text("id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(plain)))
    assert texts_of(path) == plain

    with path.open("w", newline="") as file:
        csv.writer(file, "excel-tab").writerows([("id", "text"), *enumerate(texts)])
    assert texts_of(path, quotes="excel") == texts
    # If a cell holds both a line break and a tab, each of its lines can be a whole row of plain TSV.
    if not any("\n" in text and "\t" in text for text in texts):
        assert texts_of(path) == texts


@pytest.mark.parametrize(
    "contents",
    [
        "kind\nimage\ntext\nlink\n",
        "a,b\n\n2,text\n",
        "sentence\nPlease call, text, or write.\n",
        "kind,body\nlink,x\ntext,y\n",
    ],
)
def test_a_data_row_never_becomes_the_header(write, contents):
    with pytest.raises(CorpusError, match='has no column "text"'):
        texts_of(write("a.csv", contents))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>won<pb n='2'/>der<hi>ful</hi>\n\n  day</p><p>Next</p>", "wonderful day\n\nNext"),
        ("<p>won-\n<lb break='no'/> derful<lb/>day</p>", "wonderful\nday"),
        ("<p><forename>Jo</forename><surname>Li</surname>'s</p>", "Jo Li's"),
        ("<lg><l>as good</l>\n<l>as gold</l></lg>", "as good\nas gold"),
        (
            "<p>as <choice><sic>god</sic><corr>good</corr></choice><note>Yes.</note> as<fw>12</fw></p>",
            "as good as\n\nYes.",
        ),
        ("<p><w>a</w><w>cat</w><pc>.</pc> &mdash;&#233;<![CDATA[<b>]]></p>", "a cat. —é<b>"),
    ],
)
def test_tei_markup_splits_no_word_and_joins_no_two(write, body, expected):
    assert texts_of(write("a.xml", f"<TEI><teiHeader><title>T</title></teiHeader><text>{body}</text></TEI>")) == [
        expected
    ]


def test_plain_xml_has_documents_with_attributes(write):
    posts = '<all lang="en"><post id="a" by="Jo"><h>Hi</h><b2><x>W</x>ord <y>up</y></b2></post>'
    posts += '<post by="Al">So</post></all>'
    first, second = Source(write("a.xml", posts))
    assert (first.id, first.text.split("\n\n")[:2], first.metadata["by"]) == ("a", ["Hi", "Word up"], "Jo")
    assert (second.text.strip(), second.metadata["by"], second.metadata["lang"]) == ("So", "Al", "en")


def test_xml_is_read_in_the_encoding_that_it_declares(write):
    assert texts_of(write("a.xml", '<?xml version="1.0" encoding="koi8-r"?><a>мир</a>'.encode("koi8_r"))) == ["мир"]


@pytest.mark.parametrize(
    ("declarations", "message"),
    [
        ('<!ENTITY a "x"><!ENTITY e "&a;&a;">', "holds other entities"),
        ('<!ENTITY e SYSTEM "own.txt">', "never fetched"),
        ("", "not declared"),
    ],
)
def test_an_entity_is_never_fetched_or_expanded_without_bound(write, declarations, message):
    write("own.txt", "Private.")
    with pytest.raises(CorpusError, match=f"a.xml, line 1: .*{message}"):
        texts_of(write("a.xml", f"<!DOCTYPE a [{declarations}]><a>&e;</a>"))


def test_a_real_tei_novel_has_the_words_that_its_header_counts():
    (novel,) = Source(shared("formats/eltec-DEU060.xml.gz"))
    # The header counts punctuation marks as words, and so does the segmenter.
    assert len(segment([novel.text])) == pytest.approx(int(novel.metadata["words"]), rel=0.01)
    assert "Janitschek" in novel.metadata["author"] and "Janitschek" not in novel.text


@pytest.mark.parametrize(
    "rows",
    ["Cats\tNNS\tcat\nsleep\tVBP\tsleep", "Cats\tcat\tNNS\nsleep\tsleep\tVBP", "Cats\tNNS\tcat-n\nsleep\tVBP\tsleep-v"],
)
def test_a_vertical_files_columns_may_come_in_any_order(write, rows):
    (sentence,) = Source(write("a.txt", f'<doc id="d" by="A &amp; B">\n<s>\n{rows}\n<g/>\n.\t.\t.\n</s>\n</doc>\n'))
    assert (sentence.id, sentence.text, sentence.metadata["by"]) == ("d#1", "Cats sleep.", "A & B")
    assert [(word.xpos, word.lemma) for word in sentence.words[:2]] == [("NNS", "cat"), ("VBP", "sleep")]


def test_word_tags_may_have_slashes_and_universal_tags(write):
    (sentence,) = Source(write("a.txt", "Add/VERB 1/2/NUM a_b/NOUN\n"), word_tags=True)
    assert [(word.form, word.upos) for word in sentence.words] == [("Add", "VERB"), ("1/2", "NUM"), ("a_b", "NOUN")]


def test_markdown_gives_its_prose(write):
    text = "---\nyear: 0890\n---\n# A *title*\n\n> See [this](http://a.b/c) ![x](y.png)<b>now</b> &amp; "
    text += "<http://a.b>\n\n```\ncode\n```\n- one\n- two"
    (document,) = Source(write("a.md", text))
    assert (document.text.strip(), document.metadata["year"]) == ("A title\n\nSee this now &\n\none\n\ntwo", "0890")


def test_a_word_document_gives_its_prose_with_changes_accepted(write):
    runs = "<w:r><w:t>as go</w:t></w:r><w:del><w:r><w:delText>x</w:delText></w:r></w:del><w:r><w:t>od as</w:t></w:r>"
    field = "<w:r><w:instrText>HYPERLINK a.b</w:instrText><w:t>Next</w:t></w:r>"
    parts = {
        "word/document.xml": f'<w:document xmlns:w="w"><w:p>{runs}</w:p><w:p>{field}</w:p></w:document>',
        "docProps/core.xml": '<c xmlns:dc="d"><dc:creator>Jo</dc:creator></c>',
    }
    (document,) = Source(write("a.docx", zipped(parts)))
    assert (document.text.strip(), document.metadata["author"]) == ("as good as\n\nNext", "Jo")


def test_a_zip_archive_is_read_as_its_files_without_litter(write, caplog):
    litter = dict.fromkeys(["__MACOSX/c/._a.txt", "c/.DS_Store", "c/Thumbs.db", "c/~$a.docx"], b"\0\0\0\1")
    files = {
        "c/b.csv.gz": gzip.compress(b"text\nB."),
        "c/a.txt": "A.",
        "c/d.docx": zipped({"word/document.xml": "<p><t>D.</t></p>"}),
    }
    found = [(d.id, d.text.strip(), d.metadata["folder"]) for d in Source(write("all.zip", zipped(files | litter)))]
    assert found == [
        ("c/a.txt", "A.", "all.zip/c"),
        ("c/b.csv.gz:1", "B.", "all.zip/c"),
        ("c/d.docx", "D.", "all.zip/c"),
    ]
    assert not caplog.text
    with pytest.raises(CorpusError, match=r"cut.zip is not a whole zip"):
        Source(write("cut.zip", zipped(files)[:-30]))


def test_metadata_is_joined_by_name_never_clashes_and_stays_text(write, tmp_path):
    write("c/Emma.txt", "It is as good as new.")
    write("c/more.jsonl", json.dumps({"text": "It is as big as that.", "left": "=1+1", "tags": ["a"]}))
    table = write("c/about.csv", "year,name,start\n007,emma,x\n1900,absent,y\n")
    result = run("search", "as ADJ as", tmp_path / "c", "--metadata", table, "--format", "csv")
    first, second = csv.DictReader(io.StringIO(result.out))
    assert (first["year"], first["start"], first["meta_start"], first["file"]) == ("007", "6", "x", "Emma.txt")
    assert (second["year"], second["left"], second["meta_left"], second["tags"]) == ("", "It is ", "'=1+1", '["a"]')
    assert "no row for 1 of 2 files" in result.err
    assert "No column of" in refusal("search", "a", tmp_path / "c/Emma.txt", "--metadata", write("b.csv", "a,b\n1,2"))


def test_a_json_array_is_read_in_pieces(write, monkeypatch):
    monkeypatch.setattr("coelm.storage.text.PIECE_CHARACTERS", 7)
    monkeypatch.setattr("coelm.reading.tables.PIECE_CHARACTERS", 7)
    texts = [f"Text ] {n}" * n for n in range(1, 30)]
    whole = json.dumps([{"text": text} for text in texts])
    assert texts_of(write("a.json", whole)) == texts
    with pytest.raises(CorpusError, match=r"a.json, item 29: the JSON is broken"):
        texts_of(write("a.json", whole[:-9]))


def test_a_workbook_of_the_users_with_columns_left_and_right_is_read(tmp_path):
    workbook = Workbook()
    for row in (("text", "left", "right"), ("Taxes must fall.", 1, 9)):
        workbook.active.append(row)
    workbook.save(tmp_path / "speeches.xlsx")
    assert [document.text for document in Source(tmp_path)] == ["Taxes must fall."]
