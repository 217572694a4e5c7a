"""Labelled spans, from the JSON Lines of Tenney et al. (2019) or from CoNLL-U."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from coelm.corpus.conllu import read_conllu
from coelm.corpus.faults import FaultHandler
from coelm.corpus.readers import suffix
from coelm.corpus.tables import json_rows
from coelm.errors import CorpusError
from coelm.storage.text import read_lines

_COLUMNS = {"upos": 3, "xpos": 4, "dependencies": 7}


class Target(NamedTuple):
    spans: tuple[tuple[int, int], ...]
    """One or two, each from a word to the one after its last."""
    labels: tuple[str, ...]


class Labelled(NamedTuple):
    words: list[str]
    targets: list[Target]


def read_splits(train: Path, dev: Path | None, test: Path | None, labels: str) -> Mapping[str, list[Labelled]]:
    """A split without a file takes a tenth of the training sentences, from their end."""
    rest = _read(train, labels)
    size, splits = len(rest) // 10, {}
    for name, path in (("test", test), ("dev", dev)):
        if path:
            splits[name] = _read(path, labels)
        elif size:
            rest, splits[name] = rest[:-size], rest[-size:]
        else:
            raise CorpusError(f"{train} has too few sentences to set some aside. Add more, or pass --{name}.")
    splits["train"] = rest
    if len({len(target.spans) for rows in splits.values() for row in rows for target in row.targets}) > 1:
        raise CorpusError(f"In {train} and its dev and test, only some targets have a span2. Give all one, or none.")
    return splits


def _read(path: Path, labels: str) -> list[Labelled]:
    faults = FaultHandler(str(path), skippable=False)
    rows = _from_conllu(path, labels, faults) if suffix(path) == ".conllu" else _from_json(path, faults)
    if not (found := [row for row in rows if row.targets]):
        raise CorpusError(f"{path} has no labelled spans. Name a file that has some, or other --labels.")
    return found


def _from_conllu(path: Path, labels: str, faults: FaultHandler) -> Iterator[Labelled]:
    """A dependency's spans are the word and its head. The root has no head, and so is no target."""
    for sentence in read_conllu(read_lines(path, faults.broken), path.name, faults):
        rows = (cells for line in sentence.lines if (cells := line.split("\t"))[0].isdecimal())
        targets = []
        for place, (word, cells) in enumerate(zip(sentence.words, rows, strict=True)):
            head = [(word.head - 1, word.head)] if labels == "dependencies" else []
            if cells[_COLUMNS[labels]] != "_" and (not head or 0 < word.head <= len(sentence.words)):
                targets.append(Target(((place, place + 1), *head), (cells[_COLUMNS[labels]],)))
        yield Labelled([word.form for word in sentence.words], targets)


def _from_json(path: Path, faults: FaultHandler) -> Iterator[Labelled]:
    for place, row in json_rows(path, "text", faults):
        try:
            words = row["text"].split()
            yield Labelled(words, [_target(target, len(words)) for target in row["targets"]])
        except (KeyError, TypeError, ValueError, AttributeError):
            example = '{"text": "a b", "targets": [{"span1": [0, 2], "label": "NP"}]}'
            faults.broken(place, f"not a text with labelled spans of its words. Write it as {example}")


def _target(target: Any, words: int) -> Target:
    given = [target["span1"], *([target["span2"]] if target.get("span2") else [])]
    spans, label = tuple((start, end) for start, end in given), target["label"]
    if not all(type(start) is type(end) is int and 0 <= start < end <= words for start, end in spans) or label is None:
        raise ValueError
    return Target(spans, tuple(map(str, label if isinstance(label, list) else [label])))
