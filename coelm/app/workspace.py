"""The app's own folder, and the corpora that it was given. A request gives their names, and never a path."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from coelm.api.corpus import Corpus
from coelm.app.jobs import Jobs
from coelm.errors import SettingsError, StorageError
from coelm.inventory.files import BUILT_IN
from coelm.reading.indexed import is_index, read_index_manifest
from coelm.storage import MANIFEST, RESOURCES, read_manifest, result_key, write_manifest

OWN_ENTRIES = "my-entries"
_NAME = re.compile(r"[^\W_](?:[\w -]{0,58}\w)?")


@dataclass(frozen=True)
class Offered:
    """A corpus of the app. It is searched in its index once that is whole."""

    name: str
    source: Path
    index: Path
    options: Mapping[str, Any] = field(default_factory=dict)
    """The keywords of `Corpus` with which the source is read."""

    @property
    def is_index(self) -> bool:
        return self.source == self.index

    @property
    def is_indexed(self) -> bool:
        return (self.index / MANIFEST).is_file() and not read_index_manifest(self.index)["unfinished"]

    @property
    def flags(self) -> list[str]:
        """The `options` as a command takes them."""
        flags = {f"--{name.replace('_', '-')}": value for name, value in self.options.items()}
        return [flag if value is True else f"{flag}={value}" for flag, value in flags.items()]


class Workspace:
    """Knows the corpora, the inventories and the sheets. `sources` are read with the keywords in `options`."""

    def __init__(
        self, folder: Path | None, sources: Sequence[str] = (), options: Mapping[str, Any] | None = None
    ) -> None:
        shared = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
        self.folder = (folder or shared / "coelm").resolve()
        self.jobs = Jobs()
        self.given: dict[str, Offered] = {}
        self._fresh: set[Path] = set()
        """The indexes that were brought up to date with their given sources since the app began."""
        for source in sources:
            self._offer(source, options or {})
        self._offer(RESOURCES / "sample", {})
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        if (self.folder / MANIFEST).is_file():
            read_manifest(self.folder, "app")
        else:
            write_manifest(self.folder, "app")

    def _offer(self, source: str | Path, options: Mapping[str, Any]) -> None:
        (opened,) = Corpus(source, **options).collection.sources
        name = opened.name
        while name in self.given or (self.folder / "corpora" / name).exists():
            name += "+"
        path = opened.path.resolve() if opened.files else opened.path
        index = path if is_index(path) else self.folder / "indexes" / result_key(str(path), options)
        self.given[name] = Offered(name, path, index, options)

    def corpora(self) -> dict[str, Offered]:
        """Return all corpora by their names: the given ones, the sample, and those that were added."""
        return self.given | {each.name: each for each in self._added()}

    def _added(self) -> Iterator[Offered]:
        for settings in sorted(self.folder.glob("corpora/[!.]*/options.json")):
            folder, options = settings.parent, json.loads(settings.read_text(encoding="utf-8"))
            if "metadata" in options:
                options["metadata"] = str(folder / options["metadata"])
            yield Offered(folder.name, folder / folder.name, folder / "search.index", options)

    def corpus(self, name: str) -> Offered:
        return _chosen(self.corpora(), name or next(iter(self.given)), "corpus")

    def index(self, corpus: Offered) -> None:
        """Begin to index a corpus, or to bring its index up to date."""
        if not corpus.is_index:
            self.jobs.start(corpus.index, ["index", str(corpus.source), *corpus.flags])
            self._fresh.add(corpus.index)

    def is_ready(self, corpus: Offered) -> bool:
        """Return whether a corpus has a whole index. A given source may have changed while the app was not running."""
        may_be_stale = corpus.name in self.given and not corpus.is_index and corpus.index not in self._fresh
        has_failed = any(line.startswith("error: ") for line in self.jobs.messages(corpus.index))
        return not (may_be_stale or has_failed or self.jobs.is_running(corpus.index)) and corpus.is_indexed

    def readable(self, corpus: Offered) -> Offered:
        """Return a corpus as it is searched now: in its index, or else in its text, which gives the same hits."""
        is_ready = corpus.is_index or self.is_ready(corpus)
        return Offered(corpus.name, corpus.index, corpus.index) if is_ready else corpus

    def inventories(self) -> dict[str, str]:
        """Return what `Inventory.load` takes for each inventory, by its name."""
        induced = (path.parent for path in sorted(self.folder.glob(f"inventories/[!.]*/{MANIFEST}")))
        own = {OWN_ENTRIES: str(self.entries_file)} if self.entries_file.is_file() else {}
        return {name: name for name in BUILT_IN} | own | {path.name: str(path) for path in induced}

    def inventory(self, name: str) -> str:
        return _chosen(self.inventories(), name, "inventory")

    @property
    def entries_file(self) -> Path:
        return self.folder / "inventories" / f"{OWN_ENTRIES}.yaml"

    def sheets(self) -> dict[str, Path]:
        return {path.stem: path for path in sorted(self.folder.glob("sheets/[!.]*.csv"))}

    def sheet(self, name: str) -> Path:
        return _chosen(self.sheets(), name, "sheet")

    def new_path(self, kind: str, name: str, suffix: str = "") -> Path:
        """Return the path for a new thing in one of the app's subfolders. Refuse a name that is unsafe or taken."""
        if not _NAME.fullmatch(name):
            raise SettingsError("A name has up to 60 letters, digits, spaces and hyphens. Choose another.")
        path = self.folder / kind / f"{name}{suffix}"
        reserved = {"corpora": self.given, "inventories": [*BUILT_IN, OWN_ENTRIES]}.get(kind, ())
        if path.exists() or name in reserved:
            raise StorageError(f'The name "{name}" is taken. Choose another.')
        return path


def _chosen(things: Mapping[str, Any], name: str, kind: str) -> Any:
    if name not in things:
        raise SettingsError(f'There is no {kind} "{name[:80]}". Choose from: {", ".join(things) or "none so far"}.')
    return things[name]
