"""Filters as a tree of conditions on the stored fields."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import Literal

from indexer.errors import InputError
from indexer.query.tree import And, Between, Classified, Has, Node, Not, Or, is_truncated, leaves, runs
from indexer.records.classes import canonical_class, class_levels
from indexer.records.numbers import canonical_id, without_kind
from indexer.stores.protocol import Filters


def passing(filters: Filters) -> And:
    parts: list[Node] = [filters.keywords] if filters.keywords else []
    schemes: tuple[Literal["ipc", "cpc"], ...] = ("ipc", "cpc")
    for scheme in schemes:
        if codes := getattr(filters, scheme):
            parts.append(in_classes(scheme, [canonical_class(code) for code in codes]))
    if filters.before:
        parts.append(_prior_art(filters.before, filters.published_only))
    elif filters.published_only:
        raise InputError("--published-only needs a date; add --before or --patent.")
    if filters.added_since:
        parts.append(Between("added", first=filters.added_since))
    if filters.within is not None:
        parts.append(numbered(filters.within))
    if filters.exclude:
        parts.append(Not(numbered(filters.exclude)))
    return And(tuple(parts))


def passed_over(filters: Filters) -> Node | None:
    """The records with no class that fail only for that, or None if no class is asked for."""
    keywords = filters.keywords
    in_keywords = keywords and any(isinstance(leaf, Classified) and not no for leaf, no in leaves(keywords))
    if not (filters.ipc or filters.cpc or in_keywords):
        return None
    lenient = replace(filters, ipc=(), cpc=(), keywords=keywords and _any_class(keywords))
    return And((Not(Has("has", ("ipc", "cpc"))), passing(lenient), Not(passing(filters))))


def in_classes(scheme: Literal["ipc", "cpc"], codes: Sequence[str]) -> Node:
    """A record with no class in this scheme is judged by the other, with which it shares its main groups."""
    main_groups = tuple(class_levels(code)[:4][-1] for code in codes)
    other = Has("ipc" if scheme == "cpc" else "cpc", main_groups)
    return Or((Has(scheme, tuple(codes)), And((Not(Has("has", (scheme,))), other))))


def numbered(ids: Iterable[str]) -> Node:
    """A number with no kind code stands for every kind; one with a code also for a record that has none."""
    pairs = [(canonical_id(id), without_kind(id)) for id in ids]
    exact = tuple(spelling for id, number in pairs if id != number for spelling in (id, number))
    return Or((Has("id", exact), Has("number", tuple(id for id, number in pairs if id == number))))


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
    """The records that `indexer.art` gives a label."""
    eve = cutoff - timedelta(days=1)
    published = Between("public", last=eve)
    if published_only:
        return published
    # A paper counts from its publication alone; a patent may have been filed at any time before its own.
    unsettled = Or(
        (Has("has", ("country",)), Not(Has("has", ("published",))), Between("published", last=eve))
    )
    return Or((published, Between("priority", last=eve), And((Not(Has("has", ("priority",))), unsettled))))


def _any_class(node: Node, negated: bool = False) -> Node:
    if isinstance(node, And | Or):
        return type(node)(tuple(_any_class(part, negated) for part in node.parts))
    if isinstance(node, Not):
        return Not(_any_class(node.part, not negated))
    return And(()) if isinstance(node, Classified) and not negated else node
