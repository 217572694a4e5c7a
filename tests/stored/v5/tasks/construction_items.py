"""Loads a test's items for lm-eval, wherever this folder lies."""

from pathlib import Path

from datasets import Dataset


def load(test, **options):
    return {"test": Dataset.from_json(str(Path(__file__).parent / "data" / f"{test}.jsonl"), keep_in_memory=True)}
