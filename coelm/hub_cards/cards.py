"""Writes the card (README.md) of an inventory, a model or a data set from a template."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from coelm.storage import MANIFEST, read_manifest, write_text

PLACEHOLDER = '"path/to/this/folder"'
"""Stands for the folder in a card's example code. Publishing puts the repository's id in its place."""

_RESULT_SECTIONS = (
    re.compile(r"^model-index:\n(?:[ -] .*\n)*", re.MULTILINE),
    re.compile("<!-- results -->.*<!-- /results -->", re.DOTALL),
)
"""The two places in a model's card that hold its scores: one in the YAML header, and one in the text."""


def render_card(kind: str, **facts: Any) -> str:
    """Return the template `templates/KIND.md.jinja`, filled with these facts."""
    templates = Environment(
        loader=PackageLoader(__package__), undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    templates.filters |= {"text": _escape_markdown, "quoted": json.dumps}
    return templates.get_template(f"{kind}.md.jinja").render(facts, source=PLACEHOLDER)


def refresh_model_card(folder: Path, results: Sequence[Mapping[str, Any]]) -> None:
    """Put these evaluation results on the card of a language model that coelm trained. Leave any other card alone.

    Of several results for one task, the one with the most rows is shown. What the model's owner wrote outside the
    sections for results is kept.
    """
    path = folder / "README.md"
    if not path.is_file() or not (folder / MANIFEST).is_file():
        return
    manifest = read_manifest(folder, "model")
    if "scores" not in manifest:
        return
    largest = {result["task"]: result for result in sorted(results, key=lambda result: result["rows"])}
    fresh = render_card("model", manifest=manifest, name=folder.resolve().name, results=list(largest.values()))
    card = path.read_text(encoding="utf-8")
    for section in _RESULT_SECTIONS:
        old = section.search(card)
        new = section.search(fresh)
        if old and new:
            card = card[: old.start()] + new[0] + card[old.end() :]
    write_text(path, card)


def _escape_markdown(value: object) -> str:
    """Return the value as one line of text, escaped so that a corpus's words aren't read as Markdown or HTML."""
    escaped = re.sub(r"[\\`*_\[\]|$~#]", r"\\\g<0>", " ".join(str(value).split()))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
