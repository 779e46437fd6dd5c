"""What keywords may cost, judged before they run, so that a server can admit them like other work."""

from collections.abc import Callable
from dataclasses import replace

from indexer.query.tree import And, Near, Node, Or, QueryPhrase, WordRun, is_truncated, leaves, runs

# Processor seconds for each full-text record on the embedded store, as `benchmarks.proximity` shows them.
_WORD = 2e-8
_PHRASE = 3e-7
_PATTERN = 5e-6
_READING = 2e-4  # a fifth of the records have both sides of a proximity, and each takes a millisecond

_COMMON = 0.2
"""The figures above are for words that this share of the records have together."""

PIECES_OF_A_FULL_TEXT = 80
_RECORDS_AS_A_FULL_TEXT = 10
"""However short they are, so many records cost as much as one more full text."""


def full_texts(records: int, pieces: int) -> float:
    """The size of a store, as the number of full texts that would take as long to search."""
    return records / _RECORDS_AS_A_FULL_TEXT + pieces / PIECES_OF_A_FULL_TEXT


def seconds(keywords: Node, texts: float, share: Callable[[Node], float] = lambda _: 1) -> float:
    """A rough figure for so many full texts, good to a factor of about five.

    `share` says what part of the store has all the words of a phrase or a proximity. Without it, all words
    are taken to be common.
    """
    total = 0.0
    for leaf, _ in leaves(keywords):
        words = sum(_finding((slot,)) for run in runs(leaf) for slot in run)
        placing = max(_for_one_record(leaf) - words, 0)
        total += words + (placing and placing * min(share(_anywhere(leaf)) / _COMMON, 1))
    return texts * total


def _anywhere(leaf: Node) -> Node:
    """The same words, wherever they stand."""
    if isinstance(leaf, QueryPhrase):
        return And(tuple(QueryPhrase(leaf.fields, (slot,)) for slot in leaf.run))
    if isinstance(leaf, Near):
        sides = ([_as_leaf(one, leaf.fields) for one in side] for side in (leaf.left, leaf.right))
        return And(tuple(Or(tuple(map(_anywhere, side))) for side in sides))
    return leaf


def _as_leaf(choice: WordRun | Near, fields: tuple[str, ...]) -> Node:
    return replace(choice, fields=fields) if isinstance(choice, Near) else QueryPhrase(fields, choice)


def _for_one_record(leaf: Node) -> float:
    finding = sum(map(_finding, runs(leaf)))
    if not isinstance(leaf, Near):
        return finding
    if leaf.is_nested:
        return finding + _READING
    placing = sum(
        _finding(first + second) * (2 if len(first + second) == 2 else leaf.distance)
        for first, second in leaf.pairs
    )
    return min(placing, finding + _READING)


def _finding(run: WordRun) -> float:
    if any(len(slot) > 1 or is_truncated(slot[0]) for slot in run):
        return _PATTERN if len(run) > 1 else _PHRASE
    return _PHRASE if len(run) > 1 else _WORD
