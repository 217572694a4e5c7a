"""Says which files in an output folder are ours. No others are ever deleted or replaced."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from coelm.storage.manifests import MANIFEST
from coelm.storage.migrations.filtered import listed_files

_TOKENIZER = (
    r"(tokenizer|tokenizer_config|special_tokens_map|added_tokens|vocab)\.json|tokenizer\.model|chat_template\.jinja"
    r"|(vocab|merges|constructions)\.txt|tokenization_cxg\.py"
)
_MODEL = (
    rf"{_TOKENIZER}|(generation_)?config\.json|(configuration|modeling)_coelm\.py|training_args\.bin|model\.gguf"
    r"|model(-\d+-of-\d+)?\.safetensors(\.index\.json)?"
)
_ADAPTER = r"adapter_config\.json|adapter_model\.safetensors|README\.md"
CHECKPOINT = (
    rf"{_MODEL}|{_ADAPTER}|complete|trainer_state\.json|(optimizer|scheduler|scaler|rng_state(_\d+)?|pytorch_model_fsdp)\.(pt|pth|bin)"
    r"|(pytorch_model_fsdp|optimizer)_\d+/(\.metadata|.*\.distcp)"
)
"""Matches the path of each file in a checkpoint."""
_FILES = {
    "ablation": r"report\.html|results\.json",
    "annotated": rf"README\.md|tokenizer/({_TOKENIZER})|data/(train|heldout)-[\d-]+\.arrow"
    r"|index/(train|heldout)-\d+\.bin"
    r"|(text|view)/(train|heldout)-[\d-]+\.parquet|logs/(\w+\.(json|pik|slurm)|(completions|logs|stats|slurm_logs)/.*)",
    "documents": r"README\.md|sentences\.parquet|[\d+-]+/(cxg|base|random)\.(train|heldout)\.parquet",
    "index": r"shard-\d+\.safetensors",
    "inventory": r"README\.md|report\.html|data/constructions\.parquet|domains/curves\.json",
    "model": rf"README\.md|evaluation\.json|{_MODEL}|adapter/({_ADAPTER})|\.draft/.*"
    rf"|checkpoints/(checkpoint-\d+/({CHECKPOINT})|sentences\.jsonl|runs/.*/events\..*)",
    "pairs": r"constructions\.txt|[\d+-]+/(train|dev|test)\.tsv",
    "run": r"report\.html",
    "tasks": r"README\.md|construction_(form|meaning)\.yaml|data/construction_(form|meaning)\.jsonl"
    r"|(__pycache__/)?construction_items\..*pyc?",
    "work": r".*",
}
"""For each format, what matches the paths of the files that its manifest stands for without naming them."""
_PARTS = {
    "ablation": r"runs/[^/]+",
    "annotated": "inventory",
    "model": "inventory",
    "run": r"inventory|annotated|model|\.inventory\.work",
}
"""For each format, what matches the folders in it that have manifests of their own."""
_UNFINISHED = re.compile(r"(.*/)?\.[^/]+\.(draft|old|lock|writer)(/.*)?")


def files_in(folder: Path) -> list[str]:
    """Return the paths in a folder of all its files and links."""
    paths = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def foreign_files(folder: Path) -> list[str]:
    """Return the paths in a folder of the files that its manifest does not account for."""
    own = set(own_files(folder))
    return [name for name in files_in(folder) if name not in own]


def own_files(folder: Path) -> Iterator[str]:
    """Yield the paths in a folder of the files that its manifest accounts for. Each manifest comes after its files."""
    manifest = _manifest_of(folder)
    if not manifest:
        return
    names = files_in(folder)
    listed = {*listed_files(manifest, names), *_domain_files(manifest)}
    for name in names:
        if name != MANIFEST and (name in listed or may_write(manifest["format"], name, parts=False)):
            yield name
    for part in (name.rpartition("/")[0] for name in names if name.endswith(f"/{MANIFEST}")):
        if re.fullmatch(_PARTS.get(manifest["format"], ""), part):
            yield from (f"{part}/{name}" for name in own_files(folder / part))
    yield MANIFEST


def may_write(kind: str, name: str, parts: bool = True) -> bool:
    """Return whether a folder of some format may get a file with this path, or with `parts`, a folder above it."""
    is_in_part = parts and kind in _PARTS and re.match(rf"({_PARTS[kind]})/", name)
    return bool(is_in_part or _UNFINISHED.fullmatch(name) or re.fullmatch(_FILES.get(kind, ""), name))


def domain_file_names(domains: list[str]) -> list[str]:
    """Return a distinct name that every system allows for the file of each domain's patterns."""
    taken: set[str] = set()
    names = []
    for stem in domains:
        if re.search(r'[/\\:*?"<>|]', stem):
            stem = re.sub(r"[^-.0-9A-Za-z]+", "_", stem)
        while stem.casefold() in taken:  # Windows and macOS ignore the case of a name.
            stem += "_"
        taken.add(stem.casefold())
        names.append(f"domains/{stem}.txt")
    return names


def _domain_files(manifest: Mapping[str, Any]) -> list[str]:
    about = manifest.get("about")
    return domain_file_names(list(about.get("domains", ()))) if isinstance(about, dict) else []


def _manifest_of(folder: Path) -> dict[str, Any]:
    """Return a folder's manifest. Of a damaged one, only the format is read, so that the folder can be made again."""
    with suppress(OSError):
        text = (folder / MANIFEST).read_text(encoding="utf-8-sig", errors="replace")
        with suppress(ValueError, TypeError, KeyError, RecursionError):
            manifest = json.loads(text)
            return dict(manifest, format=str(manifest["format"]))
        found = re.search(r'"format": "(\w+)"', text)
        return {"format": found[1] if found else ""}
    return {}
