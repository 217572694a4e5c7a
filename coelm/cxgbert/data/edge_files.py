"""Reads the labelled spans for edge probing, from CoNLL-U or from the JSON Lines of Tenney et al. (2019)."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from coelm.errors import CorpusError
from coelm.reading.conllu import read_conllu
from coelm.reading.faults import FaultHandler
from coelm.reading.options import Reading
from coelm.reading.tables import json_rows
from coelm.storage.inputs import format_suffix
from coelm.storage.text import read_lines

_CONLLU_COLUMNS = {"upos": 3, "xpos": 4, "dependencies": 7}
"""The column of a CoNLL-U line that holds each kind of label, counted from 0."""


# The names under which finished runs are kept hash the next two tuples. If their fields' order changes, runs are lost.
class Target(NamedTuple):
    """One question for an edge probe: a span or a pair of spans, with the labels that are right for it."""

    spans: tuple[tuple[int, int], ...]
    """One or two spans. Each is the index of its first word and the index after its last word."""
    labels: tuple[str, ...]


class SentenceWithTargets(NamedTuple):
    """The words of a sentence, and the labelled spans in it."""

    words: list[str]
    targets: list[Target]


def read_edge_splits(
    train: Path, dev: Path | None, test: Path | None, labels: str
) -> Mapping[str, list[SentenceWithTargets]]:
    """Return the sentences of the splits "test", "dev" and "train". Sentences without targets are left out.

    A split without a file takes a tenth of the training sentences, from their end. `labels` says what to read from
    CoNLL-U: "upos", "xpos" or "dependencies".
    """
    training = _read_file(train, labels)
    tenth = len(training) // 10
    splits = {}
    for name, path in (("test", test), ("dev", dev)):
        if path:
            splits[name] = _read_file(path, labels)
        elif tenth:
            splits[name] = training[-tenth:]
            training = training[:-tenth]
        else:
            raise CorpusError(f"{train} has too few sentences to set some aside. Add more, or pass --{name}.")
    splits["train"] = training

    sentences = (sentence for split in splits.values() for sentence in split)
    span_counts = {len(target.spans) for sentence in sentences for target in sentence.targets}
    if len(span_counts) > 1:
        raise CorpusError(
            f"In {train} and its dev and test, only some targets have a span2. Give a span2 to all of them, or to none."
        )
    return splits


def _read_file(path: Path, labels: str) -> list[SentenceWithTargets]:
    """Return the file's sentences that have at least one target."""
    faults = FaultHandler(str(path), suggest_skip_bad=False)
    sentences = _from_conllu(path, labels, faults) if format_suffix(path) == ".conllu" else _from_json(path, faults)
    with_targets = [sentence for sentence in sentences if sentence.targets]
    if not with_targets:
        raise CorpusError(f"{path} has no labelled spans. Name a file that has some, or other --labels.")
    return with_targets


def _from_conllu(path: Path, labels: str, faults: FaultHandler) -> Iterator[SentenceWithTargets]:
    """Yield each sentence of a treebank, with a target for each word that has a label of the kind `labels`.

    A dependency has two spans: the word and its head. The root has no head, and so is no target.
    """
    for sentence in read_conllu(read_lines(path, faults.handle_broken), Reading(path.name, faults)):
        rows = (line.split("\t") for line in sentence.lines)
        # Comments, multiword tokens (1-2) and empty nodes (1.1) are not words.
        word_rows = (cells for cells in rows if cells[0].isdecimal())
        targets = []
        for index, (word, cells) in enumerate(zip(sentence.words, word_rows, strict=True)):
            label = cells[_CONLLU_COLUMNS[labels]]
            if label == "_":
                continue
            span = (index, index + 1)
            if labels != "dependencies":
                targets.append(Target((span,), (label,)))
            elif 0 < word.head <= len(sentence.words):
                head_span = (word.head - 1, word.head)  # CoNLL-U counts words from 1.
                targets.append(Target((span, head_span), (label,)))
        yield SentenceWithTargets([word.form for word in sentence.words], targets)


def _from_json(path: Path, faults: FaultHandler) -> Iterator[SentenceWithTargets]:
    """Yield a sentence for each row of a JSON file. Its words are what stands between the spaces of "text"."""
    for place, row in json_rows(path, "text", faults):
        try:
            words = row["text"].split()
            yield SentenceWithTargets(words, [_parse_target(target, len(words)) for target in row["targets"]])
        except (KeyError, TypeError, ValueError, AttributeError):
            example = '{"text": "a b", "targets": [{"span1": [0, 2], "label": "NP"}]}'
            faults.handle_broken(place, f"not a text with labelled spans of its words. Write it as {example}")


def _parse_target(target: Any, word_count: int) -> Target:
    """Return the target that a JSON object describes. The caller explains the error that a malformed one raises."""
    spans = [target["span1"]]
    if target.get("span2"):
        spans.append(target["span2"])
    for start, end in spans:
        are_integers = type(start) is int and type(end) is int  # isinstance would accept true and false.
        if not (are_integers and 0 <= start < end <= word_count):
            raise ValueError

    label = target["label"]
    if label is None:
        raise ValueError
    labels = label if isinstance(label, list) else [label]
    return Target(tuple((start, end) for start, end in spans), tuple(map(str, labels)))
