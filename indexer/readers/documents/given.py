"""The title and the date that a user gives for one paper or datasheet, whose file does not tell them."""

from collections.abc import Iterable
from itertools import islice

from indexer.errors import InputError
from indexer.readers.entry import FileEntry
from indexer.records.dates import parse_date, partial_date


def with_given(entries: Iterable[FileEntry], *, title: str | None, date: str | None) -> Iterable[FileEntry]:
    """Raises before anything is stored. What is given ranks as a table, so a later load keeps it."""
    given: dict[str, object] = {"title": title.strip()} if title and title.strip() else {}
    if date is not None:
        part = partial_date(date)
        given |= {"published": None if part else parse_date(date), "published_in": part}
    if not given:
        return entries
    found = list(islice((entry.parse() for entry in entries if not entry.skipped), 2))
    if len(found) > 1:
        raise InputError(
            f"A date or title is for one document, but {found[1].place} follows {found[0].place}. "
            "Load each by itself, or give their dates and titles in a table."
        )
    for entry in found:
        if not (patent := entry.patent):
            continue
        is_scan = entry.sheets and entry.sheets.all_pages
        if "document" not in patent.sources.values() and not is_scan:
            raise InputError(f"A date or title is for a text, PDF or Word file, and {entry.place} is none.")
        sources = {name: source for name, source in patent.sources.items() if name not in given}
        sources |= {name: "table" for name, value in given.items() if value}
        entry.patent = patent.model_copy(update=given | {"sources": sources})
    return found
