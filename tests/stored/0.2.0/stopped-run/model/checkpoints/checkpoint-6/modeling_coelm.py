"""Defines CoELM, a Llama with construction tokens at the end of its vocabulary (Xu et al., ACL 2024).

This file is copied into every checkpoint, so it imports nothing of coelm but the configuration beside it.
"""

import inspect
import math
from dataclasses import dataclass
from typing import Any

import torch
from torch import nn
from transformers import DynamicCache, DynamicLayer, LlamaForCausalLM, LlamaModel, LlamaPreTrainedModel
from transformers.modeling_layers import GenericForSequenceClassification, GenericForTokenClassification
from transformers.modeling_outputs import CausalLMOutputWithPast
from transformers.utils import can_return_tuple

from .configuration_coelm import CoelmConfig

try:
    from transformers import initialization as init
except ImportError:  # transformers 4 lacks this module.
    from torch.nn import init

_CACHE = "cache" if "cache" in inspect.signature(LlamaModel.forward).parameters else "past_key_values"
"""The keyword by which this release's Llama takes its cache. It would ignore the other one without a word."""

IGNORED = -100
"""A label with this value adds nothing to the loss."""

_NO_TOKEN = -1
"""The pair memory uses this as the previous token where a text begins."""

# These primes define the pair memory's hash. With any others, a trained memory would look up the wrong rows.
_PREVIOUS_MULTIPLIER = 2_654_435_761
_CURRENT_MULTIPLIER = 805_459_861
_HASH_MODULUS = 2_147_483_647


def keep_documents_apart(config: Any, inputs: dict[str, Any]) -> dict[str, Any]:
    """Return a model's inputs, changed so that the documents which are packed into a row can't attend to each other.

    A document begins wherever `position_ids` don't go up by one. Inputs that use a cache or mask some tokens are
    not packed, and stay as they are.
    """
    positions = inputs.get("position_ids")
    has_cache = inputs.get("cache") is not None or inputs.get("past_key_values") is not None
    if positions is None or has_cache or inputs.get("use_cache"):
        return inputs
    # transformers looks for documents only if there is neither a cache nor a mask, and collators add a mask of ones.
    inputs = inputs | {"use_cache": False}
    mask = inputs.get("attention_mask")
    if mask is not None and not (mask.ndim == 2 and mask.all()):
        return inputs
    inputs["attention_mask"] = None
    if "flash" in (config._attn_implementation or "") and inputs.get("cu_seq_lens_q") is None:
        tokens = inputs["inputs_embeds"] if inputs.get("input_ids") is None else inputs["input_ids"]
        inputs |= _flash_attention_bounds(positions.expand(len(tokens), -1))
    return inputs


def _flash_attention_bounds(positions: torch.Tensor) -> dict[str, Any]:
    """Return the keywords that tell flash-attn where documents begin, given positions of shape (batch, length).

    transformers works these out by itself only for a batch of one row.
    """
    begins_document = positions.diff(prepend=positions[:, :1]) != 1
    starts = begins_document.flatten().nonzero()[:, 0]
    bounds = nn.functional.pad(starts, (0, 1), value=positions.numel()).int()
    longest = positions.shape[1]  # An upper limit is enough.
    return {"cu_seq_lens_q": bounds, "cu_seq_lens_k": bounds, "max_length_q": longest, "max_length_k": longest}


