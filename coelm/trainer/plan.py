"""Works out the figures of a training run before it starts: its parameters, tokens, hardware and memory."""

from collections.abc import Sequence
from typing import Any

from coelm.data.dataset import ReassembledDataset, Schedule

_BYTES_PER_PARAMETER = 16
"""A weight, its gradient and Adam's two moments take four bytes each."""
_BYTES_PER_LOGIT = 12
"""Computing the loss holds about three copies of the logits, at four bytes each."""


def describe_plan(
    model: Any,
    args: Any,
    attention: str,
    dataset: ReassembledDataset,
    schedule: Schedule,
    names: Sequence[str],
    steps: int | None,
) -> dict[str, Any]:
    """Return the figures that --dry-run prints and the manifest keeps. `names` are those of the dataset's corpora.

    `steps` is given if the model that is kept has had fewer steps than the schedule.
    """
    curriculum = schedule.curriculum
    steps = steps or curriculum.steps
    tokens = steps * schedule.global_batch * dataset.block_size
    return {
        "parameters": model.num_parameters(),
        "embedding_parameters": _embedding_parameters(model),
        "steps": steps,
        "global_batch": schedule.global_batch,
        "block_size": dataset.block_size,
        "tokens": tokens,
        "markers": curriculum.settings.has_markers,
        "t_w": curriculum.t_w,
        "t_s": curriculum.t_s,
        "hardware": _describe_hardware(args, attention),
        "memory": _estimate_memory(model, args, dataset.block_size),
        "corpora": _describe_corpora(dataset, names, tokens),
    }


def _embedding_parameters(model: Any) -> int:
    """Return the number of parameters in the input and output embeddings and in the pair memory's table."""
    # Tied embeddings are one tensor, so the set counts them once.
    tables = {model.get_input_embeddings().weight, model.get_output_embeddings().weight}
    pair_memory = getattr(model.config, "pair_memory", 0) * model.config.hidden_size
    return sum(table.numel() for table in tables) + pair_memory


def _describe_hardware(args: Any, attention: str) -> str:
    """Return a phrase such as "cuda, bf16, sdpa attention, DDP on 2 processes"."""
    if args.bf16:
        precision = "bf16"
    elif args.fp16:
        precision = "fp16"
    else:
        precision = "fp32"
    phrase = f"{args.device.type}, {precision}, {attention} attention"
    if args.world_size > 1:
        parallelism = "FSDP" if args.fsdp else "DDP"
        phrase += f", {parallelism} on {args.world_size} processes"
    return phrase


def _describe_corpora(dataset: ReassembledDataset, names: Sequence[str], run_tokens: int) -> dict[str, Any]:
    """Return each corpus's tokens, its share of the rows, and how often the run reads it, as in the paper's Table 5."""
    corpora = {}
    for name, corpus, share in zip(names, dataset.rings, dataset.mixture.shares.tolist(), strict=True):
        corpora[name] = {"tokens": len(corpus), "share": share, "epochs": run_tokens * share / len(corpus)}
    return corpora


def _estimate_memory(model: Any, args: Any, block_size: int) -> int:
    """Return roughly how many bytes each process needs for weights, gradients, Adam and one batch's activations."""
    config = model.config
    shards = args.world_size if args.fsdp else 1
    parameter_bytes = _BYTES_PER_PARAMETER * model.num_parameters() // shards

    intermediate_size = getattr(config, "intermediate_size", None) or 4 * config.hidden_size
    activations_per_layer = 16 * config.hidden_size + 4 * intermediate_size
    bytes_per_activation = 2 if args.bf16 or args.fp16 else 4
    bytes_per_token = config.num_hidden_layers * activations_per_layer * bytes_per_activation
    if config.model_type != "coelm":  # Our own model computes its loss in chunks, and never holds all logits.
        bytes_per_token += _BYTES_PER_LOGIT * config.vocab_size

    batch_tokens = args.per_device_train_batch_size * block_size
    return parameter_bytes + batch_tokens * bytes_per_token
