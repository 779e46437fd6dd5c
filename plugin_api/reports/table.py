"""What a report is made of. A renderer takes a cell's look from its style, and never from its text."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

CellStyle = Literal[
    "plain", "lead", "found", "possible", "conflicts", "disclosed", "partly disclosed", "not disclosed"
]
"""In all but "plain" the first line is bold. The statuses and the verdicts also have a colour."""

FILLS: dict[CellStyle, str] = {
    "found": "E3EDF9",
    "possible": "F1F3F5",
    "conflicts": "F1E6F5",
    "disclosed": "D9EFDE",
    "partly disclosed": "FFF3D1",
    "not disclosed": "FBE0DC",
}
"""Green, amber and red are the searcher's alone."""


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


class Picture(NamedTuple):
    png: bytes
    width: int
    height: int


class Figure(NamedTuple):
    """A drawing sheet with its caption."""

    document: str
    title: str
    note: str
    picture: Picture | None
    """Where there is none, the note says why."""


Section = Table | Figure


def balanced(table: Table) -> Table:
    """All columns but the first share their width by how much each has to say."""
    _, *names = table.columns
    needs = [(1 + sum(len(row[i].text) for row in table.rows)) ** 0.5 for i, _ in enumerate(names, 1)]
    needs = [max(need, max(needs) / 3) for need in needs]
    each = sum(table.columns[name] for name in names) / sum(needs)
    widths = {name: round(each * need) for name, need in zip(names, needs, strict=True)}
    return replace(table, columns=table.columns | widths)


def plain(*values: object) -> list[TableCell]:
    """A plain cell for each value. None gives an empty one."""
    return [TableCell("" if value is None else str(value)) for value in values]


def lines(*texts: str | None) -> str:
    return "\n".join(filter(None, texts))
