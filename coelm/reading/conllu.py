"""Reads CoNLL-U, the format of the Universal Dependencies treebanks, and CoNLL-U Plus. A sentence is a document."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from coelm.reading.documents import Document, GivenWord
from coelm.reading.faults import FaultHandler
from coelm.reading.options import Reading

_Row = list[str]
"""The cells of a line that is not a comment."""
_Token = tuple[_Row, list[_Row]]
"""The row of a token as it is written ("don't"), and the rows of the words that it stands for ("do" and "n't")."""

_NAMES = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split()
_ID, _FORM, _LEMMA, _UPOS, _XPOS, _FEATS, _HEAD, _DEPREL, _DEPS, _MISC = range(len(_NAMES))
_NOT_METADATA = re.compile("text$|sent_id$|newdoc|newpar|global\\.|meta::")
_VALID_ID = re.compile(r"[0-9]{1,9}([-.][0-9]{1,9})?")
"""Matches the id of a word (3), of a token that spans several words (3-4), or of an empty node (3.1)."""
MOST_LINES = 1_000_000
"""A sentence of more lines is refused, so that a file without blank lines can't fill the memory."""


def read_conllu(lines: Iterable[str], reading: Reading) -> Iterator[Document]:
    """Yield a document for each sentence, and pass the broken sentences to the reading's `faults`.

    A `newdoc` comment begins a new work, and the sentences before the first such comment belong to one that has the
    file's name. A sentence's other comments are its metadata, and those that begin with `meta::` hold for its work.
    """
    work = reading.name
    about_work: dict[str, str] = {}
    columns = _NAMES
    count = 0
    for block in _blocks(lines, reading.faults):
        comments = _comments(block)
        columns = comments.pop("global.columns", "").upper().split() or columns
        rows = [(number, line.split("\t")) for number, line in block if not line.startswith("#")]
        kept_lines = [line for _, line in block]
        fault = _first_wrong_width(rows, len(columns))
        if columns != _NAMES and not fault:
            rows = [(number, _in_usual_order(row, columns, place)) for place, (number, row) in enumerate(rows, 1)]
            kept_lines = [line for line in kept_lines if line.startswith("#") and "global.columns" not in line]
            kept_lines += ["\t".join(row) for _, row in rows]
        if fault := fault or _first_fault(rows):
            reading.faults.handle_broken(*fault)
            continue

        if "newdoc id" in comments or "newdoc" in comments:
            first_number, _ = block[0]
            work = comments.get("newdoc id", "").partition("#")[0] or f"{reading.name}:{first_number}"
            work = comments.get("newdoc work", work)
            about_work = {"newdoc": comments["newdoc id"]} if "newdoc id" in comments else {}
        about_work |= {key.removeprefix("meta::"): value for key, value in comments.items() if key.startswith("meta::")}
        own = {key: value for key, value in comments.items() if value and not _NOT_METADATA.match(key)}
        count += 1
        sentence_id = comments.get("sent_id") or f"{reading.name}#{count}"
        tokens = _tokens(row for _, row in rows)
        text, words = _locate_words(tokens, _sentence_text(tokens, comments.get("text", "")))
        yield reading.document(sentence_id, text, work, about_work | own, words, tuple(kept_lines))


def _in_usual_order(row: _Row, columns: list[str], place: int) -> _Row:
    """Return a row of CoNLL-U Plus in the ten usual columns. The values of any other columns join MISC."""
    cells = {"ID": str(place)} | dict(zip(columns, row, strict=True))
    notes = [f"{name}={cell}" for name, cell in cells.items() if name not in _NAMES and cell not in ("_", "*")]
    if cells.get("MISC", "_") != "_":
        notes.insert(0, cells["MISC"])
    cells["MISC"] = "|".join(notes) or "_"
    return [cells.get(name, "_") for name in _NAMES]


def _blocks(lines: Iterable[str], faults: FaultHandler) -> Iterator[list[tuple[int, str]]]:
    """Yield each sentence as a list of (line number, line). Comments that stand alone go with the next sentence."""
    waiting_comments: list[tuple[int, str]] = []
    for is_blank, group in groupby(enumerate(lines, 1), lambda numbered: not numbered[1].strip()):
        if is_blank:
            continue
        block = waiting_comments + [(number, line.rstrip("\n")) for number, line in islice(group, MOST_LINES + 1)]
        waiting_comments = []
        if len(block) > MOST_LINES:
            first_number, _ = block[0]
            faults.handle_broken(f"line {first_number}", f"a sentence has over {MOST_LINES:,} lines. Add blank lines")
        elif all(line.startswith("#") for _, line in block):
            waiting_comments = block
        else:
            yield block


