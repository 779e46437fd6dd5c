"""What a report is made of. A renderer takes a cell's look from its style, and never from its text."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

CellStyle = Literal[
    "plain", "found", "possible", "conflicts", "disclosed", "partly disclosed", "suggestion", "finding"
]
"""After "plain" come the shades of a status or a verdict, then the machine's words and the searcher's."""


class TableCell(NamedTuple):
    text: str
    style: CellStyle = "plain"


@dataclass(frozen=True)
class Table:
    title: str
    columns: dict[str, int]
    """Each heading, and its width in characters."""
    rows: list[list[TableCell]]
    note: str = ""
    """A sentence to print with it."""
    own_page: bool = False


def plain(*values: object) -> list[TableCell]:
    """A plain cell for each value. None gives an empty one."""
    return [TableCell("" if value is None else str(value)) for value in values]


def lines(*texts: str | None) -> str:
    return "\n".join(filter(None, texts))
