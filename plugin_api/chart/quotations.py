"""Whether a quotation stands in a document, and where."""

from collections.abc import Iterator

from indexer.claims.splitting import read_label
from indexer.records.patent import Patent


def locate_in_front(patent: Patent, text: str) -> str:
    """The place of a verbatim part of the abstract or of one claim: "Abstract" or "Claim 3"."""
    return next(place for place, whole in _front(patent) if text in whole)


def _front(patent: Patent) -> Iterator[tuple[str, str]]:
    yield "Abstract", patent.abstract
    number = 0
    for claim in patent.claims:
        number = read_label(claim)[0] or number + 1
        yield f"Claim {number}", claim
