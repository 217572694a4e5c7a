"""After any series of changes, an updated index equals a new one of the sources that were named so far."""

import json
import shutil
import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

from coelm import Corpus
from coelm.errors import CorpusError
from tests.support import refusal

TEXTS = st.sampled_from(["It was as cold as ice.", "As good as new. We left.", "She ran as fast as he did."])
NAMES = st.sampled_from(["a.txt", "b.txt", "1990/a.txt", "2000/a.txt"])
SOURCES = ("folder", "archive.zip", "table.jsonl")


def contents(corpus):
    hits = corpus.search("as * as")
    return corpus.documents().to_csv(), hits.to_csv(), hits.attrs


class Updates(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.temporary = tempfile.TemporaryDirectory()
        self.root = Path(self.temporary.name)
        self.options = {}
        self.as_indexed = {}
        """For each source that was named, its documents as they were then."""
        self.write("keep.txt", "We stay.")
        self.write_archive("We go.")
        self.write_table("We go.", "We come.")

    def teardown(self):
        self.temporary.cleanup()

    def files(self):
        return sorted(path for path in (self.root / "folder").rglob("*.txt") if path.name != "keep.txt")

    @rule(name=NAMES, text=TEXTS)
    def write(self, name, text):
        path = self.root / "folder" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    @precondition(files)
    @rule(name=NAMES, keeps=st.booleans())
    def copy_or_rename(self, name, keeps):
        old = self.files()[0]
        text = old.read_text()
        if not keeps:
            old.unlink()
        self.write(name, text)

    @precondition(files)
    @rule()
    def delete(self):
        self.files()[-1].unlink()

    @rule(text=TEXTS)
    def write_archive(self, text):
        with zipfile.ZipFile(self.root / "archive.zip", "w") as archive:
            archive.writestr("a.txt", text)

    @rule(text=TEXTS, other=TEXTS)
    def write_table(self, text, other):
        (self.root / "table.jsonl").write_text(json.dumps({"text": text, "other": other}))

    @rule(column=st.sampled_from(["text", "other"]), year=st.sampled_from([1900, 1950]))
    def change_options(self, column, year):
        (self.root / "about.csv").write_text(f"file,year\nkeep.txt,{year}\na.txt,{year}\ntable.jsonl,{year}\n")
        self.options = {"text_column": column, "metadata": self.root / "about.csv"}

    @rule(named=st.lists(st.sampled_from(SOURCES), min_size=1, max_size=3))
    def update(self, named):
        index = Corpus([self.root / name for name in named], **self.options).index(self.root / "index", workers=1)
        for name in named:
            self.as_indexed[name] = list(Corpus(self.root / name, **self.options).collection)
        documents = [document for own in self.as_indexed.values() for document in own]
        expected = Corpus([])
        expected.collection = expected.collection.of(documents)
        assert contents(index) == contents(expected)


TestUpdates = Updates.TestCase
TestUpdates.settings = settings(max_examples=25, stateful_step_count=12)


def test_an_index_that_is_its_own_source_is_never_overwritten(write, tmp_path):
    Corpus(write("a.txt", "It was as cold as ice.")).index(tmp_path / "i")
    assert "would delete the text" in refusal("index", tmp_path / "i", "-o", tmp_path / "i", "--overwrite")
    assert len(Corpus(tmp_path / "i").search("as * as")) == 1


def test_an_edited_file_in_a_moved_folder_counts_once(write, tmp_path):
    write("old/books/a.txt", "It was as cold as ice.")
    write("old/books/b.txt", "We left.")
    Corpus(tmp_path / "old" / "books").index(tmp_path / "i")
    (tmp_path / "old").rename(tmp_path / "new")
    write("new/books/a.txt", "It was as hot as fire.")
    assert list(Corpus(tmp_path / "new" / "books").index(tmp_path / "i")) == ["It was as hot as fire.", "We left."]


def test_a_folder_that_only_shares_its_names_with_a_deleted_one_drops_no_text(write, tmp_path):
    Corpus(write("2023/data/a.txt", "We left.").parent).index(tmp_path / "i")
    shutil.rmtree(tmp_path / "2023")
    other = write("2024/data/a.txt", "They came.").parent
    assert "may be a new version of" in refusal("index", other, "-o", tmp_path / "i")
    assert list(Corpus(tmp_path / "i")) == ["We left."]
    assert list(Corpus(other.rename(tmp_path / "later")).index(tmp_path / "i")) == ["We left.", "They came."]


def test_edited_texts_from_a_program_are_not_added_to_their_earlier_version(tmp_path):
    for _ in range(2):
        Corpus.from_texts(["We left."]).index(tmp_path / "i")
    with pytest.raises(CorpusError, match="overwrite=True"):
        Corpus.from_texts(["We left early."]).index(tmp_path / "i")
    assert list(Corpus.from_texts([{"id": "b", "text": "We came."}]).index(tmp_path / "i")) == ["We left.", "We came."]
