"""Terms with no operator between them mean AND, unless another tool would read them otherwise."""

import re
from collections.abc import Iterator, Sequence

from lark import Token

from indexer.query import lookalikes

_ENDS_AN_OPERAND = {"WORD", "QUOTED", "RPAR", "SUFFIX", "COMPARISON", "RANGE"}
_BEGINS_AN_OPERAND = {"WORD", "QUOTED", "LPAR", "PREFIX", "LIST", "COMPARISON"}
_EDGE = Token("EDGE", "")


def misreadings(text: str, tokens: Sequence[Token]) -> Iterator[tuple[int, str]]:
    """The place of each unquoted term that looks like an operator or a field there, and the cause."""
    padded = [_EDGE, _EDGE, *tokens, _EDGE, _EDGE]
    for at, token in enumerate(tokens):
        if token.type == "WORD" and (cause := _misreading(text, *padded[at : at + 5])):
            yield token.start_pos or 0, cause


def _misreading(
    text: str, far_left: Token, left: Token, term: Token, right: Token, far_right: Token
) -> str | None:
    start = term.start_pos or 0
    rest = text[start : start + 200]
    follows, precedes = left.type in _ENDS_AN_OPERAND, right.type in _BEGINS_AN_OPERAND
    if left.type == "LPAR" and right.type == "RPAR" and far_left.type in _ENDS_AN_OPERAND:
        if term == "s" and re.fullmatch(r"\w\(", text[start - 2 : start]):
            return "(s) is no plural here; write the word with ? after it"
        between = far_right.type in _BEGINS_AN_OPERAND
        return lookalikes.between_operands(term, bracketed=True) if between else None
    if left.type == "NOT" and far_left.type in _ENDS_AN_OPERAND and precedes:
        return lookalikes.between_operands(term, after_not=True)
    if left.type == "NEAR" and left.isalpha() and term.isdecimal() and precedes:
        return f"write the distance without a space, as {left}{term}"
    return (
        (lookalikes.between_operands(term) if follows and precedes else None)
        or (lookalikes.after_an_operand(term, rest) if follows else None)
        or (lookalikes.field_without_sign(term, rest) if left.type != "PREFIX" else None)
    )
