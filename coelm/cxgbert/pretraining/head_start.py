"""Sets a new BERT's first weights so that it needs far fewer steps to learn its two objectives.

To guess a masked word, a model must look at the words nearby. To tell whether two segments belong together, it must
notice the tokens that both have. From random weights, a small BERT takes very long to find either. So we build in
these ways of looking. What they say about the answer is still left to learn.
"""

from typing import Any

import torch

_SEGMENT, _SHARED, _FIRST_PLACE = range(3)
"""These dimensions of a state hold its segment, whether the other segment has its token too, and then its position."""
_OWN_LOGIT = 8.0
"""About how large a head's attention logit is between two tokens that are alike in what it reads."""
_LONGEST_WAVE = 100
_GAIN = 2.0


@torch.no_grad()
def give_head_start(model: Any) -> None:
    """Change the weights of a BERT with at least two layers, each with at least two heads."""
    layers = model.bert.encoder.layer
    places, tokens = _divide_embeddings(model.bert.embeddings, model.config.initializer_range)
    for layer in layers:
        _attend_to_likes(layer.attention.self, 0, places)
    _attend_to_likes(layers[0].attention.self, 1, tokens)
    _mark_shared_tokens(layers[0])
    _count_shared_tokens(layers[1].attention)


def _divide_embeddings(embeddings: Any, scale: float) -> tuple[slice, slice]:
    """Give segments, positions and tokens dimensions of their own, and return those of the last two."""
    positions, segments = embeddings.position_embeddings.weight, embeddings.token_type_embeddings.weight
    length, width = positions.shape
    waves = width // 8
    places = slice(_FIRST_PLACE, _FIRST_PLACE + 2 * waves)
    angles = torch.arange(length)[:, None] / _LONGEST_WAVE ** (torch.arange(waves) / waves)
    positions.zero_()
    positions[:, places] = 2**0.5 * scale * torch.cat([angles.sin(), angles.cos()], 1)
    segments.zero_()
    segments[:, _SEGMENT] = _GAIN * scale * torch.tensor([-1, 1])
    embeddings.word_embeddings.weight[:, : places.stop] = 0
    return places, slice(places.stop, width)


def _attend_to_likes(attention: Any, head: int, dimensions: slice) -> None:
    """Make a head's keys equal its queries, so that it attends to the tokens that are like its own in some part."""
    size = attention.attention_head_size
    weights = torch.zeros(size, attention.all_head_size)
    weights[:, dimensions].normal_()
    weights *= (_OWN_LOGIT * size**0.5) ** 0.5 / weights.norm()
    rows = slice(head * size, (head + 1) * size)
    attention.query.weight[rows] = weights
    attention.key.weight[rows] = weights


def _mark_shared_tokens(layer: Any) -> None:
    """Take the segment of a token's copies from its own, and mark the token if anything is left."""
    channel = layer.attention.self.attention_head_size
    _connect(layer.attention.self.value, _SEGMENT, channel, 1)
    _connect(layer.attention.output.dense, channel, _SEGMENT, -1)
    layer.attention.output.dense.weight[_SHARED] = 0
    layer.output.dense.weight[_SHARED] = 0
    for unit, sign in enumerate((1, -1)):
        _connect(layer.intermediate.dense, _SEGMENT, unit, sign * _GAIN)
        layer.output.dense.weight[_SHARED, unit] = 1


def _count_shared_tokens(attention: Any) -> None:
    """Let the second head attend to all tokens alike, and bring the mean of their marks to each, [CLS] included."""
    channel = attention.self.attention_head_size
    attention.self.query.weight[channel : 2 * channel] = 0
    _connect(attention.self.value, _SHARED, channel, _GAIN)
    _connect(attention.output.dense, channel, _SHARED, _GAIN)


def _connect(linear: Any, source: int, target: int, weight: float) -> None:
    """Make one output of a linear layer read one input alone."""
    linear.weight[target] = 0
    linear.weight[target, source] = weight
