"""What a chart records of itself: whose it is, and what was searched."""

import datetime
from typing import Literal

from pydantic import Field

from plugin_api.api.search import Model


class ChartHeading(Model):
    """Whose chart it is. Every export prints what is given."""

    matter: str = ""
    client: str = ""
    searcher: str = ""


class SearchRun(Model):
    """One search, as the record shows it."""

    name: str | None = None
    """Its number in a matter, such as S1."""
    at: datetime.datetime
    claim: str | None = None
    query: str | None = None
    filters: list[str]
    matched: int
    matched_more: bool = False
    """`matched` is a lower bound."""
    reranked: int
    model: str | None = None
    final: bool = True
    """False for a search that was cancelled."""


class OfficeCoverage(Model):
    office: str
    documents: int
    first: datetime.date | None
    last: datetime.date | None
    without_description: int
    not_english: int


class SearchRecord(Model):
    """What was searched, and what was not."""

    date: datetime.date
    patent: str | None
    before: datetime.date | None
    model: str
    threshold: float
    """The score from which a cell is found."""
    possible_threshold: float | None = None
    searches: list[SearchRun]
    coverage: list[OfficeCoverage]
    missing_weeks: dict[str, list[datetime.date]] = Field(default_factory=dict)
    """For each weekly series, the publication days that the store lacks between its first and last."""
    drawings_searched: Literal[False] = False
