"""Writes documents as a corpus that reads back with the same ids, texts and metadata."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TextIO

from coelm.reading.documents import Document
from coelm.reading.options import renamed

_OF_A_WORK = ("# newdoc", "# meta::", "# newpar")
"""CoNLL-U comments that begin like this hold for the following sentences too."""


class CorpusWriter:
    """Writes raw text to `stem.jsonl`, and tagged sentences to `stem.conllu`. The `stack` closes the files.

    With `keeps_files`, each row also says which file and folder it came from.
    """

    def __init__(self, stem: Path, keeps_files: bool, stack: ExitStack) -> None:
        self._stem = stem
        self._dropped_fields = () if keeps_files else ("file", "folder")
        self._stack = stack
        self._files: dict[str, TextIO] = {}
        self._waiting_comments: list[str] = []
        self._work: str | None = None
        stem.parent.mkdir(parents=True, exist_ok=True)

    def write_text(self, document: Document, text: str, **fields: Any) -> None:
        """Write a document with this text in place of its own, and with any further fields."""
        row = {"id": document.id, "text": text, **fields}
        metadata = {name: value for name, value in document.metadata.items() if name not in self._dropped_fields}
        self._file("jsonl").write(json.dumps(row | renamed(metadata, row), ensure_ascii=False, default=str) + "\n")

    def write_sentence(self, sentence: Document, lines: tuple[str, ...], is_kept: bool) -> None:
        """Write the lines of a CoNLL-U sentence. If it is not kept, what it says of its work goes to the next.

        A work or an id that only followed from the file's name is written out.
        """
        if any(line.startswith(_OF_A_WORK[0]) for line in lines):
            self._waiting_comments = []
        elif sentence.work != self._work:
            self._waiting_comments = [f"# newdoc id = {sentence.work}"]
        self._work = sentence.work
        if is_kept:
            if not any(line.startswith("# sent_id") for line in lines):
                comments = tuple(line for line in lines if line.startswith("#"))
                lines = (*comments, f"# sent_id = {sentence.id}", *(line for line in lines if line not in comments))
            self._file("conllu").write("\n".join([*self._waiting_comments, *lines, "", ""]))
            self._waiting_comments = []
        else:
            self._waiting_comments += [line for line in lines if line.startswith(_OF_A_WORK)]

    def finish(self) -> None:
        """Leave an empty file if nothing was written, so that the folder is still a corpus."""
        if not self._files:
            self._file("jsonl")

    def _file(self, suffix: str) -> TextIO:
        if suffix not in self._files:
            path = self._stem.with_name(f"{self._stem.name}.{suffix}")
            self._files[suffix] = self._stack.enter_context(path.open("w", encoding="utf-8", newline="\n"))
        return self._files[suffix]
