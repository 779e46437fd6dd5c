"""A chart and a matter in brief."""

from collections.abc import Sequence
from typing import Any

from plugin_api.api.chart import Cell, Chart, Column
from plugin_api.api.findings import Review
from plugin_api.api.matters import Entry, Matter, SavedSearch
from plugin_api.assistant.answers import Answer, cut, in_parts, paged, some
from plugin_api.assistant.hits import reference

_FACTS = ("name", "client", "source", "claim", "patent", "claim_number", "before", "summary")
_WORK = {"mark", "category", "comment", "verdict", "remark", "citation"}
_LONG_TEXT = 6_000


def chart_view(chart: Chart, documents: Sequence[Column], head: Answer, offset: int) -> Answer:
    leads = [
        lead.model_dump(exclude={"adds", "missing"}) | {"missing": some(lead.missing, 30)}
        for lead in chart.pairs
    ]
    lists: dict[str, Sequence[Any]] = {
        "warnings": [*chart.warnings, *chart.record.notes],
        "elements": [{"label": one.label, "text": cut(one.text, 3_000)} for one in chart.elements],
        "documents": [_column(column) for column in documents],
        "leads": leads,
        "cells": [
            {"document": column.id, "element": element.label} | _cell(cell)
            for column in documents
            for element, cell in zip(chart.elements, column.cells, strict=True)
        ],
    }
    return paged(head, lists, offset)


def _column(column: Column) -> Answer:
    caveats = {"too_late": column.too_late, "warning": column.warning, "left_out_of_leads": column.left_out}
    return (
        reference(column, 300) | {"published": column.published or column.published_in or "unknown"} | caveats
    )


def _cell(cell: Cell) -> Answer:
    passage, review = cell.passage, cell.review or Review()
    return {
        "status": cell.status,
        "reason": cell.reason,
        "at": passage and passage.location,
        "passage": passage and cut(passage.text, 900),
        "lacks": some(cell.lacks, 12),
        "notes": [cut(note, 400) for note in some(cell.notes, 6)],
        "searchers_verdict": review.own_verdict,
        "suggested_verdict": review.part(suggested=True).verdict,
    }


def matter_view(matter: Matter, head: Answer, offset: int) -> Answer:
    def of(*kinds: str) -> list[Entry]:
        return [entry for entry in matter.entries if entry.key[0] in kinds]

    lists = {
        "facts": [
            {entry.key[0]: part, "suggested": entry.suggested}
            for entry in of(*_FACTS)
            for part in in_parts(str(entry.value), _LONG_TEXT)
        ],
        "searches": [_search(entry) for entry in sorted(of("search"), key=lambda one: int(one.key[1][1:]))],
        "work": [_work(entry) for entry in sorted(of(*_WORK), key=lambda one: one.key[1:3])],
    }
    return paged(head, lists, offset)


def _search(entry: Entry) -> Answer:
    run = SavedSearch.model_validate(entry.value)
    return {
        "search": entry.key[1],
        "by": run.by,
        "claim": cut(run.claim, 80),
        "query": cut(run.query, 1_500),
        "filters": cut("; ".join(run.filters), 1_500),
        "matched" if run.shown is None else "shown": run.matched if run.shown is None else run.shown,
        "unfinished": not run.final,
    }


def _work(entry: Entry) -> Answer:
    kind, document, *row = entry.key
    value: Any = entry.value
    if kind == "citation":
        sheet = value.get("sheet") and f"(drawing sheet {value['sheet']})"
        value = " ".join(filter(None, (value.get("location"), sheet, value.get("passage"))))
    text = value["mark"] if kind == "mark" else value
    about = {"document": document, "element": cut(row[0], 100) if row else None}
    return about | {kind: cut(text, _LONG_TEXT), "suggested": entry.suggested}
