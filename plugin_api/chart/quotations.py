"""Whether a quotation stands in a document, and where."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import accumulate

from indexer.errors import InputError, NotFoundError, StoreError
from indexer.records.locations import front_parts
from indexer.records.patent import Patent
from indexer.stores.reading import StoreReader
from indexer.words import words
from plugin_api.actor import current_actor
from plugin_api.api.chart import Chart
from plugin_api.records import list_sheets, look_up

SHORT_PART = 25
SHORT_GAP = 500
"""In letters. An ellipsis beside a short part skips little, or any words could be strung together."""

_ELLIPSIS = re.compile(r"\.\s?\.\s?\.")
_NOT_TEXT = re.compile(r"\[(?:0\d\d|\d{4,5}|sic)\]")
_NON = re.compile(r"(?<=\bnon)-", re.IGNORECASE)
_DASHES = str.maketrans("‐‒–—−", "-----")
# A number keeps its sign and its decimal point, and so do the signs that say how to read it.
_VALUE = re.compile(r"((?:(?<![\w%°)])-)?\d+(?:[.,]\d+)*|[<>≤≥±%+])")


class DocumentText:
    """Compares words and numbers, and not case, punctuation, ligatures, or where a line was broken."""

    def __init__(self, patent: Patent) -> None:
        self._patent = patent
        parts = (patent.title, patent.abstract, *(p.text for p in patent.description), *patent.claims)
        tokens = _tokens("\n".join(parts))
        self._text, self._edges = "".join(tokens), {0, *accumulate(map(len, tokens))}

    def fault(self, quotation: str) -> str | None:
        """What to tell the user, unless its parts stand in the document, in their order."""
        ends: list[int] = []
        last = ""
        for part in _ELLIPSIS.split(unicodedata.normalize("NFKC", quotation)):
            if wanted := "".join(_tokens(part)):
                gap = SHORT_GAP if min(len(wanted), len(last)) < SHORT_PART else len(self._text)
                starts = [start for start in self._starts(wanted) if not last or _follows(start, ends, gap)]
                if not starts:
                    return self._refusal(part)
                ends, last = [start + len(wanted) for start in starts], wanted
        return None if last else "The quotation has no words."

    def _starts(self, wanted: str) -> Iterator[int]:
        start = -1
        while (start := self._text.find(wanted, start + 1)) >= 0:
            if start in self._edges and start + len(wanted) in self._edges:
                yield start

    def _refusal(self, part: str) -> str:
        typed = part.split()

        def departs(count: int) -> bool:
            return "".join(_tokens(" ".join(typed[: count + 1]))) not in self._text

        first = bisect_right(range(len(typed)), False, key=departs) % len(typed)
        lacking = "" if self._patent.description else " The store lacks its description."
        declare = ", or declare it as your own translation or as taken from a drawing"
        way_out = "" if current_actor().is_assistant else declare
        return (
            f"The quotation does not stand in {self._patent.id}, from “{' '.join(typed[first : first + 5])}”."
            f"{lacking} Correct it{way_out}."
        )


def text_of(document: str, open_store: Callable[[], StoreReader]) -> DocumentText | None:
    """None if the store cannot give the document. Its quotations are then kept, as unchecked."""
    with suppress(NotFoundError, StoreError):
        return DocumentText(look_up(document, open_store()).patent)
    return None


def check_quotations(chart: Chart, open_store: Callable[[], StoreReader]) -> None:
    """For a chart that the user has filled in. One that a matter gave out as unchecked stays so."""
    _check_sheets(chart, open_store)
    text = cache(lambda document: text_of(document, open_store))
    findings = [
        (column.id, element.label, cell.review, cell.passage and cell.passage.text)
        for column in chart.documents
        for element, cell in zip(chart.elements, column.cells, strict=True)
        if cell.review
    ]
    findings += [(one.document, one.element, one.review, None) for one in chart.further_findings]
    for id, label, review, suggested in findings:
        for cited in review.cited:
            if cited.passage and not cited.source and cited.check != "unchecked":
                if (document := text(id)) and (fault := document.fault(cited.passage)):
                    raise InputError(f"{label}: {fault}")
                cited.check = "checked" if document or cited.passage == suggested else "unchecked"


def _check_sheets(chart: Chart, open_store: Callable[[], StoreReader]) -> None:
    """Drawings that are gone altogether stop no export. It says so in their place."""
    listed = cache(lambda id: list_sheets(id, open_store()).sheets)
    for id, element, cited in chart.citations:
        with suppress(NotFoundError, StoreError):
            if cited.sheet and 0 < (count := len(listed(id))) < cited.sheet:
                raise InputError(f"{element}: {id} has no drawing sheet {cited.sheet}. Its last is {count}.")


def locate_in_front(patent: Patent, text: str) -> str:
    """The place of a verbatim part of the abstract or of one claim: "Abstract" or "Claim 3"."""
    return next(place for place, whole in front_parts(patent) if text in whole)


def _tokens(text: str) -> list[str]:
    """Words are joined with no space, since a line may end inside one. So each number ends in a mark."""
    plain = _NOT_TEXT.sub(" ", unicodedata.normalize("NFKC", text)).translate(_DASHES)
    plain = _NON.sub("", plain)  # So that "aqueous" cannot be quoted out of "non-aqueous".
    parts = enumerate(_VALUE.split(plain))
    return [token for place, part in parts for token in ([f"{part}|"] if place % 2 else words(part))]


def _follows(start: int, ends: list[int], gap: int) -> bool:
    before = bisect_right(ends, start)
    return bool(before) and start - ends[before - 1] <= gap