class PairMemory(nn.Module):
    """A table of embeddings, in which a token is looked up by a hash of itself and the token before it.

    The table starts at zero and draws no random number, so a model with it starts as the same model without it.
    """

    has_sparse_gradient = False
    """An optimizer that can update single rows of the table sets this."""

    def __init__(self, config: CoelmConfig) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.zeros(config.pair_memory, config.hidden_size))
        if config.pair_gate:
            self.gate = nn.Parameter(torch.zeros(config.hidden_size))
        self.depth = config.num_hidden_layers

    def forward(self, ids: torch.Tensor, previous: torch.Tensor) -> torch.Tensor:
        """Return the embedding of each pair, given the tokens' `ids` and the ids of the tokens before them.

        Both inputs have shape (batch, length), and the result has shape (batch, length, hidden_size).
        """
        hashes = ((previous.long() + 1) * _PREVIOUS_MULTIPLIER) ^ (ids.long() * _CURRENT_MULTIPLIER)
        rows = hashes % _HASH_MODULUS % len(self.table)
        return nn.functional.embedding(rows, self.table, sparse=self.has_sparse_gradient)

    def before_layer(self, layer: nn.Module, args: Any, kwargs: dict[str, Any]) -> Any:
        """Return a layer's arguments with the pairs' embeddings, `kwargs["recalled"]`, added to its hidden states.

        This is a forward pre-hook. The gate computes a weight between 0 and 2 for each embedding from its state.
        """
        states, *others = args
        normalised = nn.functional.rms_norm(states, states.shape[-1:])
        weights = 2 * (normalised @ self.gate).sigmoid()
        return (states + weights[..., None] * kwargs["recalled"], *others), kwargs

    def previous(self, ids: torch.Tensor, mask: Any, positions: torch.Tensor | None, cache: Any) -> torch.Tensor:
        """Return the id of the token before each of `ids`, with the same shape (batch, length).

        The result is -1 where a text begins: at a row's start, after padding in the attention `mask`, and where
        `positions` is 0. A `cache` supplies the tokens of earlier calls, and `ids` are added to it.
        """
        length = ids.shape[1]
        history = ids
        if mask is not None and mask.ndim == 2:
            history = ids.masked_fill(mask[:, -length:] == 0, _NO_TOKEN)
        if cache is not None:
            history = self._extend_cache(cache, history)
        previous = nn.functional.pad(history, (1, 0), value=_NO_TOKEN)[:, -length - 1 : -1]
        if positions is not None:
            previous = previous.masked_fill(positions == 0, _NO_TOKEN)
        return previous

    def _extend_cache(self, cache: Any, ids: torch.Tensor) -> torch.Tensor:
        """Add `ids` to the cache, and return all the ids that it now holds, with shape (batch, tokens so far)."""
        if not isinstance(cache, DynamicCache):
            raise ValueError("A model with a pair_memory needs the default cache. Leave cache_implementation out.")
        # The ids are kept as the keys of one more layer, so that beam search reorders them with the real layers.
        cache.layers += [DynamicLayer() for _ in range(self.depth + 1 - len(cache.layers))]
        as_keys = ids[:, None, :, None]
        keys, _ = cache.update(as_keys, as_keys, self.depth)
        return keys[:, 0, :, 0]


class CoelmPreTrainedModel(LlamaPreTrainedModel):
    """Gives every CoELM model its configuration class and its initial weights."""

    config: CoelmConfig
    config_class = CoelmConfig

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        """Initialise a module as GPT-NeoX does (CoELM, Table 7).

        The weights are small. Those of a projection that adds to the residual stream also shrink with the depth.
        """
        super()._init_weights(module)
        if isinstance(module, PairMemory):
            for parameter in module.parameters():
                init.zeros_(parameter)
        if isinstance(module, nn.Linear | nn.Embedding):
            width = self.config.hidden_size
            if self._adds_to_residual_stream(module):
                std = 2 / (self.config.num_hidden_layers * math.sqrt(width))
            else:
                std = math.sqrt(2 / (5 * width))
            init.normal_(module.weight, std=std)

    def _adds_to_residual_stream(self, module: nn.Module) -> bool:
        """Return whether the module is the output projection of an attention block or a feed-forward network."""
        return any(other is module for name, other in self.named_modules() if name.endswith(("o_proj", "down_proj")))


