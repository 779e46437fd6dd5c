"""The EPO's publication server: a list for each Wednesday, and a request for each document."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path
from typing import NoReturn

from indexer.errors import AbsentError, BlockedError, FetchError
from indexer.offices.connection import Access, OfficeConnection
from indexer.offices.ledger import Usage
from indexer.offices.office import Download
from indexer.readers import limits
from indexer.records.numbers import Number, parse_id

URL = "https://data.epo.org/publication-server/rest/v1.2"
PAUSE = 0.2
BYTES_A_SECOND = 125_000
WEEKLY_BYTES = 5_000_000_000  # the EPO's pages say 5 GB in one place and 10 in another
_OPENING_BYTES = 200_000
_MARKS = {"xml": b"<ep-patent-document", "pdf": b"%PDF"}
ASSUMED_SIZE = 100_000  # the lists give no sizes


class Epo:
    name = "EPO"
    weekly_files = False
    corrected_within = timedelta(0)  # a correction is listed in a week of its own

    def __init__(self, access: Access) -> None:
        self.connection = OfficeConnection(URL, access, pause=PAUSE, bytes_a_second=BYTES_A_SECOND)
        self._usage = Usage(access.folder / "usage.jsonl")

    def downloads(self, since: date, until: date) -> list[Download]:
        found = []
        for day in self._list("publication-dates", r"publication-dates/(\d{4}[01]\d[0-3]\d)\b"):
            if f"{since:%Y%m%d}" <= day <= f"{until:%Y%m%d}":
                for name in self._list(f"publication-dates/{day}/patents", r"\b(EP\d{7}\w\w[AB]\d)\b"):
                    url = f"{self.connection.base}/patents/{name}/document.xml"
                    found.append(Download(f"{name}.xml", url, date.fromisoformat(day), ASSUMED_SIZE))
        return found

    def save(self, download: Download, path: Path) -> None:
        self._check_fair_use()
        self.connection.save(download.url, path, limits.DOCUMENT)
        self._usage.add(path.stat().st_size)
        with path.open("rb") as file:
            opening = file.read(_OPENING_BYTES)
        if _MARKS["xml"] not in opening:
            path.unlink()
            _refuse_page(opening)

    def document(self, number: Number) -> bytes | None:
        """The XML of one publication, if the server has it."""
        return self._file(number, "xml")

    def pdf(self, id: str) -> bytes | None:
        number = parse_id(id)
        return self._file(number, "pdf") if number and len(number.kind) == 2 else None

    def _file(self, number: Number, format: str) -> bytes | None:
        self._check_fair_use()
        correction = "W1" if number.kind[-1] in "89" else "NW"
        address = self.connection.url(f"patents/EP{number.serial}{correction}{number.kind}/document.{format}")
        with suppress(AbsentError):
            body = self.connection.read(address, limits.DOCUMENT)
            self._usage.add(len(body))
            return body if _MARKS[format] in body[:_OPENING_BYTES] else _refuse_page(body[:_OPENING_BYTES])
        return None

    def _check_fair_use(self) -> None:
        if self._usage.bytes >= WEEKLY_BYTES:
            raise BlockedError(
                f"Stopped at the office's fair-use limit of {WEEKLY_BYTES / 1e9:g} GB in seven days. "
                "Rerun in a few days; what is done is kept."
            )

    def _list(self, path: str, pattern: str) -> list[str]:
        """A page with nothing on it is an error page, and must not pass for a quiet week."""
        page = self.connection.text(path)
        _stop_if_blocked(page)
        if not (names := sorted(set(re.findall(pattern, page)))):
            raise FetchError(f"The EPO's page {path} lists nothing. Rerun later; what is done is kept.")
        return names


def kinds_to_try(typed: str, found: Callable[[], set[str | None]]) -> Iterator[str]:
    """The kinds that a number may have, as far as `found` still leaves them open."""
    if len(typed) == 2:
        yield typed
        return
    # An application comes out with its search report (A1) or without it (A2). Only a grant is amended (B2).
    if typed in ("", "A"):
        yield from (kind for kind, other in (("A1", "A2"), ("A2", "A1")) if other not in found())
    if typed in ("", "B"):
        yield "B1"
        yield from ["B2"] * ("B1" in found())


def _refuse_page(opening: bytes) -> NoReturn:
    _stop_if_blocked(opening.decode(errors="replace"))
    raise FetchError("the EPO sent a page in place of the document; the next run asks for it again.")


def _stop_if_blocked(page: str) -> None:
    """The block arrives as an ordinary page, with status 200."""
    if re.search(r"level\s+of\s+data\s+flow", page, re.IGNORECASE):
        raise BlockedError(
            "The EPO has blocked this address for heavy use. Rerun in a few days; what is done is kept."
        )
