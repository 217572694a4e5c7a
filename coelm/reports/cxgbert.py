"""The results of `coelm cxgbert`, as text."""

from collections.abc import Mapping
from typing import Any

from coelm.reports.terminal import table

_OVER_RUNS = ("best", "mean", "spread")
_TITLES = {"full": "full training", "none": "no training", "frozen": "frozen", "bilstm": "biLSTM"}


def _points(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.1f}"


def _right(rows: list[list[str]], left: int = 1) -> str:
    return table(rows, "<" * left + ">" * (len(rows[0]) - left))


def documents_table(manifest: Mapping[str, Any]) -> str:
    names = ("constructions", "train_sentences", "train_total", "heldout_sentences")
    rows = [[band, *(f"{own[name]:,}" for name in names)] for band, own in manifest["bands"].items()]
    return f"Of {manifest['sentences']:,} sentences, each of the corpora cxg, base and random has:\n" + _right(
        [["band", "constructions", "sentences", "with repeats", "held out"], *rows]
    )


def pairs_table(manifest: Mapping[str, Any]) -> str:
    names = ["constructions", "train", "dev", "test"]
    rows = [
        [band, *(f"{own[name]:,}" for name in names), _points(own["tf_idf"])] for band, own in manifest["bands"].items()
    ]
    return "Pairs, and the percentage that shared words alone get right:\n" + _right(
        [["band", *names, "TF-IDF"], *rows]
    )


def probe_table(bands: Mapping[str, Mapping[str, Any]]) -> str:
    columns = next(iter(bands.values()))["columns"]
    rows = [["band", "runs", *(_TITLES.get(column, f"inoc {column}") for column in columns), "TF-IDF", "test pairs"]]
    for band, own in bands.items():
        for name in _OVER_RUNS:
            cells = [_points(cell and cell[name]) for cell in own["columns"].values()]
            first, last = (band, [_points(own["tf_idf"]), f"{own['rows']:,}"]) if name == "best" else ("", ["", ""])
            rows.append([first, name, *cells, *last])
    return "Accuracy in percent. Chance is 50, and TF-IDF is what shared words alone score:\n" + _right(rows, 2)


def task_table(result: Mapping[str, Any]) -> str:
    rows = [[name, *(_points(own[key]) for key in _OVER_RUNS)] for name, own in result["metrics"].items()]
    text = f"On {result['rows']:,} rows, in percent:\n" + _right([["", *_OVER_RUNS], *rows])
    if "lookup_f1" in result:
        text += f"\nLooking the words up in the training data scores {_points(result['lookup_f1'])}."
    return text


def clone_table(figures: Mapping[str, Mapping[str, float]]) -> str:
    titles = {"masked": "masked words", "next": "next sentence"}
    rows = [
        [f"{title}, {measure}", *(f"{own[f'{name}_{measure}']:.3f}" for own in figures.values())]
        for name, title in titles.items()
        for measure in ("accuracy", "loss")
    ]
    return _right([["", *figures], *rows])
