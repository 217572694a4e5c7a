"""The tasks that `coelm evaluate` knows, and their rows. All is checked here, before a model loads."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from coelm.corpus.documents import Document
from coelm.corpus.faults import FaultHandler
from coelm.corpus.sampling import sample_rows
from coelm.corpus.splits import pieces
from coelm.corpus.tables import json_rows
from coelm.errors import CorpusError, SettingsError, did_you_mean
from coelm.storage import result_key

HARNESS = {
    "arc_easy": ("arc/arc_easy.yaml", "question choices answerKey"),
    "arc_challenge": ("arc/arc_challenge.yaml", "question choices answerKey"),
    "openbookqa": ("openbookqa/openbookqa.yaml", "question_stem choices answerKey"),
    "logiqa": ("logiqa/logiqa.yaml", "context question options label"),
    "piqa": ("piqa/piqa.yaml", "goal sol1 sol2 label"),
    "hellaswag": ("hellaswag/hellaswag.yaml", "activity_label ctx_a ctx_b endings label"),
    "boolq": ("super_glue/boolq/default.yaml", "passage question label"),
    "wsc": ("super_glue/wsc/default.yaml", "text span1_text span2_text span2_index label"),
    "qnli": ("glue/qnli/default.yaml", "question sentence label"),
    "lambada_openai": ("lambada/lambada_openai.yaml", "text"),
}
"""Tables 1 and 2: lm-eval's file for each, and the fields that it reads."""
ILL_FORMED = ("sent_no_a", "sent_no_mod", "sent_no_plural", "sent_reverse_mods")
OURS = {
    "blimp": ("blimp", "linguistics_term sentence_good sentence_bad"),
    "aann": ("aann", " ".join(["sent", *ILL_FORMED])),
    "aann_ratings": ("aann_ratings", "sentence mean_rating"),
    "wug": ("wug_past_tense", "verb forms"),
}
"""The name of each one's file, and its fields."""
BITS_PER_BYTE = "bits_per_byte"
_NAMES = [*HARNESS, *OURS, BITS_PER_BYTE]


@dataclass(frozen=True)
class Task:
    kind: str
    name: str
    """In the results."""
    rows: Sequence[Mapping[str, Any]] | None
    """None for the Hub's."""
    shots: int
    limit: int | None
    seed: int

    def chosen(self, size: int) -> list[int]:
        """The numbers of the rows to score, of so many."""
        return sample_rows(range(size), self.limit, self.seed)

    @property
    def scored_rows(self) -> list[Mapping[str, Any]]:
        return [self.rows[number] for number in self.chosen(len(self.rows))] if self.rows else []

    @cached_property
    def fingerprint(self) -> str:
        drawn = self.chosen(len(self.rows)) if self.rows else self.limit
        return result_key(self.kind, self.rows, self.shots, drawn, self.seed)


def plan_tasks(
    names: Sequence[str],
    folder: Path | None,
    domains: Mapping[str, Iterable[Document]],
    shots: Sequence[int],
    limit: int | None,
    seed: int,
) -> list[Task]:
    """Without `names`: bits per byte if there are `domains`, and otherwise all that has data."""
    if folder and not folder.is_dir():
        raise CorpusError(f"{folder} is not a folder. Name the one that holds files such as piqa.jsonl.")
    if not names:
        stored = [name for name in (*HARNESS, *OURS) if folder and _file(folder, name)]
        names = [*stored, BITS_PER_BYTE] if domains else stored or list(HARNESS)
    tasks = []
    for name in dict.fromkeys("lambada_openai" if name == "lambada" else name for name in names):
        if name not in _NAMES:
            raise SettingsError(
                f"There is no task {name}.{did_you_mean(name, _NAMES)} Choose from: {', '.join(_NAMES)}."
            )
        if name == BITS_PER_BYTE:
            if not domains:
                raise SettingsError("bits_per_byte needs text that the model has not seen. Pass --on CORPUS.")
            tasks += [
                Task(name, f"{name}/{domain}", _texts(domain, domains[domain]), 0, limit, seed) for domain in domains
            ]
            continue
        rows = _rows(folder, name) if folder or name in OURS else None
        for count in shots if name in HARNESS or name == "wug" else [0]:
            if (name == "wug" and count > 5) or (rows and name in HARNESS and count >= len(rows)):
                raise SettingsError(f"{name} has too few examples for {count} shots. Lower --shots.")
            tasks.append(Task(name, f"{name}/{count}-shot" if count else name, rows, count, limit, seed))
    return tasks


def _file(folder: Path, name: str) -> Path | None:
    stem = OURS[name][0] if name in OURS else name
    return next((path for end in ("jsonl", "jsonl.gz") if (path := folder / f"{stem}.{end}").is_file()), None)


def _rows(folder: Path | None, name: str) -> list[Mapping[str, Any]]:
    if not (path := folder and _file(folder, name)):
        wanted = f"{OURS[name][0] if name in OURS else name}.jsonl or .jsonl.gz"
        raise CorpusError(
            f"{name} needs {wanted}{f', which is not in {folder}' if folder else ''}. Name its folder with --data-dir."
        )
    rows = []
    for place, row in json_rows(path, "field", FaultHandler(str(path), skippable=False)):
        if missing := [field for field in (HARNESS | OURS)[name][1].split() if row.get(field) is None]:
            raise CorpusError(f"{path}, {place} has no {', '.join(missing)}. Add what is missing.")
        rows.append(row)
    if not rows:
        raise CorpusError(f"{path} is empty. Put the rows of {name} in it.")
    return rows


def _texts(name: str, documents: Iterable[Document]) -> list[Mapping[str, Any]]:
    rows: list[Mapping[str, Any]] = [{"text": piece.text} for d in documents if d.text for piece in pieces(d, 20_000)]
    if not rows:
        raise CorpusError(f"{name} is empty. Name a corpus that has text.")
    return rows
