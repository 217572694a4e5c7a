"""The README of an inventory, a model or an annotated corpus."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from coelm.storage import MANIFEST, read_manifest, write_text

_RESULTS = (
    re.compile(r"^model-index:\n(?:[ -] .*\n)*", re.MULTILINE),
    re.compile("<!-- results -->.*<!-- /results -->", re.DOTALL),
)
PLACEHOLDER = '"path/to/this/folder"'
"""In a card's snippet. Publishing puts the repository's id there."""


def render_card(kind: str, **facts: Any) -> str:
    templates = Environment(
        loader=PackageLoader(__package__), undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    templates.filters |= {"text": _as_text, "quoted": json.dumps}
    return templates.get_template(f"{kind}.md.jinja").render(facts, source=PLACEHOLDER)


def refresh_model_card(folder: Path, results: Sequence[Mapping[str, Any]]) -> None:
    """With a task's largest run, if the card is one of ours. What its owner wrote outside the results is kept."""
    path = folder / "README.md"
    if not (
        path.is_file() and (folder / MANIFEST).is_file() and "scores" in (manifest := read_manifest(folder, "model"))
    ):
        return
    largest = {result["task"]: result for result in sorted(results, key=lambda result: result["rows"])}
    card, fresh = (
        path.read_text(encoding="utf-8"),
        render_card("model", manifest=manifest, name=folder.resolve().name, results=list(largest.values())),
    )
    for part in _RESULTS:
        if (old := part.search(card)) and (new := part.search(fresh)):
            card = card[: old.start()] + new[0] + card[old.end() :]
    write_text(path, card)


def _as_text(value: object) -> str:
    """Keep a corpus's words from being read as Markdown or HTML."""
    escaped = re.sub(r"[\\`*_\[\]|$~#]", r"\\\g<0>", " ".join(str(value).split()))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