class CoelmModel(CoelmPreTrainedModel, LlamaModel):
    """CoELM without a head, built from a `CoelmConfig`. It turns tokens into hidden states, as `LlamaModel` does.

    Several documents can be packed into one row, each with `position_ids` from 0. They don't attend to each other,
    unless the call uses a cache or masks some tokens.
    """

    _auto_class = "AutoModel"
    _keys_to_ignore_on_load_unexpected = ["lm_head.weight"]  # noqa: RUF012

    def __init__(self, config: CoelmConfig) -> None:
        super().__init__(config)
        self.memory = PairMemory(config) if config.pair_memory else None
        if self.memory is not None and config.pair_gate:
            self.layers[-1].register_forward_pre_hook(self.memory.before_layer, with_kwargs=True)

    def forward(
        self,
        input_ids: torch.Tensor | None = None,
        attention_mask: torch.Tensor | None = None,
        position_ids: torch.Tensor | None = None,
        cache: Any = None,
        inputs_embeds: torch.Tensor | None = None,
        use_cache: bool | None = None,
        **kwargs: Any,
    ) -> Any:
        """Return Llama's output, whose `last_hidden_state` has shape (batch, length, hidden_size).

        `input_ids`, `attention_mask` and `position_ids` have shape (batch, length). `inputs_embeds` can replace the
        ids, unless the model has a pair memory. `cache`, or `past_key_values`, holds the keys and values of earlier
        tokens, and `use_cache` asks for one in the output.

        A pair memory also takes `previous_ids`, the id of the token before each, for rows in which that token is not
        the one to its left. Other keywords go to `LlamaModel`.
        """
        kwargs[_CACHE] = kwargs.pop("past_key_values", cache)
        kwargs.update(
            input_ids=input_ids,
            attention_mask=attention_mask,
            position_ids=position_ids,
            inputs_embeds=inputs_embeds,
            use_cache=use_cache,
        )
        inputs = keep_documents_apart(self.config, kwargs)
        if self.memory is not None:
            self._add_pair_memory(self.memory, inputs)
        return super().forward(**inputs)

    def _add_pair_memory(self, memory: PairMemory, inputs: dict[str, Any]) -> None:
        """Look up the embeddings of the input's pairs of tokens, and put them into the keywords for Llama."""
        ids = inputs["input_ids"]
        if ids is None:
            raise ValueError("A model with a pair_memory reads token ids. Pass input_ids, not inputs_embeds.")
        # Llama would make the cache itself, but too late for the memory to store these ids in it.
        wants_cache = self.config.use_cache if inputs["use_cache"] is None else inputs["use_cache"]
        if inputs[_CACHE] is None and wants_cache:
            inputs[_CACHE] = DynamicCache(config=self.config)
        previous = inputs.pop("previous_ids", None)
        if previous is None:
            previous = memory.previous(ids, inputs["attention_mask"], inputs["position_ids"], inputs[_CACHE])
        recalled = memory(ids, previous)
        if self.config.pair_gate:
            inputs["recalled"] = recalled  # Llama passes keywords on to its layers, where the hook reads this one.
        else:
            inputs["inputs_embeds"] = self.embed_tokens(ids) + recalled
            inputs["input_ids"] = None


