"""The paper's Tables 1 and 2, through lm-eval's stock tasks."""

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
from coelm.evaluation.scoring import Likelihood, likelihoods
from coelm.evaluation.tasks import HARNESS, Task


class MarkerMaskingLM(HFLM):
    """lm-eval's prompts and tokens, with our scoring."""

    def _loglikelihood_tokens(self, requests: list[Any], *args: Any, **kwargs: Any) -> list[Likelihood]:
        return likelihoods(
            self.model, self.tokenizer, [(context, continuation) for _, context, continuation in requests]
        )


def load_task(task: Task) -> Any:
    config: dict[str, Any] = {
        "include": str(Path(lm_eval.__file__).parent / "tasks" / HARNESS[task.kind][0]),
        "task": task.kind,
        "tag": [],
    }
    with tempfile.TemporaryDirectory() as folder:
        if task.rows:
            rows = Path(folder, "rows.jsonl")
            rows.write_text("".join(json.dumps(row) + "\n" for row in task.rows))
            source = {"data_files": {"test": str(rows)}, "cache_dir": folder, "keep_in_memory": True}
            config |= {"dataset_path": "json", "dataset_name": None, "dataset_kwargs": source}
            config |= {"training_split": None, "validation_split": None, "test_split": "test", "fewshot_split": "test"}
        Path(folder, "task.yaml").write_text(json.dumps(config))
        try:
            loaded = TaskManager(include_path=folder, include_defaults=False).load([task.kind])["tasks"][task.kind]
        except Exception as error:  # the Hub's client and the task's own code raise any kind
            fix = "Check the file's fields." if task.rows else "Pass --data-dir to read it from a local file."
            raise CorpusError(f"Can't load {task.kind} ({first_line(error)}). {fix}") from None
    loaded.set_config("num_fewshot", task.shots)
    loaded.set_fewshot_seed(1234)  # as lm-eval's own command
    return loaded


def run_harness(model: Any, tokenizer: Any, task: Task, loaded: Any) -> dict[str, Any]:
    chosen = task.chosen(len(loaded.eval_docs))
    plain = MarkerMaskingLM(model, tokenizer=tokenizer)
    with redirect_stdout(sys.stderr):  # it prints its progress
        found = lm_eval.evaluate(plain, {task.kind: loaded}, samples={task.kind: chosen}, bootstrap_iters=1000)
    scores, samples = found["results"][task.kind], found["samples"][task.kind]
    names = ("acc", "acc_stderr", "perplexity", "perplexity_stderr")
    result = {name: float(value) for name in names if isinstance(value := scores.get(f"{name},none"), float | int)}
    chance = 0 if "perplexity" in result else np.mean([1 / len(sample["arguments"]) for sample in samples])
    note = {"note": "shots are other rows of the same file"} if task.shots and task.rows else {}
    return result | {"chance": float(chance), "rows": len(chosen)} | note
