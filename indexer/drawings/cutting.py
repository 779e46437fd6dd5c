"""Making one PDF of a publication's sheets. Only a child process imports this."""

from collections.abc import Iterable, Sequence
from io import BytesIO

import pypdfium2
from PIL import Image

from indexer.drawings.sheets import Sheets
from indexer.errors import ReadError
from indexer.readers.documents.pdf import is_pdf
from indexer.readers.pdf.drawing import opened
from indexer.readers.pdf.sheets import figures_on


def cut(files: Iterable[bytes], pages: Sequence[int] = ()) -> Sheets:
    """The pages are copied as they are, so a scan loses nothing and stays small."""
    with pypdfium2.PdfDocument.new() as sheets:
        for data in files:
            with opened(data) as source:
                if lacking := [page for page in pages if not 1 <= page <= len(source)]:
                    raise ReadError(f"it has no page {lacking[0]}.")
                sheets.import_pages(source, [page - 1 for page in pages])
        sheets.save(pdf := BytesIO())
        texts = [sheet.get_textpage().get_text_range() for sheet in sheets]
    return Sheets(pdf.getvalue(), [figures_on(text.splitlines()) for text in texts])


def as_pdf(picture: bytes) -> bytes:
    if is_pdf(picture):
        return picture
    try:
        image: Image.Image = Image.open(BytesIO(picture), formats=("TIFF", "PNG"))
        image.load()
    except (OSError, Image.DecompressionBombError):
        raise ReadError("a sheet is no TIFF, PNG or PDF, or is damaged or too large.") from None
    if image.mode == "1":
        image.save(pdf := BytesIO(), "PDF", resolution=300)
    else:
        on_paper = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        on_paper.convert("RGB").save(pdf := BytesIO(), "PDF", resolution=300, quality=95)
    return pdf.getvalue()
