"""The fine-tuning tasks of CxGBERT's Tables 2 and 3. Their rows are checked here, before a model loads."""

import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from coelm.cxgbert.data.task_files import task_rows
from coelm.errors import CorpusError, SettingsError, did_you_mean
from coelm.progress import log, progress_bar


class Task(NamedTuple):
    """Says where a task's data is, which of its fields are read, and how it is scored."""

    hub: str
    """The task's dataset on the Hub, as owner/dataset:config."""
    inputs: tuple[str, ...]
    """The names of the fields that the model reads."""
    target: str = "label"
    """The name of the field that the model predicts."""
    metric: str = "accuracy"
    """The score that the paper reports."""


TASKS = {
    "mrpc": Task("nyu-mll/glue:mrpc", ("sentence1", "sentence2"), metric="f1"),
    "cola": Task("nyu-mll/glue:cola", ("sentence",), metric="matthews_correlation"),
    "stsb": Task("nyu-mll/glue:stsb", ("sentence1", "sentence2"), metric="spearman"),
    "rte": Task("nyu-mll/glue:rte", ("sentence1", "sentence2")),
    "sst2": Task("nyu-mll/glue:sst2", ("sentence",)),
    "qnli": Task("nyu-mll/glue:qnli", ("question", "sentence")),
    "squad": Task("rajpurkar/squad:plain_text", ("question", "context"), "answers", "exact_match"),
    "ner": Task("lhoestq/conll2003:", ("tokens",), "ner_tags", "f1"),
}

_CLASSES = {"0": 0, "1": 1, "entailment": 0, "not_entailment": 1}
"""The class for each way in which a file may write the label of a task with two classes."""

_CONLL_TAGS = dict(enumerate("O B-PER I-PER B-ORG I-ORG B-LOC I-LOC B-MISC I-MISC".split()))
"""The tag for each of the numbers that the Hub's CoNLL-2003 has in place of tags."""

_ENTITY_TAG = re.compile(r"O|[BIES]-\S+")

_EXPECTED_TARGETS = {
    "stsb": "a number",
    "squad": "a list of texts, and their answer_start in the context",
    "ner": "a tag for each token: O, B-PER and the like, or CoNLL-2003's numbers",
}
"""What an error asks for in place of a bad target. The other tasks take 0 or 1."""


class Row(NamedTuple):
    """One checked example of a task."""

    inputs: tuple[Any, ...]
    """One text or two. For ner, the only input is a list of words."""
    target: Any
    """A class, or for stsb a number, or for ner a tag for each word.

    For squad it is a pair: the character at which the first answer starts in the context, and all the right answers.
    """


def read_task(name: str, train: str | None, dev: str | None) -> Mapping[str, list[Row]]:
    """Return the rows of the task's splits "train" and "dev". Each source is a file or a Hub dataset.

    A split without a source is the task's own, from the Hub. But if only `train` is given, dev is its last fifth.
    """
    if name not in TASKS:
        raise SettingsError(f"There is no task {name}.{did_you_mean(name, TASKS)} Choose from: {', '.join(TASKS)}.")
    rows = _read_rows(name, train or f"{TASKS[name].hub}:train")
    if dev or not train:
        return {"train": rows, "dev": _read_rows(name, dev or f"{TASKS[name].hub}:validation")}

    fifth = len(rows) // 5
    if not fifth:
        raise CorpusError(f"{train} has too few rows to set some aside. Add rows, or pass --dev.")
    log.info(f"Without --dev, the last fifth of {train} is scored")
    return {"train": rows[:-fifth], "dev": rows[-fifth:]}


def _read_rows(name: str, source: str) -> list[Row]:
    """Return all the rows in one source of the task `name`, or raise an error that names the first bad row."""
    task = TASKS[name]
    rows = []
    for place, row in progress_bar("reading", task_rows(source, task.inputs[0]), unit=" rows"):
        if missing := [field for field in (*task.inputs, task.target) if row.get(field) is None]:
            raise CorpusError(f"{source}, {place} has no {', '.join(missing)}. Add what is missing.")

        inputs = tuple(row[field] for field in task.inputs)
        if not _are_valid_inputs(name, inputs):
            kind = "a list of words" if name == "ner" else "text"
            raise CorpusError(f"{source}, {place}: {' and '.join(task.inputs)} must be {kind}. Correct that row.")

        try:
            target = _parse_target(name, row[task.target], inputs)
        except (ValueError, KeyError, TypeError, IndexError):
            expected = _EXPECTED_TARGETS.get(name, "0 or 1")
            raise CorpusError(
                f"{source}, {place}: {task.target} is {row[task.target]!r:.60}. Write {expected}."
            ) from None
        rows.append(Row(inputs, target))
    if not rows:
        raise CorpusError(f"{source} is empty. Put the rows of {name} in it.")
    return rows


def _are_valid_inputs(name: str, inputs: tuple[Any, ...]) -> bool:
    """Return whether a row's inputs are texts, or for the task ner a list of words."""
    if name == "ner":
        (words,) = inputs
        return isinstance(words, list) and all(isinstance(word, str) for word in words)
    return all(isinstance(text, str) for text in inputs)


def _parse_target(name: str, value: Any, inputs: tuple[Any, ...]) -> Any:
    """Return a raw target in the form of `Row.target`. The caller explains the error that a malformed one raises."""
    if name == "ner":
        (words,) = inputs
        tags = [_CONLL_TAGS.get(tag, tag) for tag in value]
        if len(tags) != len(words) or not all(map(_ENTITY_TAG.fullmatch, tags)):
            raise ValueError
        return tags

    if name == "squad":
        _, context = inputs
        start = value["answer_start"][0]
        answers = value["text"]
        none_is_blank = all(map(str.strip, answers))
        if not (none_is_blank and start >= 0 and context.startswith(answers[0], start)):
            raise ValueError
        return start, answers

    if name == "stsb":
        similarity = float(value)
        if not math.isfinite(similarity):
            raise ValueError
        return similarity

    return _CLASSES[str(value).strip()]
