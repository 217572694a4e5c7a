"""Tokenizing and matching, done once and stored."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np
import pyarrow as pa
from datasets import Dataset, DatasetDict
from datasets.fingerprint import Hasher
from tokenizers import Tokenizer

from coelm import __version__
from coelm.data.spans import COLUMNS, LONGEST, Spans
from coelm.errors import CorpusError, StorageError
from coelm.grammar.inventory import Inventory
from coelm.parsing.taggers import check_language, load_tagger

STAMP = "Annotated by coelm for tokenizer "
_CHARACTERS_AT_ONCE = 250_000


def annotate(
    dataset: Dataset | DatasetDict,
    tokenizer: Any,
    inventory: Inventory,
    *,
    text_column: str = "text",
    tagger: str | None = None,
    **options: Any,
) -> Dataset | DatasetDict:
    """Add each text's tokens and constructs to a dataset. `options`, such as `num_proc`, go to `datasets.map`."""
    if isinstance(dataset, DatasetDict):
        parts = dataset.items()
        return DatasetDict(
            {k: annotate(v, tokenizer, inventory, text_column=text_column, tagger=tagger, **options) for k, v in parts}
        )
    if not isinstance(dataset, Dataset):
        raise CorpusError(
            f"annotate takes a datasets.Dataset, not a {type(dataset).__name__}. "
            'Try Dataset.from_dict({"text": texts}).'
        )
    if text_column not in dataset.column_names:
        raise CorpusError(
            f'The dataset has no column "{text_column}". It has: {", ".join(dataset.column_names)}. Pass text_column.'
        )
    annotator = Annotator(tokenizer, inventory, tagger or inventory.tagger, text_column)
    identity = [dataset._fingerprint, tokenizer.fingerprint, annotator.tagger, text_column, __version__, options]
    options = {"desc": "Annotating", "new_fingerprint": Hasher.hash(identity), **options}
    annotated = dataset.with_format("arrow").map(annotator, batched=True, **options).with_format(None)
    annotated.info.description = STAMP + tokenizer.fingerprint
    return annotated


def check_pair(tokenizer: Any, inventory: Inventory) -> None:
    theirs = getattr(tokenizer, "inventory_fingerprint", None)
    if theirs != inventory.fingerprint:
        has = f"the tokens of inventory {theirs}" if theirs else "no construction tokens"
        raise StorageError(
            f"The tokenizer {tokenizer.name_or_path} has {has}, and this inventory is {inventory.fingerprint}. "
            "Build it with CxgTokenizer.from_base(base, inventory), or name the inventory that it was built for."
        )


class Annotator:
    """Adds the stored columns to an Arrow table. It stays in arrays from the text to Arrow."""

    def __init__(self, tokenizer: Any, inventory: Inventory, tagger: str, text_column: str = "text") -> None:
        check_pair(tokenizer, inventory)
        inventory.check_tagger(tagger)
        self.backend = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        self.backend.no_padding()
        self.backend.no_truncation()
        self.matcher, self.tagger, self.text_column = inventory.matcher, tagger, text_column
        self.id_type = np.uint16 if len(inventory) <= 1 << 16 else np.uint32

    def __call__(self, table: pa.Table) -> pa.Table:
        texts = [text or "" for text in table[self.text_column].to_pylist()]
        check_language(texts, self.tagger)
        batch = np.cumsum([len(text) for text in texts]) // _CHARACTERS_AT_ONCE
        cuts = [0, *(np.flatnonzero(np.diff(batch)) + 1), len(texts)]
        parts = [self._annotate(texts[start:end]) for start, end in pairwise(cuts)]
        table = table.drop_columns([name for name in COLUMNS if name in table.column_names])
        for name, arrays in zip(COLUMNS, zip(*parts, strict=True), strict=True):
            table = table.append_column(name, pa.concat_arrays(arrays))
        return table

    def _annotate(self, texts: Sequence[str]) -> list[pa.ListArray]:
        tagged = load_tagger(self.tagger).tag_texts(texts)
        words, matches = tagged.words, self.matcher.match(tagged)
        self.backend.encode_special_tokens = True  # here, because pickling for a worker forgets it
        encodings = self.backend.encode_batch(texts, add_special_tokens=False)
        firsts = np.cumsum([0, *map(len, encodings)])
        ids = np.fromiter(chain.from_iterable(e.ids for e in encodings), np.int32, firsts[-1])
        pairs = chain.from_iterable(e.offsets for e in encodings)
        offsets = np.fromiter(chain.from_iterable(pairs), np.int64, 2 * firsts[-1]).reshape(-1, 2)
        offsets += np.repeat(words.origins, np.diff(firsts))[:, None]

        starts, ends = project(words.starts[matches.starts], words.ends[matches.ends - 1], offsets)
        kept = (starts < ends) & (ends - starts <= LONGEST)
        spans = Spans(starts[kept], (ends - starts)[kept], matches.patterns[kept].astype(self.id_type))
        return [pa.ListArray.from_arrays(firsts.astype(np.int32), ids), *spans.pack(firsts)]


def project(starts: np.ndarray, ends: np.ndarray, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The tokens that hold each span of characters, widened so that no edge falls inside a character."""
    places = np.arange(len(offsets) + 1)
    between = np.ones(len(places), bool)  # the bytes of one character can be several tokens, with its offsets
    between[1:-1] = offsets[1:, 0] >= offsets[:-1, 1]
    back = np.maximum.accumulate(np.where(between, places, 0))
    onward = np.minimum.accumulate(np.where(between, places, len(places))[::-1])[::-1]
    return back[np.searchsorted(offsets[:, 1], starts, "right")], onward[np.searchsorted(offsets[:, 0], ends)]
