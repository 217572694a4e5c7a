"""Reading CoNLL-U: a document for each sentence."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from coelm.corpus.documents import Document, GivenWord
from coelm.errors import CorpusError

_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")


def read_conllu(lines: Iterable[str], source: str, name: str) -> Iterator[Document]:
    """`source` names the file in errors, and `name` in the ids of sentences that have none."""
    work, count = name, 0
    for blank, group in groupby(enumerate(lines, 1), lambda item: not item[1].strip()):
        if blank:
            continue
        block = [(number, line.rstrip("\n")) for number, line in group]
        pairs = (line[1:].partition("=") for _, line in block if line.startswith("#"))
        comments = {key.strip(): value.strip() for key, _, value in pairs}
        if "newdoc id" in comments or "newdoc" in comments:
            work = comments.get("newdoc id") or f"{name}:{block[0][0]}"
        rows = [_row(line, f"{source}, line {number}") for number, line in block if not line.startswith("#")]
        text, words = _place(rows, comments.get("text", ""), f"{source}, line {block[0][0]}")
        if words:
            count += 1
            identity = comments.get("sent_id") or f"{name}#{count}"
            yield Document(identity, text, work, source, words, tuple(line for _, line in block))


def _row(line: str, place: str) -> list[str]:
    row = line.split("\t")
    if len(row) != 10:
        raise CorpusError(f"{place}: CoNLL-U has 10 columns between tabs, and this line has {len(row)}.")
    if not _ID.fullmatch(row[0]) or not row[1]:
        raise CorpusError(f'{place}: a CoNLL-U line begins with an id and a word, not "{row[0]}", "{row[1]}".')
    return row


def _place(rows: list[list[str]], text: str, place: str) -> tuple[str, tuple[GivenWord, ...]]:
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
            if int(first) != count:
                raise CorpusError(
                    f"{place}: word {count} of this sentence has the id {first}. "
                    "Number the words from 1, and leave a blank line between sentences."
                )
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
