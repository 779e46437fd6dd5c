"""The USPTO's Open Data Portal: one zip a week of grants, and one of applications."""

import json
import re
from collections.abc import Iterator
from datetime import date
from typing import Any

from indexer.errors import FetchError
from indexer.offices.connection import Connection, MissingError
from indexer.offices.office import Download

URL = "https://api.uspto.gov/api/v1"
_PRODUCTS = ("PTGRXML", "APPXML")
_WEEKLY = re.compile(r"(\w+?)(?:_?r(\d+))?\.zip", re.IGNORECASE)


class Uspto:
    name = "uspto"
    weekly_files = True
    weekly_bytes: int | None = None

    def __init__(self, api_key: str, url: str | None = None) -> None:
        self.connection = Connection(url or URL, key={"X-API-KEY": api_key})

    def downloads(self, since: date, until: date) -> list[Download]:
        # A correction, ipg260414_r1.zip, is listed beside the file that it replaces.
        newest: dict[str, tuple[int, Download]] = {}
        try:
            for file in (file for product in _PRODUCTS for file in self._files(product, since, until)):
                name = _WEEKLY.fullmatch(file["fileName"])
                day = date.fromisoformat(file["fileDataFromDate"][:10])
                if not name or file.get("fileTypeText", "Data") != "Data" or not since <= day <= until:
                    continue
                size, revision = int(file["fileSize"]), int(name[2] or 0)
                version = f"{size} {file.get('fileLastModifiedDateTime', '')}"
                if revision >= newest.get(name[1], (0,))[0]:
                    newest[name[1]] = revision, Download(name[0], file["fileDownloadURI"], day, size, version)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise FetchError(f"The USPTO's list of files is not in the form expected ({error!r}).") from None
        return sorted((download for _, download in newest.values()), key=lambda d: (d.published, d.name))

    def _files(self, product: str, since: date, until: date) -> Iterator[dict[str, Any]]:
        """Asks until a page brings nothing new, since the portal may give fewer than `limit`."""
        seen: set[str] = set()
        offset, period = 0, {"fileDataFromDate": str(since), "fileDataToDate": str(until)}
        while True:
            try:
                page = self.connection.text(
                    f"datasets/products/{product}", **period, offset=offset, limit=100
                )
            except MissingError:
                if offset:
                    return
                raise
            bags = [found.get("productFileBag") or {} for found in json.loads(page)["bulkDataProductBag"]]
            files = [file for bag in bags for file in bag.get("fileDataBag") or ()]
            if not (new := [file for file in files if file["fileName"] not in seen]):
                return
            seen.update(file["fileName"] for file in new)
            offset += len(files)
            yield from new
