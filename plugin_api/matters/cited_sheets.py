"""The drawing sheets that a matter's findings cite.

A citation names a sheet by its number, which means another once the stored drawings are replaced by more or
fewer. So a `cited_sheet` entry notes how many the document had.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from indexer.errors import IndexerError
from indexer.stores.reading import StoreReader
from plugin_api.api.chart import Chart
from plugin_api.api.matters import EntryKey, SavedCitation
from plugin_api.matters import database
from plugin_api.records import list_sheets, look_up_sheet


def refused_sheets(
    matter: str, changes: Sequence[tuple[EntryKey, Any]], open_store: Callable[[], StoreReader]
) -> dict[int, str]:
    """The reason for each change that cites a sheet which its document lacks, by the change's place.

    A sheet that the matter has cited before is never refused, so that its citation can be moved or put back.
    """
    refused = {}
    for place, (key, value) in enumerate(changes):
        if key[0] == "citation" and key[1:] and (number := _sheet(value)):
            noted = ("cited_sheet", key[1], str(number))
            try:
                count = look_up_sheet(key[1], number, open_store()).of
            except IndexerError as error:
                with database.reading(matter) as entries:
                    if not entries.get(*noted):
                        refused[place] = str(error)
            else:
                with database.writing(matter) as entries:
                    entries.put(noted, count)
    return refused


def replaced_sheets(matter: str, chart: Chart, store: StoreReader) -> Iterator[str]:
    """A note for each cited sheet whose number may now mean another."""
    with database.reading(matter) as entries:
        noted = entries.of_kind("cited_sheet")
    for document, number in dict.fromkeys((id, one.sheet) for id, _, one in chart.citations if one.sheet):
        with suppress(IndexerError):
            then, now = noted.get((document, str(number))), len(list_sheets(document, store).sheets)
            if then and now and then != now:
                yield (
                    f"{document} had {then} drawing sheets when sheet {number} was cited, and now has {now}. "
                    "That number may no longer be the sheet that was meant."
                )


def _sheet(citation: Any) -> int | None:
    with suppress(ValidationError):  # Saving it will say what is wrong.
        return SavedCitation.model_validate(citation).sheet
    return None
