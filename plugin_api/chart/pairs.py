"""For each claim, the pairs of published documents that together cover the most elements."""

from collections.abc import Iterator
from itertools import combinations

from plugin_api.api.chart import BOILERPLATE, Cell, Chart
from plugin_api.api.findings import Lead
from plugin_api.api.search import SearchedClaim


def best_pairs(chart: Chart, most: int = 5) -> list[Lead]:
    """Earlier-filed documents are left out: in Europe they count against novelty alone."""
    return [
        pair
        for claim in chart.claims
        for pair in sorted(_pairs(chart, claim), key=lambda pair: (-pair.covered, pair.note is not None))[
            :most
        ]
    ]


def _pairs(chart: Chart, claim: SearchedClaim) -> Iterator[Lead]:
    labels = {
        index: element.label
        for index, element in enumerate(chart.elements)
        if (not claim.chain or element.claim in (None, *claim.chain))
        and all(column.cells[index].reason != BOILERPLATE for column in chart.documents)
    }
    published = [column for column in chart.documents if not column.left_out]
    covers = {column.id: {i for i in labels if _covers(column.cells[i])} for column in published}
    published.sort(key=lambda column: -len(covers[column.id]))
    for first, second in combinations(published, 2):
        main, other = covers[first.id], covers[second.id]
        if not other - main:
            continue
        doubtful = " and ".join(column.id for column in (first, second) if column.art == "intervening")
        yield Lead(
            documents=(first.id, second.id),
            claim=claim.number,
            covered=len(main | other),
            of=len(labels),
            adds=[labels[i] for i in sorted(other - main)],
            missing=[label for i, label in labels.items() if i not in main | other],
            note=f"{doubtful}: only if the claim lacks its priority." if doubtful else None,
        )


def _covers(cell: Cell) -> bool:
    background = cell.passage.text if cell.passage and cell.passage.background else None
    if cell.review and cell.review.verdict:
        cited = {one.passage for one in cell.review.cited}
        return cell.review.verdict == "disclosed" and cited != {background}
    return cell.status == "found" and not background
