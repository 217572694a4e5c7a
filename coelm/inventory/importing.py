"""Reads the JSON inventories of the CoELM authors' tools, whose keys are patterns such as `<NNS>--for--<ADJ>`."""

import json
from pathlib import Path
from typing import Any

from coelm.errors import PatternError, StorageError
from coelm.inventory.constructions import Construction
from coelm.inventory.inventory import Inventory
from coelm.patterns.pattern import Pattern
from coelm.patterns.syntax import read_plain_pattern
from coelm.storage.text import read_lines, read_whole
from coelm.words.segmenter import segment

_WORD_START = "Ġ"
"""GPT-2's tokenizer puts this before a token that follows a space."""
_MOST_EXAMPLES = 5


def import_inventory(path: Path) -> tuple[Inventory, dict[str, str]]:
    """Return the file's inventory, and a mapping from each key that our patterns can't express to the reason."""
    text = read_whole(read_lines(path), path)
    try:
        entries = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise StorageError(
            f"{path} is not JSON ({error}). If it has a pattern on each line, use it as an inventory as it is."
        ) from None
    if not isinstance(entries, dict | list) or not entries or not all(isinstance(key, str) for key in entries):
        raise StorageError(f'{path} is no inventory. Its keys must be patterns, such as "<NNS>--for--<ADJ>".')

    marks_word_starts = any(_WORD_START in key for key in entries)
    constructions = []
    rejected = {}
    for key in entries:
        try:
            constructions.append(Construction(_parse_key(key, marks_word_starts), examples=_examples(entries, key)))
        except PatternError as error:
            rejected[key] = str(error)
    if not constructions:
        first_reason = next(iter(rejected.values()))
        raise StorageError(f"{path} has no pattern that can be read. The first: {first_reason}")
    return Inventory(constructions, about={"imported_from": path.name}), rejected


def _parse_key(key: str, marks_word_starts: bool) -> Pattern:
    """Return the pattern that one of the authors' keys stands for.

    Their fixed slots are GPT-2 tokens, and ours are whole words. If the file marks the start of each word with Ġ,
    the pieces of a word are joined again.
    """
    slots: list[str] = []
    for token in key.split("--"):
        is_alphanumeric = token[:1].isalnum()
        # A word that opens a text follows no space, so a pattern's first word may lack the mark.
        begins_slot = token.startswith((_WORD_START, "<")) or (not slots and is_alphanumeric)
        follows_word = bool(slots) and not slots[-1].startswith("<")
        if begins_slot or not marks_word_starts:
            slots.append(token.removeprefix(_WORD_START))
        elif follows_word:
            # What was joined may be several of our words, as "don" and "'t" give "do" and "n't".
            joined = slots.pop() + token
            slots.extend(segment([joined]).forms())
        elif is_alphanumeric:
            raise PatternError(f'"{token}" is the end of a word, and our slots are whole words.')
        else:
            slots.append(token)
    if "'t" in slots:
        raise PatternError("\"'t\" is a piece of the word n't.")
    if "" in slots:
        raise PatternError("A slot is empty.")
    return read_plain_pattern("--".join(slots))


def _examples(entries: Any, key: str) -> tuple[str, ...]:
    """Return the first few example texts that the file lists under a key, or none if it has no list there."""
    if not isinstance(entries, dict) or not isinstance(entries[key], list):
        return ()
    texts = [text.strip() for text in entries[key] if isinstance(text, str)]
    return tuple(texts[:_MOST_EXAMPLES])
