"""Converts between constructions and their entries, which are the plain data of an inventory's YAML file.

docs/named.md describes the fields. A saved inventory and a tokenizer hold the same entries as JSON.
"""

import math
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NoReturn

from coelm.errors import PatternError, did_you_mean
from coelm.inventory.constructions import Construction, Description
from coelm.patterns.dictionary_forms import DictionaryForm
from coelm.patterns.pattern import Pattern
from coelm.patterns.syntax import read_pattern
from coelm.storage.manifests import check_version
from coelm.storage.text import read_lines, read_whole
from coelm.words.characters import fold

_MOST_CHARACTERS = 20_000_000
_SECTIONS = {"format_version": str, "about": dict, "lists": dict, "constructions": list}
_FIELDS = {
    **dict.fromkeys(["name", "title", "meaning", "parent", "head", "group", "links", "kind", "form"], str),
    **dict.fromkeys(["weight", "precision", "recall", "measured", "literal"], str),
    **dict.fromkeys(["patterns", "unless", "examples", "near_misses", "foils", "labels"], list),
    **dict.fromkeys(["roles", "frequencies"], dict),
}
_SHAPES: dict[type, str] = {
    str: "one piece of text, in quotes if it has signs in it",
    list: "a list",
    dict: "names with values",
}


def read_yaml(path: Path, known: frozenset[str]) -> tuple[list[Construction], dict[str, Any]]:
    """Return the constructions in a YAML file, and what the file says about itself."""
    import yaml

    from coelm.storage.yaml_files import load_as_text, place_and_problem

    try:
        document = load_as_text(read_whole(read_lines(path), path, _MOST_CHARACTERS).replace("\xa0", " "))
    except yaml.YAMLError as error:
        place, problem = place_and_problem(error, path)
        raise PatternError(
            f"{place}: this YAML can't be read ({problem}). Put 'quotes' around a text that begins with a sign or "
            "has a colon before a space."
        ) from None
    return from_document(document, path, known), document.get("about", {})


def from_document(document: Any, source: object, known: frozenset[str]) -> list[Construction]:
    """Return the constructions of a document that has `constructions`, and perhaps `lists`. Errors name `source`."""
    return _Reader(source, known).constructions(document)


def as_document(constructions: Iterable[Construction]) -> dict[str, Any]:
    """Return what `from_document` reads. A construction without a name is given by its pattern alone."""
    lists: dict[str, list[str]] = {}
    entries: list[Any] = []
    for construction in constructions:
        form = construction.form
        for name, words in form.lists.items():
            if lists.setdefault(name, words) != words:
                raise PatternError(f"Two constructions mean different word lists by @{name}. Rename one of the lists.")
        entries.append(_as_entry(construction) if form.name else form.text)
    return {"lists": lists, "constructions": entries}


def _as_entry(construction: Construction) -> dict[str, Any]:
    form = construction.form
    described = construction.description._asdict()
    entry = {
        "name": form.name,
        "form": form.text if isinstance(form, DictionaryForm) else "",
        **{field: list(value) if isinstance(value, tuple) else value for field, value in described.items()},
        "roles": dict(form.roles),
        "head": form.head,
        "group": form.group,
        "patterns": [pattern.text for pattern in form.alternatives],
        "unless": [pattern.text for pattern in form.unless],
        "examples": list(construction.examples),
        "frequencies": {domain: str(count) for domain, count in construction.frequencies.items()},
        "weight": None if construction.weight == 1 else construction.weight,
    }
    numbers_as_text = {field: str(value) for field, value in entry.items() if isinstance(value, int | float)}
    return {field: value for field, value in (entry | numbers_as_text).items() if value}


