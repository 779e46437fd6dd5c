"""The routes that read a stored document's text, or the numbers in a file."""

import datetime
from collections.abc import Iterator
from typing import Annotated

from pydantic import Base64Bytes, Field

from indexer.query import parse
from indexer.query.tree import EVERYTHING
from indexer.records.locations import locate_all
from indexer.records.pieces import Section
from indexer.stores.protocol import Stored
from plugin_api.api.matters import Line
from plugin_api.api.search import Id, Links, Marks, Model, Request, TypedClaim
from plugin_api.http.routes import Routes, Served
from plugin_api.matters.names import SearchNames
from plugin_api.matters.scope import own_claim
from plugin_api.records import look_up
from plugin_api.search.concepts import Concepts
from plugin_api.search.links import links
from plugin_api.search.passages import Marker, spans
from plugin_api.typed_files import numbers_in

router = Routes()


class TextRequest(Request):
    id: Id
    claim: TypedClaim | None = None
    query: str | None = None
    matter: Line | None = None
    """The matter whose searches the keywords name. Its claim is marked if nothing else would be."""


class TextSpan(Model):
    piece: int
    section: Section
    number: str | None
    text: str
    opens_paragraph: bool
    location: str
    """How to cite its paragraph."""


class FullText(Model):
    id: str
    title: str
    applicants: list[str]
    inventors: list[str]
    published: datetime.date | None
    filed: datetime.date | None
    priority: datetime.date | None
    ipc: list[str]
    cpc: list[str]
    links: Links | None
    abstract: str
    borrowed_abstract: str
    abstract_from: str | None
    """The relative whose abstract `borrowed_abstract` is."""
    claims: list[str]
    description: list[TextSpan]
    matches: list[str]
    """Its words that the claim or the keywords also have."""
    concepts: list[str]
    """Each group of alternatives in the keywords or, with no keywords, each element of the claim."""
    marks: Marks
    """What to mark, with the index of its concept. Beside keywords, the claim's words have none."""


@router.post("/v1/text", tags=["search"])
def text(body: TextRequest, searcher: Served) -> FullText:
    """A document's front page and text, with the piece that each part of the description belongs to."""
    stored = look_up(body.id, searcher.store)
    patent = stored.patent
    description = list(_description(stored)) if patent.description else []
    # Outside a matter, the name of an earlier search brings no words to mark.
    names = SearchNames(body.matter, searcher.store) if body.matter else lambda _: EVERYTHING
    keywords = parse(body.query, names) if body.query else None
    concepts = Concepts(body.claim, keywords)
    if body.matter and not concepts:
        concepts = Concepts(own_claim(body.matter, searcher.store), None)
    front = (patent.title, patent.abstract, patent.borrowed_abstract)
    whole = "\n".join([*front, *patent.claims, *(span.text for span in description)])
    made = {
        "description": description,
        "links": links(patent.id),
        "matches": Marker(body.claim, keywords).matches(whole),
        "concepts": concepts.labels(whole),
        "marks": concepts.marks(whole),
    }
    copied = {name: getattr(patent, name) for name in FullText.model_fields if name not in made}
    return FullText.model_validate(copied | made)


def _description(stored: Stored) -> Iterator[TextSpan]:
    locations, paragraph = locate_all(stored.patent), -1
    for span in spans(stored):
        paragraph += span.opens_paragraph
        yield TextSpan(**vars(span), location=locations[paragraph])


class NumbersRequest(Request):
    file: Annotated[Base64Bytes, Field(description="A list of numbers, or another tool's export, in Base64.")]


@router.post("/v1/numbers", tags=["search"])
def numbers(body: NumbersRequest) -> list[str]:
    """The publication numbers in a file, for `within`."""
    return numbers_in(body.file, "The file")
