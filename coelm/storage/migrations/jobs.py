"""Brings the job that an earlier release stored with its work into today's form, so that the two can be compared."""

from dataclasses import asdict, is_dataclass
from typing import Any

READERS = 2
"""A job records this, and it grows whenever a file that could be read before gives other documents."""


def in_todays_form(earlier: dict[str, Any], job: dict[str, Any]) -> dict[str, Any]:
    """Return the `earlier` job, with all that its release did not record yet. `job` is today's."""
    # Release 0.1.0 recorded no versions, so its finished stages are kept.
    completed: dict[str, Any] = earlier | {"versions": earlier.get("versions", job.get("versions"))}
    completed["readers"] = job.get("readers")  # This matters only where the documents differ.
    completed["muon"] = job.get("muon")  # A run keeps the rule that it began with.
    for name, section in job.items():
        if is_dataclass(section) and not isinstance(section, type):
            completed[name] = asdict(type(section)()) | earlier.get(name, {})
    if "induction" in earlier:
        completed["induction"]["trees"] = earlier["induction"].get("trees", False)
    return completed


def with_stored_parser(job: dict[str, Any], earlier: dict[str, Any], tagger: str) -> dict[str, Any]:
    """Return today's job as it would be with the built-in parser of the `earlier` one. `tagger` is the job's tagger."""
    present, stored = (each.get("versions", {}).get("tagger") for each in (job, earlier))
    if not present or not stored:
        return job
    voters = zip(tagger.split(","), present.split(","), stored.split(","), strict=False)
    version = ",".join(old if name.strip().startswith("builtin") else new for name, new, old in voters)
    return job | {"versions": job["versions"] | {"tagger": version}}


def was_read_otherwise(earlier: dict[str, Any], job: dict[str, Any]) -> bool:
    """Return whether an earlier release began a job on corpora of the same names, which now give other documents.

    Its readers kept Project Gutenberg's licence, for example, and skipped HTML. It recorded no `readers`.
    """
    before, now = (each.get("corpora", {}) for each in (earlier, job))
    return earlier.get("readers") != job["readers"] and list(before) == list(now) and before != now
