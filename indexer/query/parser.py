"""The grammar of the keyword language, with the spellings of Espacenet, the USPTO and Google Patents."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import accumulate, pairwise, product

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from indexer.errors import InputError
from indexer.query.fields import Fields, compared, named_fields, value
from indexer.query.tree import SECTIONS, And, Near, Node, Not, Or, Phrase, Run

MAX_CHARACTERS = 20_000
MAX_DEPTH = 30
MAX_DISTANCE = 100
MAX_ALTERNATIVES = 32

_END = r"(?![^\s()\"])"
_SUFFIX = r"\.[a-z]{2,5}(,[a-z]{2,5}){0,9}\.(?![^\s)])"
_NAME = r"@?[a-z][a-z,]{0,80}"
_GRAMMAR = rf"""
clause: term (JOIN? term)*
term: NOT? operand (NEAR operand)*
operand: PREFIX? (WORD | QUOTED | "(" clause ")") SUFFIX? | LIST QUOTED | COMPARISON

JOIN.4: /(and|or){_END}|&&?|\|\|?/i
NOT.4: /(and)?not{_END}|-(?=[^\W\d]|["(])/i
NEAR.4: /((near|adj)(\/?\d+)?|prox\/[^\s()"]+){_END}/i
LIST.3: /{_NAME}\s+(all|any|within)\s*(?=")/i
COMPARISON.3: /{_NAME}(\s*[<>]=?\s*("[^"]*"|[\d.\/-]+))+/i
PREFIX.2: /{_NAME}(\s*=|:)/i
SUFFIX.2: /{_SUFFIX}/i
QUOTED: /"[^"]*"/
// A class or a number as it is printed, with spaces, is one value.
WORD: /[a-hy]\d\d[a-z] +\d{{1,4}} ?\/ ?\d+(\/low)?|(?-i:[A-Z]{{2}} \d[\d,\/]{{5,}}( [A-Z]\d?\b)?)/i
    | /(?!(and|or|not|NEAR_WORD){_END})((?!{_SUFFIX})[^\s()"=<>&|]|(?<=\w)&(?=\w))+/i
%ignore /[\s,;]+/
""".replace("NEAR_WORD", r"(?-i:NEAR)|near\/?\d+|adj(\/?\d+)?")
# A word processor's quotation marks. Each is replaced by one character, so that places stay true.
_TYPED = str.maketrans(dict.fromkeys("“”„‟«»", '"') | dict.fromkeys("\ufeff\u200b", " "))


def parse_query(text: str) -> Node:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The keywords are {len(text):,} characters long; the limit is {MAX_CHARACTERS:,}.")
    text = re.sub("[！-～]", lambda wide: unicodedata.normalize("NFKC", wide[0]), text).translate(_TYPED)
    if not text.strip():
        raise InputError("The keywords are empty.")
    reader = _Reader(text)
    reader.check_brackets()
    try:
        return reader.clause(_parser().parse(text), SECTIONS)
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            raise reader.fault(len(text.rstrip()), "a word is missing at the end") from None
        place = error.pos_in_stream or 0
        found = text[place:].split()[0][:20]
        hint = "; to search for it, put it in quotes" if found.isalpha() else ""
        raise reader.fault(place, f"{found} cannot stand here{hint}") from None


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="clause", parser="lalr", propagate_positions=True)


class _Reader:
    """Turns the parse into the tree, carrying the field from a bracket down to its words."""

    def __init__(self, text: str) -> None:
        self.text = text

    def fault(self, place: int, cause: str) -> InputError:
        around = f"{self.text[max(place - 30, 0) : place]}▶{self.text[place : place + 30]}"
        around = " ".join(around.split())
        return InputError(f"Keywords, character {place + 1} ({around}): {cause.rstrip('.')}.")

    @contextmanager
    def at(self, token: Token) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise self.fault(token.start_pos or 0, str(error)) from None

    def check_brackets(self) -> None:
        opened: list[int] = []
        for mark in re.finditer(r'"[^"]*"|["()]', self.text):
            if mark[0] == '"':
                raise self.fault(mark.start(), "this quotation mark is never closed")
            if mark[0] == ")" and not opened:
                raise self.fault(mark.start(), "this bracket was never opened")
            if mark[0] == "(" and len(opened) == MAX_DEPTH:
                raise self.fault(mark.start(), f"brackets may be nested {MAX_DEPTH} deep")
            opened = [*opened, mark.start()] if mark[0] == "(" else opened[:-1] if mark[0] == ")" else opened
        if opened:
            raise self.fault(opened[-1], "this bracket is never closed")

    def clause(self, tree: Tree[Token], fields: Fields) -> Node:
        terms: list[Node] = []
        ors: list[bool] = []
        places: list[int] = []
        for before, child in pairwise([None, *tree.children]):
            if isinstance(child, Tree):
                terms.append(self.term(child, fields))
                ors.append(isinstance(before, Token) and before.lower() in ("or", "|", "||"))
                places.append((before.start_pos or 0) if isinstance(before, Token) else child.meta.start_pos)
        if len(set(ors[1:])) < 2:
            return _joined(Or if any(ors) else And, terms)
        or_first = _joined(And, [_joined(Or, group) for group in _split(terms, [not o for o in ors])])
        and_first = _joined(Or, [_joined(And, group) for group in _split(terms, ors)])
        raise self.fault(
            places[ors.index(not ors[1], 1)],
            f"search tools differ on AND and OR without brackets; write either {or_first} or {and_first}",
        )

    def term(self, tree: Tree[Token], fields: Fields) -> Node:
        operands = [self.operand(child, fields) for child in tree.children if isinstance(child, Tree)]
        operators = [child for child in tree.children if isinstance(child, Token) and child.type == "NEAR"]
        node = operands[0]
        if operators:
            reaches = []
            for operator in operators:
                with self.at(operator):
                    reaches.append(_reach(operator))
            with self.at(operators[0]):
                node = _proximity(operands, reaches, fields)
        return Not(node) if isinstance(tree.children[0], Token) else node

    def operand(self, tree: Tree[Token], fields: Fields) -> Node:
        tokens = {child.type: child for child in tree.children if isinstance(child, Token)}
        if "PREFIX" in tokens and "SUFFIX" in tokens:
            raise self.fault(tokens["SUFFIX"].start_pos or 0, "this already has a field")
        for kind in tokens.keys() & {"PREFIX", "SUFFIX", "LIST", "COMPARISON"}:
            with self.at(tokens[kind]):
                fields = named_fields(re.split(r"[^A-Za-z,]", tokens[kind].lstrip("@."))[0])
        for child in tree.children:
            if isinstance(child, Tree):
                return self.clause(child, fields)
        token = next(tokens[kind] for kind in ("WORD", "QUOTED", "COMPARISON") if kind in tokens)
        with self.at(token):
            if token.type == "COMPARISON":
                return compared(fields[0], re.findall(r'([<>]=?)\s*"?([^<>"]*[^<>"\s])', token))
            if token in ("WITH", "SAME", "XOR"):
                raise InputError(f'{token} is not supported; use NEAR20, or "{token}" for the word')
            text = token.strip('"')
            relation = tokens.get("LIST", "x within").split()[1].lower()
            if relation == "within" or not (listed := text.replace(",", " ").split()):
                return value(fields, text)
            return _joined(And if relation == "all" else Or, [value(fields, one) for one in listed])


def _joined(kind: type[And | Or], nodes: Sequence[Node]) -> Node:
    parts = tuple(part for node in nodes for part in (node.parts if isinstance(node, kind) else [node]))
    return kind(parts) if len(parts) > 1 else parts[0]


def _split(terms: list[Node], starts: list[bool]) -> list[list[Node]]:
    groups: dict[int, list[Node]] = {}
    for group, term in zip(accumulate(starts), terms, strict=True):
        groups.setdefault(group, []).append(term)
    return list(groups.values())


def _reach(operator: str) -> tuple[int, bool]:
    """The distance, and whether the order counts."""
    if operator.lower() == "near" and operator != "NEAR":
        raise InputError('this could be an operator or a word; write NEAR1, or "near" in quotes')
    text = operator.lower()
    if text.startswith("prox") and not re.fullmatch(r"prox(/ordered)?/distance<=?\d+(/ordered)?", text):
        raise InputError("only prox/distance<N is supported, with or without /ordered")
    distance = int(re.sub(r"\D", "", text)[:9] or 1) + ("<=" in text)
    if not 1 <= distance <= MAX_DISTANCE:
        raise InputError(f"the distance must be 1 to {MAX_DISTANCE}")
    return distance, text.startswith("adj") or "ordered" in text


def _proximity(operands: list[Node], reaches: list[tuple[int, bool]], fields: Fields) -> Node:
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
        return _joined(Or, [Phrase(fields, run) for run in sides[0]])
    return _joined(
        And, [Near(fields, *pair, *link) for pair, link in zip(pairwise(sides), links, strict=True)]
    )


def _phrases(node: Node) -> list[Phrase]:
    parts = node.parts if isinstance(node, Or) else (node,)
    phrases = [part for part in parts if isinstance(part, Phrase)]
    if len(phrases) < len(parts):
        raise InputError(f"proximity takes words, phrases and an OR of those, not {node}")
    return phrases


def _runs(phrases: list[Phrase]) -> tuple[Run, ...]:
    """Single words share one slot, which the engines match in one pass."""
    single = tuple(word for phrase in phrases if len(phrase.run) == 1 for word in phrase.run[0])
    return (*([(single,)] if single else []), *(phrase.run for phrase in phrases if len(phrase.run) > 1))
