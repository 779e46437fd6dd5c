"""Where on a sheet something is drawn."""

from PIL import Image, ImageOps

_HEAD_ENDS = 0.11
"""The running head lies within this share of a sheet's height."""


def inked_box(sheet: Image.Image, *, with_head: bool = True) -> tuple[int, int, int, int]:
    """With a narrow margin. The running head is the first line, if that ends high enough."""
    edge = min(sheet.size) // 100  # A scan often has a dark line there.
    ink = ImageOps.crop(sheet.convert("L"), edge).point(lambda shade: 255 * (shade < 230))
    head_end = "".join(map(str, ink.getprojection()[1])).find("10") + 1
    if not with_head and head_end < _HEAD_ENDS * ink.height:
        ink.paste(0, (0, 0, ink.width, head_end))
    left, top, right, bottom = ink.getbbox() or (0, 0, *ink.size)
    return left, top, right + 2 * edge, bottom + 2 * edge
