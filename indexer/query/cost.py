"""What keywords may cost, judged before they run, so that a server can admit them like other work."""

from indexer.query.tree import Near, Node, WordRun, is_truncated, leaves, runs

# Processor seconds for each full-text record on the embedded store, as `benchmarks.proximity` shows them.
_WORD = 2e-8
_PHRASE = 3e-7
_PATTERN = 5e-6
_READING = 2e-4  # a fifth of the records have both sides of a proximity, and each takes a millisecond

_LARGEST_STORE = 20_000
"""Beyond this the estimate stays level, so that a large store does not refuse a query that it can answer."""


def seconds(keywords: Node, documents: int) -> float:
    """A rough figure, good to a factor of about five for common words; rare ones cost less."""
    return min(documents, _LARGEST_STORE) * sum(_for_one_record(leaf) for leaf, _ in leaves(keywords))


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
