"""A sheet as a PNG. Only a child process imports this."""

from io import BytesIO
from pathlib import Path

from PIL import Image, ImageChops

from indexer.drawings.ink import inked_box
from indexer.drawings.sheets import Size
from indexer.readers.pdf.drawing import opened

# The longer side in pixels, however large the page says that it is. The first is that of the USPTO's scans.
_FULL, _THUMBNAIL = 3300, 240


def render(pdf: Path, number: int, size: Size) -> bytes:
    with opened(pdf) as document:
        page = document[number - 1]
        side = _FULL if size == "full" else 4 * _THUMBNAIL
        image: Image.Image = page.render(scale=(side - 0.01) / max(page.get_size())).to_pil().convert("RGB")
    grey = image.convert("L")
    if not ImageChops.difference(image, grey.convert("RGB")).getbbox():
        image = grey
    if size == "thumbnail":
        image = image.crop(inked_box(grey, with_head=False))
        image.thumbnail((_THUMBNAIL, _THUMBNAIL), Image.Resampling.LANCZOS)
    image.save(png := BytesIO(), "PNG")
    return png.getvalue()
