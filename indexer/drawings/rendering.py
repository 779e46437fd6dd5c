"""A sheet as a PNG. Only a child process imports this."""

from io import BytesIO
from pathlib import Path

from PIL import Image, ImageChops

from indexer.drawings.sheets import Size
from indexer.readers.pdf.drawing import opened

# The longer side in pixels, however large the page says that it is. The first is that of the USPTO's scans.
_FULL, _THUMBNAIL = 3300, 240
_HEAD_ENDS = 0.11
"""The running head lies within this share of a sheet's height."""


def render(pdf: Path, number: int, size: Size) -> bytes:
    with opened(pdf) as document:
        page = document[number - 1]
        side = _FULL if size == "full" else 4 * _THUMBNAIL
        image: Image.Image = page.render(scale=(side - 0.01) / max(page.get_size())).to_pil().convert("RGB")
    grey = image.convert("L")
    if not ImageChops.difference(image, grey.convert("RGB")).getbbox():
        image = grey
    if size == "thumbnail":
        image = image.crop(_around_figures(grey))
        image.thumbnail((_THUMBNAIL, _THUMBNAIL), Image.Resampling.LANCZOS)
    image.save(png := BytesIO(), "PNG")
    return png.getvalue()


def _around_figures(grey: Image.Image) -> tuple[int, int, int, int]:
    """The box around all ink but the running head, which is the first line if that ends high enough."""
    ink = grey.point(lambda shade: 255 * (shade < 200))
    inked = "".join(map(str, ink.getprojection()[1]))
    if 0 < (head_end := inked.find("10") + 1) < _HEAD_ENDS * ink.height:
        ink.paste(0, (0, 0, ink.width, head_end))
    return ink.getbbox() or (0, 0, *ink.size)
