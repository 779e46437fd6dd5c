"""What the user has put into a matter, as the chart and the exports need it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from indexer.errors import InputError, describe_invalid
from plugin_api.actor import is_person
from plugin_api.api.chart import Chart, Column, SplitRequest
from plugin_api.api.findings import Review
from plugin_api.api.matters import Mark, SavedSplit
from plugin_api.api.record import ChartHeading
from plugin_api.matters import database, findings, suggestions
from plugin_api.matters.entries import subject_of
from plugin_api.matters.history import for_report
from plugin_api.matters.table import WORK_ON_A_DOCUMENT, Entries


@dataclass(frozen=True)
class SavedWork:
    heading: ChartHeading
    summary: str
    source: str
    """Whether the subject is a "claim" or a "patent"."""
    subject: str
    """The claim's text, or the patent's number."""
    claim_number: str
    before: str
    splits: dict[int, SavedSplit]
    marks: dict[str, Mark]
    assessments: dict[str, dict[str, Any]]
    """Each document's `category` and `comment`, and apart from those what an assistant has `suggested`."""
    reviews: dict[tuple[str, str], Review]
    """By document and the row's name."""
    suggested: set[str]
    """The kinds of entry among which an assistant's suggestion waits."""

    @property
    def relevant(self) -> list[str]:
        """The searcher's own come first, so that no suggestion takes their room in the chart."""
        documents = filter(self.is_relevant, self.marks)
        return sorted(documents, key=lambda id: "mark" in self.assessments.get(id, {}).get("suggested", ()))

    @property
    def relevant_cells(self) -> list[tuple[str, str]]:
        return [cell for cell in self.reviews if self.is_relevant(cell[0])]

    def is_relevant(self, document: str) -> bool:
        return document in self.marks and self.marks[document].mark == "relevant"

    def request(self, **changes: str) -> SplitRequest:
        """The claim and its date as typed, checked."""
        claim = {self.source: self.subject, "claim_number": self.claim_number} if self.subject else {}
        fields = {name: text for name, text in (claim | {"before": self.before} | changes).items() if text}
        try:
            return SplitRequest.model_validate(fields)
        except ValidationError as error:
            raise InputError(describe_invalid(error.errors())) from None

    def added_to(self, chart: Chart, columns: list[Column], row_names: list[str]) -> Chart:
        """The chart with these documents, and with all that the user has said of them."""
        documents = [
            column.model_copy(update=self.assessments.get(column.id), deep=True) for column in columns
        ]
        for column in documents:
            for name, cell in zip(row_names, column.cells, strict=True):
                cell.review = self.reviews.get((column.id, name))
        record = chart.record.model_copy(update={"notes": [*chart.record.notes, *self._unconfirmed()]})
        return chart.model_copy(update={"heading": self.heading, "documents": documents, "record": record})

    def _unconfirmed(self) -> Iterator[str]:
        if self.suggested & {"claim", "patent", "claim_number", "before"}:
            yield "An AI assistant entered the claim or its date, and no person has confirmed that."
        if self.suggested & {"summary", "mark", *WORK_ON_A_DOCUMENT}:
            yield (
                "An AI assistant made the labelled suggestions, and no person has confirmed them. "
                "Its verdicts and categories count neither in the overview nor in the leads."
            )


def read_work(matter: str) -> SavedWork:
    with database.reading(matter) as entries:

        def text(kind: str) -> str:
            return str(entries.get(kind) or "").strip()

        assessments: dict[str, dict[str, Any]] = defaultdict(dict)
        for row in entries.since(0, ("mark", "category", "comment")):
            kind, said = row.key[0], assessments[row.key[1]]
            if row.suggested:
                said.setdefault("suggested", {})[kind] = row.value["mark"] if kind == "mark" else row.value
            elif kind != "mark":
                said[kind] = row.value
        source, subject = subject_of(entries)
        return SavedWork(
            heading=ChartHeading(matter=text("name"), client=text("client"), searcher=_searchers(entries)),
            summary=text("summary"),
            source=source,
            subject=subject,
            claim_number=text("claim_number").lower(),
            before=text("before"),
            splits={
                int(number): SavedSplit(**split) for (number,), split in entries.of_kind("split").items()
            },
            marks={document: Mark(**mark) for (document,), mark in entries.of_kind("mark").items()},
            assessments=dict(assessments),
            reviews=findings.reviews(entries),
            suggested={row.key[0] for row in suggestions.waiting(entries)},
        )


def _searchers(entries: Entries) -> str:
    """Whoever signs the report, and then each person whose work is in it."""
    signed = (entries.get("searcher") or "").strip()
    workers = [run.by for run in for_report(entries)]
    workers += [row.by for row in entries.since(0, ("summary", "mark", *WORK_ON_A_DOCUMENT))]
    named = {name.strip().lower() for name in signed.split(",")}
    others = [name for name in workers if name and is_person(name) and name.lower() not in named]
    return ", ".join(dict.fromkeys(filter(None, (signed, *others))))
