"""Takes arguments as Python programs give them, and results as they want them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict

from coelm.errors import CorpusError
from coelm.inventory.inventory import InventorySource
from coelm.reading.documents import Document
from coelm.reading.tables import plain_value
from coelm.reports.data_formats import with_metadata

if TYPE_CHECKING:  # pandas takes longer to load than a search of an index, so only `as_frame` loads it.
    import pandas as pd

Paths: TypeAlias = str | Path | Sequence[str | Path]
Texts: TypeAlias = Iterable[str] | Iterable[Mapping[str, Any]]


class CorpusOptions(TypedDict, total=False):
    """The keywords of `Corpus`."""

    metadata: str | Path | None
    text_column: str
    encoding: str | None
    quotes: str | None
    word_tags: bool
    skip_bad: bool
    language: str | None
    tagger: Paths | None
    retag: bool
    parse: bool
    field: str | Sequence[str] | None


class SearchOptions(CorpusOptions, total=False):
    """The keywords that narrow a search, besides those of `Corpus`."""

    where: str | Sequence[str] | Mapping[str, Any] | None
    inventory: InventorySource | None
    coded: Paths | None
    context: int


def as_list(value: Any) -> list[Any]:
    """Return a list of what was given as one value, as several, or as None."""
    return [] if value is None else [value] if isinstance(value, str | Path) else list(value)


def as_conditions(fields: Mapping[str, Any]) -> Iterator[str]:
    """Yield the conditions of `--where` for a mapping, in which a list is a choice and a pair of numbers a range."""
    for name, wanted in fields.items():
        if isinstance(wanted, range):
            wanted = (wanted.start, wanted.stop - 1)
        if isinstance(wanted, tuple) and len(wanted) == 2 and not any(isinstance(end, str) for end in wanted):
            wanted = "..".join("" if end is None else str(end) for end in wanted)
        choices = wanted if isinstance(wanted, list | tuple | set) else [wanted]
        yield from (f"{name}={choice}" for choice in choices)


def as_documents(texts: Any, text_column: str) -> Iterator[Document]:
    """Yield a document for one text, for each of several, or for each row of a DataFrame or a dataset."""
    if hasattr(texts, "itertuples"):
        texts = texts.to_dict("records")
    if isinstance(texts, Path | Mapping):
        kind = "a path. Pass it to Corpus itself" if isinstance(texts, Path) else "a mapping. Pass one split, or rows"
        raise CorpusError(f"Texts were expected, and this is {kind}.")
    for number, row in enumerate(as_list(texts)):
        fields = dict(row) if isinstance(row, Mapping) else {text_column: row}
        text = fields.pop(text_column, None)
        if not isinstance(text, str):
            raise CorpusError(f'Row {number} is not a text. Pass strings, or rows with a "{text_column}" column.')
        given_id = plain_value(fields.pop("id", None))
        id = f"#{number}" if given_id is None else str(given_id)
        metadata = {name: plain_value(value) for name, value in fields.items()}
        yield Document(id, plain_value(text), id.partition("#")[0] or id, metadata=metadata)


def as_frame(rows: Iterable[Any], columns: Sequence[str], figures: Mapping[str, Any] | None = None) -> "pd.DataFrame":
    """Return rows as a DataFrame, with some figures in its `attrs`. Mappings may have further columns."""
    import pandas as pd

    rows = list(rows)
    frame = pd.DataFrame(rows, columns=None if rows and isinstance(rows[0], Mapping) else list(columns))
    frame.attrs = dict(figures or {})
    return frame


def frame_with_metadata(groups: Iterable[tuple[Any, Mapping[str, Any]]], columns: Sequence[str]) -> "pd.DataFrame":
    """Return a DataFrame of groups of rows, each of which comes with the metadata that its rows share."""
    rows = (with_metadata(dict(zip(columns, row, strict=True)), metadata) for own, metadata in groups for row in own)
    return as_frame(rows, columns)
