"""Who may call, and how much they may send. Every request passes here before it is routed."""

from dataclasses import replace
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from plugin_api.actor import ASSISTANT_HEADER, NOBODY, Actor, acting_as
from plugin_api.http import problems
from plugin_api.http.callers import identify
from plugin_api.http.settings import ServerSettings, is_loopback

_INDEXING, _MATTERS = "/v1/patents", "/v1/matters"
# A page on any site can send these without the browser asking the server first.
_FORM_TYPES = ("", "text/plain", "application/x-www-form-urlencoded", "multipart/form-data")
_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
# Swagger UI starts from an inline script. It too may reach nothing but this server.
_DOCS_POLICY = _POLICY.replace("'self'", "'self' 'unsafe-inline'", 1)
_REPLY_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Guard:
    def __init__(self, app: ASGIApp, settings: ServerSettings, read_only: bool) -> None:
        self._app = app
        self._read_only = read_only
        self._settings = settings
        self._held = 0
        """Bytes of JSON that the requests in flight have sent."""
        self._with_cors = CORSMiddleware(
            self._guarded,
            allow_origins=settings.allowed_origins,
            allow_methods=("GET", "POST", "DELETE"),
            allow_headers=("*",),
            allow_private_network=True,
            expose_headers=("Content-Disposition", "Retry-After"),
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
        elif self._is_invited(Headers(scope=scope), scope["path"]):
            await self._with_cors(scope, receive, send)
        else:
            await self._guarded(scope, receive, send)

    async def _guarded(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, method, path = Headers(scope=scope), scope["method"], scope["path"]
        size, replied = 0, False

        async def receive_within_limits() -> Message:
            nonlocal size
            message = await receive()
            if arrived := len(message.get("body", b"")):
                size += arrived
                self._held += arrived
                self._check_size(size)
            return message

        async def send_with_headers(message: Message) -> None:
            nonlocal replied
            if message["type"] == "http.response.start":
                replied = True
                sent = MutableHeaders(scope=message)
                sent.update(_REPLY_HEADERS)
                sent.setdefault("Content-Security-Policy", _DOCS_POLICY if path == "/docs" else _POLICY)
            await send(message)

        try:
            self._check_site(headers, path)
            actor = self._admit(headers, method, path)
            if method == "POST":
                _check_type(headers, path)
            with acting_as(actor):
                if path == _INDEXING:  # read as a stream, so the limits are the reader's, for each record
                    await self._app(scope, receive, send_with_headers)
                else:
                    self._check_size(int(headers.get("content-length", 0)))
                    await self._app(scope, receive_within_limits, send_with_headers)
        except Exception as error:  # raised any further, its message would reach the server's log
            response = problems.reply(path, error)
            if not replied:
                await response(scope, receive, send_with_headers)
        finally:
            self._held -= size

    def _is_invited(self, headers: Headers, path: str) -> bool:
        """Whether another site's page may make this call. A client's saved work is for our own page alone."""
        return headers.get("origin") in self._settings.allowed_origins and not path.startswith(_MATTERS)

    def _check_site(self, headers: Headers, path: str) -> None:
        allowed, host = self._settings.allowed_hosts, headers.get("host", "").lower()
        name = _hostname(f"//{host}")
        # A server that other machines can reach has a key, which a rebound DNS name does not bring along.
        any_name = not (allowed or is_loopback(self._settings.host))
        if not (any_name or is_loopback(name) or name in allowed or host in allowed):
            raise HTTPException(403, "This Host is not served. Add its name to CLAIMRANK_ALLOWED_HOSTS.")
        origin = headers.get("origin")
        foreign = origin is not None and origin.lower().partition("://")[2] not in (host, *allowed)
        # The browser's own word also tells http from https, and one of a proxy's names from another.
        if path.startswith(_MATTERS) and (
            foreign or headers.get("sec-fetch-site") in ("same-site", "cross-site")
        ):
            raise HTTPException(403, "Only this server's own page may use matters.")
        if foreign and not self._is_invited(headers, path):
            raise HTTPException(
                403, "A page from another origin must be listed in CLAIMRANK_ALLOWED_ORIGINS."
            )

    def _admit(self, headers: Headers, method: str, path: str) -> Actor:
        reading = method in ("GET", "HEAD")
        if reading and not path.startswith(("/v1/", "/metrics")):
            return NOBODY
        caller = identify(headers, self._settings)
        actor = replace(caller.actor, is_assistant=ASSISTANT_HEADER in headers)
        if actor.is_assistant and not reading and path.startswith((_INDEXING, "/v1/fetch")):
            raise HTTPException(403, "An assistant cannot write to the store.")
        if not reading and path.startswith(_INDEXING):
            if self._read_only:
                raise HTTPException(
                    403, "This server reads an index through a field map, and never writes to it."
                )
            if not caller.may_write:
                raise HTTPException(403, "Indexing and deleting need the server's CLAIMRANK_WRITE_KEY.")
        return actor

    def _check_size(self, size: int) -> None:
        limit = self._settings.max_body_mb
        if size > limit * 1e6:
            raise HTTPException(413, f"The body is over the limit of {limit:g} MB (CLAIMRANK_MAX_BODY_MB).")
        if size and self._held > limit * 1.25e6:
            raise HTTPException(429, "Other large requests fill the server's memory.", problems.RETRY_SOON)


def _check_type(headers: Headers, path: str) -> None:
    media_type = headers.get("content-type", "").partition(";")[0].strip().lower()
    if path == _INDEXING:
        if media_type in _FORM_TYPES:
            raise HTTPException(415, "Send the records with 'Content-Type: application/x-ndjson'.")
    elif media_type != "application/json":
        raise HTTPException(415, "Send the request with 'Content-Type: application/json'.")


def _hostname(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""
