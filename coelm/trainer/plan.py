"""What a run will do, in figures."""

from collections.abc import Sequence
from typing import Any

from coelm.data.dataset import ReassembledDataset, Schedule


def describe_plan(
    model: Any, args: Any, attention: str, dataset: ReassembledDataset, schedule: Schedule, names: Sequence[str]
) -> dict[str, Any]:
    curriculum, parameters = schedule.curriculum, model.num_parameters()
    tokens = curriculum.steps * schedule.global_batch * dataset.block_size
    tables = {model.get_input_embeddings().weight, model.get_output_embeddings().weight}
    memory = getattr(model.config, "pair_memory", 0) * model.config.hidden_size
    precision = "bf16" if args.bf16 else "fp16" if args.fp16 else "fp32"
    parallel = f", {'FSDP' if args.fsdp else 'DDP'} on {args.world_size} processes" if args.world_size > 1 else ""
    return {
        "parameters": parameters,
        "embedding_parameters": sum(table.numel() for table in tables) + memory,
        "steps": curriculum.steps,
        "global_batch": schedule.global_batch,
        "block_size": dataset.block_size,
        "tokens": tokens,
        "markers": curriculum.settings.has_markers,
        "t_w": curriculum.t_w,
        "t_s": curriculum.t_s,
        "hardware": f"{args.device.type}, {precision}, {attention} attention{parallel}",
        "memory": _memory(model, args, dataset.block_size),
        "corpora": {  # as the paper's Table 5
            name: {"tokens": len(ring), "share": share, "epochs": tokens * share / len(ring)}
            for name, ring, share in zip(names, dataset.rings, dataset.mixture.shares.tolist(), strict=True)
        },
    }


def _memory(model: Any, args: Any, block_size: int) -> int:
    """Rough bytes for each process: weights, gradients, Adam's two moments, and the activations of one batch."""
    config = model.config
    state = 16 * model.num_parameters() // (args.world_size if args.fsdp else 1)
    inner = getattr(config, "intermediate_size", None) or 4 * config.hidden_size
    per_token = config.num_hidden_layers * (16 * config.hidden_size + 4 * inner) * (2 if args.bf16 or args.fp16 else 4)
    logits = 0 if config.model_type == "coelm" else 12 * config.vocab_size
    return state + args.per_device_train_batch_size * block_size * (per_token + logits)
