"""What the user can say about the files, where their content leaves it open."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from indexer.errors import InputError
from indexer.records.dates import DateOrder
from indexer.records.patent import Patent


@dataclass(frozen=True)
class ReadOptions:
    columns: tuple[tuple[str, str], ...] = ()
    """Field and header, for a table's headers that are not recognised."""
    date_order: DateOrder | None = None
    """For the columns whose own values leave it open."""
    encoding: str | None = None
    from_json: Callable[[dict[str, Any]], Patent] | None = None
    """Makes a record of a JSON object in the user's own shape, or raises ValueError."""
    ids_only: bool = False
    unparsed: bool = False
    """Leave XML documents for `ingest`, which parses them on every core."""

    def __post_init__(self) -> None:
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise InputError(f"{self.encoding!r} is no encoding; name one like utf-8 or cp1252.") from None
