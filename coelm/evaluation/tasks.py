"""Lists the tasks of `coelm evaluate` and reads their rows, so that mistakes show before a model loads."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from coelm.corpus.sampling import sample_rows
from coelm.corpus.splits import cut_into_pieces
from coelm.errors import CorpusError, SettingsError, did_you_mean
from coelm.evaluation.construction_items import TESTS, construction_items
from coelm.reading.documents import Document
from coelm.reading.faults import FaultHandler
from coelm.reading.tables import json_rows
from coelm.storage import result_key


class TaskSource(NamedTuple):
    """Where a task comes from, and what its rows must hold."""

    file: str
    """For a task of lm-eval, its configuration in lm-eval's `tasks` folder. Otherwise the stem of its data file."""
    fields: str
    """The fields that each row must have, with spaces between them."""


HARNESS_TASKS = {
    "arc_easy": TaskSource("arc/arc_easy.yaml", "question choices answerKey"),
    "arc_challenge": TaskSource("arc/arc_challenge.yaml", "question choices answerKey"),
    "openbookqa": TaskSource("openbookqa/openbookqa.yaml", "question_stem choices answerKey"),
    "logiqa": TaskSource("logiqa/logiqa.yaml", "context question options label"),
    "piqa": TaskSource("piqa/piqa.yaml", "goal sol1 sol2 label"),
    "hellaswag": TaskSource("hellaswag/hellaswag.yaml", "activity_label ctx_a ctx_b endings label"),
    "boolq": TaskSource("super_glue/boolq/default.yaml", "passage question label"),
    "wsc": TaskSource("super_glue/wsc/default.yaml", "text span1_text span2_text span2_index label"),
    "qnli": TaskSource("glue/qnli/default.yaml", "question sentence label"),
    "lambada_openai": TaskSource("lambada/lambada_openai.yaml", "text"),
}
"""The benchmarks of the paper's Tables 1 and 2, which lm-eval runs."""

AANN_ILL_FORMED = ("sent_no_a", "sent_no_mod", "sent_no_plural", "sent_reverse_mods")
"""The fields of an `aann` row that hold ill-formed versions of its sentence."""

WUG_EXAMPLES = (("test", "tested"), ("teach", "taught"), ("build", "built"), ("sing", "sang"), ("hit", "hit"))
"""The verbs and past tenses that the wug test can show as solved examples."""

_LINGUISTIC_TASKS = {
    "blimp": TaskSource("blimp", "linguistics_term sentence_good sentence_bad"),
    "aann": TaskSource("aann", " ".join(["sent", *AANN_ILL_FORMED])),
    "aann_ratings": TaskSource("aann_ratings", "sentence mean_rating"),
    "dais": TaskSource("dais", "DOsentence PDsentence BehavDOpreference"),
    "wug": TaskSource("wug_past_tense", "verb forms"),
}
"""The tasks that we score ourselves. Their rows always come from local files."""

_TASKS_WITH_FILES = HARNESS_TASKS | _LINGUISTIC_TASKS
_BITS_PER_BYTE = "bits_per_byte"
_KINDS = [*TESTS, *_TASKS_WITH_FILES, _BITS_PER_BYTE]
TASKS_FOR_MASKED_MODELS = (*TESTS, "blimp", "aann", "aann_ratings", "dais")
_METHODS = {"blimp": 2, _BITS_PER_BYTE: 2}
"""The version of each task's way of scoring, where that is not 1. A score of another version is never reused."""
Scored = tuple[dict[str, Any], list[dict[str, Any]]]
"""A task's measures by their names, and a row for each of its items."""
_ALIASES = {"lambada": "lambada_openai"}
_PIECE_CHARACTERS = 20_000
"""For bits per byte, a long document is cut into rows of about this length."""


