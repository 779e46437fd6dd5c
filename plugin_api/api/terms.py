"""The request and result of looking for other wordings of a phrase."""

from typing import Annotated

from pydantic import Field

from plugin_api.api.search import Ids, Model, Request

MAX_LIKED = 50


class TermsRequest(Request):
    phrase: Annotated[str, Field(max_length=300)]
    """Words in a row. It may be written as a keyword: in quotes, truncated, or several with OR."""
    like: Annotated[Ids, Field(max_length=MAX_LIKED)] = Field(default=[])
    """Draw on these documents, and not on the nearest records."""
    top: Annotated[int, Field(ge=1, le=100)] = 20


class Term(Model):
    term: str
    """As a record writes it."""
    count: int
    """How many records of the whole store a search for `query` finds."""
    query: str
    """The term as keywords, ready to be added with OR."""


class TermsResult(Model):
    terms: list[Term]
    """Best first."""
    warnings: list[str] = Field(default=[])
