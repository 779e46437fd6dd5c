"""The EPO's publication server: a list for each Wednesday, and a request for each document."""

import re
from datetime import date
from pathlib import Path

from indexer.errors import FetchError
from indexer.offices.connection import BlockedError, OfficeConnection
from indexer.offices.office import Download
from indexer.readers import limits

URL = "https://data.epo.org/publication-server/rest/v1.2"
PAUSE = 0.2
_OPENING_BYTES = 200_000
ASSUMED_SIZE = 100_000  # the lists give no sizes


class Epo:
    weekly_files = False
    weekly_bytes: int | None = 5_000_000_000  # the EPO's pages say 5 GB in one place and 10 in another

    def __init__(self, url: str | None = None) -> None:
        self.connection = OfficeConnection(url or URL, pause=PAUSE)

    def downloads(self, since: date, until: date) -> list[Download]:
        found = []
        for day in self._list("publication-dates", r"publication-dates/(\d{4}[01]\d[0-3]\d)\b"):
            if f"{since:%Y%m%d}" <= day <= f"{until:%Y%m%d}":
                for name in self._list(f"publication-dates/{day}/patents", r"\b(EP\d{7}\w\w[AB]\d)\b"):
                    url = f"{self.connection.base}/patents/{name}/document.xml"
                    found.append(Download(f"{name}.xml", url, date.fromisoformat(day), ASSUMED_SIZE))
        return found

    def save(self, download: Download, path: Path) -> None:
        self.connection.save(download.url, path, limits.DOCUMENT)
        with path.open("rb") as file:
            opening = file.read(_OPENING_BYTES).decode(errors="replace")
        if "<ep-patent-document" not in opening:
            path.unlink()
            _stop_if_blocked(opening)
            raise FetchError("the EPO sent a page in place of the document; the next run asks for it again.")

    def _list(self, path: str, pattern: str) -> list[str]:
        """A page with nothing on it is an error page, and must not pass for a quiet week."""
        page = self.connection.text(path)
        _stop_if_blocked(page)
        if not (names := sorted(set(re.findall(pattern, page)))):
            raise FetchError(f"The EPO's page {path} lists nothing. Rerun later; what is done is kept.")
        return names


def _stop_if_blocked(page: str) -> None:
    """The block arrives as an ordinary page, with status 200."""
    if re.search(r"level\s+of\s+data\s+flow", page, re.IGNORECASE):
        raise BlockedError(
            "The EPO has blocked this address for heavy use. Rerun in a few days; what is done is kept."
        )
