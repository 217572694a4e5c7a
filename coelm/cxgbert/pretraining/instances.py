"""Draws BERT's training rows: two segments of text, from one document or from two, with some tokens masked."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from coelm.cxgbert.data.documents import Documents
from coelm.modeling_coelm import IGNORED
from coelm.progress import progress_bar
from coelm.settings import BertSettings

_SENTENCES_PER_BATCH = 5000

_SPECIAL_TOKENS_PER_ROW = 3
"""A row is [CLS], the first segment, [SEP], the second segment and [SEP]."""

_NOT_NEXT = 1
"""BERT's label for a second segment from another document. The label is 0 if the second follows the first."""


class SentenceTokens:
    """Gives a sentence's token ids by its id. Each sentence is tokenized once, however many documents hold it."""

    def __init__(self, texts: Sequence[str], tokenizer: Any) -> None:
        options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        batches = []
        for start in progress_bar("tokenizing", range(0, len(texts), _SENTENCES_PER_BATCH)):
            encoded = tokenizer(texts[start : start + _SENTENCES_PER_BATCH], **options)
            batches.append(pa.array(encoded.input_ids, pa.large_list(pa.int32())))
        lists = pa.concat_arrays(batches)
        self.ids = lists.values.to_numpy()
        self.bounds = lists.offsets.to_numpy()

    def __getitem__(self, sentence: int) -> list[int]:
        return self.ids[self.bounds[sentence] : self.bounds[sentence + 1]].tolist()


