"""The keyword language: `parse` gives the tree that both stores run."""

from collections.abc import Callable

from indexer.query.tree import Node

Searches = Callable[[str], Node | None]
"""Gives the earlier search with a name such as S1, or None if there is none."""


def parse(text: str, searches: Searches | None = None) -> Node:
    """The query's tree, whose `str` is the query as parsed. An InputError points at the place of a fault."""
    from indexer.query.parser import parse_query  # lark is slow to import, and most searches need none

    return parse_query(text, searches)