@dataclass(frozen=True)
class Task:
    """One test for a model, with its data and its settings."""

    kind: str
    """The name by which --tasks asks for the task, such as "piqa"."""
    name: str
    """The name in the results, which may add the shots or the corpus, as in "piqa/5-shot"."""
    rows: Sequence[Mapping[str, Any]] | None
    """All of the task's rows, or None if lm-eval is to download them from the Hub."""
    shots: int
    """How many solved examples stand before each question."""
    limit: int | None
    """The most rows to score, or None for all."""
    seed: int
    """The seed that draws the rows to score."""
    chat: bool = False
    """Whether the texts are put into the model's chat template."""

    def scored_row_numbers(self, total: int) -> list[int]:
        """Return the numbers of the rows to score in rising order, if the task has `total` rows."""
        if self.kind in TESTS and self.limit:  # An item's shortcuts cancel only against those of its twin.
            twins = sample_rows(range(total // 2), (self.limit + 1) // 2, self.seed)
            return [2 * number + side for number in twins for side in (0, 1)]
        return sample_rows(range(total), self.limit, self.seed)

    @property
    def scored_rows(self) -> list[Mapping[str, Any]]:
        """The rows to score. A task whose rows are on the Hub has none here."""
        if not self.rows:
            return []
        return [self.rows[number] for number in self.scored_row_numbers(len(self.rows))]

    @cached_property
    def fingerprint(self) -> str:
        """The key under which the task's result is stored, which changes with its rows and its settings."""
        selection = self.scored_row_numbers(len(self.rows)) if self.rows else self.limit
        unusual = [_METHODS[self.kind]] if self.kind in _METHODS else []
        return result_key(self.kind, self.rows, self.shots, selection, self.seed, *unusual, *["chat"] * self.chat)

    def in_chat(self) -> "Task":
        """Return the task as it is put to a model through its chat template. Plain text and the wug test stay plain."""
        return self if self.kind in (_BITS_PER_BYTE, "wug") else replace(self, name=f"{self.name}/chat", chat=True)


def method_of(name: str) -> int:
    """Return the version of the way in which the task with this name is scored."""
    return _METHODS.get(name.partition("/")[0], 1)


def plan_tasks(
    names: Sequence[str],
    folder: Path | None,
    domains: Mapping[str, Iterable[Document]],
    shots: Sequence[int],
    limit: int | None,
    seed: int,
    failures: dict[str, str] | None = None,
) -> list[Task]:
    """Return the tasks with these names, with their rows read and checked.

    `folder` holds the tasks' files. Bits per byte gives a task for each corpus in `domains`, and a task that takes
    solved examples gives one for each number in `shots`. Without `names`, all tasks that have a file or a corpus are
    chosen, and if none has, the paper's benchmarks are.

    With `failures`, a task whose data can't be read is left out, and its error is put there under its name.
    """
    if folder and not folder.is_dir():
        raise CorpusError(f"{folder} is not a folder. Name the one that holds files such as piqa.jsonl.")
    if not names:
        names = _default_kinds(folder, has_corpora=bool(domains))

    tasks = []
    for kind in dict.fromkeys(_ALIASES.get(name, name) for name in names):
        if kind not in _KINDS:
            raise SettingsError(
                f"There is no task {kind}.{did_you_mean(kind, _KINDS)} Choose from: {', '.join(_KINDS)}."
            )
        try:
            if kind == _BITS_PER_BYTE:
                tasks += _tasks_by_corpus(domains, limit, seed)
            elif kind in TESTS:
                tasks.append(Task(kind, kind, construction_items(kind), shots=0, limit=limit, seed=seed))
            else:
                tasks += _tasks_by_shots(kind, folder, shots, limit, seed)
        except CorpusError as error:
            if failures is None:
                raise
            failures[kind] = str(error)
    return tasks


def _default_kinds(folder: Path | None, has_corpora: bool) -> list[str]:
    """Return the kinds of task for which there is local data, or lm-eval's if there is none."""
    kinds = [kind for kind in _TASKS_WITH_FILES if _find_file(folder, kind)]
    if has_corpora:
        kinds.append(_BITS_PER_BYTE)
    return kinds or list(HARNESS_TASKS)


def _tasks_by_corpus(domains: Mapping[str, Iterable[Document]], limit: int | None, seed: int) -> list[Task]:
    """Return a task of bits per byte for each corpus."""
    if not domains:
        raise SettingsError("bits_per_byte needs text that the model has not seen. Pass --on CORPUS.")
    tasks = []
    for domain, documents in domains.items():
        rows = []
        for document in documents:
            if document.text:
                rows += [{"text": piece.text} for piece in cut_into_pieces(document, _PIECE_CHARACTERS)]
        if not rows:
            raise CorpusError(f"{domain} is empty. Name a corpus that has text.")
        tasks.append(Task(_BITS_PER_BYTE, f"{_BITS_PER_BYTE}/{domain}", rows, shots=0, limit=limit, seed=seed))
    return tasks


def _tasks_by_shots(kind: str, folder: Path | None, shots: Sequence[int], limit: int | None, seed: int) -> list[Task]:
    """Return a task for each number of shots, or a single one if this kind of task takes no solved examples."""
    from_hub = kind in HARNESS_TASKS and not folder
    rows = None if from_hub else _read_rows(folder, kind)
    takes_shots = kind in HARNESS_TASKS or kind == "wug"
    if not takes_shots:
        return [Task(kind, kind, rows, shots=0, limit=limit, seed=seed)]

    tasks = []
    for count in shots:
        if not _has_examples(kind, rows, count):
            raise SettingsError(f"{kind} has too few examples for {count} shots. Lower --shots.")
        name = f"{kind}/{count}-shot" if count else kind
        tasks.append(Task(kind, name, rows, count, limit, seed))
    return tasks


def _has_examples(kind: str, rows: Sequence[Mapping[str, Any]] | None, shots: int) -> bool:
    """Return whether a task has enough solved examples for so many shots. One on the Hub is taken to have enough."""
    if kind == "wug":
        return shots <= len(WUG_EXAMPLES)
    return rows is None or shots < len(rows)  # A row can't be its own example.


def _file_stem(kind: str) -> str:
    return _LINGUISTIC_TASKS[kind].file if kind in _LINGUISTIC_TASKS else kind


def _find_file(folder: Path | None, kind: str) -> Path | None:
    """Return the file that holds a task's rows, or None if there is no folder or it has no such file."""
    if not folder:
        return None
    for suffix in ("jsonl", "jsonl.gz"):
        path = folder / f"{_file_stem(kind)}.{suffix}"
        if path.is_file():
            return path
    return None


def _read_rows(folder: Path | None, kind: str) -> list[Mapping[str, Any]]:
    """Return the rows of a task's file. A missing or empty file is refused, and so is a row that lacks a field."""
    path = _find_file(folder, kind)
    if not path:
        where = f", which is not in {folder}" if folder else ""
        raise CorpusError(
            f"{kind} needs {_file_stem(kind)}.jsonl or .jsonl.gz{where}. Name its folder with --data-dir."
        )
    fields = _TASKS_WITH_FILES[kind].fields.split()
    rows = []
    for place, row in json_rows(path, "field", FaultHandler(str(path), suggest_skip_bad=False)):
        missing = [field for field in fields if row.get(field) is None]
        if missing:
            raise CorpusError(f"{path}, {place} has no {', '.join(missing)}. Add what is missing.")
        rows.append(row)
    if not rows:
        raise CorpusError(f"{path} is empty. Put the rows of {kind} in it.")
    return rows
