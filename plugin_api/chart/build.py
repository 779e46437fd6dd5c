"""Building a chart."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import partial
from string import ascii_lowercase

from indexer.claims.elements import elements as split_elements
from indexer.claims.sets import FullClaim
from indexer.errors import InputError
from indexer.records.art import art
from indexer.records.patent import Patent
from indexer.records.pieces import slice_patent
from indexer.stores.protocol import Coverage, Stored
from plugin_api.api.chart import (
    MAX_ELEMENTS,
    Cell,
    Chart,
    ChartRequest,
    Column,
    Element,
    OfficeCoverage,
    Quote,
    Record,
)
from plugin_api.api.search import Read
from plugin_api.chart.matching import PIECES_READ, Match, Text, Wanted, shipped_rule
from plugin_api.chart.pairs import best_pairs
from plugin_api.search.cost import Admit, of_cells
from plugin_api.search.hits import reference
from plugin_api.search.passages import Marker, location, spans
from plugin_api.search.searcher import Searcher
from plugin_api.search.subject import Target, look_up, resolve_target

_REASONS = {"title only": "no text", "another language": "another language"}


def build_chart(
    request: ChartRequest,
    searcher: Searcher,
    cancel: threading.Event | None = None,
    admit: Admit | None = None,
) -> Chart:
    store = searcher.store
    target = resolve_target(request, store)
    claim = target.searched_claim()
    if not (target.claim and claim):
        raise InputError("Give a claim or a patent to chart.")
    elements = split_claim(target.claim, request.elements)
    documents = {stored.patent.id: stored for stored in (look_up(id, store) for id in request.ids)}
    if admit:
        admit(of_cells(len(elements) * len(documents), PIECES_READ))
    reranker, rule = searcher.reranker, shipped_rule()
    warnings = list(target.warnings)
    if not target.cutoff:
        warnings.append("No date was given, so the documents' dates were not checked.")
    if reranker.name != rule.model:
        warnings.append("The threshold for “not found” was fitted for another model; check each cell.")

    columns = []
    for stored in documents.values():
        column = _column(stored, target)
        if request.published_only and column.art not in ("published", "intervening"):
            warnings.append(f"{column.id} is left out: it was not published in time.")
            continue
        if column.too_late:
            warnings.append(f"{column.id} is too late to be prior art.")
        column.cells = list(
            _cells(stored, column.read, elements, partial(Text.matches, reranker=reranker, cancel=cancel))
        )
        columns.append(column)

    record = Record(
        date=date.today(),
        patent=target.patent.id if target.patent else None,
        before=target.cutoff.before if target.cutoff else None,
        model=reranker.name,
        threshold=rule.threshold,
        searches=request.searches,
        coverage=_by_office(store.status().coverage),
    )
    chart = Chart(
        claim=claim, elements=elements, documents=columns, pairs=[], record=record, warnings=warnings
    )
    chart.pairs = best_pairs(chart)
    return chart


def split_claim(claim: FullClaim, edited: Sequence[str] | None = None) -> list[Element]:
    """The elements, each labelled with the claim of the chain that it comes from."""
    parts = {link.number: part for link, part in zip(claim.chain, claim.parts, strict=True)}
    numbered = [(number, text) for number, part in parts.items() for text in split_elements(part)]
    if edited:
        flat = {number: " ".join(part.split()) for number, part in parts.items()}
        numbered, number = [], claim.chain[0].number
        for text in (" ".join(text.split()) for text in edited):
            # A reworded element belongs to the same claim as the one before it.
            if text not in flat[number]:
                number = next((n for n, part in flat.items() if text in part), number)
            numbered.append((number, text))
    if len(numbered) > MAX_ELEMENTS:
        raise InputError(f"The claim splits into {len(numbered):,} elements; the limit is {MAX_ELEMENTS}.")
    seen: dict[int, int] = defaultdict(int)
    elements = []
    for number, text in numbered:
        rounds, letter = divmod(seen[number], len(ascii_lowercase))
        seen[number] += 1
        label = f"{number}{ascii_lowercase[letter] * (rounds + 1)}"
        added = bool(claim.limitation) and number == claim.number
        elements.append(Element(label=label, text=text, added=added))
    return elements


def _column(stored: Stored, target: Target) -> Column:
    patent = stored.patent
    read: Read = (
        "description" if patent.description else "abstract and claims" if stored.pieces else "title only"
    )
    found = art(patent, target.cutoff) if target.cutoff else None
    column = Column(**dict(reference(patent, read, found)), cells=[])
    if target.cutoff and not found:
        column.too_late = True
        column.art_note = f"Not prior art: no date of it precedes {target.cutoff.before}."
    return column


def _cells(
    stored: Stored, read: Read, elements: Sequence[Element], search: Callable[[Text, Wanted], list[Match]]
) -> Iterator[Cell]:
    if read in _REASONS:
        yield from (Cell(status="not assessed", reason=_REASONS[read]) for _ in elements)
        return
    rule = shipped_rule()
    body = Text(list(spans(stored)))
    front = _abstract_and_claims(stored.patent) if read == "description" else Text([])
    for element in elements:
        if not (wanted := Wanted(element.text)).has_words:
            yield Cell(status="not assessed", reason="the element has no technical word")
            continue
        best, in_body = max(search(body, wanted), key=rule.score), True
        # The description is the better place to cite, but some features stand only in a claim.
        if rule.score(best) < rule.threshold:
            other = max(search(front, wanted), key=rule.score, default=best)
            if rule.score(other) >= rule.threshold:
                best, in_body = other, False
        numbers = [best.span.number] if best.span.number else []
        quote = Quote(
            text=best.quote,
            location=location(best.span.section, numbers, best.quote),
            paragraph=best.span.number,
            piece=best.span.piece if in_body else None,
            matches=Marker(element.text).matches(best.quote),
        )
        if (score := rule.score(best)) >= rule.threshold:
            yield Cell(status="found", passage=quote, score=score, alternatives=best.alternatives)
        else:
            yield Cell(status="not found", nearest=quote if quote.matches else None, score=score)


def _abstract_and_claims(patent: Patent) -> Text:
    front = patent.model_copy(update={"description": []})
    return Text(list(spans(Stored(front, slice_patent(front)))))


def _by_office(coverage: Sequence[Coverage]) -> list[OfficeCoverage]:
    offices: dict[str, list[Coverage]] = defaultdict(list)
    for group in coverage:
        offices[group.office or "Other literature"].append(group)
    return [
        OfficeCoverage(
            office=office,
            documents=sum(group.documents for group in groups),
            first=min((group.published for group in groups if group.published), default=None),
            last=max((group.published for group in groups if group.published), default=None),
            without_description=sum(group.documents for group in groups if group.read != "description"),
            not_english=sum(group.documents for group in groups if group.language not in ("", "en")),
        )
        for office, groups in sorted(offices.items())
    ]
