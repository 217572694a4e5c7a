"""The corpus study and the profile as Python functions, each of which returns a pandas DataFrame."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from coelm.errors import CorpusError, SettingsError, did_you_mean
from coelm.inventory.inventory import Inventory
from coelm.reading.documents import Document
from coelm.reading.formats import CORPUS_SUFFIXES
from coelm.reading.options import ReadingOptions
from coelm.reading.tables import plain_value
from coelm.reports.concordance import hit_fields
from coelm.reports.results import Result
from coelm.storage.inputs import format_suffix
from coelm.studies.hits import LINE_FIELDS
from coelm.workflows import searching
from coelm.workflows.collexemes import find_collexemes
from coelm.workflows.inputs import CorpusInput
from coelm.workflows.studies import Finding, Study

_OPTIONS = ["inventory", "where", "field", "coded", "context", "tagger", "retag", "parse"]


def search(
    pattern: str, corpus: Any, *, sample: int | None = None, seed: int = 0, sort: str | None = None, **options: Any
) -> pd.DataFrame:
    """Return a pattern's hits, with a row for each.

    The columns are the document's `id`, the text as `left`, `text` and `right`, the offsets `start` and `end`, each
    open or named slot with its lemma (`verb`, `verb_lemma`), the id `hit` that a sheet has, and the metadata.
    The frame's `attrs` has the numbers of hits and words.

    `corpus` is the path of a file, a folder or an index, or a list of those. It may also be a list of texts, or rows
    with a "text" column, such as a dataset or a DataFrame. `sample` draws so many hits by `seed`. `sort` and the
    `options` are as the flags of `coelm search`: `inventory`, `where`, `field`, `coded`, `context`, `tagger`, `retag`,
    `parse`, and those for reading a corpus. `where` may also be a mapping, in which a list is a choice and a tuple is
    a range: `{"genre": ["law", "fiction"], "year": (1900, 1949)}`.
    """
    finding = Finding(_study(corpus, options), pattern)
    names = finding.slots.names
    rows = [hit_fields(hit, names) for hit in searching.concordance(finding, sample, seed, sort, with_slots=True)]
    columns = [*LINE_FIELDS, *(column for name in names for column in (name, f"{name}_lemma")), "hit"]
    frame = pd.DataFrame(rows, columns=None if rows else columns)
    frame.attrs = dict(searching.totals(finding))
    return frame


def rates(pattern: str, corpus: Any, by: str | Sequence[str], *, seed: int = 0, **options: Any) -> pd.DataFrame:
    """Return a row for each group of the fields `by`: its hits, words and documents, and its rate with an interval.

    `seed` draws the resamples. The other arguments are as for `search`.
    """
    return _frame(searching.count_by(pattern, _study(corpus, options), _as_list(by), seed))


def frequencies(pattern: str, corpus: Any, slot: str, *, lemmas: bool = False, **options: Any) -> pd.DataFrame:
    """Return the frequency list of the forms, or the `lemmas`, that fill a slot.

    The frame's `attrs` has the numbers of tokens, types and hapaxes. The other arguments are as for `search`.
    """
    return _frame(searching.count_fillers(pattern, _study(corpus, options), slot, lemmas))


def collexemes(
    pattern: str | Sequence[str],
    corpus: Any,
    slot: str | Sequence[str] = (),
    *,
    total: str | int = "auto",
    **options: Any,
) -> pd.DataFrame:
    """Return a collexeme analysis: simple for one pattern, distinctive for a list of them, covarying for two slots.

    `total` is as in `coelm collexemes`, and the frame's `attrs` says what it counts. The other arguments are as for
    `search`.
    """
    return _frame(find_collexemes(_as_list(pattern), _study(corpus, options), _as_list(slot), str(total)))


def profile(
    model: Any,
    corpus: Any,
    inventory: Any = None,
    *,
    pattern: str | Sequence[str] = (),
    tokenizer: Any = None,
    slots: bool = False,
    checkpoints: bool = False,
    contrasts: int | None = None,
    seed: int = 0,
    trust_remote_code: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """Return what a causal model knows of each construction, with a row for each construction and model.

    `model` is a folder, a Hub id or a loaded model, or a list of those. A loaded one needs its `tokenizer`, unless
    that lies where the model was loaded from. `inventory` is an `Inventory` or its source, and en-named by default.

    The figures are `loss`, `control` and `gain` in bits per byte, `contrast` as a share, and its `margin` in bits.
    Each also comes for `_common` and `_rare` fillers, with an interval from `_low` to `_high`, and for several models
    as a `_difference` from the first. A figure that has too few instances is NaN, and `note` says so. With `slots`,
    there is a row for each slot. The frame's `attrs` has the means over the constructions.

    `corpus` is as for `search`. The other arguments and the `options` are as the flags of `coelm profile`.
    """
    from coelm.workflows import profiling

    for name in sorted(options.keys() & {"where", "field", "coded", "context"}):
        raise SettingsError(f"profile has no option {name}. Pass only the rows that it should read.")
    corpus_input = _study(corpus, options).corpus
    if not isinstance(inventory, Inventory):
        inventory = corpus_input.chosen_constructions(_as_list(pattern), inventory and str(inventory))
    elif pattern:
        inventory = Inventory([inventory[name] for name in _as_list(pattern)], inventory.tagger, inventory.about)
    given = list(model) if isinstance(model, list | tuple) else [model]
    if checkpoints:
        given = profiling.with_checkpoints(list(map(str, given)))

    with profiling.opened_models(given, trust_remote_code, tokenizer) as models:
        found = profiling.profile_models(models, corpus_input, inventory, contrasts, seed)
    frame = pd.DataFrame(found.slots if slots else found.rows)
    frame = frame.astype({name: float for name in frame if name != "note" and frame[name].isna().all()})
    frame.attrs = found.about | {"means": found.means}
    return frame


def _frame(result: Result) -> pd.DataFrame:
    frame = pd.DataFrame(result.rows, columns=result.columns)
    frame.attrs = dict(result.figures)
    return frame


def _as_list(value: Any) -> list[Any]:
    return [] if value is None else [value] if isinstance(value, str | Path) else list(value)


def _study(corpus: Any, options: dict[str, Any]) -> Study:
    reading = {name: value for name, value in options.items() if name in ReadingOptions.__dataclass_fields__}
    for name in options.keys() - reading.keys() - set(_OPTIONS):
        raise SettingsError(f"There is no option {name}.{did_you_mean(name, _OPTIONS)}")
    if reading.get("metadata"):
        reading["metadata"] = Path(reading["metadata"])
    items = corpus.to_dict("records") if isinstance(corpus, pd.DataFrame) else _as_list(corpus)
    are_sources = bool(items) and all(map(_is_source, items))
    corpus_input = CorpusInput(
        items if are_sources else (),
        ReadingOptions(**reading),
        [str(tagger) for tagger in _as_list(options.get("tagger"))],
        options.get("retag", False),
        options.get("parse", False),
        given=() if are_sources else _as_documents(items, reading.get("text_column", "text")),
    )
    where = options.get("where")
    return Study(
        corpus_input,
        options.get("inventory") and str(options["inventory"]),
        _conditions(where) if isinstance(where, Mapping) else _as_list(where),
        _as_list(options.get("field")),
        [Path(path) for path in _as_list(options.get("coded"))],
        options.get("context", 40),
    )


def _is_source(item: Any) -> bool:
    """Return whether an item names a corpus. A string with spaces is a text, unless it is a path or ends as one."""
    if not isinstance(item, str):
        return isinstance(item, Path)
    return " " not in item or format_suffix(Path(item)) in CORPUS_SUFFIXES or os.access(item, os.F_OK)


def _conditions(where: Mapping[str, Any]) -> list[str]:
    conditions = []
    for name, wanted in where.items():
        if isinstance(wanted, range):
            wanted = (wanted.start, wanted.stop - 1)
        if isinstance(wanted, tuple) and len(wanted) == 2 and not any(isinstance(end, str) for end in wanted):
            wanted = "..".join("" if end is None else str(end) for end in wanted)
        choices = wanted if isinstance(wanted, list | tuple | set) else [wanted]
        conditions += [f"{name}={choice}" for choice in choices]
    return conditions


def _as_documents(rows: Iterable[Any], text_column: str) -> list[Document]:
    documents = []
    for number, row in enumerate(rows):
        fields = dict(row) if isinstance(row, Mapping) else {text_column: row}
        text = fields.pop(text_column, None)
        if not isinstance(text, str):
            raise CorpusError(f'Row {number} is not a text. Pass strings, or rows with a "{text_column}" column.')
        id = str(fields.pop("id", f"#{number}"))
        documents.append(Document(id, text, metadata={name: plain_value(value) for name, value in fields.items()}))
    return documents
