"""Runs `coelm cxgbert finetune`: fine-tunes a model on a GLUE task, SQuAD or named entities (CxGBERT, §5.1)."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from coelm.corpus.sampling import sample_rows
from coelm.cxgbert.data.tasks import TASKS, Row
from coelm.cxgbert.probes.encoder import Encoder
from coelm.cxgbert.probes.fitting import fit, predict
from coelm.cxgbert.probes.runs import job_key, over_seeds
from coelm.errors import needs_extra
from coelm.modeling_coelm import IGNORED
from coelm.settings import FittingSettings, RunSettings

with needs_extra("cxgbert", "coelm cxgbert finetune"):
    from coelm.cxgbert.probes.metrics import Classification, Entities, Squad
    from coelm.evaluation.metrics import Correlation

_MAX_ANSWER_TOKENS = 30


def finetune(
    task: str, splits: Mapping[str, Sequence[Row]], encoder: Encoder, fitting: FittingSettings, runs: RunSettings
) -> dict[str, Any]:
    """Fine-tune the model once for each seed. Return the task's name, the number of dev rows, and the scores on them.

    The scores are the paper's metric for the task, and beside it F1 for SQuAD or accuracy for a task with classes.
    """
    train = sample_rows(splits["train"], runs.rows("train"), runs.seed)
    dev = sample_rows(splits["dev"], runs.rows("dev"), runs.seed)
    train_and_score = {"squad": _answer_questions, "ner": _tag_entities, "stsb": _regress}.get(task, _classify)
    job = job_key(task, train, dev, encoder.version, fitting)
    metrics = over_seeds(
        task, job, runs.seeds, lambda: train_and_score(encoder, train, dev, fitting), encoder.tokenizer_version
    )
    shown = (TASKS[task].metric, "f1" if task == "squad" else "accuracy")
    return {"task": task, "rows": len(dev), "metrics": {name: metrics[name] for name in shown if name in metrics}}


def _classify(encoder: Encoder, train: list[Row], dev: list[Row], fitting: FittingSettings) -> dict[str, float]:
    """Fine-tune the model to choose between two classes, and return its scores on dev."""
    predictions = encoder.classify(train, dev, fitting).argmax(1).tolist()
    return Classification().compute(predictions=predictions, references=[row.target for row in dev])


def _regress(encoder: Encoder, train: list[Row], dev: list[Row], fitting: FittingSettings) -> dict[str, float]:
    """Fine-tune the model to predict a number, and return how its predictions correlate with the targets of dev."""
    predictions = encoder.classify(train, dev, fitting, outputs=1)[:, 0].tolist()
    return Correlation().compute(predictions=predictions, references=[row.target for row in dev])


def _tag_entities(encoder: Encoder, train: list[Row], dev: list[Row], fitting: FittingSettings) -> dict[str, float]:
    """Fine-tune the model to tag named entities, and return its F1 on dev.

    A word's tag is learned and read at its first token. A word without tokens, as beyond the length limit, gets O.
    """
    entity_tags = {tag for row in train for tag in row.target} - {"O"}
    tags = ["O", *sorted(entity_tags)]
    model = encoder.load("AutoModelForTokenClassification", num_labels=len(tags))

    examples = []
    for row, (example, starts, ends) in zip(train, encoder.align([row.inputs[0] for row in train]), strict=True):
        word_labels = np.array([tags.index(tag) for tag in row.target], int)
        has_tokens = starts < ends
        token_labels = np.full(len(example["input_ids"]), IGNORED)
        token_labels[starts[has_tokens]] = word_labels[has_tokens]
        examples.append({**example, "labels": token_labels})
    fit(model, examples, fitting)

    alignments = encoder.align([row.inputs[0] for row in dev])
    dev_logits = predict(model, [alignment.example for alignment in alignments])
    predictions = []
    for alignment, logits in zip(alignments, dev_logits, strict=True):
        word_spans = zip(alignment.starts, alignment.ends, strict=True)
        predictions.append([tags[logits[start].argmax()] if start < end else "O" for start, end in word_spans])
    return Entities().compute(predictions=predictions, references=[row.target for row in dev])


class _Window(NamedTuple):
    """A question with a stretch of its context that fits into the model. A long context has several that overlap."""

    row: int
    """The index of the question's row."""
    example: dict[str, Any]
    """The model's inputs."""
    positions: np.ndarray
    """The positions of the context's tokens in the inputs."""
    offsets: np.ndarray
    """The characters at which each of those tokens starts and ends in the whole context, of shape (tokens, 2)."""


