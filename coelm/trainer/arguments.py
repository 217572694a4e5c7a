"""A recipe's `training` section as `TrainingArguments`, fitted to the hardware."""

import os
from dataclasses import fields
from pathlib import Path
from typing import Any

import torch
from transformers import TrainingArguments
from transformers.utils import is_flash_attn_2_available

from coelm.errors import SettingsError, first_line
from coelm.settings import Recipe
from coelm.settings.checking import check_values

_OURS = ("output_dir", "resume_from_checkpoint", "save_only_model", "enable_jit_checkpoint", "load_best_model_at_end")
"""These would break exact resumes."""

_INCIDENTAL = (
    "logging_", "log_", "eval_", "save_", "dataloader_", "ddp_", "hub_", "push_to_hub", "report_to", "run_name",
    "project", "per_device_", "gradient_accumulation_steps", "gradient_checkpointing", "activation_checkpointing",
    "torch_compile", "disable_tqdm",
)  # fmt: skip
"""Beginnings of the names that may change when a run is resumed. The global batch is checked apart."""


def training_values(recipe: Recipe) -> dict[str, Any]:
    kinds = {spec.name: spec.type for spec in fields(TrainingArguments) if spec.init}
    values = check_values(
        recipe.training, kinds | {"fsdp": kinds["fsdp"] | bool}
    )  # it takes True, whatever its type says
    for name in _OURS:
        if values.get(name):
            raise SettingsError(f"{name} can't be set. -o names the output, and the same command resumes it.")
    return values


def decisive_values(recipe: Recipe) -> dict[str, Any]:
    """Those that a resumed run must share with its checkpoint."""
    return {name: value for name, value in training_values(recipe).items() if not name.startswith(_INCIDENTAL)}


def training_arguments(recipe: Recipe, folder: Path) -> TrainingArguments:
    values = training_values(recipe)
    on_cpu = values.get("use_cpu") or not torch.accelerator.is_available()
    defaults = {
        "seed": recipe.seed,
        "use_cpu": on_cpu,
        "bf16": not values.get("fp16") and has_bf16(on_cpu),
        "dataloader_pin_memory": not on_cpu,
        "eval_strategy": "steps",
        "disable_tqdm": True,
        "ddp_find_unused_parameters": False,
        "logging_nan_inf_filter": False,
    }
    if os.environ.get("ACCELERATE_USE_FSDP", "").lower() == "true":
        defaults["fsdp"] = True
    try:
        return TrainingArguments(output_dir=str(folder), **defaults | values)
    except (ValueError, ImportError) as error:
        raise SettingsError(f"The training settings don't work here: {first_line(error)}.") from None


def has_bf16(on_cpu: bool) -> bool:
    """In hardware. Emulated, it is many times slower than fp32."""
    if on_cpu:
        return torch.cpu._is_avx512_bf16_supported()
    return torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)


def choose_attention(wanted: str, args: TrainingArguments) -> str:
    """flash-attn has no fallback of its own."""
    flash = (
        args.device.type == "cuda"
        and (args.bf16 or args.fp16)
        and is_flash_attn_2_available()
        and torch.cuda.get_device_capability()[0] >= 8
    )
    if wanted == "flash_attention_2" and not flash:
        raise SettingsError(
            'flash_attention_2 needs an Ampere or later GPU, bf16 or fp16, and coelm\'s "flash" extra. '
            "Pass --attention auto."
        )
    return wanted if wanted != "auto" else "flash_attention_2" if flash else "sdpa"
