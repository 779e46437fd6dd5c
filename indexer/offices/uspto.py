"""The USPTO's Open Data Portal: one zip a week of grants, and one of applications."""

import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from indexer.errors import AbsentError, FetchError, LimitedError, MissingError, ReadError
from indexer.offices.connection import Access, OfficeConnection
from indexer.offices.office import Download
from indexer.readers import limits
from indexer.records.numbers import Number, without_kind

URL = "https://api.uspto.gov/api/v1"
LARGEST_WEEK = 5000 * limits.MB
_PRODUCTS = ("PTGRXML", "APPXML")
_WEEKLY = re.compile(r"(\w+?)(?:_?r(\d+))?\.zip", re.IGNORECASE)


class Uspto:
    name = "USPTO"
    weekly_files = True
    corrected_within = timedelta(weeks=26)

    def __init__(self, api_key: str, access: Access) -> None:
        self.connection = OfficeConnection(URL, access, key={"X-API-KEY": api_key})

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

    def save(self, download: Download, path: Path) -> None:
        try:
            self.connection.save(download.url, path, LARGEST_WEEK)
        except LimitedError:
            # If the whole key is limited, this is refused too, and that ends the run.
            self._listing(_PRODUCTS[0], download.published, download.published, 0)
            raise MissingError(
                "the USPTO refuses this file (HTTP 429), which one key may download 20 times a year. "
                "The next run asks again; or get it from the portal and load it with `claimrank index`."
            ) from None
        if not _is_sound_zip(path):
            path.unlink()
            raise MissingError("the download is not a sound zip file; the next run asks for it again.")

    def document(self, number: Number) -> bytes | None:
        """The XML of one grant or application, if the portal has it. It has those filed since 2001."""
        if not (address := self._address(number)):
            return None
        try:
            return self.connection.read(address, limits.DOCUMENT)
        except LimitedError:
            # If the whole key is limited, the search for the next number finds that out.
            raise MissingError(
                "it is refused (HTTP 429). One key may download a file 20 times a year."
            ) from None

    def _address(self, number: Number) -> str | None:
        field, value, files = "patentNumber", number.serial, "grantDocumentMetaData"
        if len(number.serial) == 11:
            kind = "P1" if number.kind.startswith("P") else "A1"
            field, value, files = "earliestPublicationNumber", f"US{value}{kind}", "pgpubDocumentMetaData"
        try:
            answer = self.connection.text(
                "patent/applications/search", q=f"applicationMetaData.{field}:{value}"
            )
            for application in json.loads(answer).get("patentFileWrapperDataBag") or ():
                found = str(application["applicationMetaData"].get(field)).removeprefix("US")
                if without_kind(f"US {found}") == f"US{number.serial}" and application.get(files):
                    return str(application[files]["fileLocationURI"])
        except AbsentError:
            pass
        except (ValueError, LookupError, TypeError, AttributeError):
            raise ReadError("the portal's answer is not in the form expected.") from None
        return None

    def _listing(self, product: str, since: date, until: date, offset: int) -> str | None:
        """The portal may answer 404 where no file matches."""
        period = {"fileDataFromDate": str(since), "fileDataToDate": str(until)}
        with suppress(AbsentError):
            return self.connection.text(f"datasets/products/{product}", **period, offset=offset, limit=100)
        return None

    def _files(self, product: str, since: date, until: date) -> Iterator[dict[str, Any]]:
        """Asks until a page brings nothing new, since the portal may give fewer than `limit`."""
        seen: set[str] = set()
        offset = 0
        while (page := self._listing(product, since, until, offset)) is not None:
            bags = [found.get("productFileBag") or {} for found in json.loads(page)["bulkDataProductBag"]]
            files = [file for bag in bags for file in bag.get("fileDataBag") or ()]
            if not (new := [file for file in files if file["fileName"] not in seen]):
                return
            seen.update(file["fileName"] for file in new)
            offset += len(files)
            yield from new


def _is_sound_zip(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
            return size <= limits.unpacked(path.stat().st_size) and archive.testzip() is None
    except (zipfile.BadZipFile, zlib.error, EOFError):
        return False
