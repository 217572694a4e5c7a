"""Reads and writes inventories. One is a dataset folder, a YAML file, a table or a list of patterns."""

import json
import pickle
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from coelm.errors import PatternError, StorageError, first_line
from coelm.inventory.constructions import Construction
from coelm.inventory.entries import as_document, from_document, read_yaml
from coelm.inventory.idiom_tables import is_idiom_table, read_idiom_table
from coelm.inventory.tables import read_table, write_table
from coelm.parser.languages import BUILTIN
from coelm.patterns.dictionary_forms import DictionaryForm
from coelm.patterns.pattern import Pattern
from coelm.patterns.slots import Level, in_authors_spelling
from coelm.patterns.syntax import read_pattern, read_plain_pattern
from coelm.progress import log
from coelm.reading.sources import HUB_ID
from coelm.reading.tagset import PENN
from coelm.settings.induction import LANGUAGES
from coelm.storage import (
    MANIFEST,
    RESOURCES,
    atomic,
    cache_folder,
    check_files,
    checksums,
    read_manifest,
    result_key,
    write_manifest,
)
from coelm.storage.migrations.inventories import tokenizer_has_operators
from coelm.storage.text import is_inside, read_lines

BUILT_IN = {
    "en": RESOURCES / "inventory-en",
    "en-named": RESOURCES / "en-named.yaml",
    "en-idioms": RESOURCES / "en-idioms.tsv",
    **{f"{language}-trees": RESOURCES / f"inventory-{language}-trees" for language in LANGUAGES},
}
"""The folder or file of each inventory that comes with the package, by its name."""
BUILT_IN_LICENSES = {"en-named": "apache-2.0", "en-idioms": "apache-2.0"}
"""The others were learned from text and treebanks that ask for CC BY-SA."""
YAML_SUFFIXES = (".yaml", ".yml")
MOST_PATTERNS = 500_000

_COMMENT = re.compile(
    r"""
      ^\s*\#.*          # A line that begins with a hash sign is a comment.
    | \s\#\s.*          # So is the rest of a line after a hash sign between spaces.
    | \t\d+(\t.*|\s*$)  # The frequency and examples that `coelm inventory list --examples` prints are dropped too.
    """,
    re.VERBOSE,
)
_CHECKPOINT_PATTERNS = "constructions.txt"
"""`CxgTokenizer` saves its patterns in this file, so that any Trainer's checkpoint carries its inventory."""
_TOKENIZER_SETTINGS = "tokenizer_config.json"

_Reader = Callable[[str], Pattern]


class StoredInventory(NamedTuple):
    """What a file or folder holds, which is also what `Inventory` is made from."""

    constructions: list[Construction]
    tagger: str
    about: dict[str, Any]


def read_inventory(source: str, revision: str | None, known: frozenset[str] = PENN) -> StoredInventory:
    """Read the inventory that a built-in name, a path or a Hub id stands for. `revision` applies only to the Hub.

    `known` holds the fine tags and the relations that a file of patterns may name.
    """
    if source in BUILT_IN:
        read = partial(read_inventory, str(BUILT_IN[source]), None, known)
        constructions, tagger, about = _as_read_before(source, read) if known == PENN else read()
        return StoredInventory(constructions, tagger, about | {"language": source.partition("-")[0]})
    path = Path(source)
    if not path.exists():
        path = _download(source, revision)
    if path.suffix.lower() in YAML_SUFFIXES and not path.is_dir():
        constructions, about = read_yaml(path, known)
        return StoredInventory(constructions, BUILTIN, about)
    if is_idiom_table(path):
        return StoredInventory(read_idiom_table(path), BUILTIN, {})
    if not path.is_dir():
        return _read_pattern_file(path, partial(read_pattern, known=known))

    # A run, an annotated corpus or a model carries its inventory in one of these two places.
    subfolder = path / "inventory"
    pattern_file = path / _CHECKPOINT_PATTERNS
    _check_inside(subfolder, path)
    _check_inside(pattern_file, path)
    if (subfolder / MANIFEST).is_file():
        return _read_folder(subfolder)
    if pattern_file.is_file():
        described = described_by_tokenizer(path)
        if entries := described.get("entries"):
            return StoredInventory(from_document(entries, path / _TOKENIZER_SETTINGS, known), BUILTIN, {})
        read_line = read_pattern if tokenizer_has_operators(described) else read_plain_pattern
        return _read_pattern_file(pattern_file, partial(read_line, known=known))
    return _read_folder(path)


