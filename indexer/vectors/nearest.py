"""The nearest records that pass a search's filters. The store knows the filters, and the vectors do not."""

from indexer.stores.conditions import among
from indexer.stores.protocol import Filters
from indexer.stores.reading import StoreReader
from indexer.vectors.protocol import Vectors

_MARGIN = 1.3
_GROWTH = 8
# The store lists so many ids in the time that it takes to fetch one of the nearest and check it.
_LISTED_PER_CHECKED = 3


def nearest(store: StoreReader, vectors: Vectors, vector: bytes, filters: Filters, count: int) -> list[str]:
    """Best first. Of two ways, the quicker is taken.

    Where most records pass, the nearest of all are fetched, and more of them until enough have passed.
    Where few pass, they are listed, and only their vectors are compared.
    """
    kept, passing = vectors.count(), store.count(filters)
    if not (kept and passing):
        return []
    reach = round(_MARGIN * count * max(kept / passing, 1))
    while reach < min(passing / _LISTED_PER_CHECKED, vectors.most_nearest):
        near = vectors.nearest(vector, reach)
        passed = set(store.ids(among(filters, near)))
        if len(passed) >= count or reach >= kept:
            return [id for id in near if id in passed][:count]
        reach *= _GROWTH
    return vectors.nearest(vector, min(count, vectors.most_nearest), store.ids(filters))
