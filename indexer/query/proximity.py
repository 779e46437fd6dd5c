"""Reading NEAR and ADJ with their operands."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product
from typing import NamedTuple

from indexer.errors import InputError
from indexer.query.fields import Fields
from indexer.query.tree import And, Named, Near, Node, Or, QueryPhrase, Side, joined, leaves, runs

MAX_DISTANCE = 100
MAX_OPERANDS = 10
MAX_WAYS = 256
MAX_WORDS = 5000
_MOST_PHRASES = 32
"""ADJ1 is written out as phrases, which are quicker to find, unless that would make more than these."""

Reach = tuple[int, bool]
"""The distance, and whether the order counts."""


class _Choice(NamedTuple):
    words: QueryPhrase | Near
    limits: tuple[Node, ...] = ()
    """What else a record needs for this choice to count, such as the date of an earlier search."""


def reach_of(operator: str) -> Reach:
    text = operator.lower()
    if text == "near":
        raise InputError(f'{operator} needs a distance; write NEAR1, or "near" in quotes')
    if text.startswith("prox") and not re.fullmatch(r"prox(/ordered)?/distance<=?\d+(/ordered)?", text):
        raise InputError("only prox/distance<N is supported, with or without /ordered")
    distance = int(re.sub(r"\D", "", text)[:9] or 1) + ("<=" in text)
    if not 1 <= distance <= MAX_DISTANCE:
        raise InputError(f"the distance must be 1 to {MAX_DISTANCE}")
    return distance, text.startswith("adj") or "ordered" in text


def proximity(operands: list[Node], reaches: list[Reach], fields: Fields) -> Node:
    every = Or(tuple(operands))
    all_words = (word for leaf, _ in leaves(every) for run in runs(leaf) for slot in run for word in slot)
    if any(islice(all_words, MAX_WORDS, None)):
        raise InputError(f"a proximity may have {MAX_WORDS:,} words; split this up with OR")
    choices = [list(_choices(operand, operand)) for operand in operands]
    named = {choice.words.fields for some in choices for choice in some} - {fields}
    if len(named) > 1:
        raise InputError("words that are to be near each other must be in the same field")
    fields = named.pop() if named else fields
    parts: list[Node] = []
    ways = 0
    for chosen in product(*(_by_limits(some, fields).items() for some in choices)):
        side = _nested([side for _, side in chosen], reaches, fields)
        if (ways := ways + _ways(side)) > MAX_WAYS:
            raise _too_many_ways()
        found = joined(Or, [one if isinstance(one, Near) else QueryPhrase(fields, one) for one in side])
        parts.append(joined(And, [found, *dict.fromkeys(limit for limits, _ in chosen for limit in limits)]))
    node = joined(Or, parts)
    return Named((node,), _as_typed(operands, reaches)) if _names_a_search(every) else node


def _choices(node: Node, source: Node) -> Iterator[_Choice]:
    """`source` is what a refusal speaks of: the operand, or the earlier search in it."""
    if isinstance(node, Named) and not isinstance(source, Named):
        source = node
    if isinstance(node, QueryPhrase | Near):
        yield _Choice(node)
    elif isinstance(node, Or) and node.parts:
        for part in node.parts:
            yield from _choices(part, source)
    elif isinstance(node, And) and len(worded := list(filter(_has_words, node.parts))) == 1:
        limits = tuple(part for part in node.parts if part is not worded[0])
        for choice in _choices(worded[0], source):
            yield _Choice(choice.words, choice.limits + limits)
    elif isinstance(source, Named):
        raise InputError(
            f"{source} is no list of words or phrases, so nothing can be near it; "
            f"write {source} AND, or the words themselves"
        )
    else:
        raise InputError(
            f"proximity takes words, phrases, other proximities and an OR of those, not {source}"
        )


def _has_words(node: Node) -> bool:
    return any(runs(leaf) for leaf, _ in leaves(node))


def _by_limits(choices: list[_Choice], fields: Fields) -> dict[tuple[Node, ...], Side]:
    alike: dict[tuple[Node, ...], list[QueryPhrase | Near]] = {}
    for words, limits in choices:
        alike.setdefault(limits, []).append(words)
    return {limits: _side(some, fields) for limits, some in alike.items()}


def _side(choices: list[QueryPhrase | Near], fields: Fields) -> Side:
    """Single words share one slot, which the engines match in one pass."""
    phrases = [one.run for one in choices if isinstance(one, QueryPhrase)]
    single = tuple(dict.fromkeys(word for run in phrases if len(run) == 1 for word in run[0]))
    nears = [replace(one, fields=fields) for one in choices if isinstance(one, Near)]
    longer: Side = (*(run for run in phrases if len(run) > 1), *nears)
    return (*([(single,)] if single else []), *dict.fromkeys(longer))


def _nested(sides: list[Side], reaches: list[Reach], fields: Fields) -> Side:
    """ADJ1 joins its neighbours first. The other operators nest from the left."""
    rows, links = [sides[0]], []
    for reach, side in zip(reaches, sides[1:], strict=True):
        if reach == (1, True):
            rows[-1] = _in_a_row(rows[-1], side, fields)
        else:
            rows.append(side)
            links.append(reach)
    whole = rows[0]
    for reach, side in zip(links, rows[1:], strict=True):
        whole = _near(whole, side, reach, fields)
    return whole


def _in_a_row(left: Side, right: Side, fields: Fields) -> Side:
    firsts, seconds = ([one for one in side if not isinstance(one, Near)] for side in (left, right))
    if len(firsts) * len(seconds) == len(left) * len(right) <= _MOST_PHRASES:
        return tuple(first + second for first, second in product(firsts, seconds))
    return _near(left, right, (1, True), fields)


def _near(left: Side, right: Side, reach: Reach, fields: Fields) -> Side:
    side = (Near(fields, left, right, *reach),)
    if _operands(side) > MAX_OPERANDS:
        raise InputError(f"a proximity may join {MAX_OPERANDS} words or phrases; split this up with AND")
    if _ways(side) > MAX_WAYS:
        raise _too_many_ways()
    return side


def _operands(side: Side) -> int:
    return max(_operands(one.left) + _operands(one.right) if isinstance(one, Near) else 1 for one in side)


def _ways(side: Side) -> int:
    """In how many ways the phrases can be chosen and put in order."""
    return sum(
        _ways(one.left) * _ways(one.right) * (1 if one.ordered else 2) if isinstance(one, Near) else 1
        for one in side
    )


def _too_many_ways() -> InputError:
    return InputError(
        f"the phrases and their orders combine in over {MAX_WAYS} ways; split this up with OR, "
        "or write ADJ where the order is known"
    )


def _names_a_search(node: Node) -> bool:
    return isinstance(node, Named) or (isinstance(node, And | Or) and any(map(_names_a_search, node.parts)))


def _as_typed(operands: list[Node], reaches: list[Reach]) -> str:
    texts = [f"({one})" if type(one) in (And, Or) else str(one) for one in operands]
    operators = [f"{'ADJ' if ordered else 'NEAR'}{distance}" for distance, ordered in reaches]
    return f"({texts[0]} {' '.join(map(' '.join, zip(operators, texts[1:], strict=True)))})"
