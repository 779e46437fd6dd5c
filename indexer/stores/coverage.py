"""What a store holds, and where its holes are."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import Any

from indexer.stores.protocol import Coverage, StoreStatus

WEEK = timedelta(weeks=1)


def coverage_report(status: StoreStatus) -> dict[str, Any]:
    years: Counter[tuple[str, str, int]] = Counter()
    thin: Counter[tuple[str, str, int]] = Counter()
    for row in status.coverage:
        key = (row.office, row.kind, row.published.year if row.published else 0)
        years[key] += row.documents
        thin[key] += row.documents * (row.read != "description")
    return {
        "engine": status.engine,
        "format_version": status.format_version,
        "documents": status.documents,
        "pieces": status.pieces,
        "without_full_text": thin.total(),
        "title_only": sum(row.documents for row in status.coverage if row.read == "title only"),
        "not_english": sum(row.documents for row in status.coverage if row.language not in ("", "en")),
        "coverage": [
            {
                "office": office or None,
                "kind": kind or None,
                "year": year or None,
                "documents": count,
                "without_full_text": thin[office, kind, year],
            }
            for (office, kind, year), count in sorted(years.items())
        ],
        "missing_weeks": missing_weeks(status.coverage),
    }


def missing_weeks(rows: Sequence[Coverage]) -> dict[str, list[str]]:
    """For each weekly series, the publication days between its first and last that have no text.

    A row from a search export, with only a title, does not show that its week was loaded.
    """
    weeks: dict[tuple[str, int], set[date]] = {}
    for row in rows:
        if (
            row.published
            and row.read != "title only"
            and (series := _series(row.office, row.kind, row.published))
        ):
            weeks.setdefault(series, set()).add(
                row.published + timedelta(series[1] - row.published.weekday())
            )
    return {
        name: [
            str(day)
            for n in range((max(days) - min(days)) // WEEK)
            if (day := min(days) + n * WEEK) not in days
        ]
        for (name, _), days in sorted(weeks.items())
    }


def gaps(missing: Iterable[date]) -> list[list[date]]:
    """Missing weeks in a row are one gap."""
    found: list[list[date]] = []
    for day in sorted(missing):
        if found and day - found[-1][-1] <= WEEK:
            found[-1].append(day)
        else:
            found.append([day])
    return found


def gap_in_words(gap: Sequence[date]) -> str:
    return f"{gap[0]} to {gap[-1]}" if gap[1:] else str(gap[0])


def _series(office: str, kind: str, published: date) -> tuple[str, int] | None:
    """The name of the weekly issue, and its weekday."""
    if office == "US":
        application = kind in ("A1", "A2", "A9", "P1", "P4", "P9") or (not kind and published.weekday() == 3)
        return ("US applications", 3) if application and published.year > 2000 else ("US grants", 1)
    return ("EP", 2) if office == "EP" else None
