"""Turning the conditions that need a look-up, in the class scheme or in the store, into plain ones."""

from collections.abc import Iterable
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING

from indexer.errors import InputError
from indexer.query.classes import ClassRule
from indexer.query.tree import (
    EVERYTHING,
    FOREIGN,
    And,
    Classified,
    Has,
    Linked,
    Near,
    Node,
    Not,
    Or,
    QueryPhrase,
    System,
    joined,
    leaves,
)
from indexer.query.umlauts import with_umlauts
from indexer.records.numbers import parse_id, without_kind
from indexer.records.patent import Patent

if TYPE_CHECKING:
    from indexer.stores.reading import StoreReader


def resolved(condition: Node, store: "StoreReader") -> tuple[Node, list[str]]:
    """The same condition with no `Classified` or `Linked` in it, and what the user should know of that."""
    classes, stored_codes = ClassRule(), cache(store.class_codes)
    has_foreign = cache(store.has_foreign_records)
    links = list(dict.fromkeys(leaf for leaf, _ in leaves(condition) if isinstance(leaf, Linked)))
    link_notes: list[str] = []
    followed = _followed(links, store, link_notes) if links else {}

    def resolve(node: Node, negated: bool) -> Node:
        match node:
            case And(parts):
                return joined(And, [resolve(part, negated) for part in parts])
            case Or(parts):
                by_system: dict[System, list[Classified]] = {}
                for one in (part for part in parts if isinstance(part, Classified)):
                    by_system.setdefault(one.scheme, []).append(one)
                in_classes = [classes.condition(found, stored_codes, negated) for found in by_system.values()]
                others = [resolve(part, negated) for part in parts if not isinstance(part, Classified)]
                return joined(Or, in_classes + others)
            case Not(part):
                return Not(resolve(part, not negated))
            case Classified():
                return classes.condition([node], stored_codes, negated)
            case Linked():
                return followed[node]
            case QueryPhrase() | Near():
                others = [
                    settled(other) if safe else And((FOREIGN, settled(other, FOREIGN)))
                    for other, safe in with_umlauts(node)
                    if safe or has_foreign()
                ]
                return joined(Or, [settled(node), *others])
        return node

    def settled(leaf: QueryPhrase | Near, among: Node = EVERYTHING) -> Node:
        return store.settle(leaf, among) if isinstance(leaf, Near) else leaf

    plain = resolve(condition, False)
    return plain, [*classes.notes, *link_notes]


def _followed(links: list[Linked], store: "StoreReader", notes: list[str]) -> dict[Linked, Node]:
    """A citation counts whichever kind code it gives, and for every number that its target came out under."""
    ids = store.resolve([link.id for link in links])
    stored = store.heads([id for found in ids.values() for id in found])
    named = {link: [stored[id].record for id in ids.get(link.id, ()) if id in stored] for link in links}
    # A number that the store lacks may still be named by a later publication of its application.
    cited_ones = {
        link: named[link] or [Patent.model_construct(id=link.id)]
        for link in links
        if link.relation == "cites"
    }
    targets = list(chain.from_iterable(cited_ones.values()))
    family_of = {one.id: family for one, family in zip(targets, store.families(targets), strict=True)}
    followed: dict[Linked, Node] = {}
    for link, records in named.items():
        if link.relation == "cites":
            numbers = (_of_one_application(one, family_of[one.id]) for one in cited_ones[link])
            followed[link] = Has("cites", _numbers([link.id, *sorted(set().union(*numbers))]))
        elif link.relation == "family" and (records or link.id.isdecimal() or not parse_id(link.id)):
            members = {one.id for family in store.families(records) for one in family}
            followed[link] = Or((Has("id", tuple(members)), Has("family", (link.id,))))
        elif not records:
            raise InputError(
                f"{link.id} is not in the store, so {link} cannot be answered. Index or fetch it first."
            )
        else:
            cited = _numbers(citation.id for record in records for citation in record.citations)
            followed[link] = Has("number", cited)
            if not cited:
                notes.append(f"The record of {link.id} lists no citations.")
            elif absent := len(store.lacking(cited)):
                notes.append(
                    f"The store lacks {absent:,} of the {len(cited):,} documents that {link.id} cites."
                )
    return followed


def _of_one_application(record: Patent, family: list[Patent]) -> set[str]:
    """The numbers under which its application came out: as filed, as granted and so on."""

    def names(one: Patent) -> set[str]:
        return set(_numbers([one.id, *(other.id for other in one.also_published)]))

    same = [record, *(member for member in family if names(member) & names(record))]
    applications = {one.application for one in same} - {None}
    return set().union(*map(names, [*same, *(one for one in family if one.application in applications)]))


def _numbers(ids: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(without_kind, ids)))
