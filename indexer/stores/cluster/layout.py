"""Where an index keeps each field of a record, and how that field is asked.

The reader knows an index only through its layout: claimrank's own, or one made from a user's field map.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from indexer.query.tree import QueryPhrase
from indexer.stores.protocol import Head, Json, Stored

NOTHING: Json = {"match_none": {}}
LONGEST_PATTERN = 1000
"""A server refuses a longer regular expression."""
_MAX_TERMS = 65_536


@dataclass(frozen=True)
class IndexField:
    path: str
    nested: str | None = None
    """The path of the nested object that it lies in."""

    def within(self, query: Json, score_mode: str = "none") -> Json:
        """A query on this field, as one on whole documents."""
        if not self.nested:
            return query
        return {
            "nested": {"path": self.nested, "query": query, "score_mode": score_mode, "ignore_unmapped": True}
        }

    def among(self, values: Sequence[str]) -> Json:
        starts = range(0, len(values), _MAX_TERMS)
        return any_of([self.within({"terms": {self.path: list(values[n : n + _MAX_TERMS])}}) for n in starts])

    def present(self) -> Json:
        return self.within({"exists": {"field": self.path}})

    def between(self, first: date, last: date) -> Json:
        ends = {"gte": first, "lte": last}
        given = {name: end.isoformat() for name, end in ends.items() if end not in (date.min, date.max)}
        if not given:
            return self.present()
        return self.within({"range": {self.path: given | {"format": "strict_date_optional_time"}}})


@dataclass(frozen=True)
class ScoredField:
    field: IndexField
    weight: float
    k1: float


class Layout(ABC):
    """Fields go by their names in the query tree."""

    values: Mapping[str, IndexField]
    """The fields that hold exact values, for sorting and counting too."""
    days: Mapping[str, IndexField]
    words: Mapping[str, IndexField]
    """The fields that keywords search."""
    scored: Sequence[ScoredField]
    """The fields that BM25 scores. Feedback words count only in the first."""

    def holds(self, field: str, values: Sequence[str]) -> Json:
        return self.values[field].among(values)

    def has_any(self, field: str) -> Json:
        return self.values[field].present() if field in self.values else NOTHING

    def starts(self, field: str, prefixes: Sequence[str]) -> Json:
        """The prefixes are of classes or kind codes, and so need no escaping."""
        patterns = alternations(prefixes, "{}.*")
        return any_of([{"regexp": {self.values[field].path: pattern}} for pattern in patterns])

    def between(self, field: str, first: date, last: date) -> Json:
        return self.days[field].between(first, last)

    def phrase(self, phrase: QueryPhrase, field: str) -> Json | None:
        """The query for a phrase or a word, if the field's words are not those of `indexer.words`."""
        return None

    @abstractmethod
    def fetch(self, whole: bool) -> Json:
        """The part of a request that says what a hit must bring: all of its record, or its head."""

    @abstractmethod
    def head(self, hit: Json, score: float) -> Head: ...

    @abstractmethod
    def whole(self, hit: Json) -> Stored: ...


def any_of(queries: Sequence[Json]) -> Json:
    queries = [query for query in queries if query != NOTHING]
    if len(queries) > 1:
        return {"bool": {"should": queries, "minimum_should_match": 1}}
    return queries[0] if queries else NOTHING


def alternations(patterns: Iterable[str], around: str = "{}") -> Iterator[str]:
    """As few expressions as match any of these, each put in the place of the braces."""
    some: list[str] = []
    length = len(around)
    for pattern in patterns:
        if some and length + len(pattern) > LONGEST_PATTERN:
            yield around.format(f"({'|'.join(some)})")
            some, length = [], len(around)
        some.append(pattern)
        length += len(pattern) + 1
    if some:
        yield around.format(f"({'|'.join(some)})")
