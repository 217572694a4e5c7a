"""Turns a recipe's `training` section into `TrainingArguments` that fit the hardware."""

import os
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import torch
from transformers import TrainingArguments
from transformers.integrations import integration_utils
from transformers.utils import is_flash_attn_2_available

from coelm.errors import SettingsError, did_you_mean, first_line
from coelm.settings import Recipe
from coelm.settings.checking import check_values

_RESERVED = ("output_dir", "resume_from_checkpoint", "save_only_model", "enable_jit_checkpoint")
"""A recipe may not set these arguments, since a run could then not resume exactly."""

_CHANGEABLE_PREFIXES = (
    "logging_", "log_", "eval_", "save_", "dataloader_", "ddp_", "hub_", "push_to_hub", "report_to", "run_name",
    "project", "per_device_", "gradient_accumulation_steps", "gradient_checkpointing", "activation_checkpointing",
    "torch_compile", "disable_tqdm",
)  # fmt: skip
"""Arguments whose names begin like this may change when a run resumes. The global batch is checked separately."""

_AMPERE = 8
"""The major compute capability of NVIDIA's Ampere GPUs."""


def training_values(recipe: Recipe) -> dict[str, Any]:
    """Return the recipe's `training` section, checked against the names and types of `TrainingArguments`."""
    types = {field.name: field.type for field in fields(TrainingArguments) if field.init}
    types["fsdp"] = types["fsdp"] | bool  # The argument takes True, whatever its declared type says.
    values = check_values(recipe.training, types)
    for name in _RESERVED:
        if values.get(name):
            raise SettingsError(f"{name} can't be set. -o names the output, and the same command resumes it.")
    return values


def decisive_values(recipe: Recipe) -> dict[str, Any]:
    """Return the values of the recipe's `training` section that a resumed run must share with its checkpoint."""
    values = training_values(recipe)
    return {name: value for name, value in values.items() if not name.startswith(_CHANGEABLE_PREFIXES)}


def training_arguments(recipe: Recipe, folder: Path, metric: str = "bits_per_byte") -> TrainingArguments:
    """Return the arguments for a run that keeps its checkpoints in `folder`. The recipe overrides our defaults.

    `metric` names the held-out score, of which the lowest marks the best checkpoint.
    """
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
    if os.environ.get("ACCELERATE_USE_FSDP", "").lower() == "true":  # `accelerate launch` asks for FSDP this way.
        defaults["fsdp"] = True
    if values.get("load_best_model_at_end"):
        if "metric_for_best_model" not in values:
            defaults |= {"metric_for_best_model": metric, "greater_is_better": False}
        # Early stopping counts on across a resume. And only a step that was saved can be loaded as the best.
        defaults["restore_callback_states_from_checkpoint"] = True
        if values.get("eval_steps"):
            values["save_steps"] = values["eval_steps"]
    has_floor = "min_lr" in str(values.get("lr_scheduler_kwargs"))
    schedule = str(values.get("lr_scheduler_type"))
    if schedule == "linear" if has_floor else schedule.endswith("with_min_lr"):
        raise SettingsError(
            "A schedule's floor and its type go together. Pass both, as in --lr-scheduler-type cosine_with_min_lr "
            "--lr-scheduler-kwargs '{\"min_lr_rate\": 0.1}'."
        )
    _check_reporters(values.get("report_to") or ())
    uses_muon = values.get("optim") == "muon"
    if uses_muon:
        del values["optim"]  # TrainingArguments knows no such optimizer.
    try:
        arguments: Any = TrainingArguments(output_dir=str(folder), **(defaults | values))
    except (ValueError, ImportError) as error:
        raise SettingsError(f"The training settings don't work here: {first_line(error)}.") from None
    arguments.uses_muon = uses_muon
    return arguments


def _check_reporters(names: str | Sequence[str]) -> None:
    """Refuse a reporter that is unknown or not installed. Trainer would fail only once the data is ready."""
    known = integration_utils.INTEGRATION_TO_CALLBACK
    for name in [names] if isinstance(names, str) else names:
        if name not in known and name not in ("all", "none"):
            raise SettingsError(f"There is no reporter {name}.{did_you_mean(name, known)} Correct --report-to.")
        if name in known and name not in integration_utils.get_available_reporting_integrations():
            package = {"azure_ml": "azureml-core", "flyte": "flytekit"}.get(name, name)
            raise SettingsError(f"--report-to {name} needs {package}. Install it with: pip install {package}")


def refuse_data_parallel(args: TrainingArguments, program: str | None) -> None:
    """Refuse several GPUs in one process, for which Trainer would use `DataParallel` and lose mixed precision.

    `program` is what torchrun should launch instead, or None if the work can't be shared among processes.
    """
    if args.n_gpu <= 1:
        return
    advice = "To use one, set CUDA_VISIBLE_DEVICES=0 and run this again."
    if program:
        advice += f" To use all, run: torchrun --standalone --nproc-per-node {args.n_gpu} {program}"
    raise SettingsError(f"One process sees {args.n_gpu} GPUs, on which it would lose mixed precision. {advice}")


def has_bf16(on_cpu: bool) -> bool:
    """Return whether the CPU, or else the GPU, has bf16 in hardware. Emulated bf16 is many times slower than fp32."""
    if on_cpu:
        return torch.cpu._is_avx512_bf16_supported()
    return torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)


def choose_attention(wanted: str, args: TrainingArguments) -> str:
    """Return the implementation of attention to use: the `wanted` one, or for "auto" the best that can run here."""
    # flash-attn has no fallback of its own, so we check its needs first.
    flash_can_run = (
        args.device.type == "cuda"
        and (args.bf16 or args.fp16)
        and is_flash_attn_2_available()
        and torch.cuda.get_device_capability()[0] >= _AMPERE
    )
    if wanted == "auto":
        return "flash_attention_2" if flash_can_run else "sdpa"
    if wanted == "flash_attention_2" and not flash_can_run:
        raise SettingsError(
            'flash_attention_2 needs an Ampere or later GPU, bf16 or fp16, and coelm\'s "flash" extra. '
            "Pass --attention auto."
        )
    return wanted
