"""Proximities that a cluster cannot answer exactly in one query: nested ones, and those with many phrases.

A nested proximity is an OR of chains, each with its phrases in one order. Within a chain the engine keeps
only the shortest match of each link. So it finds `a ADJ1 (b ADJ5 c)` in "a b c", but not in "a b b c". That
loses a match only where a word in the middle comes again before the next, and those few records are read.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from indexer.errors import InputError
from indexer.query.matching import field_text, is_near
from indexer.query.tree import And, Has, Near, Node, Not, Or, Side, WordRun, runs
from indexer.stores.cluster.query import InOrder
from indexer.stores.protocol import Stored

MOST_READ = 2000
_CLAUSES_IN_ONE_QUERY = 512  # of OpenSearch's 1,024; a claim may need the rest
_READ_AT_ONCE = 100

FindIds = Callable[[Node], list[str]]


class _Chain(NamedTuple):
    phrases: tuple[WordRun, ...]
    distances: tuple[int, ...] = ()


def settle(near: Near, ids: FindIds, get: Callable[[Sequence[str]], Mapping[str, Stored]]) -> Node:
    chains = list(dict.fromkeys(_chains((near,))))
    queries = [_from_the_right(chain, near.fields) for chain in chains]
    sure = Or(tuple(queries)) if len(_batches(queries)) == 1 else _listed(queries, ids)
    doubts = [one for chain in chains for one in _with_a_repeat(chain, near.fields)]
    repeating = _listed(doubts, ids)
    undecided = ids(And((repeating, Not(sure)))) if repeating.values else []
    if len(undecided) > MOST_READ:
        raise InputError(
            f"For {near}, {len(undecided):,} records would have to be read from the cluster, and the limit "
            f"is {MOST_READ:,}. Use rarer words or shorter distances, or join two proximities with AND."
        )
    found = []
    for start in range(0, len(undecided), _READ_AT_ONCE):
        for id, stored in get(undecided[start : start + _READ_AT_ONCE]).items():
            record = stored.patent.to_dict()
            if any(is_near(near, field_text(record, field)) for field in near.fields):
                found.append(id)
    return Or((sure, Has("id", tuple(found)))) if found else sure


def _chains(side: Side) -> Iterator[_Chain]:
    for one in side:
        if not isinstance(one, Near):
            yield _Chain((one,))
            continue
        for firsts, seconds in one.orders:
            for first, second in product(_chains(firsts), _chains(seconds)):
                yield _Chain(
                    first.phrases + second.phrases, (*first.distances, one.distance, *second.distances)
                )


def _from_the_right(chain: _Chain, fields: tuple[str, ...]) -> Near:
    """So each link is measured from a phrase of fixed length, to wherever the rest begins."""
    (first, *rest), (distance, *others) = chain
    following = _from_the_right(_Chain(tuple(rest), tuple(others)), fields) if others else rest[0]
    return Near(fields, (first,), (following,), distance, ordered=True)


def _with_a_repeat(chain: _Chain, fields: tuple[str, ...]) -> Iterator[InOrder]:
    """The chain's words, with the last of one middle phrase twice. Every lost match is one of these."""
    gaps = sum(distance - 1 for distance in chain.distances)
    for n in range(1, len(chain.distances)):
        if chain.distances[n] > 1:
            phrases = (*chain.phrases[: n + 1], chain.phrases[n][-1:], *chain.phrases[n + 1 :])
            yield InOrder(fields, tuple(slot for phrase in phrases for slot in phrase), gaps=gaps - 1)


def _listed(queries: Sequence[Near | InOrder], ids: FindIds) -> Has:
    return Has("id", tuple(sorted({id for batch in _batches(queries) for id in ids(Or(tuple(batch)))})))


def _batches(queries: Sequence[Near | InOrder]) -> list[list[Node]]:
    """Each word takes a clause in each field."""
    batches: list[list[Node]] = []
    room = 0
    for query in queries:
        clauses = len(query.fields) * sum(len(slot) for run in runs(query) for slot in run)
        if clauses > room:
            batches.append([])
            room = _CLAUSES_IN_ONE_QUERY
        batches[-1].append(query)
        room -= clauses
    return batches
