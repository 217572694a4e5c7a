"""`coelm cxgbert finetune`: a model on GLUE, SQuAD or named entities (§5.1)."""

from collections.abc import Mapping, Sequence
from typing import Any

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

_LONGEST_ANSWER = 30


def finetune(
    task: str, splits: Mapping[str, Sequence[Row]], encoder: Encoder, fitting: FittingSettings, runs: RunSettings
) -> dict[str, Any]:
    train, dev = (sample_rows(splits[name], runs.rows(name), runs.seed) for name in ("train", "dev"))
    kind = {"squad": _answer, "ner": _tag, "stsb": _regress}.get(task, _classify)
    job = job_key(task, train, dev, encoder.version, fitting)
    metrics = over_seeds(task, job, runs.seeds, lambda: kind(encoder, train, dev, fitting))
    shown = (TASKS[task].metric, "f1" if task == "squad" else "accuracy")
    return {"task": task, "rows": len(dev), "metrics": {name: metrics[name] for name in shown if name in metrics}}


def _classify(encoder: Encoder, train: list[Row], dev: list[Row], fitting: FittingSettings) -> dict[str, float]:
    predictions = encoder.classify(train, dev, fitting).argmax(1).tolist()
    return Classification().compute(predictions=predictions, references=[row.target for row in dev])


def _regress(encoder: Encoder, train: list[Row], dev: list[Row], fitting: FittingSettings) -> dict[str, float]:
    predictions = encoder.classify(train, dev, fitting, outputs=1)[:, 0].tolist()
    return Correlation().compute(predictions=predictions, references=[row.target for row in dev])


def _tag(encoder: Encoder, train: list[Row], dev: list[Row], fitting: FittingSettings) -> dict[str, float]:
    """A word's tag is read at its first token. A word beyond the length gets O."""
    names = list(dict.fromkeys(["O", *sorted({tag for row in train for tag in row.target})]))
    model, examples = encoder.load("AutoModelForTokenClassification", num_labels=len(names)), []
    for row, (example, starts, ends) in zip(train, encoder.align([row.inputs[0] for row in train]), strict=True):
        labels = np.full(len(example["input_ids"]), IGNORED)
        labels[starts[starts < ends]] = np.array([names.index(tag) for tag in row.target], int)[starts < ends]
        examples.append({**example, "labels": labels})
    fit(model, examples, fitting)

    aligned = encoder.align([row.inputs[0] for row in dev])
    predictions = [
        [names[logits[start].argmax()] if start < end else "O" for start, end in zip(starts, ends, strict=True)]
        for logits, (_, starts, ends) in zip(predict(model, [own.example for own in aligned]), aligned, strict=True)
    ]
    return Entities().compute(predictions=predictions, references=[row.target for row in dev])


def _answer(encoder: Encoder, train: list[Row], dev: list[Row], fitting: FittingSettings) -> dict[str, float]:
    """A long context is read in windows. One without the answer points at its first token."""
    model, examples = encoder.load("AutoModelForQuestionAnswering", num_labels=2), []
    for number, example, places, offsets in _windows(encoder, train):
        start, (answer, *_) = train[number].target
        start, end = start + len(answer) - len(answer.lstrip()), start + len(answer.rstrip())
        first = last = 0
        if len(places) and offsets[0, 0] <= start and end <= offsets[-1, 1]:
            first, last = places[[offsets[:, 1].searchsorted(start, "right"), offsets[:, 0].searchsorted(end) - 1]]
        examples.append(example | {"start_positions": int(first), "end_positions": int(last)})
    fit(model, examples, fitting)

    windows, best = _windows(encoder, dev), [(-np.inf, "")] * len(dev)
    found = predict(model, [w[1] for w in windows], lambda out: torch.stack([out.start_logits, out.end_logits], -1))
    for (number, _, places, offsets), logits in zip(windows, found, strict=True):
        if len(places):
            allowed = torch.ones(len(places), len(places), dtype=torch.bool).triu().tril(_LONGEST_ANSWER - 1)
            scores = torch.where(allowed, logits[places, :1] + logits[places, 1], -torch.inf)
            first, last = divmod(int(scores.argmax()), len(places))
            text = dev[number].inputs[1][max(offsets[first, 0], 0) : offsets[last, 1]]
            best[number] = max(best[number], (float(scores.max()), text))
    return Squad().compute(predictions=[text for _, text in best], references=[row.target[1] for row in dev])


def _windows(encoder: Encoder, rows: list[Row]) -> list[tuple[int, dict[str, Any], np.ndarray, np.ndarray]]:
    """Each one's row, its inputs, and the places and character offsets of its context's tokens."""
    questions, contexts = zip(*(row.inputs for row in rows), strict=True)
    kept = encoder.tokenize(questions, max_length=encoder.max_length // 4, add_special_tokens=False).encodings
    questions = tuple(text[: own.offsets[-1][1]] if len(own) else "" for text, own in zip(questions, kept, strict=True))
    options = {"truncation": "only_second", "stride": encoder.max_length // 3, "return_overflowing_tokens": True}
    encoded, windows = encoder.tokenize(questions, contexts, **options), []
    numbers = encoded["overflow_to_sample_mapping"]
    for number, example, encoding in zip(numbers, encoder.examples(encoded), encoded.encodings, strict=True):
        places = np.flatnonzero([sequence == 1 for sequence in encoding.sequence_ids])
        windows.append((number, example, places, np.array(encoding.offsets)[places] - len(encoder.separator)))
    return windows
