"""The screen Corpora, where files are added and indexed."""

import json
import re
import shlex
import shutil
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, File, UploadFile
from fastapi.responses import Response

from coelm.api.corpus import Corpus
from coelm.app.access import MOST_UPLOADED_BYTES
from coelm.app.queries import Equivalent, as_call
from coelm.app.visits import Field, Visiting, go_to
from coelm.app.workspace import Offered
from coelm.errors import CorpusError, SettingsError
from coelm.parser.languages import language_name
from coelm.settings.induction import LANGUAGES
from coelm.storage import atomic, remove
from coelm.workflows.indexing import index_figures

router = APIRouter()


@router.get("/corpora")
def show(visit: Visiting) -> Response:
    workspace = visit.workspace
    ready = {name: each for name, each in workspace.corpora().items() if workspace.is_ready(each)}
    figures = {name: index_figures(each.index) for name, each in ready.items()}
    languages = {code: language_name(code) for code in LANGUAGES}
    same = {name: _how_to_index(each) for name, each in workspace.corpora().items()}
    return visit.page("corpora", same=same, figures=figures, languages=languages, most_bytes=MOST_UPLOADED_BYTES)


def _how_to_index(corpus: Offered) -> Equivalent:
    command = shlex.join(["coelm", "index", str(corpus.source), *corpus.flags, "-o", "index"])
    return Equivalent(command, f"{as_call('coelm.Corpus', [str(corpus.source)], corpus.options)}.index('index')")


@router.post("/corpora")
def add(
    visit: Visiting,
    files: Annotated[list[UploadFile], File()],
    metadata: Annotated[UploadFile | None, File()] = None,
    name: Field = "",
    language: Field = "",
    text_column: Field = "",
) -> Response:
    folder = visit.workspace.new_path("corpora", name.strip())
    options: dict[str, Any] = {"language": language, "text_column": text_column.strip()}
    options = {key: value for key, value in options.items() if value}
    with atomic(folder) as draft:
        for upload in files:
            _save(upload, draft / folder.name)
        if metadata and metadata.filename:
            options["metadata"] = _save(metadata, draft / "about.files")
        Corpus(draft / folder.name, **options)  # This refuses files that are no corpus, and a wrong table.
        if "metadata" in options:
            options["metadata"] = options["metadata"].relative_to(draft).as_posix()
        (draft / "options.json").write_text(json.dumps(options), encoding="utf-8")
    visit.workspace.index(visit.workspace.corpus(folder.name))
    return go_to("/corpora")


def _save(upload: UploadFile, folder: Path) -> Path:
    """Write an uploaded file into a folder, under the last part of the name that the browser gave."""
    name = re.sub(r'[\x00-\x1f:*?"<>|]', "_", re.split(r"[/\\]", upload.filename or "")[-1]).strip(". ")
    path = folder / name
    if not name or path.exists():
        raise CorpusError(f'Two files are called "{name}", or one has no name. Add them as one zip archive.')
    folder.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        shutil.copyfileobj(upload.file, file)
    return path


@router.post("/corpora/{action}")
def act(visit: Visiting, action: str, name: Field = "") -> Response:
    workspace = visit.workspace
    corpus = workspace.corpus(name)
    if action == "index":
        workspace.index(corpus)
    elif action == "cancel":
        workspace.jobs.cancel(corpus.index)
    elif action == "remove" and corpus.name not in workspace.given:
        workspace.jobs.cancel(corpus.index)
        remove(corpus.source.parent)
    else:
        raise SettingsError("A corpus can be indexed or cancelled, and removed if it was added here.")
    return go_to("/corpora")
