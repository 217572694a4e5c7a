"""The small networks that are trained on top of frozen states or word vectors."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from coelm.modeling_coelm import IGNORED

_WIDTH = 256


def _judged(logits: Tensor, labels: Tensor | None) -> dict[str, Tensor]:
    return {"logits": logits} if labels is None else {"loss": nn.functional.cross_entropy(logits, labels)}


class FrozenPairHead(nn.Module):
    """The head of the frozen pair probe (§4.2)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.layers = nn.Sequential()
        for before, after in pairwise([width, *[_WIDTH] * 6]):
            self.layers.extend([nn.Dropout(0.1), nn.Linear(before, after), nn.LayerNorm(after), nn.GELU()])
        self.layers.append(nn.Linear(_WIDTH, 2))

    def forward(self, states: Tensor, labels: Tensor | None = None) -> dict[str, Tensor]:
        return _judged(self.layers(states), labels)


class BiLstm(nn.Module):
    """Reads each sentence of a pair by itself, on fixed word vectors, and compares the two."""

    def __init__(self, vectors: Tensor) -> None:
        super().__init__()
        self.words = nn.Embedding.from_pretrained(vectors)
        self.lstm = nn.LSTM(vectors.shape[1], _WIDTH // 2, batch_first=True, bidirectional=True)
        self.compare = nn.Sequential(nn.Dropout(0.1), nn.Linear(4 * _WIDTH, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, 2))

    def forward(self, first: Tensor, second: Tensor, labels: Tensor | None = None) -> dict[str, Tensor]:
        u, v = self._read(first), self._read(second)
        return _judged(self.compare(torch.cat([u, v, (u - v).abs(), u * v], 1)), labels)

    def _read(self, words: Tensor) -> Tensor:
        packed = pack_padded_sequence(self.words(words), words.count_nonzero(1).cpu(), True, enforce_sorted=False)
        return pad_packed_sequence(self.lstm(packed)[0], True, -torch.inf)[0].amax(1)


class EdgeHead(nn.Module):
    """Tenney et al.'s: a projection and attention within each span, then two layers, and a sigmoid for each label."""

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
        """`spans` has, for each row, target and span, its first token and the one after its last."""
        places, pooled = torch.arange(states.shape[1], device=states.device), []
        for project, attend, span in zip(self.project, self.attend, spans.unbind(2), strict=True):
            own, inside = project(states.float()), (span[..., :1] <= places) & (places < span[..., 1:])
            pooled.append(torch.where(inside, attend(own).mT, -1e9).softmax(-1) @ own)
        logits = self.classify(torch.cat(pooled, -1))
        if labels is None:
            return {"logits": logits}
        real = labels != IGNORED
        return {"loss": nn.functional.binary_cross_entropy_with_logits(logits[real], labels[real].float())}
