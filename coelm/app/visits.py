"""One request to the app: what it asks for, and the page that answers it."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import Depends, Form, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from coelm.app.workspace import Workspace
from coelm.errors import CoelmError, SettingsError
from coelm.progress import log
from coelm.reports.pages import page_template

MOST_SECONDS = 600
_NOTES: ContextVar[list[str] | None] = ContextVar("notes", default=None)


class Visit:
    """Reads a request's parameters, which are all that a view depends on. So its address restores it."""

    def __init__(self, request: Request) -> None:
        self.workspace: Workspace = request.app.state.workspace
        self.is_owner: bool = request.state.is_owner
        self.path = request.url.path
        self.pairs = [(name, value) for name, value in request.query_params.multi_items() if value and name != "token"]
        self.notes: list[str] = []
        """What the package logged while it worked for this request."""
        self.error: CoelmError | None = None
        self._has_gone = request.state.has_gone
        self._began = time.monotonic()

    def __getitem__(self, name: str) -> str:
        return next(iter(self.all(name)), "")

    def all(self, name: str) -> list[str]:
        return [value for key, value in self.pairs if key == name]

    def with_pairs(self, pairs: list[tuple[str, str]]) -> "Visit":
        """Return the visit as it would be with other parameters."""
        other = copy(self)
        other.pairs = pairs
        return other

    def number(self, name: str, default: int, most: int, least: int = 0) -> int:
        text = self[name] or str(default)
        if not (text.isascii() and text.isdecimal() and len(text) < 12 and least <= int(text) <= most):
            raise SettingsError(f'{name} is "{text[:20]}". Give a whole number from {least} to {most:,}.')
        return int(text)

    def address(self, path: str, *kept: str, **changes: Any) -> str:
        """Return an address with the `kept` parameters of this one, or "*" for all, and with some changes."""
        pairs = [pair for pair in self.pairs if ("*" in kept or pair[0] in kept) and pair[0] not in changes]
        query = urlencode([*pairs, *((name, value) for name, value in changes.items() if value)], doseq=True)
        return f"{path}?{query}" if query else path

    def check_wanted(self) -> None:
        """Stop work whose visitor has cancelled it or left, or that takes too long."""
        if self._has_gone.is_set() or time.monotonic() > self._began + MOST_SECONDS:
            raise SettingsError(f"The app stops a query after {MOST_SECONDS} seconds. Narrow it, or run its command.")

    @contextmanager
    def trying(self) -> Iterator[None]:
        """Keep the block's notes and its error, for the page to show beside the form that caused them."""
        _NOTES.set(self.notes)
        try:
            yield
        except CoelmError as error:
            self.error = error

    def page(self, name: str, status: int = 400, /, **shown: Any) -> Response:
        html = page_template(f"app/{name}").render(visit=self, workspace=self.workspace, **shown)
        return HTMLResponse(html.encode(errors="replace"), status if self.error else 200)

    def refusal(self, message: str, status: int) -> Response:
        self.error = CoelmError(message)
        return self.page("screen", status)


Visiting = Annotated[Visit, Depends(Visit)]
Field = Annotated[str, Form()]


def go_to(address: str) -> Response:
    """Return the answer to a form, after which reloading the page doesn't post it again."""
    return RedirectResponse(address, 303)


class _NoteTaker(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        notes = _NOTES.get()
        if notes is not None:
            notes.append(record.getMessage())
        return notes is None


def collect_notes() -> None:
    """Have what the package logs during a request go to its page, and not to the terminal."""
    log.setLevel(logging.INFO)
    if not log.filters:
        log.addFilter(_NoteTaker())
