"""Reading NEAR and ADJ with their operands."""

import re
from itertools import pairwise, product

from indexer.errors import InputError
from indexer.query.fields import Fields
from indexer.query.tree import And, Near, Node, Or, QueryPhrase, WordRun, joined

MAX_DISTANCE = 100
MAX_ALTERNATIVES = 32


def reach_of(operator: str) -> tuple[int, bool]:
    """The distance, and whether the order counts."""
    text = operator.lower()
    if text == "near":
        raise InputError(f'{operator} needs a distance; write NEAR1, or "near" in quotes')
    if text.startswith("prox") and not re.fullmatch(r"prox(/ordered)?/distance<=?\d+(/ordered)?", text):
        raise InputError("only prox/distance<N is supported, with or without /ordered")
    distance = int(re.sub(r"\D", "", text)[:9] or 1) + ("<=" in text)
    if not 1 <= distance <= MAX_DISTANCE:
        raise InputError(f"the distance must be 1 to {MAX_DISTANCE}")
    return distance, text.startswith("adj") or "ordered" in text


def proximity(operands: list[Node], reaches: list[tuple[int, bool]], fields: Fields) -> Node:
    """ADJ1 joins its neighbours into phrases. Each other operator in a chain must hold by itself."""
    choices = [_phrases(operand) for operand in operands]
    named = {phrase.fields for choice in choices for phrase in choice} - {fields}
    if len(named) > 1:
        raise InputError("words that are to be near each other must be in the same field")
    fields = named.pop() if named else fields
    sides, links = [_runs(choices[0])], []
    for reach, choice in zip(reaches, choices[1:], strict=True):
        if reach == (1, True):
            sides[-1] = tuple(first + second for first, second in product(sides[-1], _runs(choice)))
        else:
            sides.append(_runs(choice))
            links.append(reach)
        if len(sides[-1]) * (len(sides[-2]) if links else 1) > MAX_ALTERNATIVES:
            raise InputError(f"the phrases combine in over {MAX_ALTERNATIVES} ways; split this up with OR")
    if not links:
        return joined(Or, [QueryPhrase(fields, run) for run in sides[0]])
    return joined(
        And, [Near(fields, *pair, *link) for pair, link in zip(pairwise(sides), links, strict=True)]
    )


def _phrases(node: Node) -> list[QueryPhrase]:
    parts = node.parts if isinstance(node, Or) else (node,)
    phrases = [part for part in parts if isinstance(part, QueryPhrase)]
    if len(phrases) < len(parts):
        raise InputError(f"proximity takes words, phrases and an OR of those, not {node}")
    return phrases


def _runs(phrases: list[QueryPhrase]) -> tuple[WordRun, ...]:
    """Single words share one slot, which the engines match in one pass."""
    single = tuple(word for phrase in phrases if len(phrase.run) == 1 for word in phrase.run[0])
    return (*([(single,)] if single else []), *(phrase.run for phrase in phrases if len(phrase.run) > 1))
