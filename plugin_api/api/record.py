"""What a chart records of itself: whose it is, and what was searched."""

import datetime
from typing import Literal, Self

from pydantic import Field

from plugin_api.api.search import Model, SearchResult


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
    by: str | None = None
    """Who ran it in a matter."""
    claim: str | None = None
    claim_numbers: list[int] = Field(default_factory=list)
    """Every claim that was searched. `claim` is the text of the first."""
    query: str | None = None
    filters: list[str]
    matched: int
    matched_more: bool = False
    """`matched` is a lower bound."""
    shown: int | None = None
    """For a ranked search, which matches nearly everything: its hits, with their relatives."""
    without_vector: int | None = None
    """How many records could not be found by meaning then. Null for a search that did not look by meaning."""
    reranked: int
    model: str | None = None
    final: bool = True
    """False for a search that was cancelled."""

    @property
    def date_filter(self) -> str | None:
        return next((one for one in self.filters if one.startswith(("before ", "published before "))), None)

    @classmethod
    def of(cls, result: SearchResult, **more: object) -> Self:
        # A result that an earlier release wrote lacks the field.
        by_meaning = result.model and "without_vector" in result.model_fields_set
        derived = {
            "claim": result.claim.text if result.claim else None,
            "claim_numbers": [claim.number for claim in result.claims if claim.number],
            "shown": len(shown_ids(result)) if result.claim else None,
            "without_vector": result.without_vector if by_meaning else None,
        }
        return cls.model_validate(dict(result) | derived | more)


def shown_ids(result: SearchResult) -> list[str]:
    return [id for hit in result.hits for id in (hit.id, *(member.id for member in hit.family))]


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
    notes: list[str] = Field(default_factory=list)
    """For the reader of an export. A chart's `warnings` are for the searcher, and are not printed."""
    drawings_searched: Literal[False] = False
