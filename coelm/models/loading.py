"""Loads a model or a tokenizer, ours or anyone's. A `source` is a model's folder, a run's folder or a Hub id.

A Hub id may end in a revision, as in owner/name@step1000.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from transformers import AutoTokenizer, PreTrainedConfig
from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES
from transformers.models.auto.tokenization_auto import get_tokenizer_config
from transformers.utils import cached_file

from coelm.errors import SettingsError, StorageError, first_line
from coelm.modeling_coelm import (
    CoelmForCausalLM,
    CoelmForSequenceClassification,
    CoelmForTokenClassification,
    CoelmModel,
)
from coelm.storage import MANIFEST, check_files, files_digest, read_manifest
from coelm.tokenization_cxg import CxgTokenizer

CHECKED_FILES = ("*.safetensors", "tokenizer.json", "constructions.txt")
"""A model's manifest has the checksums of these files. Its settings and its card are the user's to edit."""
_TOKENIZER_FILES = ("tokenizer.json", "tokenizer_config.json", "tokenizer.model", "vocab.txt", "merges.txt")
_COELM_CLASSES: dict[str, Any] = {
    "AutoModel": CoelmModel,
    "AutoModelForCausalLM": CoelmForCausalLM,
    "AutoModelForSequenceClassification": CoelmForSequenceClassification,
    "AutoModelForTokenClassification": CoelmForTokenClassification,
}


def load_model(source: str, trust_remote_code: bool = False, head: str = "AutoModelForCausalLM", **options: Any) -> Any:
    """Return the model at `source`, as transformers' auto class named `head` would load it with these `options`.

    A CoELM checkpoint loads through the installed classes, so none of the code in its folder is run.
    """
    name, revision = _name_and_revision(source)
    options["revision"] = revision
    with _explain_errors("model", source):
        config, _ = PreTrainedConfig.get_config_dict(name, revision=revision)
        if config.get("model_type") != "coelm":
            return getattr(transformers, head).from_pretrained(name, trust_remote_code=trust_remote_code, **options)
        if head in _COELM_CLASSES:
            return _COELM_CLASSES[head].from_pretrained(name, **options)
    raise StorageError(f"{source} has no {head}. Name the plain Llama that coelm export makes of it.")


def load_tokenizer(source: str, trust_remote_code: bool = False) -> Any:
    """Return the tokenizer at `source`. A `CxgTokenizer` loads through the installed class, not its folder's code."""
    name, revision = _name_and_revision(source)
    with _explain_errors("tokenizer", source):
        if get_tokenizer_config(name, revision=revision).get("tokenizer_class") == "CxgTokenizer":
            return CxgTokenizer.from_pretrained(name, revision=revision)
        return AutoTokenizer.from_pretrained(name, revision=revision, trust_remote_code=trust_remote_code)


def model_version(source: str) -> str:
    """Return a text that changes whenever the model's weights do.

    For a Hub model this is its commit, and for a folder a digest of its weights and configuration.
    """
    name, revision = _name_and_revision(source)
    folder = Path(name)
    with _explain_errors("model", source):
        config = Path(cached_file(name, "config.json", revision=revision) or "")
    if not folder.is_dir():
        return config.parent.name  # The Hub's cache names each snapshot's folder after its commit.
    return files_digest([config, *folder.glob("*.safetensors"), *folder.glob("pytorch_model*.bin")])


def tokenizer_version(source: str) -> str:
    """Return a text that changes whenever the tokenizer does: a digest of its files, in a folder or on the Hub."""
    name, revision = _name_and_revision(source)
    with _explain_errors("tokenizer", source):
        paths = [
            cached_file(
                name,
                file,
                revision=revision,
                _raise_exceptions_for_missing_entries=False,
                _raise_exceptions_for_connection_errors=False,
            )
            for file in _TOKENIZER_FILES
        ]
    return files_digest(Path(path) for path in paths if path)


def model_folder(source: str) -> str:
    """Return the folder that holds the model, or `source` itself if it is no local path. Refuse an unfinished model.

    The folder of a `coelm run` stands for the model inside it.
    """
    folder = Path(source)
    if (folder / "model" / MANIFEST).is_file():
        folder = folder / "model"
    if (folder / MANIFEST).is_file():
        manifest = read_manifest(folder, "model")
        if not manifest.get("finished"):
            raise StorageError(
                f"{folder} is not trained to the end. Run its command again, or name one of its checkpoints."
            )
        check_files(folder, manifest)
    return str(folder) if folder.exists() else source


def _name_and_revision(source: str) -> tuple[str, str]:
    """Return the model's folder or its Hub id, and its revision on the Hub."""
    name, _, revision = (source, "", "") if Path(source).exists() else source.partition("@")
    if revision and Path(name).exists():
        raise StorageError(f"{name} is a folder, and has no revision {revision}. Name one of its checkpoints.")
    return model_folder(name), revision or "main"


@contextmanager
def _explain_errors(what: str, source: str) -> Iterator[None]:
    """Turn a failure to load `source` into an error that names the fix. `what` is "model" or "tokenizer"."""
    try:
        yield
    except (OSError, ValueError, SafetensorError) as error:
        if "trust_remote_code" in str(error):
            raise StorageError(
                f"The {what} {source} brings its own code. If you trust it, pass --trust-remote-code."
            ) from None
        raise StorageError(
            f"Can't load the {what} {source} ({first_line(error)}). Name a model's folder or a Hub id."
        ) from None


def is_masked(source: str) -> bool:
    """Return whether a model predicts masked words, as BERT does, and not the next word."""
    name, revision = _name_and_revision(source)
    with _explain_errors("model", source):
        config, _ = PreTrainedConfig.get_config_dict(name, revision=revision)
    return predicts_masks(config)


def predicts_masks(config: Mapping[str, Any]) -> bool:
    """Return whether the model that has this configuration is a masked one."""
    has_decoder = config.get("is_decoder") or config.get("is_encoder_decoder")
    return config.get("model_type") in MODEL_FOR_MASKED_LM_MAPPING_NAMES and not has_decoder


def choose_device(name: str | None) -> torch.device:
    """Return the device with a name such as "cuda:1", or without one, the accelerator if there is one."""
    if name is None:
        return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise SettingsError(f"The device {name} can't be used ({first_line(error)}). Pass --device cpu.") from None
