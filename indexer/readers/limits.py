"""How large input may be. Each limit lies well above real patents, some of which pass 50 MB."""

MB = 1_000_000

DOCUMENT = 200 * MB
"""One document's text, markup included."""

UNPACKED_FREELY = 256 * MB
UNPACKED_RATIO = 200
"""Beyond the free amount, an archive may grow by this factor. Patent XML grows about tenfold."""

NESTING = 5
"""Layers of archive and compression; a year's tar.gz of weekly zips has three."""

WORKBOOK = 1000 * MB
WORKBOOK_CELLS = 50_000_000
"""A workbook, unlike every other format, is held in memory, its empty cells included."""


def too_large() -> str:
    return f"it is larger than the limit of {DOCUMENT // MB} MB for one document."


def unpacked(packed: int) -> int:
    return max(UNPACKED_FREELY, UNPACKED_RATIO * packed)