def _as_read_before(name: str, read: Callable[[], StoredInventory]) -> StoredInventory:
    """Return a built-in inventory from the user's own cache. To read its patterns takes longer than most searches."""
    code = (path for part in ("inventory", "patterns", "words") for path in (RESOURCES.parent / part).glob("*.py"))
    stamps = sorted(
        (str(path), path.stat().st_mtime_ns) for path in (*code, *BUILT_IN[name].glob("*/*"), BUILT_IN[name])
    )
    key, path = result_key(sys.version, stamps).encode(), cache_folder() / "inventories" / f"{name}.pickle"
    with suppress(OSError, pickle.UnpicklingError, EOFError), path.open("rb") as file:
        if file.read(len(key)) == key:
            return pickle.load(file)
    inventory = read()
    with suppress(OSError, StorageError), atomic(path) as draft:  # Without a cache, only time is lost.
        draft.write_bytes(key + pickle.dumps(inventory))
    return inventory


def inventory_files(source: object) -> list[Path]:
    """Return the file or the folder that an inventory is named by, in a list that is empty for a built-in one."""
    if isinstance(source, list | tuple):
        return [path for each in source for path in inventory_files(each)]
    return [Path(source)] if isinstance(source, str | Path) and str(source) not in BUILT_IN else []


def described_by_tokenizer(folder: Path) -> dict[str, Any]:
    """Return what the tokenizer in a folder records of its inventory, such as the `fingerprint`, or else nothing."""
    settings = folder / _TOKENIZER_SETTINGS
    try:
        return dict(json.loads(settings.read_bytes()).get("inventory", {})) if settings.is_file() else {}
    except (ValueError, AttributeError, TypeError) as error:
        raise StorageError(f"{settings} is damaged ({first_line(error)}). Copy it again.") from None


def write_inventory(folder: Path, constructions: Sequence[Construction], tagger: str, about: dict[str, Any]) -> None:
    """Write an inventory as a dataset folder: a table of its constructions, a dataset card and a manifest."""
    from coelm.hub_cards.cards import render_card

    document = as_document(constructions)
    write_table(folder / "data" / "constructions.parquet", constructions, document["constructions"], tagger)

    kinds = Counter(construction.kind for construction in constructions)
    card = render_card("inventory", constructions=constructions, kinds=kinds, tagger=tagger, about=about)
    (folder / "README.md").write_text(card, encoding="utf-8")

    # The patterns can be read back only if the manifest declares their tags that are not the Penn Treebank's.
    labels = (construction.form.variants[0].labels for construction in constructions)
    other_tags = sorted(xpos_tags(constructions).union(*labels) - PENN)
    write_manifest(
        folder,
        "inventory",
        size=len(constructions),
        tagger=tagger,
        xpos=other_tags,
        about=about,
        lists=document["lists"],
        checksums=checksums(folder, "data/*"),
    )


def xpos_tags(constructions: Iterable[Construction]) -> set[str]:
    """Return the fine (XPOS) tags that the constructions' patterns name."""
    forms = (each.form for each in constructions if not isinstance(each.form, DictionaryForm))
    return {slot.value for form in forms for slot in form.slots if slot.level == Level.XPOS}


