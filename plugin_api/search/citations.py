"""The citations behind a search with `cites=` or `citedby=`."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from indexer.query.tree import EVERYTHING, Linked, leaves
from indexer.records.numbers import without_kind
from indexer.records.patent import Citation, Patent
from plugin_api.search.search import Search


def citation_of(records: Iterable[Patent], citing: Iterable[Patent]) -> Citation | None:
    """The first citation by which one of `citing` names one of the records, under any of its numbers."""
    ids = (id for record in records for id in (record.id, *(other.id for other in record.also_published)))
    numbers = set(map(without_kind, ids))
    return next((one for by in citing for one in by.citations if without_kind(one.id) in numbers), None)


class FollowedCitations:
    def __init__(self, search: Search) -> None:
        self._store = search.store
        asked = (leaf for leaf, negated in leaves(search.filters.keywords or EVERYTHING) if not negated)
        self._links = [leaf for leaf in asked if isinstance(leaf, Linked)]

    def leading_to(self, records: Sequence[Patent]) -> Citation | None:
        """The citation that brought this family into the search."""
        return citation_of(records, self._citing) or citation_of(self._cited, records)

    @cached_property
    def not_in_store(self) -> list[str]:
        return self._store.lacking([one.id for record in self._citing for one in record.citations])

    @cached_property
    def _citing(self) -> list[Patent]:
        return self._stored([link.id for link in self._links if link.relation == "citedby"])

    @cached_property
    def _cited(self) -> list[Patent]:
        ids = [link.id for link in self._links if link.relation == "cites"]
        return [*self._stored(ids), *(Patent.model_construct(id=id) for id in ids)]

    def _stored(self, typed: Sequence[str]) -> list[Patent]:
        ids = [id for found in self._store.resolve(typed).values() for id in found]
        return [head.record for head in self._store.heads(ids).values()] if ids else []
