"""Does the work of `coelm tasks`, which writes the built-in tests for people who don't use coelm."""

import json
from pathlib import Path

from coelm.evaluation.construction_items import TESTS, construction_items
from coelm.hub_cards.cards import render_card
from coelm.storage import check_writable, new_folder, write_manifest

# lm-eval takes the path of a data file from where it is run. This loader finds the file beside itself.
_LOADER = '''"""Loads a test's items for lm-eval, wherever this folder lies."""

from pathlib import Path

from datasets import Dataset


def load(test, **options):
    return {"test": Dataset.from_json(str(Path(__file__).parent / "data" / f"{test}.jsonl"), keep_in_memory=True)}
'''
# With an empty context, lm-eval puts the start token before each whole text, as we do.
_TASK = """task: {test}
tag: constructions
custom_dataset: !function construction_items.load
dataset_kwargs:
  test: {test}
test_split: test
output_type: multiple_choice
doc_to_text: ""
doc_to_choice: "{{{{[prefix ~ ' ' ~ good, prefix ~ ' ' ~ bad]}}}}"
doc_to_target: 0
target_delimiter: ""
num_fewshot: 0
metric_list:
  - metric: acc
    aggregation: mean
    higher_is_better: true
metadata:
  version: 1
"""


def write_tasks(folder: Path, overwrite: bool) -> dict[str, int]:
    """Write the dataset and its tasks, and return the number of items in each test."""
    check_writable(folder, "tasks", overwrite)
    tests = {test: construction_items(test) for test in TESTS}
    with new_folder(folder) as draft:
        (draft / "data").mkdir(parents=True)
        for test, items in tests.items():
            lines = "".join(json.dumps(item) + "\n" for item in items)
            (draft / "data" / f"{test}.jsonl").write_text(lines, encoding="utf-8")
            (draft / f"{test}.yaml").write_text(_TASK.format(test=test), encoding="utf-8")
        (draft / "construction_items.py").write_text(_LOADER, encoding="utf-8")
        (draft / "README.md").write_text(render_card("tasks", tests=tests), encoding="utf-8")
        write_manifest(draft, "tasks", finished=True)
    return {test: len(items) for test, items in tests.items()}
