"""The EPO's publication server: a list for each Wednesday, and a request for each document."""

import re
from datetime import date

from indexer.errors import FetchError
from indexer.offices.connection import Connection
from indexer.offices.office import Download

URL = "https://data.epo.org/publication-server/rest/v1.2"
PAUSE = 0.2
ASSUMED_SIZE = 100_000  # the lists give no sizes


class Epo:
    name = "epo"
    weekly_files = False
    weekly_bytes: int | None = 5_000_000_000  # the EPO's pages say 5 GB in one place and 10 in another

    def __init__(self, url: str | None = None) -> None:
        self.connection = Connection(url or URL, pause=PAUSE)

    def downloads(self, since: date, until: date) -> list[Download]:
        found = []
        for day in self._list("publication-dates", r"publication-dates/(\d{4}[01]\d[0-3]\d)\b"):
            if f"{since:%Y%m%d}" <= day <= f"{until:%Y%m%d}":
                for name in self._list(f"publication-dates/{day}/patents", r"\b(EP\d{7}\w\w[AB]\d)\b"):
                    url = f"{self.connection.base}/patents/{name}/document.xml"
                    found.append(Download(f"{name}.xml", url, date.fromisoformat(day), ASSUMED_SIZE))
        return found

    def _list(self, path: str, pattern: str) -> list[str]:
        """A page with nothing on it is an error page, and must not pass for a quiet week."""
        if not (names := sorted(set(re.findall(pattern, self.connection.text(path))))):
            raise FetchError(f"The EPO's page {path} lists nothing. Rerun later; what is done is kept.")
        return names
