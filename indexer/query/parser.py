"""Reading keywords into the tree, or refusing them at the place of the fault."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate, islice, pairwise

from lark import Token, Tree, UnexpectedInput, UnexpectedToken

from indexer.errors import InputError
from indexer.query import Searches
from indexer.query.fields import SINGLE, Fields, between, compared, holds_words, named_fields, value
from indexer.query.grammar import GRAMMAR
from indexer.query.lookalikes import objection, search_name
from indexer.query.neighbours import misreadings
from indexer.query.proximity import proximity, reach_of
from indexer.query.tree import NAMES, SECTIONS, And, Named, Node, Not, Or, joined, leaves

MAX_CHARACTERS = 20_000
MAX_DEPTH = 30
MAX_CONDITIONS = 20_000
"""With those of the earlier searches that a query names."""

# A word processor's quotation marks and dashes. Each is replaced by one character, so that places stay true.
_TYPED = str.maketrans(
    dict.fromkeys("“”„‟«»「」″", '"') | dict.fromkeys("–−", "-") | dict.fromkeys("\ufeff\u200b", " ")
)


def parse_query(text: str, searches: Searches | None) -> Node:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The keywords are {len(text):,} characters long; the limit is {MAX_CHARACTERS:,}.")
    text = re.sub("[！-～]", lambda wide: unicodedata.normalize("NFKC", wide[0]), text).translate(_TYPED)
    if not text.strip():
        raise InputError("The keywords are empty.")
    reader = _Reader(text, searches)
    reader.check_brackets()
    try:
        tree = GRAMMAR.parse(text)
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            raise reader.fault(len(text.rstrip()), "a word is missing at the end") from None
        place = error.pos_in_stream or 0
        found = text[place:].split()[0][:20]
        hint = "; to search for it, put it in quotes" if found.isalpha() else ""
        raise reader.fault(place, f"{found} cannot stand here{hint}") from None
    reader.check_neighbours(tree)
    node = reader.clause(tree, SECTIONS)
    if any(islice(leaves(node), MAX_CONDITIONS, None)):
        raise InputError(
            f"With the searches that they name, the keywords pass {MAX_CONDITIONS:,} conditions."
        )
    return node


class _Reader:
    """Turns the parse into the tree, carrying the field from a bracket down to its words."""

    def __init__(self, text: str, searches: Searches | None) -> None:
        self.text, self.searches = text, searches

    def fault(self, place: int, cause: str) -> InputError:
        before, after = self.text[max(place - 30, 0) : place], self.text[place : place + 30]
        before = re.sub(r"^\S*\s", "… ", before) if place > 30 else before
        after = re.sub(r"\s\S*$", " …", after) if self.text[place + 30 :] else after
        around = " ".join(f"{before}▶{after}".split())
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

    def check_neighbours(self, tree: Tree[Token]) -> None:
        tokens = list(tree.scan_values(lambda _: True))
        if misreading := next(misreadings(self.text, tokens), None):
            raise self.fault(*misreading)
        operands = [token for token in tokens if token.type not in ("JOIN", "NOT", "LPAR", "RPAR")]
        is_boolean = any(token.type in ("JOIN", "NOT") for token in tokens)
        if is_boolean and all(re.fullmatch(r"\d\d?", operand) for operand in operands):
            cause = 'these look like earlier searches; in a matter write S1 AND S2, or "1" for the number'
            raise self.fault(operands[0].start_pos or 0, cause)

    def check_juxtaposed(self, left: Tree[Token], right: Tree[Token], fields: Fields) -> None:
        """Nothing between two terms means AND, but a list usually means OR."""
        if fields in SINGLE:
            raise self.fault(right.meta.start_pos, f"a record has one {fields[0]}; write OR between several")
        if "," in self.text[left.meta.end_pos - 1 : right.meta.start_pos] and not set(fields) <= set(NAMES):
            cause = "a comma is OR in some tools and AND in others; write OR or AND"
            raise self.fault(self.text.index(",", left.meta.end_pos - 1), cause)

    def check_names(self, left: Tree[Token], right: Tree[Token], first: Node, second: Node) -> None:
        """S1 beside a word with no operator may as well be a term, as in S1 protein."""
        for tree, node in ((left, first), (right, second)):
            if isinstance(node, Named) and search_name(node.name):
                cause = f'write AND beside the search {node}, or "{node}" for the word'
                raise self.fault(tree.meta.start_pos, cause)

    def clause(self, tree: Tree[Token], fields: Fields) -> Node:
        terms: list[Node] = []
        ors: list[bool] = []
        places: list[int] = []
        for before, child in pairwise([None, *tree.children]):
            if isinstance(child, Tree):
                terms.append(self.term(child, fields))
                ors.append(isinstance(before, Token) and before.lower() in ("or", "|", "||"))
                places.append((before.start_pos or 0) if isinstance(before, Token) else child.meta.start_pos)
                if isinstance(before, Tree) and not _is_negated(child):
                    self.check_juxtaposed(before, child, fields)
                    self.check_names(before, child, terms[-2], terms[-1])
        if len(set(ors[1:])) < 2:
            return joined(Or if any(ors) else And, terms)
        or_first = joined(And, [joined(Or, group) for group in _split(terms, [not o for o in ors])])
        and_first = joined(Or, [joined(And, group) for group in _split(terms, ors)])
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
                    reaches.append(reach_of(operator))
            with self.at(operators[0]):
                node = proximity(operands, reaches, fields)
        return Not(node) if _is_negated(tree) else node

    def operand(self, tree: Tree[Token], fields: Fields) -> Node:
        tokens = {child.type: child for child in tree.children if isinstance(child, Token)}
        if "PREFIX" in tokens and "SUFFIX" in tokens:
            raise self.fault(tokens["SUFFIX"].start_pos or 0, "this already has a field")
        for kind in tokens.keys() & {"PREFIX", "SUFFIX", "LIST", "COMPARISON"}:
            with self.at(tokens[kind]):
                fields = named_fields(re.split(r"[^A-Za-z,_.]", tokens[kind].strip("@."))[0])
        for child in tree.children:
            if isinstance(child, Tree):
                return self.clause(child, fields)
        token = next(tokens[kind] for kind in ("WORD", "QUOTED", "COMPARISON", "RANGE") if kind in tokens)
        with self.at(token):
            if token.type == "COMPARISON":
                return compared(fields[0], re.findall(r'([<>]=?)\s*"?([^<>"]*[^<>"\s])', token))
            if token.type == "RANGE":
                first, _, last = token[1:-1].split()
                return between(fields[0], first, last)
            if token.type == "WORD":
                return self.unquoted(token, fields, has_field=len(tokens) > 1)
            text = token.strip('"')
            relation = tokens.get("LIST", "x within").split()[1].lower()
            if relation == "within" or not (listed := text.replace(",", " ").split()):
                return value(fields, text)
            return joined(And if relation == "all" else Or, [value(fields, one) for one in listed])

    def unquoted(self, term: str, fields: Fields, has_field: bool) -> Node:
        term = term.rstrip(",;") or term
        if not holds_words(fields):
            return value(fields, term)
        in_a_field = has_field or fields != SECTIONS
        if (name := search_name(term)) and in_a_field and self.searches and self.searches(name):
            raise InputError(f'a search cannot be given a field. For the word, write "{term}"')
        if name and (term[0] == "#" or not in_a_field):
            return self.earlier_search(term, name)
        if cause := objection(term):
            raise InputError(cause)
        if re.fullmatch(r"[^\W\d_]+_[^\W\d_]+[*$?]?", term):  # Orbit's "as one word or as two"
            return Or((value(fields, term), value(fields, term.replace("_", ""))))
        return value(fields, term)

    def earlier_search(self, term: str, name: str) -> Node:
        as_word = f'For the word, write "{term.lstrip("#")}"'
        if not self.searches:
            raise InputError(f"{term} looks like an earlier search, which only a matter has. {as_word}")
        if term[0] not in "Ss":
            raise InputError(f"{term} looks like an earlier search; write {name}. {as_word}")
        if not (earlier := self.searches(name)):
            raise InputError(f"this matter has no search {name}. {as_word}")
        return Named((earlier,), name)


def _is_negated(term: Tree[Token]) -> bool:
    return isinstance(term.children[0], Token)


def _split(terms: list[Node], starts: list[bool]) -> list[list[Node]]:
    groups: dict[int, list[Node]] = {}
    for group, term in zip(accumulate(starts), terms, strict=True):
        groups.setdefault(group, []).append(term)
    return list(groups.values())