class _ChunkedLoss(torch.autograd.Function):
    """Computes the cross-entropy of the logits `hidden @ weight.T`, for one chunk of tokens at a time.

    The forward pass works out the gradients too, so no logit is kept. Unlike torch's `linear_cross_entropy`, this
    follows autocast, and gives both the total and each token's loss in one pass.
    """

    @staticmethod
    def forward(ctx: Any, hidden: torch.Tensor, weight: torch.Tensor, targets: torch.Tensor) -> Any:
        """Return the total loss, and each token's loss with shape (tokens,). Only the total has a gradient.

        `hidden` has shape (tokens, width), `weight` (vocabulary, width), and `targets` (tokens,).
        """
        device = hidden.device.type
        dtype = torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else hidden.dtype
        states = hidden.to(dtype)
        matrix = weight.to(dtype)
        losses = torch.empty(len(hidden), device=hidden.device)
        hidden_grad = torch.empty_like(hidden)
        weight_grad = torch.zeros_like(weight, dtype=torch.float32)
        # On a CPU, a chunk has about a million logits, so that it stays in the processor's cache.
        chunk_size = max(128, 2**20 // len(weight)) if device == "cpu" else 4096
        with torch.autocast(device, enabled=False):
            for start in range(0, len(hidden), chunk_size):
                rows = slice(start, start + chunk_size)
                # An ignored token is scored as if its target were id 0, and multiplying by `counted` then cancels it.
                target_ids = targets[rows, None].clamp(min=0)
                counted = targets[rows, None] != IGNORED
                log_probs = (states[rows] @ matrix.T).log_softmax(-1, dtype=torch.float32)
                losses[rows] = -(log_probs.gather(1, target_ids) * counted)[:, 0]

                # The logits' gradient is the probabilities, minus 1 at the target. It overwrites `log_probs`.
                minus_ones = -torch.ones_like(log_probs[:, :1])
                logit_grad = log_probs.exp_().scatter_add_(1, target_ids, minus_ones).to(dtype)
                hidden_grad[rows] = (logit_grad @ matrix) * counted
                if dtype == torch.float32:
                    weight_grad.addmm_(logit_grad.T, states[rows] * counted)
                else:
                    # The sum stays in fp32, and addmm_ can't mix dtypes.
                    weight_grad += logit_grad.T @ (states[rows] * counted)
        ctx.save_for_backward(hidden_grad, weight_grad.to(weight.dtype))
        ctx.mark_non_differentiable(losses)
        return losses.sum(), losses

    @staticmethod
    def backward(ctx: Any, *grads: torch.Tensor) -> Any:
        """Return the gradients that `forward` saved, scaled by the gradient of the total loss."""
        hidden_grad, weight_grad = ctx.saved_tensors
        return hidden_grad * grads[0], weight_grad * grads[0], None


class CoelmHead(nn.Linear):
    """The output layer. It computes the loss too, because FSDP gathers the layer's weight only for its `forward`."""

    predicted: int | None = None
    """If set, the loss's softmax covers only the ids below this. A run without markers can so skip their logits."""

    def forward(self, input: torch.Tensor, targets: torch.Tensor | None = None) -> Any:
        """Return the logits. With `targets`, return the total loss and a flat tensor of each token's loss instead."""
        return super().forward(input) if targets is None else self._loss(input, targets)

    @torch.compiler.disable  # Compiling would unroll the loop over the chunks.
    def _loss(self, hidden: torch.Tensor, targets: torch.Tensor) -> Any:
        return _ChunkedLoss.apply(hidden.flatten(0, -2), self.weight[: self.predicted], targets.flatten())


@dataclass
class CoelmTrainingOutput(CausalLMOutputWithPast):
    """The model's output in training, which has losses and no logits."""

    token_losses: torch.Tensor | None = None
    """The loss of predicting the next token at each position, with shape (batch, length). It is 0 where ignored."""


class CoelmForCausalLM(CoelmPreTrainedModel, LlamaForCausalLM):
    """CoELM as a language model, built from a `CoelmConfig`. It is used like `LlamaForCausalLM`, with two differences.

    `generate` leaves construction tokens out, unless it is given `suppress_tokens=None`. And in training mode, a call
    with `labels` returns the loss without the logits, which would take most of the memory.
    """

    _auto_class = "AutoModelForCausalLM"

    def __init__(self, config: CoelmConfig) -> None:
        # LlamaForCausalLM's __init__ is skipped, because it would build a LlamaModel only for us to replace it.
        LlamaPreTrainedModel.__init__(self, config)
        self.model = CoelmModel(config)
        self.vocab_size = config.vocab_size
        self.lm_head = CoelmHead(config.hidden_size, config.vocab_size, bias=False)
        self._suppress_constructions()
        self.post_init()

    def adjust_generation_fn(self, *args: Any, **kwargs: Any) -> None:
        """Load a checkpoint's generation settings. `from_pretrained` calls this, with transformers' own arguments.

        A checkpoint that was saved from `AutoModel` has no such settings, so its constructions are suppressed here.
        """
        super().adjust_generation_fn(*args, **kwargs)
        if self.generation_config._from_model_config:
            self._suppress_constructions()

    def _suppress_constructions(self) -> None:
        """Keep the construction tokens out of generated text."""
        self.generation_config.suppress_tokens = list(self.config.construction_ids) or None
        # The settings now hold more than the model's configuration, so they must not pass for derived from it.
        self.generation_config._from_model_config = False

    @can_return_tuple
    def forward(
        self,
        input_ids: torch.Tensor | None = None,
        attention_mask: torch.Tensor | None = None,
        position_ids: torch.Tensor | None = None,
        cache: Any = None,
        inputs_embeds: torch.Tensor | None = None,
        labels: torch.Tensor | None = None,
        use_cache: bool | None = None,
        logits_to_keep: int | torch.Tensor = 0,
        **kwargs: Any,
    ) -> Any:
        """Return Llama's output, with `logits` of shape (batch, length, vocab_size) and, given `labels`, the `loss`.

        In training mode and with `labels`, the output has `token_losses` of shape (batch, length) in place of logits.

        `labels` has the shape of `input_ids`. The model shifts it by one token, and ignores labels of -100.
        `logits_to_keep` limits the logits to that many last positions, or to a tensor of positions, and 0 keeps all.
        The other parameters are those of `CoelmModel.forward`.
        """
        cache = kwargs.pop("past_key_values", cache)
        kwargs.update(
            input_ids=input_ids,
            attention_mask=attention_mask,
            position_ids=position_ids,
            inputs_embeds=inputs_embeds,
            use_cache=use_cache,
        )
        kwargs[_CACHE] = cache
        # An adapter such as LoRA may have replaced the head with a layer that can't compute the loss.
        if labels is None or not self.training or not isinstance(self.lm_head, CoelmHead):
            return super().forward(labels=labels, logits_to_keep=logits_to_keep, return_dict=True, **kwargs)

        targets = kwargs.get("shift_labels")
        if targets is None:
            targets = nn.functional.pad(labels[..., 1:], (0, 1), value=IGNORED)
        outputs = self.model(**kwargs)
        total, losses = self.lm_head(outputs.last_hidden_state, targets.to(outputs.last_hidden_state.device))
        # When gradients are accumulated, Trainer passes the number of targets in the whole step.
        target_count = kwargs.get("num_items_in_batch")
        if target_count is None:
            target_count = (targets != IGNORED).sum()
        return CoelmTrainingOutput(
            loss=total / target_count,
            token_losses=losses.view_as(targets),
            hidden_states=outputs.hidden_states,
            attentions=outputs.attentions,
        )


class CoelmForSequenceClassification(GenericForSequenceClassification, CoelmPreTrainedModel):
    """CoELM as a text classifier, which reads the hidden state of the last token that is not padding."""

    _auto_class = "AutoModelForSequenceClassification"

    def __init__(self, config: CoelmConfig) -> None:
        # The generic __init__ is skipped. It would call AutoModel, which asks the user whether to trust this code.
        LlamaPreTrainedModel.__init__(self, config)
        self.num_labels = config.num_labels
        self.model = CoelmModel(config)
        self.score = nn.Linear(config.hidden_size, self.num_labels, bias=False)
        self.post_init()


class CoelmForTokenClassification(GenericForTokenClassification, CoelmPreTrainedModel):
    """CoELM as a tagger, which gives each token a label. A token's label depends only on the text up to that token."""

    _auto_class = "AutoModelForTokenClassification"

    def __init__(self, config: CoelmConfig) -> None:
        # The generic __init__ is skipped, for the same reason as in CoelmForSequenceClassification.
        LlamaPreTrainedModel.__init__(self, config)
        self.num_labels = config.num_labels
        self.model = CoelmModel(config)
        dropout = getattr(config, "classifier_dropout", None)
        self.dropout = nn.Dropout(0.1 if dropout is None else dropout)
        self.score = nn.Linear(config.hidden_size, self.num_labels)
        self.post_init()
