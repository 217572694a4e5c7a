"""The README of an inventory or a model."""

import re
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


def render_card(kind: str, **facts: Any) -> str:
    templates = Environment(
        loader=PackageLoader(__package__), undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    templates.filters["text"] = _as_text
    return templates.get_template(f"{kind}.md.jinja").render(facts)


def _as_text(value: object) -> str:
    """Keep a corpus's words from being read as Markdown or HTML."""
    return re.sub(r"[\\`*_\[\]<>|&$~#]", r"\\\g<0>", " ".join(str(value).split()))
