"""Annotates texts with their tokens and constructs. This is done once, so that training need not tokenize or match."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from datasets import Dataset, DatasetDict, IterableDataset, IterableDatasetDict
from datasets.fingerprint import Hasher
from tokenizers import Tokenizer

from coelm import __version__
from coelm.data.spans import COLUMNS, MAX_TOKENS_IN_AN_ENTRY, Spans
from coelm.errors import CorpusError, StorageError
from coelm.inventory.inventory import Inventory
from coelm.parser.taggers import tag_batch, tagger_version
from coelm.reading.documents import Document, batches

DESCRIPTION_PREFIX = "Annotated by coelm for tokenizer "
"""An annotated dataset's description is this text followed by its tokenizer's fingerprint."""

_CHARACTERS_AT_ONCE = 250_000

AnyDataset: TypeAlias = Dataset | DatasetDict | IterableDataset | IterableDatasetDict


def annotate_dataset(
    dataset: AnyDataset,
    tokenizer: Any,
    inventory: Inventory,
    *,
    text_column: str = "text",
    tagger: str | None = None,
    **options: Any,
) -> AnyDataset:
    """Do the work of `coelm.annotate`, which explains the arguments."""
    if isinstance(dataset, DatasetDict | IterableDatasetDict):
        splits = {
            name: annotate_dataset(split, tokenizer, inventory, text_column=text_column, tagger=tagger, **options)
            for name, split in dataset.items()
        }
        return type(dataset)(splits)
    if not isinstance(dataset, Dataset | IterableDataset):
        raise CorpusError(
            f"annotate takes a datasets.Dataset, not a {type(dataset).__name__}. "
            'Try Dataset.from_dict({"text": texts}).'
        )
    if dataset.column_names is not None:  # A stream may not know its columns before it is read.
        _check_text_column(dataset.column_names, text_column)
    tagger = tagger or inventory.tagger
    inventory.check_tagger(tagger)
    annotator = Annotator(tokenizer, inventory, tagger, text_column)
    if isinstance(dataset, Dataset):
        # datasets finds a cached result by its fingerprint, so the fingerprint covers all that decides the result.
        tools = [
            tokenizer.fingerprint,
            annotator.backend.to_str(),
            tagger_version(tagger),
            tagger,
            __version__,
        ]
        fingerprint = Hasher.hash([dataset._fingerprint, tools, text_column, options])
        options = {"desc": "Annotating", "new_fingerprint": fingerprint, **options}
    annotated = dataset.with_format("arrow").map(annotator, **{"batched": True, **options}).with_format(None)
    annotated.info.description = DESCRIPTION_PREFIX + tokenizer.fingerprint
    return annotated


def _check_text_column(columns: Sequence[str], text_column: str) -> None:
    if text_column not in columns:
        raise CorpusError(f'The dataset has no column "{text_column}". It has: {", ".join(columns)}. Pass text_column.')


def check_tokenizer(tokenizer: Any, inventory: Inventory) -> None:
    """Refuse a tokenizer that was not built for this inventory."""
    built_for = getattr(tokenizer, "inventory_fingerprint", None)
    if built_for != inventory.fingerprint:
        contents = f"the tokens of inventory {built_for}" if built_for else "no construction tokens"
        raise StorageError(
            f"The tokenizer {tokenizer.name_or_path} has {contents}, and this inventory is {inventory.fingerprint}. "
            "Build it with CxgTokenizer.from_base(base, inventory), or name the inventory that it was built for."
        )


class Annotator:
    """Adds tokens and constructs to an Arrow table of texts. It works on arrays, with no object for each construct."""

    def __init__(self, tokenizer: Any, inventory: Inventory, tagger: str, text_column: str = "text") -> None:
        check_tokenizer(tokenizer, inventory)
        # The backend is copied, so that the caller's tokenizer keeps its padding and truncation.
        self.backend = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        self.backend.no_padding()
        self.backend.no_truncation()
        self.inventory = inventory
        self.tagger = tagger
        self.text_column = text_column
        self.id_type = np.uint16 if len(inventory) <= 1 << 16 else np.uint32

    def __call__(self, table: pa.Table) -> pa.Table:
        """Return the table with the `COLUMNS` appended. They replace any columns that have their names."""
        _check_text_column(table.column_names, self.text_column)
        documents = [Document("", text or "") for text in table[self.text_column].to_pylist()]
        table = table.drop_columns([name for name in COLUMNS if name in table.column_names])
        for name, column in self.columns(documents).items():
            table = table.append_column(name, column)
        return table

    def columns(self, documents: Sequence[Document]) -> dict[str, pa.ListArray]:
        """Return each of the `COLUMNS` by its name, with a row for each document."""
        parts = [self._annotate(batch) for batch in batches(documents, _CHARACTERS_AT_ONCE)]
        return {name: pa.concat_arrays([part[number] for part in parts]) for number, name in enumerate(COLUMNS)}

    def _annotate(self, batch: Sequence[Document]) -> list[pa.ListArray]:
        """Return an array for each of the `COLUMNS`, with a row for each document."""
        tagged = tag_batch(batch, self.tagger, not batch[0].has_tags, self.inventory.needs)
        matches = self.inventory.match(batch, tagged)
        ids, offsets, document_bounds = self._tokenize([document.text for document in batch])
        # The offsets of both the words and the tokens are made to count through the documents' joined texts.
        origins = np.cumsum([0, *(len(document.text) + 1 for document in batch[:-1])])
        word_starts, word_ends = np.add(matches.offsets, np.repeat(origins, np.diff(tagged.words.documents)))
        offsets += np.repeat(origins, np.diff(document_bounds))[:, None]

        starts, ends = token_spans(word_starts[matches.starts], word_ends[matches.ends - 1], offsets)
        lengths = ends - starts
        storable = (lengths > 0) & (lengths <= MAX_TOKENS_IN_AN_ENTRY)
        spans = Spans(starts[storable], lengths[storable], matches.ids[storable].astype(self.id_type))
        return [pa.ListArray.from_arrays(document_bounds.astype(np.int32), ids), *spans.pack(document_bounds)]

    def _tokenize(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the ids of all the texts' tokens, the tokens' offsets, and the bounds between the texts.

        The offsets have shape (tokens, 2), and give each token's start and end in the characters of its own text.
        The bounds hold the index of each text's first token, and then the number of tokens.
        """
        # This keeps a typed special token as text. It is set each time, because pickling for a worker forgets it.
        self.backend.encode_special_tokens = True
        encodings = self.backend.encode_batch(texts, add_special_tokens=False)
        bounds = np.cumsum([0, *map(len, encodings)])
        count = bounds[-1]
        ids = np.fromiter(chain.from_iterable(encoding.ids for encoding in encodings), np.int32, count)
        pairs = chain.from_iterable(encoding.offsets for encoding in encodings)
        offsets = np.fromiter(chain.from_iterable(pairs), np.int64, 2 * count).reshape(-1, 2)
        return ids, offsets, bounds


def token_spans(starts: np.ndarray, ends: np.ndarray, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Convert spans of characters to spans of tokens, and return each span's first token and the one after its last.

    `offsets` has shape (tokens, 2), and gives each token's start and end in characters. A span gets every token that
    overlaps it, and is then widened so that neither of its edges falls inside a character.
    """
    # Edge i lies just before token i. The bytes of one character can be several tokens, which all have that
    # character's offsets, so an edge between tokens that overlap is inside a character.
    edges = np.arange(len(offsets) + 1)
    between_characters = np.ones(len(edges), bool)
    between_characters[1:-1] = offsets[1:, 0] >= offsets[:-1, 1]
    widened_left = np.maximum.accumulate(np.where(between_characters, edges, 0))
    widened_right = np.minimum.accumulate(np.where(between_characters, edges, len(edges))[::-1])[::-1]

    first_tokens = np.searchsorted(offsets[:, 1], starts, "right")
    end_tokens = np.searchsorted(offsets[:, 0], ends)
    return widened_left[first_tokens], widened_right[end_tokens]
