"""The small networks that are trained on top of frozen states or word vectors.

Each one's `forward` returns {"loss": the mean loss} if it is given labels, and otherwise {"logits": the logits}.
"""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from coelm.modeling_coelm import IGNORED

_WIDTH = 256
"""The width of every hidden layer. The paper gives none."""

_FROZEN_HIDDEN_LAYERS = 6
"""With the output layer, these make the paper's seven."""

_OUTSIDE_SPAN = -1e9
"""The attention score of a token outside a span. It is finite, or the empty spans of padding would give NaN."""


def _logits_or_loss(logits: Tensor, labels: Tensor | None) -> dict[str, Tensor]:
    return {"logits": logits} if labels is None else {"loss": nn.functional.cross_entropy(logits, labels)}


class FrozenPairHead(nn.Module):
    """Tells from one state of a frozen model whether a pair of sentences shares a construction (CxGBERT, §4.2)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        widths = [width] + [_WIDTH] * _FROZEN_HIDDEN_LAYERS
        self.layers = nn.Sequential()
        for inputs, outputs in pairwise(widths):
            self.layers.extend([nn.Dropout(0.1), nn.Linear(inputs, outputs), nn.LayerNorm(outputs), nn.GELU()])
        self.layers.append(nn.Linear(_WIDTH, 2))

    def forward(self, states: Tensor, labels: Tensor | None = None) -> dict[str, Tensor]:
        """Return the loss, or logits of shape (pairs, 2), for `states` of shape (pairs, width)."""
        return _logits_or_loss(self.layers(states), labels)


class BiLstm(nn.Module):
    """Reads each sentence of a pair by itself, and compares the two. `vectors` has a fixed row for each word id."""

    def __init__(self, vectors: Tensor) -> None:
        super().__init__()
        self.words = nn.Embedding.from_pretrained(vectors)
        self.lstm = nn.LSTM(vectors.shape[1], _WIDTH // 2, batch_first=True, bidirectional=True)
        self.compare = nn.Sequential(nn.Dropout(0.1), nn.Linear(4 * _WIDTH, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, 2))

    def forward(self, first: Tensor, second: Tensor, labels: Tensor | None = None) -> dict[str, Tensor]:
        """Return the loss, or logits of shape (pairs, 2). `first` and `second` are word ids, padded with 0."""
        u = self._encode(first)
        v = self._encode(second)
        features = torch.cat([u, v, (u - v).abs(), u * v], 1)
        return _logits_or_loss(self.compare(features), labels)

    def _encode(self, words: Tensor) -> Tensor:
        """Return the maximum of the LSTM's states over each sentence's words, of shape (sentences, `_WIDTH`)."""
        lengths = words.count_nonzero(1).cpu()
        packed = pack_padded_sequence(self.words(words), lengths, batch_first=True, enforce_sorted=False)
        packed_states, _ = self.lstm(packed)
        states, _ = pad_packed_sequence(packed_states, batch_first=True, padding_value=-torch.inf)
        return states.amax(1)


class EdgeHead(nn.Module):
    """The edge probe of Tenney et al. (2019), for targets with so many `spans` and a choice of so many `labels`.

    It projects the states and pools them by attention within each span. Two layers then give a logit for each label.
    Each logit has a sigmoid of its own, so a target may have any number of labels.
    """

    def __init__(self, width: int, spans: int, labels: int) -> None:
        super().__init__()
        self.project = nn.ModuleList(nn.Linear(width, _WIDTH) for _ in range(spans))
        self.attend = nn.ModuleList(nn.Linear(_WIDTH, 1) for _ in range(spans))
        self.classify = nn.Sequential(
            nn.Linear(spans * _WIDTH, _WIDTH),
            nn.Tanh(),
            nn.LayerNorm(_WIDTH),
            nn.Dropout(0.3),
            nn.Linear(_WIDTH, labels),
        )

    def forward(self, states: Tensor, spans: Tensor, labels: Tensor | None = None) -> dict[str, Tensor]:
        """Return the loss, or logits of shape (sentences, targets, labels).

        `states` has the shape (sentences, tokens, width). `spans` has the shape (sentences, targets, spans, 2), and
        holds each span's first token and the one after its last. `labels` is shaped like the logits, and holds 1 for
        a right label, 0 for a wrong one, and IGNORED for padding.
        """
        positions = torch.arange(states.shape[1], device=states.device)
        pooled = []
        for project, attend, span in zip(self.project, self.attend, spans.unbind(2), strict=True):
            projected = project(states.float())
            starts = span[..., :1]
            ends = span[..., 1:]
            inside = (starts <= positions) & (positions < ends)  # The shape is (sentences, targets, tokens).
            attention = torch.where(inside, attend(projected).mT, _OUTSIDE_SPAN).softmax(-1)
            pooled.append(attention @ projected)
        logits = self.classify(torch.cat(pooled, -1))
        if labels is None:
            return {"logits": logits}
        real = labels != IGNORED
        return {"loss": nn.functional.binary_cross_entropy_with_logits(logits[real], labels[real].float())}
