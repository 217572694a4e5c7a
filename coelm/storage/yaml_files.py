"""Reads YAML files that a user wrote, within limits."""

from typing import Any

import yaml

_MOST_LEVELS = 10


class Text(str):
    """A value in a YAML file, which knows the `line` that it is on."""

    line: int


class _TextLoader(yaml.CBaseLoader):
    """Reads every value as text, so that the words "no" and "on" stay words. Refuses a key that is given twice."""

    def construct_scalar(self, node: Any) -> Text:
        text = Text(node.value)
        text.line = node.start_mark.line + 1
        return text

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        seen = []
        for key, _ in node.value:
            if key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
            seen.append(key.value)
        return super().construct_mapping(node, deep)


def load_as_text(source: str) -> Any:
    """Return the lists, mappings and `Text` values of a YAML document."""
    check_limits(source, _TextLoader)
    return yaml.load(source, _TextLoader)


def check_limits(source: str, loader: Any = yaml.BaseLoader) -> None:
    """Refuse aliases and deep nesting before the YAML is loaded, since either can make a small file enormous."""
    depth = 0
    for event in yaml.parse(source, loader):
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        if depth > _MOST_LEVELS or isinstance(event, yaml.AliasEvent):
            mark: Any = event.start_mark
            raise yaml.MarkedYAMLError(problem=f"it has an alias, or over {_MOST_LEVELS} levels", problem_mark=mark)


def place_and_problem(error: Exception, path: object) -> tuple[str, str]:
    """Return where reading a file failed, such as "mine.yaml, line 3", and why."""
    mark = getattr(error, "problem_mark", None)
    return f"{path}, line {mark.line + 1}" if mark else str(path), str(getattr(error, "problem", error))
