"""Runs the benchmarks of the paper's Tables 1 and 2, as the stock tasks of lm-eval (the LM Evaluation Harness)."""

import json
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import lm_eval
import numpy as np
from lm_eval.models.huggingface import HFLM
from lm_eval.tasks import TaskManager

from coelm.errors import CorpusError, first_line
from coelm.evaluation.scoring import Likelihood, encode, likelihoods
from coelm.evaluation.tasks import HARNESS_TASKS, Scored, Task

_FEWSHOT_SEED = 1234
"""lm-eval's own command draws the solved examples with this seed."""
_MEASURES = ("acc", "acc_stderr", "perplexity", "perplexity_stderr")


class MarkerMaskingLM(HFLM):
    """Tokenizes lm-eval's prompts as lm-eval does, but scores them with markers left out of the softmax."""

    def _loglikelihood_tokens(self, requests: list[Any], *args: Any, **kwargs: Any) -> list[Likelihood]:
        token_ids = []
        for (_, answer), context, continuation in requests:
            # lm-eval tokenizes prompt and answer together, so a short answer can vanish into the prompt's last token.
            token_ids.append((context, continuation or encode(self.tokenizer, answer)))
        return likelihoods(self.model, self.tokenizer, token_ids)


def load_task(task: Task) -> Any:
    """Return lm-eval's object for a task. It holds the task's local rows if there are any, and otherwise the Hub's."""
    stock_config = Path(lm_eval.__file__).parent / "tasks" / HARNESS_TASKS[task.kind].file
    config: dict[str, Any] = {"include": str(stock_config), "task": task.kind, "tag": []}
    with tempfile.TemporaryDirectory() as folder:
        if task.rows:
            rows_file = Path(folder, "rows.jsonl")
            rows_file.write_text("".join(json.dumps(row) + "\n" for row in task.rows), encoding="utf-8")
            config |= _local_dataset_config(rows_file)
        Path(folder, "task.yaml").write_text(json.dumps(config), encoding="utf-8")  # JSON is valid YAML.
        try:
            manager = TaskManager(include_path=folder, include_defaults=False)
            harness_task = manager.load([task.kind])["tasks"][task.kind]
        except Exception as error:  # The Hub's client and the task's own code can raise any kind of error.
            fix = "Check the file's fields." if task.rows else "Pass --data-dir to read it from a local file."
            raise CorpusError(f"Can't load {task.kind} ({first_line(error)}). {fix}") from None
    harness_task.set_config("num_fewshot", task.shots)
    harness_task.set_fewshot_seed(_FEWSHOT_SEED)
    return harness_task


def _local_dataset_config(rows_file: Path) -> dict[str, Any]:
    """Return the settings that make lm-eval take both its questions and its solved examples from a temporary file."""
    return {
        "dataset_path": "json",
        "dataset_name": None,
        "dataset_kwargs": {
            "data_files": {"test": str(rows_file)},
            "cache_dir": str(rows_file.parent),
            "keep_in_memory": True,  # The folder is deleted before the rows are scored.
        },
        "training_split": None,
        "validation_split": None,
        "test_split": "test",
        "fewshot_split": "test",
    }


def run_harness(model: Any, tokenizer: Any, task: Task, harness_task: Any) -> Scored:
    """Return the model's scores on a task, with the accuracy of guessing and the number of rows that were scored.

    `harness_task` is what `load_task` returned for the task.
    """
    row_numbers = task.scored_row_numbers(len(harness_task.eval_docs))
    scorer = MarkerMaskingLM(model, tokenizer=tokenizer)
    with redirect_stdout(sys.stderr):  # lm-eval prints its progress, and standard output is for results.
        output = lm_eval.evaluate(
            scorer,
            {task.kind: harness_task},
            samples={task.kind: row_numbers},
            bootstrap_iters=1000,
            apply_chat_template=task.chat,
        )

    result: dict[str, Any] = {}
    for measure in _MEASURES:
        # lm-eval names a score by its measure and its filter. An error that it can't estimate is the text "N/A".
        value = output["results"][task.kind].get(f"{measure},none")
        if isinstance(value, float | int):
            result[measure] = float(value)

    if "perplexity" in result:  # The task asks for a word, and offers no choices to guess among.
        result["chance"] = 0.0
    else:
        choice_counts = [len(sample["arguments"]) for sample in output["samples"][task.kind]]
        result["chance"] = float(np.mean([1 / count for count in choice_counts]))
    result["rows"] = len(row_numbers)
    if task.shots and task.rows:
        result["note"] = "shots are other rows of the same file"
    items = []
    for sample in output["samples"][task.kind]:
        scores = [float(nats) for nats, _ in sample["filtered_resps"]]
        items.append({"id": int(sample["doc_id"]), "scores": scores, "correct": bool(sample["acc"])})
    return result, items
