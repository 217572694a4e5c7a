"""Decides who may ask the app for what. Every request passes here first."""

import asyncio
import secrets
from dataclasses import dataclass, field
from threading import Event
from typing import Any

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse

MOST_UPLOADED_BYTES = 2_000_000_000
_MOST_POSTED_BYTES = 1_000_000
_LOOPBACK = ("127.0.0.1", "localhost")
_FOR_THE_OWNER = ("/coding", "/write", "/constructions/edit")
"""Only the owner may see these screens, or post anything."""
_HEADERS = {
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline'; frame-ancestors 'none'; form-action 'self'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, no-cache",
}


@dataclass(frozen=True)
class Access:
    """The app's port, the name under which it is shared, if any, and its two tokens."""

    port: int
    host: str | None = None
    token: str = field(default_factory=lambda: secrets.token_hex(24))
    reading_token: str = field(default_factory=lambda: secrets.token_hex(24))

    @property
    def address(self) -> str:
        return f"http://{_LOOPBACK[0]}:{self.port}/?token={self.token}"

    @property
    def shared_address(self) -> str:
        return f"http://{self.host}:{self.port}/?token={self.reading_token}"

    @property
    def hosts(self) -> set[str]:
        """The values of `Host` that name this app."""
        names = [*_LOOPBACK, *([self.host.lower()] if self.host else [])]
        return {f"{name}:{self.port}" for name in names} | set(names if self.port == 80 else ())


class Guard:
    """Refuses strangers, other sites and oversized requests. It also tells a screen when its visitor has gone."""

    def __init__(self, app: Any, access: Access) -> None:
        self._app = app
        self._access = access
        self._cookie = f"coelm-{access.port}"

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        request = Request(scope)
        token = request.query_params.get("token") or request.cookies.get(self._cookie, "")
        is_owner, may_read = (
            secrets.compare_digest(token.encode(), known.encode())
            for known in (self._access.token, self._access.reading_token)
        )
        if refusal := self._refusal(request, is_owner, may_read):
            await PlainTextResponse(*refusal, _HEADERS)(scope, receive, send)
            return

        async def send_with_headers(message: Any) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if "token" in request.query_params:
                    headers.append("Set-Cookie", f"{self._cookie}={token}; Path=/; HttpOnly; SameSite=Lax")
            await send(message)

        has_gone = Event()
        scope["state"] = {"is_owner": is_owner, "has_gone": has_gone}
        watcher = asyncio.create_task(_watch(receive, has_gone)) if request.method == "GET" else None
        try:
            await self._app(scope, receive, send_with_headers)
        finally:
            if watcher:
                watcher.cancel()

    def _refusal(self, request: Request, is_owner: bool, may_read: bool) -> tuple[str, int] | None:
        """Return the reason and the status with which a request is refused, or None if it may go on."""
        headers, host = request.headers, request.headers.get("host", "").lower()
        is_post = request.method not in ("GET", "HEAD")
        if host not in self._access.hosts:
            return "This app answers only at the address that coelm serve printed.", 403
        is_from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        is_a_followed_link = not is_post and headers.get("sec-fetch-dest") == "document"
        if headers.get("origin", f"http://{host}") != f"http://{host}" or (
            is_from_elsewhere and not is_a_followed_link
        ):
            return "This app takes no requests from other sites.", 403
        if not (is_owner or may_read):
            return "Open the whole address that coelm serve printed, with its token.", 403
        if not is_owner and (is_post or request.scope["path"].startswith(_FOR_THE_OWNER)):
            return "This address can only read. It can't upload, code, induce or write.", 403
        most = MOST_UPLOADED_BYTES if request.scope["path"] == "/corpora" else _MOST_POSTED_BYTES
        if is_post and ("transfer-encoding" in headers or int(headers.get("content-length", 0)) > most):
            return f"A request here must state its size, which is at most {most:,} bytes.", 413
        return None


async def _watch(receive: Any, has_gone: Event) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    has_gone.set()
