"""Puts the screens together, and runs them on a port."""

import socket
import subprocess
import sys
import webbrowser
from contextlib import suppress
from html import escape
from threading import Thread
from typing import Any

import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import RedirectResponse, Response
from starlette.exceptions import HTTPException

from coelm.api.functions import explain
from coelm.app import coding, constructions, corpora, explaining, searching, tables, writing
from coelm.app.access import Access, Guard
from coelm.app.visits import Visit, collect_notes
from coelm.app.workspace import Workspace
from coelm.compiled import Allowance
from coelm.errors import CoelmError, SettingsError
from coelm.progress import log

_USUAL_PORT = 8765
_LONGEST_REQUEST_HEAD = 1 << 18
_WARM_UP_TEXT = "She elbowed her way out, and then spilled the beans. " * 40


def create_app(workspace: Workspace, access: Access) -> Any:
    """Return the ASGI application."""
    app = FastAPI(openapi_url=None)
    app.state.workspace = workspace
    collect_notes()
    for screen in (explaining, corpora, searching, tables, coding, constructions, writing):
        app.include_router(screen.router)
    app.get("/")(lambda: RedirectResponse("/explain"))
    app.get("/favicon.ico")(lambda: Response(status_code=204))

    def refuse(request: Request, error: Any) -> Response:
        is_http = isinstance(error, HTTPException)
        return Visit(request).refusal(str(error.detail if is_http else error), error.status_code if is_http else 400)

    for kind in (CoelmError, HTTPException, OSError):
        app.add_exception_handler(kind, refuse)
    return Guard(app, access)


def serve(workspace: Workspace, port: int | None, host: str | None, opens_browser: bool) -> None:
    """Print the app's address, and run it until it is stopped."""
    listener = _listen("0.0.0.0" if host else "127.0.0.1", port)
    access = Access(listener.getsockname()[1], host)
    print(access.address, flush=True)
    if host:
        print(access.shared_address, flush=True)
        log.info("The first address is yours. Give the second to the class: it can only read. Neither is encrypted.")
    log.info(f"The app keeps its files in {workspace.folder}. Stop it with Ctrl-C.")
    if opens_browser:
        Thread(target=_open_in_browser, args=(workspace, access), daemon=True).start()
    Thread(target=_warm_up, args=(workspace,), daemon=True).start()
    config = uvicorn.Config(
        create_app(workspace, access),
        log_level="error",
        http="h11",
        ws="none",
        lifespan="off",
        proxy_headers=False,
        timeout_graceful_shutdown=1,
        h11_max_incomplete_event_size=_LONGEST_REQUEST_HEAD,
    )
    try:
        uvicorn.Server(config).run([listener])
    finally:
        workspace.jobs.cancel_all()


def _listen(address: str, port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((address, _USUAL_PORT))
    try:
        return socket.create_server((address, port or 0))
    except (OSError, OverflowError) as error:
        raise SettingsError(f"The port {port} can't be used ({error}). Pass another --port.") from None


def _open_in_browser(workspace: Workspace, access: Access) -> None:
    """Open the app through a private file, since other users of the machine can read a browser's command line."""
    page = workspace.folder / "open.html"
    page.touch(0o600)
    page.write_text(f'<meta http-equiv="refresh" content="0; url={escape(access.address)}">', encoding="utf-8")
    webbrowser.open(page.resolve().as_uri())


def _warm_up(workspace: Workspace) -> None:
    """Have another process compile the kernels, while this one interprets short texts. Then load them, and index."""
    Allowance.seconds = 60
    subprocess.run([sys.executable, "-m", "coelm", "explain", "--text", _WARM_UP_TEXT], capture_output=True)
    Allowance.seconds = 0
    explain(_WARM_UP_TEXT)
    for corpus in workspace.given.values():
        if not corpus.is_index:
            workspace.index(corpus)
