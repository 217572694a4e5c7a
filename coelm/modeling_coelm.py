"""CoELM: Llama, with construction tokens at the end of its vocabulary (Xu et al., ACL 2024).

This file is copied into every checkpoint, so it imports nothing of coelm but the configuration beside it.
"""

import math
from dataclasses import dataclass
from typing import Any

import torch
from torch import nn
from transformers import DynamicCache, DynamicLayer, LlamaForCausalLM, LlamaModel, LlamaPreTrainedModel
from transformers import initialization as init
from transformers.modeling_layers import GenericForSequenceClassification
from transformers.modeling_outputs import CausalLMOutputWithPast
from transformers.utils import can_return_tuple

from .configuration_coelm import CoelmConfig

IGNORED = -100


class PairMemory(nn.Module):
    """An embedding for each token together with the one before it, found by a hash.

    It starts at zero and draws no random number, so a model with it starts as the model without it.
    """

    def __init__(self, config: CoelmConfig) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.zeros(config.pair_memory, config.hidden_size))
        if config.pair_gate:
            self.gate = nn.Parameter(torch.zeros(config.hidden_size))
        self.depth = config.num_hidden_layers

    def forward(self, ids: torch.Tensor, previous: torch.Tensor) -> torch.Tensor:
        hashes = (previous.long() + 1) * 2_654_435_761 ^ ids.long() * 805_459_861
        return nn.functional.embedding(hashes % 2_147_483_647 % len(self.table), self.table)

    def before_layer(self, layer: nn.Module, args: Any, kwargs: dict[str, Any]) -> Any:
        """A hook that adds what was `recalled` to each state, with a weight of 0 to 2 that the state chooses."""
        states, *others = args
        weights = 2 * (nn.functional.rms_norm(states, states.shape[-1:]) @ self.gate).sigmoid()
        return (states + weights[..., None] * kwargs["recalled"], *others), kwargs

    def previous(self, ids: torch.Tensor, mask: Any, positions: torch.Tensor | None, cache: Any) -> torch.Tensor:
        """The token before each, or -1 where a text begins. A cache keeps the ids as one more layer."""
        read = ids if mask is None or mask.ndim != 2 else ids.masked_fill(mask[:, -ids.shape[1] :] == 0, -1)
        if cache is not None:
            if not isinstance(cache, DynamicCache):
                raise ValueError("A model with a pair_memory needs the default cache. Leave cache_implementation out.")
            cache.layers += [DynamicLayer() for _ in range(self.depth + 1 - len(cache.layers))]
            read = cache.update(read[:, None, :, None], read[:, None, :, None], self.depth)[0][:, 0, :, 0]
        before = nn.functional.pad(read, (1, 0), value=-1)[:, -ids.shape[1] - 1 : -1]
        return before if positions is None else before.masked_fill(positions == 0, -1)


class CoelmPreTrainedModel(LlamaPreTrainedModel):
    config: CoelmConfig
    config_class = CoelmConfig

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        """As GPT-NeoX (Table 7): small weights, and smaller still where a layer adds to the residual stream."""
        super()._init_weights(module)
        width, depth = self.config.hidden_size, self.config.num_hidden_layers
        if isinstance(module, PairMemory):
            for parameter in module.parameters():
                init.zeros_(parameter)
        if isinstance(module, nn.Linear | nn.Embedding):
            residual = any(m is module for name, m in self.named_modules() if name.endswith(("o_proj", "down_proj")))
            init.normal_(module.weight, std=2 / (depth * math.sqrt(width)) if residual else math.sqrt(2 / (5 * width)))


class CoelmModel(CoelmPreTrainedModel, LlamaModel):
    """Documents packed into one row, each with `position_ids` from 0, don't attend to each other."""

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
        cache = kwargs.pop("past_key_values", cache)
        # Llama keeps documents apart only without a cache or a mask, and padding collators add a mask of ones.
        if position_ids is not None and cache is None and not use_cache:
            use_cache = False
            if attention_mask is not None and attention_mask.ndim == 2 and attention_mask.all():
                attention_mask = None
        if self.memory is not None:
            if input_ids is None:
                raise ValueError("A model with a pair_memory reads token ids. Pass input_ids, not inputs_embeds.")
            if cache is None and (self.config.use_cache if use_cache is None else use_cache):
                cache = DynamicCache(config=self.config)
            if (previous := kwargs.pop("previous_ids", None)) is None:
                previous = self.memory.previous(input_ids, attention_mask, position_ids, cache)
            recalled = self.memory(input_ids, previous)
            if self.config.pair_gate:
                kwargs["recalled"] = recalled
            else:
                input_ids, inputs_embeds = None, self.embed_tokens(input_ids) + recalled
        return super().forward(
            input_ids=input_ids,
            attention_mask=attention_mask,
            position_ids=position_ids,
            cache=cache,
            inputs_embeds=inputs_embeds,
            use_cache=use_cache,
            **kwargs,
        )