def _answer_questions(encoder: Encoder, train: list[Row], dev: list[Row], fitting: FittingSettings) -> dict[str, float]:
    """Fine-tune the model to point at answers in their contexts, and return its exact match and F1 on dev."""
    model = encoder.load("AutoModelForQuestionAnswering", num_labels=2)
    examples = []
    for window in _windows(encoder, train):
        first, last = _answer_positions(window, train[window.row])
        examples.append(window.example | {"start_positions": first, "end_positions": last})
    fit(model, examples, fitting)

    def read_logits(output: Any) -> torch.Tensor:
        return torch.stack([output.start_logits, output.end_logits], -1)

    windows = _windows(encoder, dev)
    window_logits = predict(model, [window.example for window in windows], read_logits)
    best = [(-np.inf, "")] * len(dev)  # For each row, this is the best (score, answer) in any of its windows.
    for window, logits in zip(windows, window_logits, strict=True):
        if len(window.positions):
            _, context = dev[window.row].inputs
            best[window.row] = max(best[window.row], _best_answer(window, logits, context))
    return Squad().compute(predictions=[answer for _, answer in best], references=[row.target[1] for row in dev])


def _windows(encoder: Encoder, rows: list[Row]) -> list[_Window]:
    """Return the windows of all the rows, in order. Neighbouring windows overlap by a third of the length limit."""
    questions, contexts = zip(*(row.inputs for row in rows), strict=True)
    encoded = encoder.tokenize(
        _shortened(encoder, questions),
        contexts,
        truncation="only_second",
        stride=encoder.max_length // 3,
        return_overflowing_tokens=True,
    )
    row_indices = encoded["overflow_to_sample_mapping"]
    windows = []
    for row, example, encoding in zip(row_indices, encoder.examples(encoded), encoded.encodings, strict=True):
        positions = np.flatnonzero([sequence == 1 for sequence in encoding.sequence_ids])  # The question is sequence 0.
        offsets = np.array(encoding.offsets)[positions] - len(encoder.separator)
        windows.append(_Window(row, example, positions, offsets))
    return windows


def _shortened(encoder: Encoder, questions: Sequence[str]) -> list[str]:
    """Return the questions, each cut to a quarter of the length limit so that it leaves room for its context."""
    encodings = encoder.tokenize(questions, max_length=encoder.max_length // 4, add_special_tokens=False).encodings
    shortened = []
    for question, encoding in zip(questions, encodings, strict=True):
        end = encoding.offsets[-1][1] if len(encoding) else 0
        shortened.append(question[:end])
    return shortened


def _answer_positions(window: _Window, row: Row) -> tuple[int, int]:
    """Return the positions of the first and the last token of the row's first answer.

    As in BERT, a window that lacks some of the answer points at its own first token instead, with (0, 0).
    """
    answer_start, answers = row.target
    answer = answers[0]
    # White space around the answer is no part of it.
    start = answer_start + len(answer) - len(answer.lstrip())
    end = answer_start + len(answer.rstrip())

    offsets = window.offsets
    holds_answer = len(window.positions) > 0 and offsets[0, 0] <= start and end <= offsets[-1, 1]
    if not holds_answer:
        return 0, 0
    first = offsets[:, 1].searchsorted(start, "right")
    last = offsets[:, 0].searchsorted(end) - 1
    return int(window.positions[first]), int(window.positions[last])


def _best_answer(window: _Window, logits: torch.Tensor, context: str) -> tuple[float, str]:
    """Return the score and the text of the likeliest answer in a window.

    `logits` has the shape (tokens, 2): a token's logit for starting the answer, and its logit for ending it.
    """
    count = len(window.positions)
    start_logits = logits[window.positions, 0]
    end_logits = logits[window.positions, 1]
    # Entry [first, last] is for the answer between those tokens. It can't end before it starts, or be too long.
    allowed = torch.ones(count, count, dtype=torch.bool).triu().tril(_MAX_ANSWER_TOKENS - 1)
    scores = torch.where(allowed, start_logits[:, None] + end_logits, -torch.inf)
    first, last = divmod(int(scores.argmax()), count)
    start = max(window.offsets[first, 0], 0)  # A causal model's separator has a negative offset.
    end = window.offsets[last, 1]
    return float(scores.max()), context[start:end]
