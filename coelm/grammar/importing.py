"""Inventories in the JSON of the CoELM authors' tools."""

import json
from pathlib import Path
from typing import Any

from coelm.errors import PatternError, StorageError
from coelm.grammar.constructions import Construction
from coelm.grammar.inventory import Inventory
from coelm.grammar.patterns import Pattern
from coelm.parsing.segmenter import segment
from coelm.storage.text import read_lines, read_whole

_WORD_START = "Ġ"


def import_inventory(path: Path) -> tuple[Inventory, dict[str, str]]:
    """The inventory, and the keys that we can't express, each with the reason."""
    text = read_whole(read_lines(path), path)
    try:
        entries = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise StorageError(f"{path} is not JSON ({error}). A list with a pattern a line needs no import.") from None
    if not isinstance(entries, dict | list) or not entries or not all(isinstance(key, str) for key in entries):
        raise StorageError(f'{path} is no inventory. Its keys must be patterns, such as "<NNS>--for--<ADJ>".')
    marked = any(_WORD_START in key for key in entries)
    constructions, rejected = [], {}
    for key in entries:
        try:
            constructions.append(Construction(_pattern(key, marked), examples=_examples(entries, key)))
        except PatternError as error:
            rejected[key] = str(error)
    if not constructions:
        raise StorageError(f"{path} has no pattern that can be read. The first: {next(iter(rejected.values()))}")
    return Inventory(constructions, about={"imported_from": path.name}), rejected


def _pattern(key: str, marked: bool) -> Pattern:
    """Their lexical slots are GPT-2 tokens. Where Ġ marks a word's start, the pieces of a word are joined again."""
    slots: list[str] = []
    for slot in key.split("--"):
        if not marked or slot.startswith((_WORD_START, "<")) or (not slots and slot[:1].isalnum()):
            slots.append(slot.removeprefix(_WORD_START))
        elif slots and not slots[-1].startswith("<"):
            slots[-1:] = segment([slots[-1] + slot]).forms()
        elif slot[:1].isalnum():
            raise PatternError(f'"{slot}" is the end of a word, and our slots are whole words.')
        else:
            slots.append(slot)
    if "'t" in slots:
        raise PatternError("\"'t\" is a piece of the word n't.")
    if "" in slots:
        raise PatternError("A slot is empty.")
    return Pattern.parse("--".join(slots))


def _examples(entries: Any, key: str) -> tuple[str, ...]:
    given = entries[key] if isinstance(entries, dict) else None
    return tuple(text.strip() for text in given if isinstance(text, str))[:5] if isinstance(given, list) else ()
