"""The routes that read a stored document's text, or the numbers in a file."""

from typing import Annotated

from fastapi import Request
from pydantic import Base64Bytes, Field

from indexer.query import parse
from indexer.records.pieces import Section
from plugin_api.api.search import Claim, Id, Model
from plugin_api.api.search import Request as JsonRequest
from plugin_api.http.work import api_router
from plugin_api.search.passages import Marker, spans
from plugin_api.search.subject import look_up
from plugin_api.typed_files import numbers_in

router = api_router()


class TextRequest(JsonRequest):
    id: Id
    claim: Claim | None = None
    query: str | None = None


class TextSpan(Model):
    piece: int
    section: Section
    number: str | None
    text: str
    opens_paragraph: bool


class FullText(Model):
    id: str
    title: str
    abstract: str
    claims: list[str]
    description: list[TextSpan]
    matches: list[str]
    """Its words that the claim or the keywords also have."""


@router.post("/v1/text", tags=["search"])
def text(body: TextRequest, request: Request) -> FullText:
    """A document's text, with the piece that each part of the description belongs to."""
    stored = look_up(body.id, request.app.state.searcher.store)
    patent = stored.patent
    description = [TextSpan(**vars(span)) for span in spans(stored)] if patent.description else []
    marker = Marker(body.claim, parse(body.query) if body.query else None)
    whole = "\n".join([patent.abstract, *patent.claims, *(span.text for span in description)])
    front = patent.model_dump(include={"id", "title", "abstract", "claims"})
    return FullText(**front, description=description, matches=marker.matches(whole))


class NumbersRequest(JsonRequest):
    file: Annotated[Base64Bytes, Field(description="A list of numbers, or another tool's export, in Base64.")]


@router.post("/v1/numbers", tags=["search"])
def numbers(body: NumbersRequest) -> list[str]:
    """The publication numbers in a file, for `within`."""
    return numbers_in(body.file, "The file")
