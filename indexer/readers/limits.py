"""How large input may be. Each limit lies well above real patents, some of which pass 50 MB."""

MB = 1_000_000

DOCUMENT = 200 * MB
"""One document's text, markup included."""

UNPACKED_FREELY = 256 * MB
UNPACKED_RATIO = 200
"""Beyond the free amount, an archive may grow by this factor. Patent XML grows about tenfold."""

NESTING = 5
"""Layers of archive and compression; a year's tar.gz of weekly zips has three."""

IN_MEMORY = 1000 * MB
"""A workbook, unpacked. Unlike the other tables, it is held in memory."""

WORKBOOK_CELLS = 50_000_000
"""The empty ones included."""

PDF_PAGES = 10_000
PDF_LOADING_SECONDS = 900
"""So many full pages with OCR text take about half of this."""
WORD_FILE = 500 * MB
"""With its pictures."""

PARSING_MEMORY = 1500 * MB
PARSING_SECONDS = 120
"""For the process that parses one PDF or Word file."""
RENDERING_SECONDS = 20
"""For one drawing sheet."""


def needs_more(limit: str) -> str:
    return f"reading it takes more than the limit of {limit}. Split it, or save it again."


def too_large() -> str:
    return f"it is larger than the limit of {DOCUMENT // MB} MB for one document."


def unpacks_too_far() -> str:
    return f"it unpacks to over {UNPACKED_RATIO} times its size, which is the limit."


def unpacked(packed: int) -> int:
    return max(UNPACKED_FREELY, UNPACKED_RATIO * packed)
