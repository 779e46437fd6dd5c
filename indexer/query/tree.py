"""The tree that both stores run. `str(node)` is the query as parsed, and parses to the same meaning."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import product
from typing import Literal

SECTIONS = ("title", "abstract", "claims", "description")
NAMES = ("applicant", "inventor")
TEXT_FIELDS = (*SECTIONS, *NAMES)
DATES = ("published", "filed", "priority")

System = Literal["ipc", "cpc"]
Slot = tuple[str, ...]
"""The words that may stand at one position. `*` is any letters, `?` one or none, `#` exactly one."""
WordRun = tuple[Slot, ...]
"""Slots that follow each other directly."""


@dataclass(frozen=True)
class QueryPhrase:
    """Words in a row, in any one of the fields. A single word is a phrase of one."""

    fields: tuple[str, ...]
    run: WordRun
    written: str = field(default="", compare=False)
    """As the user typed it, for an index that splits words by a rule of its own."""

    def __str__(self) -> str:
        return _in_fields(self.fields, _run_text(self.run))


Side = tuple["WordRun | Near", ...]
"""The choices on one side of a proximity."""


@dataclass(frozen=True)
class Near:
    """One of `left` and one of `right`, with fewer than `distance` words between them.

    A proximity within a side stands for all from its first word to its last. Its own `fields` do not count.
    """

    fields: tuple[str, ...]
    left: Side
    right: Side
    distance: int
    ordered: bool

    @property
    def orders(self) -> list[tuple[Side, Side]]:
        """The side that may come first in the text, and the one that then follows."""
        return [(self.left, self.right), *([] if self.ordered else [(self.right, self.left)])]

    @property
    def is_nested(self) -> bool:
        return any(isinstance(one, Near) for one in self.left + self.right)

    @property
    def pairs(self) -> list[tuple[WordRun, WordRun]]:
        """Each way in which it can hold, unless it is nested."""
        return [pair for first, second in self.orders for pair in product(_runs_in(first), _runs_in(second))]

    def __str__(self) -> str:
        return _in_fields(self.fields, _near_text(self))


@dataclass(frozen=True)
class Classified:
    """In this class or, unless `exact`, in one below it."""

    scheme: System
    code: str
    exact: bool = False

    def __str__(self) -> str:
        return f"{self.scheme}={self.code}{'/exact' * self.exact}"


@dataclass(frozen=True)
class Numbered:
    id: str

    def __str__(self) -> str:
        return f"number={_value_text(self.id)}"


@dataclass(frozen=True)
class Linked:
    """The documents that cite a publication, that it cites, or that belong to its family."""

    relation: Literal["cites", "citedby", "family"]
    id: str

    def __str__(self) -> str:
        return f"{self.relation}={_value_text(self.id)}"


@dataclass(frozen=True)
class Has:
    """The field holds one of these exact values."""

    field: str
    values: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.field}={_value_text(','.join(self.values))}"


@dataclass(frozen=True)
class Starts:
    """The field holds a value that begins so. With an empty prefix, it holds any value."""

    field: str
    prefix: str

    def __str__(self) -> str:
        return f"{self.field}={self.prefix}"


@dataclass(frozen=True)
class Between:
    """The field holds a date from `first` to `last`, both included."""

    field: str
    first: date = date.min
    last: date = date.max

    def __str__(self) -> str:
        if self.first == date.min:
            return f"{self.field}<={self.last}"
        if self.last == date.max:
            return f"{self.field}>={self.first}"
        if (self.first, self.last) == (date(self.first.year, 1, 1), date(self.first.year, 12, 31)):
            return f"{self.field}={self.first.year}"
        return f"{self.field}={self.first}" + (f"..{self.last}" if self.last != self.first else "")


@dataclass(frozen=True)
class And:
    parts: tuple["Node", ...]

    def __str__(self) -> str:
        return " AND ".join(map(_operand, self.parts))


@dataclass(frozen=True)
class Named(And):
    """An earlier search or a proximity with one, which is its only part. It is echoed as `name`."""

    name: str = ""

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Or:
    parts: tuple["Node", ...]

    def __str__(self) -> str:
        return " OR ".join(f"({part})" if isinstance(part, Not) else _operand(part) for part in self.parts)


@dataclass(frozen=True)
class Not:
    part: "Node"

    def __str__(self) -> str:
        return f"NOT ({self.part})" if isinstance(self.part, Not) else f"NOT {_operand(self.part)}"


Node = QueryPhrase | Near | Classified | Numbered | Linked | Has | Starts | Between | And | Or | Not

EVERYTHING = And(())
FOREIGN = Not(Has("language", ("en",)))
"""The records that are not in English. One that names no language counts as English."""


def joined(kind: type[And | Or], nodes: Sequence[Node]) -> Node:
    """One level, however the nodes were bracketed, since engines limit the depth."""
    parts = tuple(part for node in nodes for part in (node.parts if type(node) is kind else [node]))
    return parts[0] if len(parts) == 1 else kind(parts)


def is_truncated(word: str) -> bool:
    return any(mark in word for mark in "*?#")


def as_regex(word: str) -> str:
    """In the syntax that Python, Tantivy and Lucene share; a word's own letters need no escaping."""
    return re.sub(r"[*?#]", lambda mark: {"*": ".*", "?": ".?", "#": "."}[mark[0]], word)


