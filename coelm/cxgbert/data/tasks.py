"""The tasks of Tables 2 and 3. Their rows are checked here, before a model loads."""

import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from coelm.cxgbert.data.task_files import task_rows
from coelm.errors import CorpusError, SettingsError, did_you_mean
from coelm.progress import bar, log


class Task(NamedTuple):
    hub: str
    inputs: tuple[str, ...]
    target: str = "label"
    metric: str = "accuracy"
    """The paper's."""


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
_CONLL_TAGS = dict(enumerate("O B-PER I-PER B-ORG I-ORG B-LOC I-LOC B-MISC I-MISC".split()))
_TAG = re.compile(r"O|[BIES]-\S+")
_WANTED = {
    "stsb": "a number",
    "squad": "a list of texts, and their answer_start in the context",
    "ner": "a tag for each token: O, B-PER and the like, or CoNLL-2003's numbers",
}


class Row(NamedTuple):
    inputs: tuple[Any, ...]
    target: Any


def read_task(name: str, train: str | None, dev: str | None) -> Mapping[str, list[Row]]:
    if name not in TASKS:
        raise SettingsError(f"There is no task {name}.{did_you_mean(name, TASKS)} Choose from: {', '.join(TASKS)}.")
    rows = _read(name, train or f"{TASKS[name].hub}:train")
    if dev or not train:
        return {"train": rows, "dev": _read(name, dev or f"{TASKS[name].hub}:validation")}
    if len(rows) < 5:
        raise CorpusError(f"{train} has too few rows to set some aside. Add rows, or pass --dev.")
    log.info(f"Without --dev, the last fifth of {train} is scored")
    return {"train": rows[: -(len(rows) // 5)], "dev": rows[-(len(rows) // 5) :]}


def _read(name: str, source: str) -> list[Row]:
    task, rows = TASKS[name], []
    for place, row in bar("reading", task_rows(source, task.inputs[0]), unit=" rows"):
        if missing := [field for field in (*task.inputs, task.target) if row.get(field) is None]:
            raise CorpusError(f"{source}, {place} has no {', '.join(missing)}. Add what is missing.")
        inputs = tuple(row[field] for field in task.inputs)
        texts = inputs[0] if name == "ner" and isinstance(inputs[0], list) else inputs
        if not all(isinstance(text, str) for text in texts) or (name == "ner" and texts is inputs):
            kind = "a list of words" if name == "ner" else "text"
            raise CorpusError(f"{source}, {place}: {' and '.join(task.inputs)} must be {kind}. Mend that.")
        try:
            rows.append(Row(inputs, _target(name, row[task.target], inputs[-1])))
        except (ValueError, KeyError, TypeError, IndexError):
            raise CorpusError(
                f"{source}, {place}: {task.target} is {row[task.target]!r:.60}. Write {_WANTED.get(name, '0 or 1')}."
            ) from None
    if not rows:
        raise CorpusError(f"{source} is empty. Put the rows of {name} in it.")
    return rows


def _target(name: str, value: Any, text: Any) -> Any:
    """For SQuAD, where the first answer starts and then all answers."""
    target: Any
    if name == "ner":
        target = [_CONLL_TAGS.get(tag, tag) for tag in value]
        right = len(target) == len(text) and all(map(_TAG.fullmatch, target))
    elif name == "squad":
        target = start, answers = value["answer_start"][0], value["text"]
        right = all(map(str.strip, answers)) and start >= 0 and text.startswith(answers[0], start)
    elif name == "stsb":
        right = math.isfinite(target := float(value))
    else:
        return _CLASSES[str(value).strip()]
    if not right:
        raise ValueError
    return target