class _ChunkedLoss(torch.autograd.Function):
    """The summed cross-entropy of `hidden @ weight.T`, and each token's, a few rows of logits at a time.

    Gradients are worked out on the way, so no logit is kept. Unlike torch's `linear_cross_entropy`, this
    follows autocast, and gives the sum and its terms in one pass.
    """

    @staticmethod
    def forward(ctx: Any, hidden: torch.Tensor, weight: torch.Tensor, targets: torch.Tensor) -> Any:
        device = hidden.device.type
        dtype = torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else hidden.dtype
        states, matrix = hidden.to(dtype), weight.to(dtype)
        losses = torch.empty(len(hidden), device=hidden.device)
        hidden_grad, weight_grad = torch.empty_like(hidden), torch.zeros_like(weight, dtype=torch.float32)
        size = max(128, 2**20 // len(weight)) if device == "cpu" else 4096  # on a CPU, stay in the cache
        with torch.autocast(device, enabled=False):
            for start in range(0, len(hidden), size):
                rows = slice(start, start + size)
                wanted, counted = targets[rows, None].clamp(min=0), targets[rows, None] != IGNORED
                scores = (states[rows] @ matrix.T).log_softmax(-1, dtype=torch.float32)
                losses[rows] = -(scores.gather(1, wanted) * counted)[:, 0]
                slopes = scores.exp_().scatter_add_(1, wanted, -torch.ones_like(scores[:, :1])).to(dtype)
                hidden_grad[rows] = (slopes @ matrix) * counted
                if dtype == torch.float32:
                    weight_grad.addmm_(slopes.T, states[rows] * counted)
                else:
                    weight_grad += slopes.T @ (states[rows] * counted)
        ctx.save_for_backward(hidden_grad, weight_grad.to(weight.dtype))
        ctx.mark_non_differentiable(losses)
        return losses.sum(), losses

    @staticmethod
    def backward(ctx: Any, *grads: torch.Tensor) -> Any:
        hidden_grad, weight_grad = ctx.saved_tensors
        return hidden_grad * grads[0], weight_grad * grads[0], None


class CoelmHead(nn.Linear):
    """Logits, or with `targets` the loss. Both go through `forward`, where FSDP gathers the weight."""

    predicted: int | None = None
    """If set, the loss knows only the ids below it. A run without markers is then spared their logits."""

    def forward(self, input: torch.Tensor, targets: torch.Tensor | None = None) -> Any:
        return super().forward(input) if targets is None else self._loss(input, targets)

    @torch.compiler.disable  # compiling would unroll the loop
    def _loss(self, hidden: torch.Tensor, targets: torch.Tensor) -> Any:
        return _ChunkedLoss.apply(hidden.flatten(0, -2), self.weight[: self.predicted], targets.flatten())


@dataclass
class CoelmTrainingOutput(CausalLMOutputWithPast):
    token_losses: torch.Tensor | None = None
    """At each position, the loss of the next token."""


class CoelmForCausalLM(CoelmPreTrainedModel, LlamaForCausalLM):
    """`generate` leaves construction tokens out, unless it is given `suppress_tokens=None`.

    In training mode and with `labels`, the output has the loss and no logits, which take most of the memory.
    """

    _auto_class = "AutoModelForCausalLM"

    def __init__(self, config: CoelmConfig) -> None:
        LlamaPreTrainedModel.__init__(self, config)  # LlamaForCausalLM's would build a second body
        self.model = CoelmModel(config)
        self.vocab_size = config.vocab_size
        self.lm_head = CoelmHead(config.hidden_size, config.vocab_size, bias=False)
        self.generation_config.suppress_tokens = list(config.construction_ids) or None
        self.generation_config._from_model_config = False
        self.post_init()

    def adjust_generation_fn(self, *args: Any, **kwargs: Any) -> None:
        """A checkpoint that was saved from `AutoModel` has no generation settings."""
        super().adjust_generation_fn(*args, **kwargs)
        if self.generation_config._from_model_config:
            self.generation_config.suppress_tokens = list(self.config.construction_ids) or None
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
        cache = kwargs.pop("past_key_values", cache)
        kwargs.update(
            input_ids=input_ids,
            attention_mask=attention_mask,
            position_ids=position_ids,
            cache=cache,
            inputs_embeds=inputs_embeds,
            use_cache=use_cache,
        )
        if labels is None or not self.training or not isinstance(self.lm_head, CoelmHead):
            return super().forward(labels=labels, logits_to_keep=logits_to_keep, return_dict=True, **kwargs)

        targets = kwargs.get("shift_labels")
        if targets is None:
            targets = nn.functional.pad(labels[..., 1:], (0, 1), value=IGNORED)
        outputs = self.model(**kwargs)
        total, losses = self.lm_head(outputs.last_hidden_state, targets.to(outputs.last_hidden_state.device))
        count = kwargs.get("num_items_in_batch")  # of the whole step, when gradients are accumulated
        return CoelmTrainingOutput(
            loss=total / ((targets != IGNORED).sum() if count is None else count),
            token_losses=losses.view_as(targets),
            hidden_states=outputs.hidden_states,
            attentions=outputs.attentions,
        )


class CoelmForSequenceClassification(GenericForSequenceClassification, CoelmPreTrainedModel):
    _auto_class = "AutoModelForSequenceClassification"

    def __init__(self, config: CoelmConfig) -> None:
        LlamaPreTrainedModel.__init__(self, config)  # the generic one would ask AutoModel, and so the user's trust
        self.num_labels = config.num_labels
        self.model = CoelmModel(config)
        self.score = nn.Linear(config.hidden_size, self.num_labels, bias=False)
        self.post_init()
