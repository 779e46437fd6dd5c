"""Leads for inventive step: for each claim, the document that covers most, and those that add to it."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations

from plugin_api.api.chart import BOILERPLATE, Chart, Column
from plugin_api.api.findings import Lead

MOST_LEADS = 5
"""For one claim."""


def best_pairs(chart: Chart) -> list[Lead]:
    """Earlier-filed documents are left out: in Europe they count against novelty alone."""
    return [lead for claim, rows in _claims(chart) for lead in _leads(chart, claim, rows)]


def _claims(chart: Chart) -> Iterator[tuple[int | None, dict[int, str]]]:
    """Each claim, with the place and label of its rows and of those of the claims that it depends on."""
    parents = {element.claim: element.depends_on for element in chart.elements}
    chains: dict[int | None, list[int]] = {claim.number: claim.chain for claim in chart.claims}
    for element in chart.elements:
        if element.added and element.claim and element.claim not in chains:
            chain = chains[element.claim] = [element.claim]
            while (parent := parents.get(chain[-1])) and parent not in chain:
                chain.append(parent)
    counted = {i: row for i, row in enumerate(chart.elements) if not _is_boilerplate(chart, i)}
    for claim in sorted(chains, key=lambda number: number or 0):
        chain = chains[claim]
        yield claim, {i: row.label for i, row in counted.items() if not chain or row.claim in (None, *chain)}


def _is_boilerplate(chart: Chart, row: int) -> bool:
    """A row to which the searcher gave a verdict counts, whatever the machine made of it."""
    cells = [column.cells[row] for column in chart.documents]
    return any(cell.reason == BOILERPLATE for cell in cells) and not any(cell.verdict for cell in cells)


def _leads(chart: Chart, claim: int | None, rows: dict[int, str]) -> list[Lead]:
    usable = [column for column in chart.documents if not column.left_out]
    cells = {column.id: column.cells for column in usable}

    @cache
    def covered(documents: tuple[str, ...]) -> set[int]:
        """A row such as "the pack of claim 1" is covered once the rows of claim 1 are, by either document."""
        found: set[int] = set()
        for row, cell in ((row, cells[id][row]) for row in rows for id in documents):
            named = rows.keys() & cell.includes
            if cell.counts or (named and named <= found and not cell.verdict):
                found.add(row)
        return found

    covers = {id: covered((id,)) for id in cells}
    doubtful = {column.id: condition for column in usable if (condition := _condition(column))}
    ids = sorted(filter(covers.get, covers), key=lambda id: (-len(covers[id]), id in doubtful, id))
    if not ids:
        return []

    def lead(documents: tuple[str, ...]) -> Lead:
        return Lead(
            documents=documents,
            claim=claim,
            covered=len(covered(documents)),
            of=len(rows),
            adds=[rows[i] for i in sorted(covered(documents) - covers[documents[0]])],
            missing=[label for i, label in rows.items() if i not in covered(documents)],
            note=" ".join(f"{id}: only if {doubtful[id]}." for id in documents if id in doubtful) or None,
        )

    pairs: list[tuple[str, ...]] = [(a, b) for a, b in combinations(ids, 2) if covers[b] - covers[a]]
    pairs.sort(key=lambda pair: (-len(covered(pair)), pair[1] in doubtful))
    mains = [id for id in ids if len(covers[id]) == len(covers[ids[0]])]
    found = [pair for pair in pairs if pair[0] in mains] or [(id,) for id in mains]
    # Two lesser documents may cover more together than the best one does with any partner.
    stronger = [pair for pair in pairs if len(covered(pair)) > len(covered(found[0]))][:1]
    return [lead(documents) for documents in found[: MOST_LEADS - len(stronger)] + stronger]


def _condition(column: Column) -> str | None:
    """What must be so for the document to count."""
    if column.art == "intervening" or column.category == "P":
        return "the claim lacks its priority"
    return "it was published in time" if column.art == "undated" or column.undated else None