def leaves(node: Node, negated: bool = False) -> Iterator[tuple[Node, bool]]:
    """Each condition in the tree, and whether a NOT reverses it."""
    if isinstance(node, And | Or):
        for part in node.parts:
            yield from leaves(part, negated)
    elif isinstance(node, Not):
        yield from leaves(node.part, not negated)
    else:
        yield node, negated


def runs(node: Node) -> tuple[WordRun, ...]:
    if isinstance(node, Near):
        return _runs_in(node.left + node.right)
    return (node.run,) if isinstance(node, QueryPhrase) else ()


def wanted_words(node: Node) -> list[str]:
    """The words, truncated or not, that the query asks a text to have; for marking and ordering hits."""
    wanted = (leaf for leaf, negated in leaves(node) if not negated)
    return list(dict.fromkeys(w for leaf in wanted for run in runs(leaf) for slot in run for w in slot))


def _runs_in(side: Side) -> tuple[WordRun, ...]:
    return tuple(run for one in side for run in (runs(one) if isinstance(one, Near) else [one]))


def _operand(node: Node) -> str:
    return f"({node})" if type(node) in (And, Or) else str(node)


def _either(texts: list[str]) -> str:
    return texts[0] if len(texts) == 1 else f"({' OR '.join(texts)})"


def _value_text(value: str) -> str:
    return value if re.fullmatch(r"[\w,]+", value) else f'"{value}"'


def _word_text(word: str) -> str:
    """In quotes if it might be read as an operator, a class, a number or the name of a search."""
    return f'"{word}"' if re.search(r"\d|^(and|or|not|andnot|near|adj)$", word) else word


def _run_text(run: WordRun) -> str:
    if len(run) > 1 and all(len(slot) == 1 for slot in run):
        return '"' + " ".join(slot[0] for slot in run) + '"'
    text = " ADJ1 ".join(_either([_word_text(word) for word in slot]) for slot in run)
    return f"({text})" if len(run) > 1 else text


def _near_text(near: Near) -> str:
    left, right = (
        _either([_near_text(one) if isinstance(one, Near) else _run_text(one) for one in side])
        for side in (near.left, near.right)
    )
    return f"({left} {'ADJ' if near.ordered else 'NEAR'}{near.distance} {right})"


def _in_fields(fields: tuple[str, ...], text: str) -> str:
    return text if fields == SECTIONS else f"{','.join(fields)}={text}"
