"""Formats the results of the `coelm cxgbert` commands as tables for the terminal."""

from collections.abc import Mapping
from typing import Any

from coelm.reports.terminal import table

_STATISTICS = ("best", "mean", "spread")
"""What is shown of a score that was measured in several runs. The spread is the standard deviation."""

_PROBE_TITLES = {"full": "full training", "none": "no training", "frozen": "frozen", "bilstm": "biLSTM"}
"""The titles of the pair probe's named columns. Any other column is a number of training pairs for inoculation."""


def documents_table(manifest: Mapping[str, Any]) -> str:
    """Return the size of each band's corpora, from the manifest of `coelm cxgbert documents`."""
    keys = ("constructions", "train_sentences", "train_total", "heldout_sentences")
    rows = [["band", "constructions", "sentences", "with repeats", "held out"]]
    for band, sizes in manifest["bands"].items():
        rows.append([band, *(f"{sizes[key]:,}" for key in keys)])
    heading = f"Of {manifest['sentences']:,} sentences, each of the corpora cxg, base and random has:"
    return f"{heading}\n{_number_table(rows)}"


def pairs_table(manifest: Mapping[str, Any]) -> str:
    """Return each band's numbers of pairs and its word-overlap baseline, from the manifest of `coelm cxgbert pairs`."""
    keys = ("constructions", "train", "dev", "test")
    rows = [["band", *keys, "TF-IDF"]]
    for band, figures in manifest["bands"].items():
        sizes = [f"{figures[key]:,}" for key in keys]
        rows.append([band, *sizes, _percent(figures["tf_idf"])])
    return f"Pairs, and the percentage that shared words alone get right:\n{_number_table(rows)}"


def probe_table(bands: Mapping[str, Mapping[str, Any]]) -> str:
    """Return the paper's Table 4, from each band's `PairProbe.row`. A band has a line for each statistic."""
    columns = next(iter(bands.values()))["columns"]
    titles = [_PROBE_TITLES.get(column, f"inoc {column}") for column in columns]
    rows = [["band", "runs", *titles, "TF-IDF", "test pairs"]]
    for band, result in bands.items():
        for statistic in _STATISTICS:
            scores = [_percent(cell[statistic] if cell else None) for cell in result["columns"].values()]
            if statistic == _STATISTICS[0]:
                rows.append([band, statistic, *scores, _percent(result["tf_idf"]), f"{result['rows']:,}"])
            else:
                rows.append(["", statistic, *scores, "", ""])
    heading = "Accuracy in percent. Chance is 50, and TF-IDF is what shared words alone score:"
    return f"{heading}\n{_number_table(rows, label_columns=2)}"


def task_table(result: Mapping[str, Any]) -> str:
    """Return the scores of `coelm cxgbert finetune` or `coelm cxgbert edges`, with a line for each metric."""
    rows = [["", *_STATISTICS]]
    for metric, summary in result["metrics"].items():
        rows.append([metric, *(_percent(summary[statistic]) for statistic in _STATISTICS)])
    text = f"On {result['rows']:,} rows, in percent:\n{_number_table(rows)}"
    if "lookup_f1" in result:
        text += f"\nLooking the words up in the training data scores {_percent(result['lookup_f1'])}."
    return text


def pretraining_table(figures: Mapping[str, Mapping[str, float]]) -> str:
    """Return the accuracy and loss of BERT's two objectives, with a column for each split in `figures`."""
    rows = [["", *figures]]
    for objective, title in (("masked", "masked words"), ("next", "next sentence")):
        for measure in ("accuracy", "loss"):
            values = [scores[f"{objective}_{measure}"] for scores in figures.values()]
            rows.append([f"{title}, {measure}", *(f"{value:.3f}" for value in values)])
    return _number_table(rows)


def _percent(share: float | None) -> str:
    """Return a share in percent, without the sign, or a dash for None."""
    return "-" if share is None else f"{100 * share:.1f}"


def _number_table(rows: list[list[str]], label_columns: int = 1) -> str:
    """Return a table whose first `label_columns` are aligned to the left, and the other columns to the right."""
    number_columns = len(rows[0]) - label_columns
    return table(rows, "<" * label_columns + ">" * number_columns)
