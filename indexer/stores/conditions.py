"""Filters as a tree of conditions on the stored fields."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta

from indexer.errors import InputError
from indexer.query.classes import in_classes
from indexer.query.tree import (
    EVERYTHING,
    And,
    Between,
    Classified,
    Has,
    Node,
    Not,
    Numbered,
    Or,
    Starts,
    is_truncated,
    joined,
    leaves,
    runs,
)
from indexer.records.numbers import canonical_id, lookup_numbers, usual_id, without_kind
from indexer.stores.protocol import Filters

READABLE = Has("readable", ("yes",))
"""The records that have English text beyond a title."""
CITING = Starts("cites", "")
"""The records that list citations."""


def passing(filters: Filters) -> And:
    parts: list[Node] = [filters.keywords] if filters.keywords else []
    if filters.ipc:
        parts.append(in_classes("ipc", filters.ipc))
    if filters.cpc:
        parts.append(in_classes("cpc", filters.cpc))
    if filters.before:
        parts.append(_prior_art(filters.before, filters.published_only))
    elif filters.published_only:
        raise InputError("--published-only needs a date; add --before or --patent.")
    if since := filters.added_since:
        moment = since if isinstance(since, datetime) else datetime.combine(since, time(), UTC)
        parts.append(Between("added", first=moment))
    if filters.within is not None:
        parts.append(numbered(filters.within))
    if filters.exclude:
        parts.append(Not(numbered(filters.exclude)))
    return And(tuple(parts))


def narrowed(filters: Filters, *conditions: Node) -> Filters:
    return replace(filters, keywords=And((*filter(None, [filters.keywords]), *conditions)))


def among(filters: Filters, ids: Iterable[str]) -> Filters:
    """Narrowed to exactly these stored ids."""
    return narrowed(filters, Has("id", tuple(ids)))


def passed_over(filters: Filters) -> Node | None:
    """The records with no class that fail only for that, or None if no class is asked for."""
    keywords = filters.keywords or EVERYTHING
    in_keywords = any(isinstance(leaf, Classified) and not negated for leaf, negated in leaves(keywords))
    if not (filters.ipc or filters.cpc or in_keywords):
        return None
    # For a record with no class, every class condition is false.
    strict = with_leaves(passing(filters), lambda leaf, _: Or(()) if isinstance(leaf, Classified) else leaf)
    lenient = passing(replace(filters, ipc=(), cpc=(), keywords=with_leaves(keywords, _any_class)))
    return And((Not(Starts("ipc", "")), Not(Starts("cpc", "")), lenient, Not(strict)))


def numbered(ids: Iterable[str]) -> Node:
    """A number with no kind code stands for every kind; one with a code also for a record that has none."""
    exact: list[str] = []
    any_kind: list[str] = []
    for id in dict.fromkeys(spelled(typed) for typed in ids for spelled in (canonical_id, usual_id)):
        if id == (number := without_kind(id)):
            any_kind += lookup_numbers(id)
        else:
            exact += [id, number]
    return Or((Has("id", tuple(exact)), Has("own_number", tuple(any_kind))))


def on_stored_fields(leaf: Node) -> Node:
    """The conditions that need more than the one field that they name."""
    match leaf:
        case Numbered(id) if id == without_kind(id):
            return Has("number", tuple(dict.fromkeys([id, usual_id(id)])))
        case Numbered(id):
            return Or((numbered([id]), Has("also_published", (id,))))
        case Between("published", first, last):  # a record may give only its year or its month
            return And((Between("published", last=last), Between("published_by", first=first)))
    return leaf


def with_leaves(node: Node, change: Callable[[Node, bool], Node], negated: bool = False) -> Node:
    """The tree with each condition changed. `change` also learns whether a NOT reverses the condition."""
    if isinstance(node, And | Or):
        kind = And if isinstance(node, And) else Or
        return joined(kind, [with_leaves(part, change, negated) for part in node.parts])
    if isinstance(node, Not):
        return Not(with_leaves(node.part, change, not negated))
    return change(node, negated)


def too_broad(condition: Node) -> InputError:
    """For an engine's refusal to expand a truncation, which it does only where positions count."""
    placed = [runs(leaf) for leaf, _ in leaves(condition) if sum(map(len, runs(leaf))) > 1]
    found = {word for leaf in placed for run in leaf for slot in run for word in slot if is_truncated(word)}
    names = ", ".join(sorted(found, key=lambda word: (len(word), word)))
    return InputError(
        f"The truncation {names} stands for too many words to run in a phrase or with NEAR or ADJ; "
        "add letters, or join it with AND."
    )


def _prior_art(cutoff: date, published_only: bool) -> Node:
    """The records that `indexer.records.art` gives a label."""
    eve = cutoff - timedelta(days=1)
    published = Between("public", last=eve)
    if published_only:
        return published
    # A paper counts from its publication alone; a patent may have been filed at any time before its own.
    unsettled = Or((Starts("country", ""), Not(Between("published")), Between("published", last=eve)))
    return Or((published, Between("priority", last=eve), And((Not(Between("priority")), unsettled))))


def _any_class(leaf: Node, negated: bool) -> Node:
    return EVERYTHING if isinstance(leaf, Classified) and not negated else leaf
