"""Format 1: the one matter that the page kept in a browser's local storage.

It may hold work on several clients' claims. All of it is taken over, but only the work on the claim in
its form goes into the exports: other searches are unticked, and other assessments become private notes.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from string import ascii_lowercase
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, JsonValue, ValidationError

from plugin_api.api.matters import EntryKey
from plugin_api.api.search import SearchRequest

KeysAndValues = Iterator[tuple[EntryKey, Any]]
DocumentAndText = Annotated[tuple[str, str], BeforeValidator(json.loads)]

_MATTER_FIELDS = ("source", "claim", "patent", "claim_number", "before")


class _Basis(BaseModel):
    """The fields of a request that say which claim is meant."""

    claim: str = ""
    patent: str = ""
    claim_number: int | None = None


class _BrowserClaim(BaseModel):
    text: str
    number: int | None = None


class _BrowserElement(BaseModel):
    label: Annotated[str, Field(pattern="^[0-9]+[a-z]+$")]
    """Its claim's number, and letters."""
    text: str


class _BrowserChart(BaseModel):
    claim: _BrowserClaim
    elements: list[_BrowserElement]


class _BrowserHit(BaseModel):
    id: str
    title: str = ""
    family: list["_BrowserHit"] = []


class _BrowserResult(BaseModel):
    claim: _BrowserClaim | None = None
    hits: list[_BrowserHit]


class _BrowserMark(BaseModel):
    id: str
    mark: str
    family: list[str] = []


class _BrowserSearch(BaseModel, extra="allow"):
    claim: str | None = None
    query: str | None = None
    filters: list[str] = []
    exported: bool | None = None


class _BrowserSplit(BaseModel):
    claim: Annotated[_Basis, BeforeValidator(json.loads)]
    elements: list[str]


class _BrowserReview(BaseModel):
    verdict: str | None = None
    location: str = ""
    passage: str = ""
    comment: str = ""


class _BrowserAssessment(BaseModel):
    category: str | None = None
    comment: str = ""


class FirstFormat(BaseModel):
    form: dict[str, str | bool]
    request: dict[str, JsonValue] | None = None
    result: _BrowserResult | None = None
    marks: list[_BrowserMark] = []
    searches: list[_BrowserSearch] = []
    split: _BrowserSplit | None = None
    chart: _BrowserChart | None = None
    chart_basis: _Basis | None = Field(None, alias="chartBasis")
    reviews: dict[DocumentAndText, _BrowserReview] = {}
    assessments: dict[DocumentAndText, _BrowserAssessment] = {}

    def entries(self) -> KeysAndValues:
        yield ("name",), "Moved from a browser"
        for name, value in self.form.items():
            yield (name,) if name in _MATTER_FIELDS else ("page", name), value or None
        titles = {hit.id: hit.title for hit in self.result.hits} if self.result else {}
        for mark in self.marks:
            yield ("mark", mark.id), mark.model_dump(exclude={"id"}) | {"title": titles.get(mark.id, "")}
        yield from self._searches()
        yield from self._split()
        yield from self._findings()
        yield ("notes",), "\n\n".join(self._work_on_other_claims()) or None

    @property
    def _source(self) -> str:
        return "patent" if self._typed("source") == "patent" else "claim"

    def _typed(self, field: str) -> str:
        return str(self.form.get(field, "")).strip()

    def _is_in_form(self, basis: _Basis | None) -> bool:
        number = int(typed) if (typed := self._typed("claim_number")).isdecimal() else None
        in_form = {self._source: self._typed(self._source), "claim_number": number}
        return basis == _Basis.model_validate(in_form)

    def _own_claims(self) -> list[_BrowserClaim]:
        """The claim in the form, as the chart and the last search read it."""
        read = [
            (self.chart and self.chart.claim, self.chart_basis),
            (self.result and self.result.claim, _Basis.model_validate(self.request or {})),
        ]
        return [
            claim for claim, basis in read if isinstance(claim, _BrowserClaim) and self._is_in_form(basis)
        ]

    def _is_own(self, claim: str) -> bool:
        return claim in (self._typed(self._source), *(own.text for own in self._own_claims()))

    def _searches(self) -> KeysAndValues:
        # A search by keywords alone belongs to the claim searched before it, or else to the first one.
        claim = next((run.claim for run in self.searches if run.claim), None)
        for number, run in enumerate(self.searches, 1):
            name, claim, is_last = f"S{number}", run.claim or claim, number == len(self.searches)
            hits = self.result.hits if is_last and self.result else []
            shown = [member.id for hit in hits for member in (hit, *hit.family)]
            request = self.request if is_last else None if run.claim or run.filters else {"query": run.query}
            added = {"name": name, "request": _if_valid(request), "hits": shown}
            yield ("search", name), run.model_dump() | added
            is_own = not claim or self._is_own(claim)
            yield ("in_report", name), is_own if run.exported is None else run.exported

    def _split(self) -> KeysAndValues:
        """Findings belong to the wording of their elements, so the split that they were made on is kept."""
        rows = self.chart.elements if self.chart and self._is_in_form(self.chart_basis) else []
        by_hand = self.split if self.split and self._is_in_form(self.split.claim) else None
        by_claim: dict[str, list[str]] = defaultdict(list)
        if by_hand and [" ".join(text.split()) for text in by_hand.elements] != [row.text for row in rows]:
            number = next((own.number for own in self._own_claims()), by_hand.claim.claim_number)
            by_claim[str(number or 1)] = by_hand.elements
        elif by_hand or self.reviews:
            for row in rows:
                by_claim[row.label.rstrip(ascii_lowercase)].append(row.text)
        for number_text, elements in by_claim.items():
            yield ("split", number_text), {"elements": elements, "claim": self._typed(self._source)}

    def _findings(self) -> KeysAndValues:
        for place, review in self.reviews.items():
            yield ("verdict", *place), review.verdict
            yield ("remark", *place), review.comment or None
            if review.location or review.passage:
                yield ("citation", *place, "1"), {"location": review.location, "passage": review.passage}
        for (document, claim), assessment in self.assessments.items():
            if self._is_own(claim):
                yield ("category", document), assessment.category
                yield ("comment", document), assessment.comment or None

    def _work_on_other_claims(self) -> Iterator[str]:
        by_claim: dict[str, list[str]] = defaultdict(list)
        for (document, claim), assessment in self.assessments.items():
            if not self._is_own(claim):
                category = assessment.category and f"category {assessment.category}"
                by_claim[claim].append(" · ".join(filter(None, (document, category, assessment.comment))))
        for claim, lines in by_claim.items():
            yield "\n".join(["Assessed against another claim:", claim, *lines])
        if self.split and not self._is_in_form(self.split.claim):
            yield "\n".join(["The split of another claim:", *self.split.elements])


def _if_valid(request: object) -> SearchRequest | None:
    with suppress(ValidationError):
        return SearchRequest.model_validate(request)
    return None
