"""Makes the items of the two built-in tests from the templates in `resources/construction-tests.yaml`."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import islice, zip_longest
from typing import Any

import yaml

from coelm.storage import RESOURCES

TESTS = ("construction_form", "construction_meaning")
_TWINS_OF_A_CONSTRUCTION = 54
_SLOT = re.compile(r"\{([a-z]+)(\d?)(?:\.(\d))?\}")
_VARIED = re.compile(r"\[([^]|]*)\|([^]|]*)\]")
_ASKED = re.compile(r"(.*) <([^|]*)\|([^>]*)>(.*)")


@cache
def construction_items(test: str, seed: int = 0) -> list[dict[str, Any]]:
    """Return a test's items. After the `prefix`, the text `good` should be likelier than `bad`.

    Two neighbouring items have one number under `twins`, and each one's good answer is the other's bad one.
    """
    source = yaml.safe_load((RESOURCES / "construction-tests.yaml").read_text(encoding="utf-8"))
    lists = {name: [word.split("/") for word in words.split()] for name, words in source["lists"].items()}
    items: list[dict[str, Any]] = []
    for construction, entry in source[test].items():
        fillings = [_fillings(template, lists, random.Random(f"{seed} {template}")) for template in entry["templates"]]
        # The templates take turns, so if one has few ways to be filled, the others make up for it.
        in_turns = ((number, text) for turn in zip_longest(*fillings) for number, text in enumerate(turn, 1) if text)
        for number, filled in sorted(islice(in_turns, _TWINS_OF_A_CONSTRUCTION)):
            about = {"construction": construction, "tests": entry["tests"], "template": f"{construction}/{number}"}
            for texts in _twins(filled):
                items.append({"id": len(items), **about, "twins": len(items) // 2, **texts})
    return items


def _fillings(template: str, lists: Mapping[str, Sequence[list[str]]], draw: random.Random) -> Iterator[str]:
    """Yield texts in which the template's slots have words. No two give the same item."""
    seen: set[tuple[str, ...]] = set()
    for _ in range(2 * _TWINS_OF_A_CONSTRUCTION):
        filled = _filled(template, lists, draw)
        items = {tuple(texts.values()) for texts in _twins(filled)}
        if not items & seen:
            seen |= items
            yield filled


def _filled(template: str, lists: Mapping[str, Sequence[list[str]]], draw: random.Random) -> str:
    drawn = {name: draw.sample(lists[name], 2) for name in sorted({slot[0] for slot in _SLOT.findall(template)})}
    return _SLOT.sub(lambda slot: drawn[slot[1]][int(slot[2] or 1) - 1][int(slot[3] or 0)], template)


def _twins(filled: str) -> Iterator[dict[str, str]]:
    for side in (0, 1):
        ((prefix, *answers, rest),) = _ASKED.findall(_VARIED.sub(rf"\{side + 1}", filled))
        yield {"prefix": prefix, "good": answers[side] + rest, "bad": answers[1 - side] + rest}
