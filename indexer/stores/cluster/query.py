"""The query tree in the query language that Elasticsearch and OpenSearch share."""

from dataclasses import dataclass
from itertools import product
from string import ascii_lowercase
from typing import Any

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

Json = dict[str, Any]

_MAX_TERMS = 65_536
_OPENSEARCH_EXPANSIONS = 1024


@dataclass(frozen=True)
class Translator:
    opensearch: bool
    split: bool = False
    """Cut each truncation in a phrase by its next letter; the limit on expansions is for each part."""

    def query(self, node: Node) -> Json:
        match node:
            case And(parts):
                return {"bool": {"filter": [self.query(part) for part in parts] or {"match_all": {}}}}
            case Or(parts):
                return _any_of([self.query(part) for part in _with_words_pooled(parts)])
            case Not(part):
                return {"bool": {"must_not": self.query(part)}}
            case Has(field, values):
                starts = range(0, len(values), _MAX_TERMS)
                return _any_of([{"terms": {field: values[start : start + _MAX_TERMS]}} for start in starts])
            case Between(field, first, last):
                return {"range": {field: {"gte": first.toordinal(), "lte": last.toordinal()}}}
            case Classified(scheme, code):
                return self.query(in_classes(scheme, [code]))
            case Numbered(id):
                return self.query(numbered([id]))
            case Phrase(fields, (slot,)):
                plain = tuple(word for word in slot if not is_truncated(word))
                patterns = [as_regex(word) for word in slot if is_truncated(word)]
                exact = [self.query(Has(field, plain)) for field in fields if plain]
                return _any_of(exact + [{"regexp": {f: pattern}} for f in fields for pattern in patterns])
            case Phrase(fields, run):
                return _any_of([{"intervals": {field: self._run(run)}} for field in fields])
            case Near(fields, left, right, distance, ordered):
                # An unordered interval would let one word fill both sides.
                pairs = [*product(left, right), *(() if ordered else product(right, left))]
                rules = [self._in_order([self._run(run) for run in pair], distance - 1) for pair in pairs]
                return _any_of([{"intervals": {field: rule}} for field in fields for rule in rules])

    def _run(self, run: Run) -> Json:
        slots = [self._slot(slot) for slot in run]
        return self._in_order(slots, 0) if len(slots) > 1 else slots[0]

    def _in_order(self, rules: list[Json], gaps: int) -> Json:
        order = {"mode": "ordered"} if self.opensearch else {"ordered": True}
        return {"all_of": {"intervals": rules, "max_gaps": gaps, **order}}

    def _slot(self, slot: Slot) -> Json:
        rules = [rule for word in slot for rule in self._word(word)]
        return {"any_of": {"intervals": rules}} if len(rules) > 1 else rules[0]

    def _word(self, word: str) -> list[Json]:
        if not is_truncated(word):
            return [{"match": {"query": word}}]
        limit = {"max_expansions": _OPENSEARCH_EXPANSIONS} if self.opensearch else {}
        if self.split and "*" in word:
            before, after = map(as_regex, word.split("*", 1))
            nexts = ["", "[^a-z].*", *(f"{letter}.*" for letter in ascii_lowercase)]
            return [{"regexp": {"pattern": before + part + after, **limit}} for part in nexts]
        if "?" in word:  # Elasticsearch has this rule from 8.16
            return [{"regexp": {"pattern": as_regex(word), **limit}}]
        return [{"wildcard": {"pattern": word.replace("#", "?"), **limit}}]


def _with_words_pooled(parts: tuple[Node, ...]) -> list[Node]:
    """Any list of synonyms then costs one of the cluster's 1,024 clauses for each field."""
    words: dict[tuple[str, ...], list[str]] = {}
    others = []
    for part in parts:
        if isinstance(part, Phrase) and len(part.run) == 1:
            words.setdefault(part.fields, []).extend(part.run[0])
        else:
            others.append(part)
    return [*(Phrase(fields, (tuple(slot),)) for fields, slot in words.items()), *others]


def _any_of(queries: list[Json]) -> Json:
    if len(queries) > 1:
        return {"bool": {"should": queries, "minimum_should_match": 1}}
    return queries[0] if queries else {"match_none": {}}
