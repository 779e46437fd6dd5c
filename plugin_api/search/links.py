"""Where a patent's drawings can be seen. An address holds the publication number and nothing else."""

from indexer.records.numbers import parse_id
from plugin_api.api.search import Links


def links(id: str) -> Links | None:
    """None for non-patent literature."""
    if not (number := parse_id(id)):
        return None
    # Espacenet drops the first zero after the year of a US application, as in US2013230857.
    is_application = number.office == "US" and len(number.serial) == 11 and number.serial[4] == "0"
    serial = number.serial[:4] + number.serial[5:] if is_application else number.serial
    return Links(
        espacenet=f"https://worldwide.espacenet.com/patent/search?q=pn%3D{number.office}{serial}{number.kind}",
        google_patents=f"https://patents.google.com/patent/{number.office}{number.serial}{number.kind}",
    )