class Instances:
    """A dataset of `rows` training rows, each drawn when it is asked for.

    A row depends only on its index and the seed, so workers, processes and resumed runs agree.

    A boundary is the point between two neighbouring sentences of a document. The boundaries are numbered through the
    whole corpus. A row's first segment ends at a boundary. In half of the rows the second segment starts at the same
    boundary, and in the rest at a boundary of another document. A document of one sentence has no boundary, and
    teaches only masked words.
    """

    def __init__(
        self, documents: Documents, tokens: SentenceTokens, tokenizer: Any, settings: BertSettings, rows: int, seed: int
    ) -> None:
        self.documents = documents
        self.tokens = tokens
        self.settings = settings
        self.rows = rows
        self.seed = seed

        self.cls_id = tokenizer.cls_token_id
        self.sep_id = tokenizer.sep_token_id
        self.pad_id = tokenizer.pad_token_id
        self.mask_id = tokenizer.mask_token_id
        self.vocab_size = len(tokenizer)

        sizes = np.diff(documents.bounds)
        self.boundaries_before = np.cumsum([0, *np.maximum(sizes - 1, 0)])
        """The number of boundaries before each document, followed by the number in the whole corpus."""
        self.lone_positions = documents.bounds[:-1][sizes == 1]
        """The positions in `documents.sentences` of the sentences that are a whole document."""
        self.usable = np.count_nonzero(sizes > 1) > 1
        """Whether rows can be drawn, which takes two documents that have a boundary."""

    def __len__(self) -> int:
        return self.rows

    def __getitem__(self, index: int) -> dict[str, Any]:
        """Return the model's arguments for one row. Each array has `settings.max_length` entries."""
        index = range(self.rows)[index]  # This raises the IndexError that ends an iteration.
        rng = np.random.default_rng([self.seed, index])
        first, second, next_label = self.segments(rng)

        length = self.settings.max_length
        unpadded = [self.cls_id, *first, self.sep_id, *second, self.sep_id]
        ids = np.array(unpadded + [self.pad_id] * (length - len(unpadded)))

        positions = np.arange(length)
        middle_sep = len(first) + 1
        last_sep = len(unpadded) - 1
        text_positions = np.flatnonzero((positions > 0) & (positions < last_sep) & (positions != middle_sep))
        labels = self._mask(ids, text_positions, rng)
        return {
            "input_ids": ids,
            "token_type_ids": ((positions > middle_sep) & (positions <= last_sep)).astype(np.int64),
            "attention_mask": (positions <= last_sep).astype(np.int64),
            "labels": labels,
            "next_sentence_label": next_label,
        }

    def _mask(self, ids: np.ndarray, text_positions: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Choose the tokens to predict among `text_positions`, hide them in `ids`, and return the row's labels.

        A label is the original token at a chosen position, and IGNORED elsewhere.
        """
        count = max(1, round(len(text_positions) * self.settings.masked))
        chosen = rng.permutation(text_positions)[:count]
        labels = np.full(len(ids), IGNORED)
        labels[chosen] = ids[chosen]

        # As in BERT, 80% of the chosen tokens become [MASK], 10% become a random token, and 10% stay.
        draws = rng.random(len(chosen))
        random_tokens = rng.integers(self.vocab_size, size=len(chosen))
        ids[chosen] = np.select([draws < 0.8, draws < 0.9], [self.mask_id, random_tokens], ids[chosen])
        return labels

    def segments(self, rng: np.random.Generator) -> tuple[list[int], list[int], int]:
        """Return the token ids of two segments that fit into a row together, and BERT's next-sentence label.

        The label is 0 if the second segment follows the first, and 1 if it comes from another document. It is IGNORED
        if the first segment is a document of one sentence.
        """
        room = self.settings.max_length - _SPECIAL_TOKENS_PER_ROW
        first_length = int(rng.integers(1, room))

        # One draw picks either a boundary or a lone sentence, so that all of them are equally likely.
        boundary_count = self.boundaries_before[-1]
        drawn = int(rng.integers(boundary_count + len(self.lone_positions)))
        if drawn < boundary_count:
            first = self._tokens_before(drawn, first_length)
            label = int(rng.integers(2))
            second_boundary = self._boundary_in_another_document(drawn, rng) if label == _NOT_NEXT else drawn
        else:
            position = self.lone_positions[drawn - boundary_count]
            first = self.tokens[self.documents.sentences[position]]
            label = IGNORED
            second_boundary = int(rng.integers(boundary_count))
        second = self._tokens_after(second_boundary, max(1, room - len(first)))

        # If the two don't fit, the longer one is cut first, at the end that is far from the other segment.
        first_kept = min(len(first), max(room // 2, room - len(second)))
        return first[len(first) - first_kept :], second[: room - first_kept], label

    def _tokens_before(self, boundary: int, min_length: int) -> list[int]:
        """Return the tokens of whole sentences before the boundary, back to `min_length` or the document's start."""
        document, position = self._locate(boundary)
        tokens: list[int] = []
        while position >= self.documents.bounds[document] and len(tokens) < min_length:
            tokens = self.tokens[self.documents.sentences[position]] + tokens
            position -= 1
        return tokens

    def _tokens_after(self, boundary: int, min_length: int) -> list[int]:
        """Return the tokens of whole sentences after the boundary, until `min_length` or the document's end."""
        document, position_before = self._locate(boundary)
        position = position_before + 1
        tokens: list[int] = []
        while position < self.documents.bounds[document + 1] and len(tokens) < min_length:
            tokens += self.tokens[self.documents.sentences[position]]
            position += 1
        return tokens

    def _boundary_in_another_document(self, boundary: int, rng: np.random.Generator) -> int:
        """Return a random boundary from outside the document that has this one."""
        document, _ = self._locate(boundary)
        start, end = self.boundaries_before[document : document + 2]
        boundary_count = self.boundaries_before[-1]
        count_elsewhere = boundary_count - (end - start)
        # Counting on from the document's end, and round past the corpus's end, reaches every other boundary.
        return int(end + rng.integers(count_elsewhere)) % boundary_count

    def _locate(self, boundary: int) -> tuple[int, int]:
        """Return the boundary's document, and the position in `documents.sentences` of the sentence before it."""
        document = int(self.boundaries_before.searchsorted(boundary, "right")) - 1
        return document, self.documents.bounds[document] + boundary - self.boundaries_before[document]
