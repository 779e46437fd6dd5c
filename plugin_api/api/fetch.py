"""Fetching publications by their numbers: the request and its results."""

from typing import Annotated, Literal

from pydantic import Field

from plugin_api.api.search import Id, Model, Request

MAX_NUMBERS = 50

Part = Literal[
    "text", "claims", "description", "abstract", "title", "classes", "family", "citations", "drawings"
]


class FetchRequest(Request):
    numbers: Annotated[list[Id], Field(min_length=1, max_length=MAX_NUMBERS)]
    """In any usual spelling. What is no publication number is sent to no office."""


class Fetched(Model):
    number: str
    """As it was given."""
    id: str | None = None
    """Null if the store still lacks it. Of several kinds, the earliest with text."""
    also: tuple[str, ...] = ()
    """The other kinds that the number means, such as the grant."""
    got: tuple[Part, ...] = ()
    """What the store now has of it. `text` is claims and description; else the fullest text is named."""
    sheets: int = 0
    sources: tuple[str, ...] = ()
    """The offices that sent something now: USPTO, EPO or OPS."""
    problem: str | None = None
    """Why nothing came, or how an office failed. What did come is kept."""
    note: str | None = None
    """Why a part is lacking although nothing failed, as for want of a key."""


class FetchResult(Model):
    results: list[Fetched]
    """In the order of the request."""
    warnings: tuple[str, ...] = ()
    """Says so if the records were stored but could not be embedded."""

    @property
    def ids(self) -> list[str]:
        return [id for result in self.results if result.id for id in (result.id, *result.also)]
