"""A query's first matches by score, date or id, with ties in the order of the ids.

Tantivy breaks a tie by where the records lie, which changes with every merge. Fetching all that tie would
mend that, but a million may. So a large tie is settled by asking for its records in the order of their ids.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import inf
from typing import Any, NamedTuple

from tantivy import DocAddress, FieldType, Order, Query, Schema, Searcher

from indexer.stores.embedded.documents import ID_PARTS, read_head, read_id

MARGIN = 1000
"""So many more matches than are wanted cost next to nothing, and hold most ties."""
BATCH = 10_000
_GROWTH = 8

Hits = list[tuple[Any, DocAddress]]


class Located(NamedTuple):
    id: str
    score: float
    address: DocAddress


@dataclass(frozen=True)
class Ordering:
    """`by_score`, `by_date` and `by_id` give the number of matches, and the first `limit` of them."""

    searcher: Searcher
    schema: Schema
    check: Callable[[], None]
    """Called before each query, and cancels the work by raising."""

    def count(self, query: Query) -> int:
        return self._top(query, 1)[0]

    def by_score(self, query: Query, limit: int) -> tuple[int, list[Located]]:
        size = 2 * limit + MARGIN
        while True:
            total, found = self._top(query, size)
            sure, is_all = self._before_open_tie(found, total, limit, _place_of_score)
            first = self._sorted(sure, _place_of_score)
            if not is_all:
                # Where much ties, the lowest ids have enough of it. Where little does, a larger size ends it.
                lowest = [hit.id for hit in self.by_id(query, size)[1]]
                scored = self._top(_within(query, Query.term_set_query(self.schema, "id", lowest)), size)[1]
                tie = _place_of_score(found[-1][0])
                first += self._sorted([h for h in scored if _place_of_score(h[0]) == tie], _place_of_score)
            if is_all or len(first) >= limit:
                return total, [Located(id, abs(place), address) for place, id, address in first[:limit]]
            size *= _GROWTH

    def by_date(self, query: Query, limit: int, *, newest_first: bool) -> tuple[int, list[Located]]:
        """Undated records come last."""

        def place(day: int | None) -> float:
            return inf if day is None else -day if newest_first else day

        total, found = self._top(
            query, limit + MARGIN, "published", Order.Desc if newest_first else Order.Asc
        )
        sure, is_all = self._before_open_tie(found, total, limit, place)
        first = [Located(id, 0.0, address) for _, id, address in self._sorted(sure, place)]
        if not is_all:
            day = found[-1][0]
            undated = query.and_must_not_match(Query.exists_query("published"))
            tied = undated if day is None else self._between(query, "published", day, day)
            first += self.by_id(tied, limit - len(first))[1]
        return total, first[:limit]

    def by_id(self, query: Query, limit: int | None) -> tuple[int, list[Located]]:
        total, hits = self._each_by_id(query, limit + MARGIN if limit else BATCH)
        return total, list(islice(hits, limit))

    def all_by_id(self, query: Query) -> Iterator[Located]:
        return self._each_by_id(query, BATCH)[1]

    def ids_at(self, addresses: list[DocAddress]) -> list[str]:
        columns: list[list[Any]] = [self.searcher.fast_field_values(name, addresses) for name in ID_PARTS]
        return [
            read_id(parts) or read_head(self.searcher.doc(address)).record.id
            for address, *parts in zip(addresses, *columns, strict=True)
        ]

    def _each_by_id(
        self, query: Query, batch: int, parts: Sequence[str] = ID_PARTS
    ) -> tuple[int, Iterator[Located]]:
        """The number of matches, and all of them. They are fetched as they are asked for, so many at a time.

        Tantivy sorts numbers far quicker than text, so the `parts` of the ids are compared in turn.
        """
        total, found = self._top(query, batch, parts[0] if parts else "id")
        if total <= batch:
            return total, self._in_id_order(found)
        if not parts:
            return total, self._by_whole_id(query, found)
        if found[0][0] >= 0:
            return total, self._by_part(query, found, parts)
        # A part that starts with a byte beyond ASCII is negative, and must come last.
        halves = self._between(query, parts[0], 0, None), self._between(query, parts[0], None, -1)
        return total, (
            hit for half in halves for hit in self._by_part(half, self._top(half, batch, parts[0])[1], parts)
        )

    def _by_part(self, query: Query, found: Hits, parts: Sequence[str]) -> Iterator[Located]:
        """`found` is the first batch. Those that share its last value are sorted by the next part."""
        batch = len(found)
        while found:
            last = found[-1][0]
            yield from self._in_id_order([hit for hit in found if hit[0] < last])
            yield from self._each_by_id(self._between(query, parts[0], last, last), batch, parts[1:])[1]
            found = self._top(self._between(query, parts[0], last + 1, None), batch, parts[0])[1]

    def _by_whole_id(self, query: Query, found: Hits) -> Iterator[Located]:
        done = 0
        while len(found) > done:
            yield from (Located(id, 0.0, address) for id, address in found[done:])
            done = len(found)
            found = self._top(query, _GROWTH * done, "id")[1]

    def _in_id_order(self, hits: Hits) -> Iterator[Located]:
        return (Located(id, 0.0, address) for _, id, address in self._sorted(hits, lambda _: 0))

    @staticmethod
    def _before_open_tie(
        found: Hits, total: int, limit: int, place: Callable[[Any], float]
    ) -> tuple[Hits, bool]:
        """The hits that hold the first `limit`, and True. If a tie goes on past all: those before it."""
        if len(found) <= limit:
            return found, True
        tie = place(found[limit - 1][0])
        end = bisect_right(found, tie, key=lambda hit: place(hit[0]))
        if end < len(found) or end == total:
            return found[:end], True
        return found[: bisect_left(found, tie, key=lambda hit: place(hit[0]))], False

    def _sorted(self, hits: Hits, place: Callable[[Any], float]) -> list[tuple[float, str, DocAddress]]:
        ids = self.ids_at([address for _, address in hits])
        placed = [(place(value), id, address) for (value, address), id in zip(hits, ids, strict=True)]
        return sorted(placed, key=lambda one: one[:2])

    def _between(self, query: Query, field: str, first: int | None, last: int | None) -> Query:
        return _within(query, Query.range_query(self.schema, field, FieldType.Integer, first, last))

    def _top(
        self, query: Query, size: int, field: str | None = None, order: Order = Order.Asc
    ) -> tuple[int, Hits]:
        self.check()
        size = max(min(size, self.searcher.num_docs), 1)
        found = self.searcher.search(query, size, order_by_field=field, order=order)
        return found.count, found.hits  # type: ignore[attr-defined]


def _within(query: Query, condition: Query) -> Query:
    return query.and_must_match(Query.const_score_query(condition, 0.0))


def _place_of_score(score: float) -> float:
    """The order in which Tantivy adds up a score depends on the filters, and so do its last digits."""
    return -float(f"{score:.5g}")