def _read_pattern_file(path: Path, read: _Reader) -> StoredInventory:
    """Read a text file with a pattern on each line. Comments and blank lines are skipped."""
    lines = {}
    for number, line in enumerate(read_lines(path), 1):
        uncommented = _COMMENT.sub("", line)
        if uncommented.strip():
            lines[number] = uncommented
            _check_size(len(lines), path)
    if not lines:
        raise PatternError(f"{path} has no patterns. Write one on each line, such as: give PRON a break")

    for number, line in lines.items():
        if re.search(r" [a-z]+\?\s*$", line):
            log.warning(
                f"{path}, line {number}: ? makes the last word optional. For a question mark, put a space before it."
            )
    constructions = [Construction(_parse(line, read, f"{path}, line {number}")) for number, line in lines.items()]
    about = {"authors_spelling": True} if all(map(in_authors_spelling, lines.values())) else {}
    return StoredInventory(constructions, BUILTIN, about)


def _read_folder(folder: Path) -> StoredInventory:
    """Read a folder that `write_inventory` wrote, and check it against its manifest."""
    _check_inside(folder / MANIFEST, folder)
    manifest = read_manifest(folder, "inventory")
    xpos = manifest.get("xpos", [])
    tagger = manifest.get("tagger", BUILTIN)
    about = manifest.get("about", {})
    if not (isinstance(xpos, list) and isinstance(tagger, str) and isinstance(about, dict)):
        raise StorageError(f"{folder / MANIFEST} is damaged. Restore it, or make the folder again.")

    check_files(folder, manifest)
    known = PENN.union(map(str, xpos))
    constructions: list[Construction] = []
    for path in sorted(folder.glob("data/*.parquet")):
        _check_inside(path, folder)
        constructions += read_table(path, manifest, known, MOST_PATTERNS - len(constructions))
    if len(constructions) != manifest.get("size"):
        raise StorageError(
            f"{folder} has {len(constructions):,} constructions, and its {MANIFEST} says {manifest.get('size')}. "
            "Copy the whole folder again."
        )
    return StoredInventory(constructions, tagger, about)


def _parse(text: str, read: _Reader, place: str) -> Pattern:
    """Return the pattern that `text` spells. An error begins with `place`, such as "idioms.txt, line 2"."""
    try:
        return read(text)
    except PatternError as error:
        raise PatternError(f"{place}: {error}") from None


def _check_inside(path: Path, folder: Path) -> None:
    """Refuse a link that leads out of the folder."""
    if not is_inside(path, folder):
        raise StorageError(f"{path} is a link that leads outside {folder}. Put the file itself there.")


def _check_size(size: int, path: Path) -> None:
    if size > MOST_PATTERNS:
        raise StorageError(f"{path} has over {MOST_PATTERNS:,} patterns. Split the inventory.")


def _download(source: str, revision: str | None) -> Path:
    """Fetch the inventory's files from the Hub dataset or model `source`, and return the local folder that has them.

    A source that looks like the path of a missing file is refused without asking the Hub.
    """
    problem = "does not exist"
    if HUB_ID.fullmatch(source) and not source.endswith((".txt", *YAML_SUFFIXES)) and not Path(source).parent.is_dir():
        from huggingface_hub import snapshot_download

        dataset_files = [MANIFEST, "data/*.parquet"]
        model_files = [_CHECKPOINT_PATTERNS, _TOKENIZER_SETTINGS, *(f"inventory/{name}" for name in dataset_files)]
        errors = []
        for repo_type, files in (("dataset", dataset_files), ("model", model_files)):
            try:
                return Path(snapshot_download(source, repo_type=repo_type, revision=revision, allow_patterns=files))
            except Exception as error:  # The Hub's client raises a dozen unrelated kinds of error.
                errors.append(error)
        problem = f"is not on this machine, and can't be fetched from the Hub ({first_line(errors[0])})"
    raise StorageError(
        f"The inventory {source} {problem}. Name {', '.join(BUILT_IN)}, a file of patterns, a folder or a Hub dataset."
    )