def _comments(block: list[tuple[int, str]]) -> dict[str, str]:
    """Return a sentence's `# key = value` comments. A comment without "=" is a key with an empty value."""
    comments = {}
    for _, line in block:
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            comments[key.strip()] = value.strip()
    return comments


def _first_wrong_width(rows: list[tuple[int, _Row]], width: int) -> tuple[str, str] | None:
    """Return (place, problem) for the first of a sentence's numbered rows that has too few or too many cells."""
    for number, row in rows:
        if len(row) != width:
            return (
                f"line {number}",
                f"the file has {width} columns between tabs, and this line has {len(row)}. Correct the line",
            )
    return None


def _first_fault(rows: list[tuple[int, _Row]]) -> tuple[str, str] | None:
    """Return (place, problem) for the first fault among a sentence's numbered rows, or None if there is none."""
    word_count = 0
    for number, row in rows:
        if not _VALID_ID.fullmatch(row[_ID]) or not row[_FORM].strip():
            return f"line {number}", "a CoNLL-U line must begin with an id and a word. Correct the line"
        if row[_ID].isdecimal():
            word_count += 1
            if int(row[_ID]) != word_count:
                problem = f"word {word_count} of a sentence has the id {row[_ID]}. Leave a blank line between sentences"
                return f"line {number}", problem
    if word_count == 0:
        first_number, _ = rows[0]
        return f"line {first_number}", "a sentence has no words. Remove it"
    return None


def _tokens(rows: Iterable[_Row]) -> list[_Token]:
    """Return a sentence's tokens, each with its words. Empty nodes are left out, because the text lacks them."""
    tokens: list[_Token] = []
    word_count = 0
    last_covered = 0  # This is the id of the last word that a range, such as 3-4, has claimed.
    for row in rows:
        _, _, range_end = row[_ID].partition("-")
        if range_end:
            tokens.append((row, []))
            last_covered = int(range_end)
        elif "." not in row[_ID]:
            word_count += 1
            if word_count > last_covered:
                tokens.append((row, [row]))
            else:
                _, word_rows = tokens[-1]
                word_rows.append(row)
    return tokens


def _sentence_text(tokens: list[_Token], comment_text: str) -> str:
    """Return the text of the sentence's `text` comment if it agrees with the tokens, or else one built from them."""
    forms = [token[_FORM] for token, _ in tokens]
    same_characters = _without_spaces(comment_text) == _without_spaces("".join(forms))
    # A token with a space inside, such as "1 000", can be located only if the comment spaces it in the same way.
    if same_characters and all(form in comment_text for form in forms if " " in form):
        return comment_text
    return "".join(token[_FORM] + ("" if "SpaceAfter=No" in token[_MISC] else " ") for token, _ in tokens)


def _without_spaces(text: str) -> str:
    return "".join(text.split())


def _locate_words(tokens: list[_Token], text: str) -> tuple[str, tuple[GivenWord, ...]]:
    """Return the text up to the end of its last token, and the words with their offsets in that text."""
    words = []
    token_end = 0
    for token, word_rows in tokens:
        start = max(text.find(token[_FORM], token_end), token_end)
        token_end = start + len(token[_FORM])
        # "do" and "n't" spell "don't", so each gets a part of the token. "de" and "le" both get the whole of "du".
        words_spell_token = "".join(row[_FORM] for row in word_rows) == token[_FORM]
        for row in word_rows:
            end = start + len(row[_FORM]) if words_spell_token else token_end
            has_head = row[_HEAD].isdecimal() and len(row[_HEAD]) < 10  # Like an id, a head has at most nine digits.
            head = int(row[_HEAD]) if has_head else -1
            analysis = (row[_LEMMA], row[_DEPREL], row[_FEATS])
            words.append(GivenWord(row[_FORM], row[_UPOS], row[_XPOS], head, start, end, *analysis))
            if words_spell_token:
                start = end
    return text[:token_end], tuple(words)
