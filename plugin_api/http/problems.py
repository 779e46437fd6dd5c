"""How each failure is answered. A reply goes only to its caller; a log line never holds a message."""

import logging
import traceback
from typing import Any

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse

from indexer.errors import (
    EmptyStoreError,
    FetchableError,
    InputError,
    NotFoundError,
    ReadError,
    StoreError,
    describe_invalid,
)
from plugin_api.actor import ForbiddenError
from reranker.errors import CancelledError, RerankerError

log = logging.getLogger("claimrank")

CALLER_LEFT = 499
RETRY_SOON = {"Retry-After": "5"}

_STATUS: dict[type[Exception], int] = {
    ForbiddenError: 403,
    InputError: 422,
    ReadError: 422,
    NotFoundError: 404,
    EmptyStoreError: 409,
    StoreError: 503,
    CancelledError: CALLER_LEFT,
    ClientDisconnect: CALLER_LEFT,
    RerankerError: 503,
}
_TEI_TYPES = {429: "Overloaded", 500: "Backend", 503: "Unhealthy"}


class Problem(BaseModel):
    """The Cohere routes repeat the line as `message`, and TEI's as `error`."""

    detail: str = Field(description="One line that names the cause and the way out.")


class Absence(Problem):
    fetchable: str | None = Field(None, description="The number that the store lacks, for POST /v1/fetch.")


RESPONSES: dict[int | str, dict[str, Any]] = {
    status: {"model": Absence if status == 404 else Problem, "description": meaning}
    for status, meaning in {
        401: "The API key is missing or wrong.",
        403: "The Host or Origin is foreign, or the caller or the store is not allowed this change.",
        404: "The store has no such publication.",
        409: "Nothing has been indexed yet.",
        413: "The body is over the limit.",
        415: "The Content-Type is not one that this route takes.",
        422: "The request is malformed or over a limit.",
        429: "The request would miss the deadline. See Retry-After.",
        503: "The model is not warm yet, or the store does not answer. See Retry-After.",
    }.items()
}


def explain(error: Exception) -> HTTPException:
    if isinstance(error, HTTPException):
        return error
    if isinstance(error, RequestValidationError):
        # Each place starts with "body" or "query", which is no field.
        return HTTPException(422, describe_invalid([e | {"loc": e["loc"][1:]} for e in error.errors()]))
    for kind, status in _STATUS.items():
        if isinstance(error, kind):
            return HTTPException(status, str(error), RETRY_SOON if status == 503 else None)
    # An exception's message may quote the claim, so only its type and its frames are logged.
    log.error("%s at\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)).rstrip())
    return HTTPException(500, "The server failed. Its log names the place.")


def reply(path: str, error: Exception) -> JSONResponse:
    """The failure, also under the names that the route's usual clients read."""
    problem = explain(error)
    body = {"detail": problem.detail}
    if isinstance(error, FetchableError):
        body["fetchable"] = error.number
    if path == "/rerank":
        body |= {"error": problem.detail, "error_type": _TEI_TYPES.get(problem.status_code, "Validation")}
    elif path in ("/v1/rerank", "/v2/rerank"):
        body["message"] = problem.detail
    return JSONResponse(body, problem.status_code, problem.headers)
