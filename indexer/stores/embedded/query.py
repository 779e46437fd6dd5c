"""The query tree in Tantivy's terms."""

from collections.abc import Iterable, Iterator
from itertools import product

from tantivy import FieldType, Occur, Query, Schema

from indexer.errors import InputError
from indexer.query.tree import (
    And,
    Between,
    Classified,
    Has,
    Near,
    Node,
    Not,
    Numbered,
    Or,
    Phrase,
    Run,
    Slot,
    as_regex,
    is_truncated,
)
from indexer.stores.conditions import in_classes, numbered


def translate(node: Node, schema: Schema) -> Query:
    match node:
        case And(()):
            return Query.all_query()
        case And(parts):
            return Query.boolean_query([(Occur.Must, translate(part, schema)) for part in parts])
        case Or(parts):
            return any_of(translate(part, schema) for part in parts)
        case Not(part):
            return Query.boolean_query(
                [(Occur.Must, Query.all_query()), (Occur.MustNot, translate(part, schema))]
            )
        case Has(field, values):
            return Query.term_set_query(schema, field, values)
        case Between(field, first, last):
            return Query.range_query(schema, field, FieldType.Integer, first.toordinal(), last.toordinal())
        case Classified(scheme, code):
            return translate(in_classes(scheme, [code]), schema)
        case Numbered(id):
            return translate(numbered([id]), schema)
        case Phrase(fields, run):
            return any_of(_placed(schema, field, list(enumerate(run))) for field in fields)
        case Near(fields, left, right, distance, ordered):
            pairs = [*product(left, right), *(() if ordered else product(right, left))]
            return any_of(q for f in fields for a, b in pairs for q in _followed(schema, f, a, b, distance))


def any_of(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def _followed(schema: Schema, field: str, first: Run, second: Run, distance: int) -> Iterator[Query]:
    if len(first) == len(second) == 1:
        # Slop reaches both ways, so it is centred on a window that lies wholly after the first word.
        slop = (distance - 1) // 2
        for centre in {1 + slop, distance - slop}:
            yield _placed(schema, field, [(0, first[0]), (centre, second[0])], slop)
    else:
        for gap in range(distance):
            yield _placed(schema, field, [*enumerate(first), *enumerate(second, len(first) + gap)])


def _placed(schema: Schema, field: str, slots: list[tuple[int, Slot]], slop: int = 0) -> Query:
    if len(slots) == 1:
        return any_of(
            _pattern(schema, field, word) if is_truncated(word) else Query.term_query(schema, field, word)
            for word in slots[0][1]
        )
    if all(len(slot) == 1 and not is_truncated(slot[0]) for _, slot in slots):
        return Query.phrase_query(schema, field, [(at, slot[0]) for at, slot in slots], slop)
    choices = ([(at, regex) for regex in _regexes(schema, field, slot)] for at, slot in slots)
    return any_of(Query.regex_phrase_query(schema, field, list(words), slop) for words in product(*choices))


def _pattern(schema: Schema, field: str, word: str) -> Query:
    return Query.regex_query(schema, field, _regexes(schema, field, (word,))[0])


def _regexes(schema: Schema, field: str, slot: Slot) -> list[str]:
    """One alternation, or as few as fit Tantivy's limit of 1,000 states."""
    regex = "|".join(map(as_regex, slot))
    try:
        Query.regex_query(schema, field, regex)
    except ValueError:
        if len(slot) == 1:
            raise InputError(f"The truncation {slot[0]} is too intricate to run; use fewer marks.") from None
        half = len(slot) // 2
        return _regexes(schema, field, slot[:half]) + _regexes(schema, field, slot[half:])
    return [regex]
