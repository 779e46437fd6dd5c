"""How often `conflicts` is right, in real claims against real documents.

Conflicts are rare, so only the elements with a value are charted: each against the other applications that
a search for claim 1 ranks first. A cell is right if its passage gives the same property of the same kind of
thing a value that the element rules out. The labels are model-labelled. Cells without one are printed.
"""

import argparse
import json
import random
import re
from collections import Counter
from functools import cache
from itertools import chain, islice, product
from pathlib import Path

from benchmarks.chart_threshold import STORE, judgments
from benchmarks.data import corpus, loaded
from indexer.claims.sentences import sentences
from indexer.errors import InputError
from indexer.records.pieces import passages
from indexer.stores.protocol import Filters
from plugin_api import Searcher
from plugin_api.api.chart import SplitRequest
from plugin_api.api.search import SearchRequest
from plugin_api.chart.cells import cells
from plugin_api.chart.rows import split_claims, wanted_elements
from plugin_api.chart.rule import fitted_rule
from plugin_api.chart.wanted import stems_in

LABELS = Path(__file__).with_name("conflict_labels.json")
CELLS, NEAREST, FROM_ONE_PATENT = 60, 100, 3


@cache
def sentences_with_numbers(store, id):
    texts = (text for _, _, text in passages(store.get([id])[id].patent) if re.search(r"\d", text))
    return [(one, stems_in(one)) for text in texts for one in sentences(text) if re.search(r"\d", one)]


def may_conflict(wanted, store, id):
    """Spares the models the many documents in which no sentence has another value."""
    reading = wanted.reading(frozenset())
    enough = len(reading.stems) / 2
    near = (one for one, stems in sentences_with_numbers(store, id) if len(stems & reading.stems) >= enough)
    return any(value.outcome == "conflicts" for one in near for value in reading.compare([one]))


def conflicts(searcher, patent):
    store, rule, cited = searcher.store, fitted_rule(shipped_model=True), set()
    try:
        elements = split_claims(SplitRequest(patent=patent, claim_number="all"), store).elements
    except InputError:
        return
    rows = zip(wanted_elements(elements), elements, strict=True)
    valued = [(wanted, row) for wanted, row in rows if wanted.has_values and not wanted.stands_for]
    claim = " ".join(row.text for row in elements if row.claim == elements[0].claim)
    hits = searcher.ranked(SearchRequest(claim=claim, no_rerank=True)).candidates[:NEAREST] if valued else []
    for id, (wanted, row) in product([hit.id for hit in hits if hit.id != patent], valued):
        if may_conflict(wanted, store, id):
            (cell,) = cells(store.get([id])[id], [wanted], searcher, rule)
            # Dependent claims repeat each other, so a passage is taken once.
            if cell.status == "conflicts" and cell.passage.text not in cited:
                cited.add(cell.passage.text)
                yield f"{patent} {row.label} in {id}", row.text, cell


def sample(searcher, split):
    train = set(judgments("train"))
    patents = sorted(train if split == "train" else {*searcher.store.ids(Filters())} - train)
    random.Random(0).shuffle(patents)
    for patent in patents:
        yield from islice(conflicts(searcher, patent), FROM_ONE_PATENT)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["train", "others"], default="others", help="train is for tuning")
    parser.add_argument("--store", type=Path, default=f"{STORE}-patents")
    options = parser.parse_args()
    labels, counts = json.loads(LABELS.read_text()), Counter()
    loaded(options.store, chain(corpus("patents-train"), corpus("patents-test"))).close()
    with Searcher(store=options.store) as searcher:
        for name, element, cell in islice(sample(searcher, options.split), CELLS):
            counts[labels.get(name, "no label")] += 1
            if name not in labels:
                print(name, element, cell.passage.text, " ".join(cell.notes), "", sep="\n", flush=True)
    print(dict(counts))


if __name__ == "__main__":
    main()
