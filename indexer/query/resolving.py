"""Turning the conditions that need a look-up, in the class scheme or in the store, into plain ones."""

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from indexer.errors import InputError
from indexer.query.classes import ClassRule
from indexer.query.tree import And, Classified, Has, Linked, Near, Node, Not, Or, System, joined, leaves
from indexer.records.numbers import parse_id, without_kind

if TYPE_CHECKING:
    from indexer.stores.reading import StoreReader


def resolved(condition: Node, store: "StoreReader") -> tuple[Node, list[str]]:
    """The same condition with no `Classified` or `Linked` in it, and what the user should know of that."""
    classes, stored_codes = ClassRule(), cache(store.class_codes)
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
            case Near():
                return store.settle(node)
        return node

    plain = resolve(condition, False)
    return plain, [*classes.notes, *link_notes]


def _followed(links: list[Linked], store: "StoreReader", notes: list[str]) -> dict[Linked, Node]:
    """A citation counts whichever kind code it gives, and for every number that its target came out under."""
    ids = store.resolve([link.id for link in links])
    stored = store.heads([id for found in ids.values() for id in found])
    followed: dict[Linked, Node] = {}
    for link in links:
        records = [stored[id].record for id in ids.get(link.id, ()) if id in stored]
        if link.relation == "cites":
            others = [other.id for record in records for other in record.also_published]
            followed[link] = Has("cites", _numbers([link.id, *others]))
        elif link.relation == "family" and (records or link.id.isdecimal() or not parse_id(link.id)):
            members = {one.id for family in store.families(records) for one in family}
            followed[link] = Or((Has("id", tuple(members)), Has("family", (link.id,))))
        elif not records:
            raise InputError(f"{link.id} is not in the store, so {link} cannot be answered. Index it first.")
        else:
            cited = _numbers(citation.id for record in records for citation in record.citations)
            followed[link] = Has("number", cited)
            if not cited:
                notes.append(f"The record of {link.id} lists no citations.")
            elif absent := len(cited) - len(store.resolve(cited)):
                notes.append(
                    f"The store lacks {absent:,} of the {len(cited):,} documents that {link.id} cites."
                )
    return followed


def _numbers(ids: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(without_kind, ids)))
