"""The pairs of published documents that together cover the most elements."""

from itertools import combinations

from plugin_api.api.chart import Chart, Pair


def best_pairs(chart: Chart, most: int = 5) -> list[Pair]:
    """Earlier-filed documents are left out: in Europe they count against novelty alone."""
    published = [c for c in chart.documents if not c.too_late and c.art in (None, "published", "intervening")]
    covers = {column.id: {i for i, cell in enumerate(column.cells) if cell.covers} for column in published}
    published.sort(key=lambda column: -len(covers[column.id]))
    pairs = []
    for first, second in combinations(published, 2):
        main, other = covers[first.id], covers[second.id]
        if not other - main:
            continue
        doubtful = " and ".join(column.id for column in (first, second) if column.art == "intervening")
        pairs.append(
            Pair(
                documents=(first.id, second.id),
                covered=len(main | other),
                adds=[chart.elements[i].label for i in sorted(other - main)],
                missing=[e.label for i, e in enumerate(chart.elements) if i not in main and i not in other],
                note=f"{doubtful}: only if the claim lacks its priority." if doubtful else None,
            )
        )
    return sorted(pairs, key=lambda pair: (-pair.covered, pair.note is not None))[:most]
