"""Reading CoNLL-U: a document for each sentence."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from coelm.corpus.documents import Document, GivenWord
from coelm.corpus.faults import FaultHandler

_ID = re.compile(r"[0-9]{1,9}([-.][0-9]{1,9})?")
_MOST_LINES = 1_000_000


def read_conllu(lines: Iterable[str], name: str, faults: FaultHandler) -> Iterator[Document]:
    """`name` goes into the ids of sentences that have none."""
    work, count, comments_only = name, 0, list[tuple[int, str]]()
    for blank, group in groupby(enumerate(lines, 1), lambda item: not item[1].strip()):
        if blank:
            continue
        block = comments_only + [(number, line.rstrip("\n")) for number, line in islice(group, _MOST_LINES)]
        rows = [(number, line.split("\t")) for number, line in block if not line.startswith("#")]
        comments_only = [] if rows or len(block) >= _MOST_LINES else block  # they go with the next sentence
        if len(block) >= _MOST_LINES:
            faults.broken(f"line {block[0][0]}", f"a sentence has {_MOST_LINES:,} lines. Add blank lines")
        elif fault := _first_fault(rows):
            faults.broken(*fault)
        elif rows:
            pairs = (line[1:].partition("=") for _, line in block if line.startswith("#"))
            comments = {key.strip(): value.strip() for key, _, value in pairs}
            if "newdoc id" in comments or "newdoc" in comments:
                work = comments.get("newdoc id", "").partition("#")[0] or f"{name}:{block[0][0]}"
            count += 1
            text, words = _place([row for _, row in rows], comments.get("text", ""))
            identity = comments.get("sent_id") or f"{name}#{count}"
            yield Document(identity, text, work, faults.source, words, tuple(line for _, line in block))


def _first_fault(rows: list[tuple[int, list[str]]]) -> tuple[str, str] | None:
    count = 0
    for number, row in rows:
        if len(row) != 10:
            return (f"line {number}", f"CoNLL-U has 10 columns between tabs, and this line has {len(row)}. Mend it")
        if not _ID.fullmatch(row[0]) or not row[1].strip():
            return f"line {number}", "a CoNLL-U line begins with an id and a word. Mend it"
        count += row[0].isdecimal()
        if row[0].isdecimal() and int(row[0]) != count:
            return (
                f"line {number}",
                f"word {count} of a sentence has the id {row[0]}. Leave a blank line between sentences",
            )
    return (f"line {rows[0][0]}", "a sentence has no words. Remove it") if rows and not count else None


def _place(rows: list[list[str]], text: str) -> tuple[str, tuple[GivenWord, ...]]:
    """The sentence's text and its words in it. The text is rebuilt if the comment doesn't hold them."""
    tokens: list[tuple[list[str], list[list[str]]]] = []  # what is written, and the words that it stands for
    covered = count = 0
    for row in rows:
        first, _, last = row[0].partition("-")
        if last:
            tokens.append((row, []))
            covered = int(last)
        elif "." not in first:
            count += 1
            if count > covered:
                tokens.append((row, []))
            tokens[-1][1].append(row)
    if "".join(text.split()) != "".join("".join(token[1].split()) for token, _ in tokens) or any(
        token[1] not in text for token, _ in tokens if " " in token[1]
    ):
        text = "".join(token[1] + ("" if "SpaceAfter=No" in token[9] else " ") for token, _ in tokens)

    words, end = [], 0
    for token, parts in tokens:
        start = max(text.find(token[1], end), end)
        end = start + len(token[1])
        spelt_out = "".join(part[1] for part in parts) == token[1]  # "do" + "n't", but not "de" + "le"
        for part in parts:
            stop = start + len(part[1]) if spelt_out else end
            head = int(part[6]) if part[6].isdecimal() and len(part[6]) < 10 else -1
            words.append(GivenWord(part[1], part[3], part[4], head, start, stop))
            start = stop if spelt_out else start
    return text[:end], tuple(words)
