"""Who is calling: a person with a key, a person whom the proxy names, or the holder of a shared key."""

import os
from hashlib import sha256
from hmac import compare_digest
from typing import NamedTuple

from pydantic import SecretStr
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException

from plugin_api import people
from plugin_api.actor import NOBODY, Actor
from plugin_api.http.settings import ServerSettings

PERSON_HEADER, SECRET_HEADER = "X-Claimrank-User", "X-Claimrank-Proxy-Secret"


class Caller(NamedTuple):
    actor: Actor
    may_write: bool = False
    """To the store."""


def identify(headers: Headers, settings: ServerSettings) -> Caller:
    """Refuses, by raising, a caller who may not use the server."""
    # LlamaIndex's TEI client sends its token without the scheme.
    key = headers.get("authorization") or headers.get("x-api-key", "")
    key = key[7:].strip() if key[:7].lower() == "bearer " else key
    may_write = _matches(key, settings.write_key)
    if person := _named_by_proxy(headers, settings) or people.holder_of(key):
        return Caller(Actor(person), may_write)
    if may_write or _matches(key, settings.api_key):
        return Caller(NOBODY, may_write)
    if settings.is_shared or settings.has_secret or people.names() or key.startswith(people.KEY_PREFIX):
        raise _unknown("Send a valid API key as 'Authorization: Bearer KEY'.")
    return Caller(NOBODY, may_write=not settings.write_key)


def _named_by_proxy(headers: Headers, settings: ServerSettings) -> str | None:
    names = headers.getlist(PERSON_HEADER)
    if not any(names):
        return None
    # With two names, the proxy has added its own to one that the caller sent.
    if names[1:] or not _matches(headers.get(SECRET_HEADER, ""), settings.proxy_secret):
        raise _unknown(f"{PERSON_HEADER} counts only once, and only with CLAIMRANK_PROXY_SECRET beside it.")
    return people.welcome(names[0].encode("latin-1").decode(errors="backslashreplace"))


def _unknown(message: str) -> HTTPException:
    return HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


def _matches(given: str, key: SecretStr | None) -> bool:
    """Digests are compared, so the time tells nothing of the key, not even its length."""
    if key is None:
        return False
    expected = os.fsencode(key.get_secret_value())
    return compare_digest(sha256(given.encode("latin-1")).digest(), sha256(expected).digest())
