"""The query tree in Tantivy's terms."""

from collections.abc import Iterable, Iterator
from itertools import product

from tantivy import FieldType, Occur, Query, Schema

from indexer.query.tree import (
    And,
    Between,
    Classified,
    Has,
    Near,
    Node,
    Not,
    Or,
    Phrase,
    Run,
    Slot,
    as_regex,
    is_truncated,
)
from indexer.stores.conditions import in_classes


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
        case Phrase(fields, run):
            return any_of(_placed(schema, field, list(enumerate(run))) for field in fields)
        case Near(fields, left, right, distance, ordered):
            pairs = [*product(left, right), *(() if ordered else product(right, left))]
            return any_of(q for f in fields for pair in pairs for q in _followed(schema, f, *pair, distance))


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
    plain = all(len(slot) == 1 and not is_truncated(slot[0]) for _, slot in slots)
    words: list[str | tuple[int, str]] = [(at, "|".join(map(as_regex, slot))) for at, slot in slots]
    if len(slots) > 1:
        return (Query.phrase_query if plain else Query.regex_phrase_query)(schema, field, words, slop)
    return any_of(
        Query.regex_query(schema, field, as_regex(word))
        if is_truncated(word)
        else Query.term_query(schema, field, word, "basic")
        for word in slots[0][1]
    )
