"""Phrases and proximity in Tantivy, which has no query for one phrase near another.

It can place two phrases a fixed number of words apart, so a proximity is an OR of such placings. A few run as
one query. Many would fill the memory, so `settle` first turns them into the list of records that match.
It does the same for a nested proximity, by reading the records in which each link holds somewhere.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import product
from typing import NamedTuple

from tantivy import DocAddress, Occur, Query, Schema, Searcher

from indexer.errors import InputError
from indexer.query.matching import is_near
from indexer.query.tree import Has, Near, Node, QueryPhrase, Side, Slot, WordRun, as_regex, is_truncated

ReadField = Callable[[DocAddress, str], str]
"""The folded text that was indexed in one field of a record."""

_PLACINGS_IN_ONE_QUERY = 200
_PLACINGS_FOR_A_PATTERN = 20  # one with a truncation or a choice of words costs about as much as this many
_USUAL_MATCHES = 10_000


class Placing(NamedTuple):
    slots: list[tuple[int, Slot]]
    """Each with its position."""
    slop: int = 0

    @property
    def is_plain(self) -> bool:
        return all(len(slot) == 1 and not is_truncated(slot[0]) for _, slot in self.slots)


def words_query(node: QueryPhrase | Near, schema: Schema) -> Query:
    placings = _placings(node) if isinstance(node, Near) else [_in_a_row(node.run)]
    return any_of(_placed(schema, field, placing) for field in node.fields for placing in placings)


def any_of(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def settle(
    near: Near, among: Query, searcher: Searcher, schema: Schema, text: ReadField, check: Callable[[], None]
) -> Node:
    """For the records `among`, the same condition in a form that is cheap to run as often as needed.

    `check` is called between steps, and cancels the work by raising.
    """
    if not near.is_nested and _cost(near) <= _PLACINGS_IN_ONE_QUERY:
        return near
    settling = _Settling(near, searcher, schema, text, check)
    for field in near.fields:
        (settling.read_all if near.is_nested else settling.decide)(field, settling.candidates(field, among))
    return Has("id", tuple(settling.found))


class _Pace:
    """The mean processor time of one kind of step; nothing until one has been taken."""

    seconds, steps = 0.0, 0

    def time_for(self, steps: int) -> float:
        return steps * self.seconds / max(self.steps, 1)

    @contextmanager
    def step(self) -> Iterator[None]:
        start = time.thread_time()
        yield
        self.seconds += time.thread_time() - start
        self.steps += 1


class _Settling:
    def __init__(
        self, near: Near, searcher: Searcher, schema: Schema, text: ReadField, check: Callable[[], None]
    ) -> None:
        self.near, self.searcher, self.schema, self.text, self.check = near, searcher, schema, text, check
        self.found: set[str] = set()

    def candidates(self, field: str, among: Query) -> dict[str, DocAddress]:
        sides = [(self.near,)] if self.near.is_nested else [self.near.left, self.near.right]
        query = _all_of([among, *(_linked(self.schema, field, side) for side in sides)])
        return {id: at for id, at in self._matches(query) if id not in self.found}

    def read_all(self, field: str, undecided: dict[str, DocAddress]) -> None:
        for id, address in undecided.items():
            self.check()
            if is_near(self.near, self.text(address, field)):
                self.found.add(id)

    def decide(self, field: str, undecided: dict[str, DocAddress]) -> None:
        """Reading every record would decide, as would running every placing. Each step takes the quicker."""
        placings = _placings(self.near)[::-1]
        among = Query.term_set_query(self.schema, "id", list(undecided))
        reading, placing = _Pace(), _Pace()
        can_place = True
        while undecided and placings:
            self.check()
            if can_place and placing.time_for(len(placings)) < reading.time_for(len(undecided)):
                try:
                    with placing.step():
                        matches = self._matches(
                            among.and_must_match(_placed(self.schema, field, placings[-1]))
                        )
                except ValueError:  # a truncation stands for more words than Tantivy will place
                    can_place = False
                    continue
                placings.pop()
                self.found.update(id for id, _ in matches if undecided.pop(id, None))
            else:
                id, address = undecided.popitem()
                with reading.step():
                    if is_near(self.near, self.text(address, field)):
                        self.found.add(id)

    def _matches(self, query: Query, limit: int = _USUAL_MATCHES) -> list[tuple[str, DocAddress]]:
        self.check()
        result = self.searcher.search(query, limit, order_by_field="id")
        count: int = result.count  # type: ignore[attr-defined]
        return result.hits if count <= limit else self._matches(query, count)


def _all_of(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Must, query) for query in queries])


def _linked(schema: Schema, field: str, side: Side) -> Query:
    """The records that have one of the choices, or in which each link of it holds by itself."""

    def links(near: Near) -> Query:
        edges = (
            Near((field,), ((_edge(first, -1),),), ((_edge(second, 0),),), near.distance, ordered=True)
            for first, second in near.orders
        )
        meeting = any_of(words_query(edge, schema) for edge in edges)
        return _all_of([_linked(schema, field, near.left), _linked(schema, field, near.right), meeting])

    return any_of(
        links(one) if isinstance(one, Near) else _placed(schema, field, _in_a_row(one)) for one in side
    )


def _edge(side: Side, end: int) -> Slot:
    """The words with which it can begin, for 0, or end, for -1."""
    words: list[str] = []
    for one in side:
        if isinstance(one, Near):
            words += [word for sides in one.orders for word in _edge(sides[end], end)]
        else:
            words += one[end]
    return tuple(dict.fromkeys(words))


def _cost(near: Near) -> int:
    return sum(1 if placing.is_plain else _PLACINGS_FOR_A_PATTERN for placing in _placings(near))


def _placings(near: Near) -> list[Placing]:
    """The closest first."""
    # Slop reaches both ways, so it is centred on a window that lies wholly after the first word.
    slop = (near.distance - 1) // 2
    of_words = [
        Placing([(0, first[0]), (centre, second[0])], slop)
        for first, second in near.pairs
        if len(first) == len(second) == 1
        for centre in {1 + slop, near.distance - slop}
    ]
    of_phrases = [
        Placing([*enumerate(first), *enumerate(second, len(first) + gap)])
        for gap in range(near.distance)
        for first, second in near.pairs
        if len(first) + len(second) > 2
    ]
    return of_words + of_phrases


def _in_a_row(run: WordRun) -> Placing:
    return Placing(list(enumerate(run)))


def _placed(schema: Schema, field: str, placing: Placing) -> Query:
    slots, slop = placing
    if len(slots) == 1:
        return any_of(
            _pattern(schema, field, word) if is_truncated(word) else Query.term_query(schema, field, word)
            for word in slots[0][1]
        )
    if placing.is_plain:
        return Query.phrase_query(schema, field, [(at, slot[0]) for at, slot in slots], slop)
    choices = ([(at, regex) for regex in _regexes(schema, field, slot)] for at, slot in slots)
    return any_of(Query.regex_phrase_query(schema, field, list(words), slop) for words in product(*choices))


def _pattern(schema: Schema, field: str, word: str) -> Query:
    return Query.regex_query(schema, field, _regexes(schema, field, (word,))[0])


def _regexes(schema: Schema, field: str, slot: Slot) -> list[str]:
    """One alternation, or as few as fit Tantivy's limit of 1,000 states."""
    regex = "|".join(map(as_regex, slot))
    try:
        Query.regex_query(schema, field, regex)
    except ValueError:
        if len(slot) == 1:
            raise InputError(f"The truncation {slot[0]} is too intricate to run; use fewer marks.") from None
        half = len(slot) // 2
        return _regexes(schema, field, slot[:half]) + _regexes(schema, field, slot[half:])
    return [regex]
