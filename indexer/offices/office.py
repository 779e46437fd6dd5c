"""What fetching needs to know of an office."""

from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Protocol

from indexer.offices.connection import OfficeConnection


@dataclass(frozen=True)
class Download:
    name: str
    url: str
    published: date
    size: int
    version: str = ""
    """Changes when the office corrects the file under the same name."""

    @property
    def key(self) -> str:
        return f"{self.name} {self.version}".strip()


class Office(Protocol):
    connection: OfficeConnection
    weekly_files: bool
    """A download is a whole week, of listed size; otherwise it is one document, of estimated size."""
    corrected_within: timedelta
    """How far a fetch that goes on from the last one looks back, for files that were corrected since."""

    def downloads(self, since: date, until: date) -> list[Download]:
        """What was published from one day to another, both included, oldest first."""

    def save(self, download: Download, path: Path) -> None:
        """`path` appears only if what came is what was asked for."""
