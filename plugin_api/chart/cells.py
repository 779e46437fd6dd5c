"""One document's cell for each element."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from indexer.records.locations import locate
from indexer.records.patent import Patent
from indexer.records.pieces import slice_patent
from indexer.stores.protocol import Stored
from plugin_api.api.chart import BOILERPLATE, Cell, Quote
from plugin_api.chart.matching import ExcerptMatch, PreparedText
from plugin_api.chart.quotations import locate_in_front
from plugin_api.chart.rule import Rule
from plugin_api.chart.values.comparing import in_words
from plugin_api.chart.wanted import Wanted
from plugin_api.search.passages import Marker, spans

if TYPE_CHECKING:
    from reranker.ranking.reranker import Reranker

BACKGROUND = "Background: the passage describes earlier work, and is not the document's own teaching."


def cells(stored: Stored, elements: Sequence[Wanted], reranker: "Reranker", rule: Rule) -> list[Cell]:
    body, front = texts_of(stored)

    def cell(wanted: Wanted) -> Cell:
        if wanted.is_boilerplate:
            return Cell(status="not assessed", reason=BOILERPLATE)
        matches = body.matches(wanted, reranker)
        best, in_body = best_match(rule, matches, lambda: front().matches(wanted, reranker))
        return _cell(best, _quote(stored.patent, best, wanted, in_body=in_body), rule)

    return [cell(wanted) for wanted in elements]


def texts_of(stored: Stored) -> tuple[PreparedText, Callable[[], PreparedText]]:
    """The body, and a function that gives the abstract and claims where the body is a description."""

    @cache
    def front() -> PreparedText:
        rest = stored.patent.model_copy(update={"description": []})
        return PreparedText(
            list(spans(Stored(rest, slice_patent(rest)))) if stored.patent.description else []
        )

    return PreparedText(list(spans(stored))), front


def best_match(
    rule: Rule, body: list[ExcerptMatch], front: Callable[[], list[ExcerptMatch]]
) -> tuple[ExcerptMatch, bool]:
    """Also whether it is in the body. That is the better place to cite, but a claim may say more."""
    best = rule.best(body)
    if rule.status(best) == "found" and not best.passage.background:
        return best, True
    other = rule.best([best, *front()])
    better = rule.standing(other) > rule.standing(best) or rule.status(other) == "found"
    return (other, other is best) if better else (best, True)


def _cell(match: ExcerptMatch, quote: Quote, rule: Rule) -> Cell:
    status, score = rule.status(match), rule.score(match)
    if status == "not found":
        return Cell(status=status, nearest=quote if quote.matches else None, score=score)
    notes = [
        *([BACKGROUND] if quote.background else []),
        *([f"Alternative: {'; '.join(match.alternatives)}."] if match.alternatives else []),
        *map(in_words, match.values),
    ]
    return Cell(
        status=status,
        passage=quote,
        score=score,
        alternatives=match.alternatives,
        values=match.values,
        notes=notes,
    )


def _quote(patent: Patent, match: ExcerptMatch, wanted: Wanted, *, in_body: bool) -> Quote:
    span, text = match.passage.span, match.passage.text
    return Quote(
        text=text,
        location=locate(patent, match.passage.paragraph)
        if span.section == "description"
        else locate_in_front(patent, span.text),
        paragraph=span.number,
        piece=span.piece if in_body else None,
        matches=Marker(f"{wanted.text} {wanted.antecedents}").matches(text),
        background=match.passage.background,
    )
