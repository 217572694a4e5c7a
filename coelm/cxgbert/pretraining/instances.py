"""BERT's training rows: two segments, from one document or from two, with some tokens masked."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from coelm.cxgbert.data.documents import Documents
from coelm.modeling_coelm import IGNORED
from coelm.progress import bar
from coelm.settings import BertSettings

_AT_ONCE = 5000


class SentenceTokens:
    """Each sentence is tokenized once, however many documents hold it."""

    def __init__(self, texts: Sequence[str], tokenizer: Any) -> None:
        options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        parts = [
            pa.array(tokenizer(texts[start : start + _AT_ONCE], **options).input_ids, pa.large_list(pa.int32()))
            for start in bar("tokenizing", range(0, len(texts), _AT_ONCE))
        ]
        lists = pa.concat_arrays(parts)
        self.ids, self.bounds = lists.values.to_numpy(), lists.offsets.to_numpy()

    def __getitem__(self, sentence: int) -> list[int]:
        return self.ids[self.bounds[sentence] : self.bounds[sentence + 1]].tolist()


class Instances:
    """A row follows from its index and the seed, so workers, processes and resumed runs agree.

    Both segments meet at a joint between two sentences of a document. In half of the rows the second comes from
    another document's joint. A document of one sentence has no joint, and teaches only masked words.
    """

    def __init__(
        self, documents: Documents, tokens: SentenceTokens, tokenizer: Any, settings: BertSettings, rows: int, seed: int
    ) -> None:
        self.documents, self.tokens, self.settings, self.rows, self.seed = documents, tokens, settings, rows, seed
        self.special = tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id, tokenizer.mask_token_id
        self.vocabulary = len(tokenizer)
        sizes = np.diff(documents.bounds)
        self.joints = np.cumsum([0, *np.maximum(sizes - 1, 0)])
        """Those before each document."""
        self.lone = documents.bounds[:-1][sizes == 1]
        self.usable = np.count_nonzero(sizes > 1) > 1

    def __len__(self) -> int:
        return self.rows

    def __getitem__(self, index: int) -> dict[str, Any]:
        rng, length = np.random.default_rng([self.seed, range(self.rows)[index]]), self.settings.max_length
        first, second, label = self.segments(rng)
        opening, separator, padding, mask = self.special
        ids = np.array([opening, *first, separator, *second, separator] + [padding] * length)[:length]
        places, used = np.arange(length), len(first) + len(second) + 3
        words = np.flatnonzero((places > 0) & (places < used - 1) & (places != len(first) + 1))
        chosen = rng.permutation(words)[: max(1, round(len(words) * self.settings.masked))]
        labels, luck = np.full(length, IGNORED), rng.random(len(chosen))
        labels[chosen] = ids[chosen]
        ids[chosen] = np.select(
            [luck < 0.8, luck < 0.9], [mask, rng.integers(self.vocabulary, size=len(chosen))], ids[chosen]
        )
        return {
            "input_ids": ids,
            "token_type_ids": ((places > len(first) + 1) & (places < used)).astype(np.int64),
            "attention_mask": (places < used).astype(np.int64),
            "labels": labels,
            "next_sentence_label": label,
        }

    def segments(self, rng: np.random.Generator) -> tuple[list[int], list[int], int]:
        """And BERT's label: 0 if the second follows the first, and 1 if not."""
        room, (sentences, bounds) = self.settings.max_length - 3, self.documents
        share, joint = int(rng.integers(1, room)), int(rng.integers(self.joints[-1] + len(self.lone)))
        if joint >= self.joints[-1]:
            first, label = self.tokens[sentences[self.lone[joint - self.joints[-1]]]], IGNORED
            joint = int(rng.integers(self.joints[-1]))
        else:
            (document, place), first, label = self._place(joint), [], int(rng.integers(2))
            while place >= bounds[document] and len(first) < share:
                first, place = self.tokens[sentences[place]] + first, place - 1
            if label:
                low, high = self.joints[document : document + 2]
                joint = int(high + rng.integers(self.joints[-1] - (high - low))) % self.joints[-1]
        (document, place), second = self._place(joint), list[int]()
        while (place := place + 1) < bounds[document + 1] and len(second) < max(1, room - len(first)):
            second += self.tokens[sentences[place]]
        kept = min(len(first), max(room // 2, room - len(second)))  # the longer one is cut, at its far end
        return first[len(first) - kept :], second[: room - kept], label

    def _place(self, joint: int) -> tuple[int, int]:
        """A joint's document, and the place of the sentence before it."""
        document = int(self.joints.searchsorted(joint, "right")) - 1
        return document, self.documents.bounds[document] + joint - self.joints[document]