class _Reader:
    """Checks a document as it reads it."""

    def __init__(self, source: object, known: frozenset[str]) -> None:
        self._source = source
        self._known = known
        self._lists: dict[str, frozenset[str]] = {}

    def _refuse(self, near: Any, problem: str) -> NoReturn:
        """Raise an error that gives the line of the value `near`, or of the first text in it."""
        while isinstance(near, list | dict):
            near = next(iter(near), None)
        line = f", line {near.line}" if hasattr(near, "line") else ""
        raise PatternError(f"{self._source}{line}: {problem}")

    def _check_fields(self, given: Mapping[str, Any], shapes: Mapping[str, type]) -> dict[str, Any]:
        """Return the fields that are not empty. Refuse one that is unknown or has the wrong shape."""
        for field, value in given.items():
            if field not in shapes:
                hint = did_you_mean(field, shapes) or f" Choose from {', '.join(shapes)}."
                self._refuse(field, f"there is no field {field}.{hint}")
            if value and not isinstance(value, shapes[field]):
                self._refuse(field, f"{field} must be {_SHAPES[shapes[field]]}.")
        return {field: value for field, value in given.items() if value}

    def _texts(self, values: Iterable[Any]) -> tuple[str, ...]:
        for value in values:
            if not isinstance(value, str):
                self._refuse(value, "this must be one piece of text. Put 'quotes' around it.")
        return tuple(values)

    def constructions(self, document: Any) -> list[Construction]:
        if not isinstance(document, dict) or not document.get("constructions"):
            self._refuse(None, "there are no constructions. List them under constructions:, each with a name.")
        document = self._check_fields(document, _SECTIONS)
        check_version("entries", document.get("format_version", 1), self._source)
        for name, words in document.get("lists", {}).items():
            self._add_list(name, words)

        constructions = []
        parents: dict[str, str] = {}
        for entry in document["constructions"]:
            if not isinstance(entry, dict):
                (pattern,) = self._texts([entry])
                constructions.append(Construction(self._pattern(pattern, "", with_lists=bool(self._lists))))
                continue
            if "pattern" in entry and "name" not in entry:
                fields = self._check_fields(entry, {"pattern": str, "weight": str})
                form = self._pattern(fields.get("pattern", ""), "", with_lists=bool(self._lists))
                constructions.append(Construction(form, self._number(fields.get("weight", "1"), 1e-9, 1e9)))
                continue
            constructions.append(self._construction(self._check_fields(entry, _FIELDS)))
            if entry["name"] in parents:
                self._refuse(entry["name"], f"two constructions have the name {entry['name']}. Rename one.")
            parents[entry["name"]] = entry.get("parent", "")
        self._check_parents(parents)
        return constructions

    def _add_list(self, name: str, words: Any) -> None:
        """Add a list, which is given as a YAML list or as words with spaces or commas between them."""
        members: set[str] = set()
        for word in " ".join(self._texts(words if isinstance(words, list) else [words])).replace(",", " ").split():
            if word.startswith("@") and word[1:] not in self._lists:
                self._refuse(name, f"there is no list {word} above {name}. Define it first.")
            members |= self._lists[word[1:]] if word.startswith("@") else {fold(word)}
        if not members:
            self._refuse(name, f"the list {name} is empty. Give it words.")
        self._lists[str(name)] = frozenset(members)

    def _construction(self, entry: dict[str, Any]) -> Construction:
        name = entry.get("name", "")
        if not re.fullmatch(r"\w[\w.'-]*", name):
            self._refuse(name or entry, "each construction needs a name without spaces, such as name: let-alone.")
        if "patterns" not in entry:
            self._refuse(name, f"{name} has no patterns. List at least one under patterns:.")
        links = entry.get("links", "")
        patterns = tuple(self._pattern(text, links) for text in self._texts(entry["patterns"]))
        unless = tuple(self._pattern(text, "") for text in self._texts(entry.get("unless", ())))
        roles = entry.get("roles", {})
        self._texts(roles.values())
        slot_names = {step.name for pattern in patterns for step in pattern.steps}
        for role in roles.keys() - slot_names:
            self._refuse(role, f"no pattern of {name} has a slot for the role {role}. Name one, as in {role}:NOUN.")
        head = entry.get("head", "")
        for pattern in patterns + unless if head else ():
            if all(step.name != head for step in pattern.steps):
                self._refuse(head, f'the pattern "{pattern}" lacks the slot {head}, which is the head. Name one so.')

        roles = {str(role): str(meaning) for role, meaning in roles.items()}
        counts = entry.get("frequencies", {})
        frequencies = {
            str(domain): int(self._number(count, 0, 1e15))
            for domain, count in zip(counts, self._texts(counts.values()), strict=True)
        }
        described: dict[str, Any] = {
            field: str(entry.get(field, "")) for field in ("title", "meaning", "parent", "measured", "kind")
        }
        for field in ("near_misses", "foils", "labels"):
            described[field] = tuple(map(str, self._texts(entry.get(field, ()))))
        for foil in entry.get("foils", ()):
            if not re.fullmatch(r"[^>]*[^>\s][^>]*>[^>]*[^>\s][^>]*", foil):
                self._refuse(foil, f'"{foil}" is no foil. Write the words, and what replaces them: as > than')
        for field in entry.keys() & {"precision", "recall", "literal"}:
            described[field] = self._number(entry[field], 0, 1)
        parts: dict[str, Any] = {
            "alternatives": patterns,
            "unless": unless,
            "head": str(head),
            "group": str(entry.get("group", "")),
        }
        form = Pattern(patterns[0].text, name=str(name), roles=roles, **parts)
        if "form" in entry:
            form = DictionaryForm(str(entry["form"]), described["kind"], patterns)
        return Construction(
            form,
            weight=self._number(entry.get("weight", "1"), 1e-9, 1e9),
            frequency=sum(frequencies.values()),
            domains=tuple(domain for domain, count in frequencies.items() if count),
            frequencies=frequencies,
            examples=tuple(map(str, self._texts(entry.get("examples", ())))),
            description=Description(**described),
        )

    def _number(self, text: str, least: float, most: float) -> float:
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not least <= number <= most:
            self._refuse(text, f"{text} must be a number from {least:g} to {most:g}.")
        return number

    def _pattern(self, text: str, links: str, with_lists: bool = True) -> Pattern:
        try:
            whole = f"{text}; {links}" if links else str(text)
            return read_pattern(whole, self._known, self._lists if with_lists else None)
        except PatternError as error:
            self._refuse(text, str(error))

    def _check_parents(self, parents: Mapping[str, str]) -> None:
        for name, parent in parents.items():
            line_of_descent = [name]
            while parent:
                if parent not in parents:
                    self._refuse(parent, f"there is no construction {parent}.{did_you_mean(parent, parents)}")
                if parent in line_of_descent:
                    self._refuse(parent, f"{parent} descends from itself. Remove one parent.")
                line_of_descent.append(parent)
                parent = parents[parent]
