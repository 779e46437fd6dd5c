"""The query tree in Tantivy's terms."""

import re
from datetime import date

from tantivy import FieldType, Occur, Query, Schema

from indexer.query.tree import And, Between, Has, Near, Node, Not, Or, QueryPhrase, Starts
from indexer.stores.embedded.documents import as_number
from indexer.stores.embedded.proximity import any_of, words_query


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
        case Has("language", codes):  # It is kept only as the last item of a record's coverage.
            either = "|".join([*codes, *[""] * ("en" in codes)])
            return Query.regex_query(schema, "coverage", rf'.*"({either})"\]')
        case Has(field, values):
            return Query.term_set_query(schema, field, values)
        case Starts(field, ""):
            return Query.exists_query(field)
        case Starts(field, prefix):
            return Query.regex_query(schema, field, f"{re.escape(prefix)}.*")
        case Between(field, first, last):
            upper = None if last == date.max else as_number(last)
            return Query.range_query(schema, field, FieldType.Integer, as_number(first), upper)
        case QueryPhrase() | Near():
            return words_query(node, schema)
    raise TypeError(f"{node} must be resolved before it is run")
