"""A model and its tokenizer, ours or anyone's."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import transformers
from safetensors import SafetensorError
from transformers import AutoTokenizer, PreTrainedConfig
from transformers.models.auto.tokenization_auto import get_tokenizer_config
from transformers.utils import cached_file

from coelm.errors import StorageError, first_line
from coelm.modeling_coelm import CoelmForCausalLM, CoelmForSequenceClassification, CoelmModel
from coelm.storage import MANIFEST, read_manifest
from coelm.tokenization_cxg import CxgTokenizer

_OURS: dict[str, Any] = {
    "AutoModel": CoelmModel,
    "AutoModelForCausalLM": CoelmForCausalLM,
    "AutoModelForSequenceClassification": CoelmForSequenceClassification,
}


def load_model(source: str, trust_remote_code: bool = False, head: str = "AutoModelForCausalLM", **options: Any) -> Any:
    """Our own checkpoints load through the installed classes, so none of their code is run."""
    source = model_folder(source)
    with _explained("model", source):
        if PreTrainedConfig.get_config_dict(source)[0].get("model_type") != "coelm":
            return getattr(transformers, head).from_pretrained(source, trust_remote_code=trust_remote_code, **options)
        if head in _OURS:
            return _OURS[head].from_pretrained(source, **options)
    raise StorageError(f"{source} has no {head}. Name the plain Llama that coelm export makes of it.")


def load_tokenizer(source: str, trust_remote_code: bool = False) -> Any:
    source = model_folder(source)
    with _explained("tokenizer", source):
        if get_tokenizer_config(source).get("tokenizer_class") == "CxgTokenizer":
            return CxgTokenizer.from_pretrained(source)
        return AutoTokenizer.from_pretrained(source, trust_remote_code=trust_remote_code)


def model_version(source: str) -> str:
    """Changes when the weights do: a Hub model's commit, or a digest of a folder's weights and configuration."""
    folder = Path(model_folder(source))
    with _explained("model", source):
        config = Path(cached_file(model_folder(source), "config.json") or "")
    if not folder.is_dir():
        return config.parent.name
    digest = hashlib.blake2b(digest_size=8)
    for path in sorted([config, *folder.glob("*.safetensors"), *folder.glob("pytorch_model*.bin")]):
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()


def model_folder(source: str) -> str:
    """A run's folder stands for its model."""
    folder = Path(source) / "model" if (Path(source) / "model" / MANIFEST).is_file() else Path(source)
    if (folder / MANIFEST).is_file() and not read_manifest(folder, "model").get("finished"):
        raise StorageError(
            f"{folder} is not trained to the end. Run its command again, or name one of its checkpoints."
        )
    return str(folder) if folder.exists() else source


@contextmanager
def _explained(what: str, source: str) -> Iterator[None]:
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
