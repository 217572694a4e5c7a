"""The README of an inventory, a model or an annotated corpus."""

import json
import re
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

PLACEHOLDER = '"path/to/this/folder"'
"""In a card's snippet. Publishing puts the repository's id there."""


def render_card(kind: str, **facts: Any) -> str:
    templates = Environment(
        loader=PackageLoader(__package__), undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    templates.filters |= {"text": _as_text, "quoted": json.dumps}
    return templates.get_template(f"{kind}.md.jinja").render(facts, source=PLACEHOLDER)


def _as_text(value: object) -> str:
    """Keep a corpus's words from being read as Markdown or HTML."""
    escaped = re.sub(r"[\\`*_\[\]|$~#]", r"\\\g<0>", " ".join(str(value).split()))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
