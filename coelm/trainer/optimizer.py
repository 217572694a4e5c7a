"""The optimizer of `--optim muon`, which updates each kind of parameter by the rule that suits it.

The layers' matrices get Muon (Jordan et al., 2024), scaled so that they share AdamW's learning rate (Liu et al., 2025).
A pair memory gets Adagrad by rows. All else gets AdamW. torch's own Muon always computes in bf16, which is many times
slower on a CPU that lacks it.
"""

import math
from collections import defaultdict
from typing import Any

import torch
from torch import Tensor, nn
from torch.distributed.tensor import DTensor, distribute_tensor
from torch.optim.adamw import adamw
from transformers.pytorch_utils import Conv1D

from coelm.modeling_coelm import PairMemory

_MOMENTUM = 0.95
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
_NEWTON_SCHULZ_STEPS = 5
_ADAM_UPDATE_SIZE = 0.2
"""The root mean square of a typical update of AdamW's, at a rate of 1."""
_MOST_ELEMENTS_AT_ONCE = 1 << 24
_MEMORY_RATE_FACTOR = 12
_MEMORY_DAMPING = 0.3
"""This is added to the size of a row's gradients, summed over tokens. A pair that was seen once so moves little."""


class MuonWithAdamW(torch.optim.Optimizer):
    """Optimizes a model with the rate, betas and weight decay of the `TrainingArguments` `args`.

    The loss is a mean over `tokens_per_step`. Under FSDP, each process gathers a matrix's whole update.
    """

    def __init__(self, model: Any, args: Any, tokens_per_step: int) -> None:
        head = model.get_output_embeddings()
        layers = (nn.Linear,) if getattr(args, "muon_skips_conv1d", False) else (nn.Linear, Conv1D)  # GPT-2 has Conv1D.
        matrices = {each.weight for each in model.modules() if isinstance(each, layers) and each is not head}
        memories = [each for each in model.modules() if isinstance(each, PairMemory)]
        tables = {memory.table for memory in memories}
        groups = defaultdict(list)
        for parameter in model.parameters():
            if parameter.requires_grad:
                rule = "muon" if parameter in matrices else "adagrad" if parameter in tables else "adamw"
                groups[rule, args.weight_decay if parameter.ndim > 1 else 0.0].append(parameter)
        super().__init__(
            [{"params": own, "rule": rule, "weight_decay": decay} for (rule, decay), own in groups.items()],
            {"lr": args.learning_rate, "betas": (args.adam_beta1, args.adam_beta2), "fused": True},
        )
        self._args = args
        self._tokens_per_step = tokens_per_step
        self._sparse_gradients: dict[Tensor, list[Tensor]] = defaultdict(list)

        # A step touches few rows of a memory. Several processes need its dense gradient, and so does clipping.
        # A GPU doesn't mind that.
        is_one_cpu_process = args.world_size == 1 and args.device.type == "cpu"
        if is_one_cpu_process and not args.torch_compile and not args.max_grad_norm:
            for memory in memories:
                memory.has_sparse_gradient = True
                memory.table.register_post_accumulate_grad_hook(self._take_sparse_gradient)

    def _take_sparse_gradient(self, table: Any) -> None:
        """Keep a table's sparse gradient away from Trainer, which can't work out its norm."""
        self._sparse_gradients[table].append(table.grad)
        table.grad = None

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        """Update all parameters that have a gradient."""
        rules = {"muon": self._muon, "adagrad": self._adagrad, "adamw": self._adamw}
        for group in self.param_groups:
            own = [each for each in group["params"] if each.grad is not None or each in self._sparse_gradients]
            rules[group["rule"]](own, group)

    def _muon(self, matrices: list[Any], group: dict[str, Any]) -> None:
        """Step along the orthogonalised Nesterov momentum. Matrices of one shape are orthogonalised together."""
        by_shape = defaultdict(list)
        for matrix in matrices:
            by_shape[matrix.shape].append(matrix)
        for shape, alike in by_shape.items():
            count = max(1, _MOST_ELEMENTS_AT_ONCE // shape.numel())
            for first in range(0, len(alike), count):
                batch = alike[first : first + count]
                directions = torch.stack([self._direction(matrix) for matrix in batch])
                updates = orthogonalise(directions.bfloat16() if self._args.bf16 else directions)
                for matrix, update in zip(batch, updates.to(directions.dtype), strict=True):
                    if isinstance(matrix, DTensor):
                        update = distribute_tensor(update, matrix.device_mesh, matrix.placements, src_data_rank=None)
                    matrix.mul_(1 - group["lr"] * group["weight_decay"])
                    matrix.add_(update, alpha=-group["lr"] * _ADAM_UPDATE_SIZE * math.sqrt(max(shape)))

    def _direction(self, matrix: Any) -> Tensor:
        state = self.state[matrix]
        if not state:
            state["momentum"] = torch.zeros_like(matrix)
        direction = matrix.grad.lerp(state["momentum"].lerp_(matrix.grad, 1 - _MOMENTUM), _MOMENTUM)
        return direction.full_tensor() if isinstance(direction, DTensor) else direction

    def _adagrad(self, tables: list[Any], group: dict[str, Any]) -> None:
        """Move each row by its gradient, divided by the size of all its gradients so far. Other rows cost nothing."""
        damping = _MEMORY_DAMPING / self._tokens_per_step
        rate = group["lr"] * _MEMORY_RATE_FACTOR
        for table in tables:
            state = self.state[table]
            if not state:
                state["squares"] = torch.zeros_like(table[:, :1])
            if parts := self._sparse_gradients.pop(table, None):
                gradient = sum(parts[1:], parts[0]).coalesce()
                rows, values = gradient.indices()[0], gradient.values()
                state["squares"][rows] += values.square().mean(1, keepdim=True)
                table.index_add_(0, rows, values / (state["squares"][rows].sqrt() + damping), alpha=-rate)
            else:
                state["squares"] += table.grad.square().mean(1, keepdim=True)
                table.add_(table.grad / (state["squares"].sqrt() + damping), alpha=-rate)

    def _adamw(self, parameters: list[Any], group: dict[str, Any]) -> None:
        states = [self.state[parameter] for parameter in parameters]
        for parameter, state in zip(parameters, states, strict=True):
            if not state:
                state["step"] = torch.zeros((), device=parameter.device)
                state["exp_avg"] = torch.zeros_like(parameter)
                state["exp_avg_sq"] = torch.zeros_like(parameter)
        adamw(
            parameters,
            [parameter.grad for parameter in parameters],
            exp_avgs=[state["exp_avg"] for state in states],
            exp_avg_sqs=[state["exp_avg_sq"] for state in states],
            max_exp_avg_sqs=[],
            state_steps=[state["step"] for state in states],
            fused=True,
            amsgrad=False,
            beta1=group["betas"][0],
            beta2=group["betas"][1],
            lr=group["lr"],
            weight_decay=group["weight_decay"],
            eps=self._args.adam_epsilon,
            maximize=False,
        )


def orthogonalise(matrices: Tensor) -> Tensor:
    """Return the matrices, of shape (count, rows, columns), with all singular values brought near 1 (Newton-Schulz)."""
    is_tall = matrices.shape[1] > matrices.shape[2]
    wide = matrices.mT if is_tall else matrices
    wide = wide / (wide.norm(dim=(1, 2), keepdim=True) + 1e-7)
    linear, cubic, quintic = _NEWTON_SCHULZ
    for _ in range(_NEWTON_SCHULZ_STEPS):
        gram = wide @ wide.mT
        wide = torch.baddbmm(wide, torch.baddbmm(gram, gram, gram, beta=cubic, alpha=quintic), wide, beta=linear)
    return wide.mT if is_tall else wide
