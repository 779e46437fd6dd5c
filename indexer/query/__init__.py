"""The keyword language: `parse` gives the tree that both stores run."""

from indexer.query.tree import Node

__all__ = ["Node", "parse"]


def parse(text: str) -> Node:
    """The query's tree, whose `str` is the query as parsed. An InputError points at the place of a fault."""
    from indexer.query.parser import parse_query  # lark is slow to import, and most searches need none

    return parse_query(text)
