"""The rows that a table has for one number, as records."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from indexer.claims.splitting import numbered, read_label, split_claims
from indexer.errors import InputError
from indexer.readers.entry import FileEntry, origin_of
from indexer.readers.tables import cells
from indexer.readers.tables.columns import LONG_FIELDS, Header
from indexer.records.classes import split_classes
from indexer.records.dates import DateOrder, parse_date, partial_date
from indexer.records.language import is_surely_english
from indexer.records.numbers import canonical_id, is_row_number, parse_id, publication_id, without_kind

Values = dict[str, str]
"""A row's text for each field that is not empty. Under "cut" stands a field that Excel has cut short."""


class RowReader:
    def __init__(self, table: str, header: Header, orders: Mapping[str, DateOrder | None]) -> None:
        self._origin, self._site, self._orders = origin_of(table), header.site, orders
        self._text_fields = header.columns.keys() & {"title", *LONG_FIELDS}
        self._first_members: dict[str, str] = {}
        self._told_of_country = False

    def read(self, place: str, rows: list[Values]) -> Iterator[FileEntry]:
        """A record for each publication that the rows name."""
        row = {field: text for values in reversed(rows) for field, text in values.items()}
        if re.fullmatch(r"(?:grand )?total:?|sum|summe|`{3,}|[:-]+", row.get("id", ""), re.IGNORECASE):
            yield FileEntry(place, reason="a row of totals", skipped=True)
            return
        entry = FileEntry(place)
        try:
            ids = self._ids(row, entry)
            entry.id = ids[0][:100]
            published = self._publication_dates(row, ids, entry)
            shared = self._texts(row, rows, entry) | self._lists(rows, entry)
            shared |= {
                "family": self._family(row, ids[0]),
                "priority": min(self._days(row, "priority").values(), default=None),
            }
            filings = [self._filing(row, id) for id in ids]
        except InputError as error:
            yield entry.refuse(str(error))
            return
        for id, filing in zip(ids, filings, strict=True):
            earlier = [
                {"id": other, "date": day}
                for other, day in published.items()
                if without_kind(other) == without_kind(id) and len(day) == 10 and day < published.get(id, "")
            ]
            own = {"id": id, "published": published.get(id), "also_published": earlier}
            own["origin"] = self._origin if is_row_number(id) else None
            warnings = entry.warnings if id == ids[0] else []
            made = FileEntry(place, cut="cut" in row, warnings=warnings).fill(shared | filing | own, "table")
            # Search sites also list publications of which they have no text.
            made.skipped = bool(made.patent and self._text_fields) and self._text_fields.isdisjoint(row)
            yield made

    def _ids(self, row: Values, entry: FileEntry) -> list[str]:
        if "id" not in row and (own := row.get("application_id")):
            if not own.startswith("WO"):
                raise InputError(
                    f"its Application Id {own[:40]} is PATENTSCOPE's own and no publication number. "
                    "Export the results again with the column Publication Number."
                )
            return [canonical_id(own)]
        first, *others = cells.cell_ids(row.get("id", ""))
        if others:
            return list(dict.fromkeys(map(canonical_id, [first, *others])))
        office = row.get("office", "US" if self._site == "PatentsView" else "").upper()
        bare = re.fullmatch(r"(?:D|RE|PP|[HST]-?)?\d[\d ,./-]{3,}(?:[A-Z]\d?)?", first)
        number = parse_id(publication_id(office, first) if bare and len(first) > 4 else first)
        if not number:
            if bare and not is_row_number(first) and not self._told_of_country:
                self._told_of_country = True
                entry.warnings.append(
                    "this and any like number has no country, so it was not stored as a patent's. "
                    "For a patent, add a column Country"
                )
            return [first]
        kind = row.get("kind", "").upper()
        return [
            canonical_id(
                "".join(number) + (kind if not number.kind and re.fullmatch(r"[A-Z]\d?", kind) else "")
            )
        ]

    def _days(self, row: Values, field: str) -> dict[tuple[int, str], str]:
        """Each date in the cell, by its position and the numbers before it."""
        try:
            return {
                (position, numbers): partial_date(text)
                or parse_date(text, self._orders.get(field)).isoformat()
                for position, (numbers, text) in enumerate(cells.cell_dates(row.get(field, "")))
            }
        except InputError as error:
            raise InputError(f"{field}: {error}") from None

    def _publication_dates(self, row: Values, ids: list[str], entry: FileEntry) -> dict[str, str]:
        days = self._days(row, "published")
        named = {canonical_id(numbers): day for (_, numbers), day in reversed(days.items())}
        if named.keys() & ids:
            return {id: named[id] for id in ids if id in named}
        if len(ids) == 1:
            return {ids[0]: min(days.values())} if days else {}
        if days and len(days) != len(ids):
            entry.warnings.append(f"{len(ids)} numbers have {len(days)} publication dates, so none was used")
            return {}
        return dict(zip(ids, days.values(), strict=False))

    def _filing(self, row: Values, id: str) -> dict[str, Any]:
        """Derwent gives each publication's application and its date together."""
        days = self._days(row, "filed")
        for (_, numbers), day in days.items():
            if numbers and canonical_id(numbers.split()[0]) == id:
                return {"filed": day, "application": cells.application(numbers.split()[-1], parse_date(day))}
        number, day_of_number = next(
            iter(cells.cell_applications(row.get("application", ""), self._site)), ("", None)
        )
        return {"filed": min(days.values(), default=day_of_number), "application": number}

    def _family(self, row: Values, id: str) -> str:
        """An office's family number has seven digits or more. A shorter one holds only inside this table."""
        family = cells.whole_number(row.get("family", ""))
        if family.strip("0") in ("", "-1") or len(re.sub(r"\D", "", family).lstrip("0")) >= 7:
            return family
        return f"{family} of {self._first_members.setdefault(family, id)}"

    def _texts(self, row: Values, rows: list[Values], entry: FileEntry) -> dict[str, Any]:
        if cut := row.get("cut"):
            entry.warnings.append(
                f"the {cut} cell was cut at Excel's limit of 32,767 characters; "
                f"continue it in a column '{cut} 2'"
            )
        read = row.get("description") or row.get("claims") or row.get("abstract", "")
        return {
            "title": " ".join(row.get("title", "").replace("\0", "").split()),
            "abstract": row.get("abstract"),
            "claims": _claims([values for values in rows if "claims" in values]),
            "description": row.get("description"),
            # An export names the publication's language, also where it gives the text in English.
            "language": None if "language" in row and is_surely_english(read) else row.get("language"),
        }

    def _lists(self, rows: list[Values], entry: FileEntry) -> dict[str, Any]:
        def texts(field: str) -> list[str]:
            return list(dict.fromkeys(values[field] for values in rows if field in values))

        lists: dict[str, Any] = {}
        for field in ("ipc", "cpc"):
            # Espacenet follows a class with the offices that gave it: "H01M10/0562 (EP,US)".
            lists[field] = entry.classes(split_classes(re.sub(r"\([^()]*\)", " ", "\n".join(texts(field)))))
        for field in ("applicants", "inventors"):
            site = None if (field, self._site) == ("applicants", "Patent Public Search") else self._site
            lists[field] = [name for text in texts(field) for name in cells.cell_names(text, site)]
        office = "US " if self._site == "PatentsView" else ""
        lists["citations"] = [office + id for text in texts("citations") for id in cells.items(text)]
        lists["related"] = [
            {"number": number, "kind": "priority", "date": day}
            for text in texts("related")
            for number, day in cells.cell_applications(text, self._site)
            if number
        ]
        return lists


def _claims(rows: list[Values]) -> list[str]:
    """In the order of their numbers. Of two rows for one claim, the later counts."""
    if len(rows) == 1 and "claim_number" not in rows[0]:
        return split_claims(rows[0]["claims"])
    claims: dict[int, str] = {}
    for position, row in enumerate(rows, 1):
        given = cells.whole_number(row.get("claim_number", ""))
        if given.isdecimal() and len(given) < 6:
            position = int(given)
        for claim in split_claims(numbered(row["claims"], position)):
            claims[read_label(claim)[0] or position] = claim
    return [claims[number] for number in sorted(claims)]
