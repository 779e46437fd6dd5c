"""The drawings that lie beside a store.

Each publication has a folder, named by a hash of its id. There `sheets.json` names the PDF of its sheets,
and is replaced last, so a reader finds either the old sheets or the new.
"""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from pydantic import BaseModel, Field

from indexer.drawings.sheets import Sheets, Size, rendered, sheets_of_pdf, sheets_of_pictures, sheets_of_scan
from indexer.errors import ReadError, ScanError, StoreError
from indexer.readers import limits
from indexer.readers.documents.pdf import read_pdf

_LIST = "sheets.json"


class _List(BaseModel, strict=True, defer_build=True):
    id: str
    pdf: str = Field(pattern=r"^[0-9a-f]{16}\.pdf$")
    """Named by its checksum."""
    figures: list[list[str]]
    all_pages: bool


class KeptSheet(NamedTuple):
    pdf: Path
    number: int
    of: int

    def picture(self, size: Size = "full") -> bytes:
        """A PNG, which is rendered only once. A page that cannot be rendered is a ReadError."""
        if not (png := self.kept_picture(size)):
            _verified(self.pdf)
            try:
                png = rendered(self.pdf, self.number, size)
            except ReadError as error:
                raise ReadError(f"Sheet {self.number} cannot be shown: {error}") from None
            with suppress(OSError):  # The store may be read-only.
                _write(self._path(size), png)
        return png

    def kept_picture(self, size: Size) -> bytes | None:
        """None also if it is damaged, since it can be rendered again."""
        from PIL import Image  # slow to import

        with suppress(OSError, SyntaxError, ValueError, IndexError):
            Image.open(BytesIO(png := self._path(size).read_bytes()), formats=["PNG"]).verify()
            return png
        return None

    def _path(self, size: Size) -> Path:
        return self.pdf.with_suffix(f".{self.number}.{size}.png")


class Drawings:
    """Its methods take stored ids. Those that keep sheets replace any that were there, and count them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def keep_pdf(self, id: str, data: bytes, pages: Sequence[int] | None = None) -> int:
        """These pages of a patent's PDF, from 1, or else its drawing sheets. A bad file is a ReadError.

        Nothing tells the sheets of a scan without text, so all its pages are kept, if nothing better is.
        """
        try:
            pages = read_pdf(data, seconds=limits.PDF_LOADING_SECONDS).sheets if pages is None else pages
        except ScanError:
            scan = sheets_of_scan(data)
            return self.count(id) if self.has_better(id, scan) else self.keep(id, scan)
        return self.keep(id, sheets_of_pdf(data, pages)) if pages else 0

    def keep_pictures(self, id: str, pictures: Sequence[bytes]) -> int:
        """One TIFF, PNG or PDF for each sheet. A bad one is a ReadError."""
        return self.keep(id, sheets_of_pictures(pictures)) if pictures else 0

    def keep(self, id: str, sheets: Sheets) -> int:
        place, name = self._place(id), _name_of(sheets.pdf)
        with self._writing():
            place.mkdir(parents=True, exist_ok=True)
            _write(place / name, sheets.pdf)
            listed = _List(id=id, pdf=name, figures=sheets.figures, all_pages=sheets.all_pages)
            _write(place / _LIST, listed.model_dump_json().encode())
            for file in place.iterdir():
                if file.name not in (name, _LIST):
                    file.unlink(missing_ok=True)
        return len(sheets.figures)

    def has_better(self, id: str, new: Sheets) -> bool:
        """Whether these would put a whole scan in place of the sheets, or a part in place of all."""
        with suppress(StoreError):  # Any are better than damaged ones.
            if kept := self.read(id):
                return (
                    new.all_pages if kept.all_pages != new.all_pages else len(new.figures) < len(kept.figures)
                )
        return False

    def forget(self, ids: Iterable[str]) -> None:
        for place in filter(Path.exists, map(self._place, ids)):
            with self._writing():
                (place / _LIST).unlink(missing_ok=True)
                shutil.rmtree(place, ignore_errors=True)

    def count(self, id: str) -> int:
        """A damaged list must not fail a search, so it counts as none."""
        with suppress(StoreError):
            return len(self.figures(id))
        return 0

    def figures(self, id: str) -> list[list[str]]:
        """For each sheet, the figures that are known to be on it."""
        return listed.figures if (listed := self._list(id)) else []

    def sheet(self, id: str, number: int) -> KeptSheet | None:
        listed = self._list(id)
        if listed and 1 <= number <= len(listed.figures):
            return KeptSheet(self._place(id) / listed.pdf, number, len(listed.figures))
        return None

    def read(self, id: str) -> Sheets | None:
        if not (listed := self._list(id)):
            return None
        return Sheets(_verified(self._place(id) / listed.pdf), listed.figures, listed.all_pages)

    def records(self) -> int:
        """How many have drawings."""
        return sum(1 for _ in self.folder.glob(f"*/*/{_LIST}"))

    def _place(self, id: str) -> Path:
        name = sha256(id.encode(errors="replace")).hexdigest()[:32]
        return self.folder / f"{name[:2]}/{name}"

    def _list(self, id: str) -> _List | None:
        file = self._place(id) / _LIST
        try:
            return _List.model_validate_json(file.read_bytes())
        except (OSError, ValueError) as error:
            if isinstance(error, FileNotFoundError | NotADirectoryError) and not any(
                file.parent.glob("*.pdf")
            ):
                return None
            raise _damaged(file) from None

    @contextmanager
    def _writing(self) -> Iterator[None]:
        from filelock import FileLock  # slow to import

        try:
            with FileLock(self.folder / "writer.lock"):
                yield
        except OSError as error:
            raise StoreError(f"The drawings in {self.folder} cannot be written: {error.strerror}.") from error


def _name_of(pdf: bytes) -> str:
    return f"{sha256(pdf).hexdigest()[:16]}.pdf"


def _verified(file: Path) -> bytes:
    with suppress(OSError):
        if _name_of(pdf := file.read_bytes()) == file.name:
            return pdf
    raise _damaged(file)


def _damaged(file: Path) -> StoreError:
    return StoreError(
        f"The drawings' file {file} is missing or damaged. Restore a backup, or index the PDF again."
    )


def _write(path: Path, data: bytes) -> None:
    draft = path.with_name(f"{uuid4().hex}.new")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
