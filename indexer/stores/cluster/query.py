"""A search in the query language that Elasticsearch and OpenSearch share."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from string import ascii_lowercase

from indexer.query.tree import (
    And,
    Between,
    Has,
    Near,
    Node,
    Not,
    Or,
    QueryPhrase,
    Side,
    Slot,
    Starts,
    WordRun,
    as_regex,
    is_truncated,
)
from indexer.stores.cluster.connection import ServerVersion
from indexer.stores.cluster.layout import NOTHING, IndexField, Layout, ScoredField, any_of
from indexer.stores.protocol import Json
from indexer.stores.reading import EngineSearch

_OPENSEARCH_EXPANSIONS = 1024


@dataclass(frozen=True)
class InOrder(QueryPhrase):
    """The words in this order, with up to `gaps` others among them."""

    gaps: int = 0


@dataclass(frozen=True)
class Translator:
    layout: Layout
    server: ServerVersion
    split: bool = False
    """Cut each truncation in a phrase by its next letter; the limit on expansions is for each part."""
    scales_bm25: bool = True

    def search(self, search: EngineSearch) -> Json:
        clauses: Json = {"filter": [self.condition(search.condition)]}
        if search.terms is not None:
            words = any_of(self._bm25(self.layout.scored, search.terms.words))
            clauses["should"] = self._bm25(self.layout.scored[:1], search.terms.feedback)
            clauses.setdefault("must" if search.needs_word else "should", []).append(words)
        if search.seed is not None:
            random = [{"random_score": {"seed": search.seed, "field": "_seq_no"}}]
            return {
                "function_score": {"query": {"bool": clauses}, "functions": random, "boost_mode": "replace"}
            }
        if search.sort == "relevance":
            return {"bool": clauses}
        # Having a date is then the only score, since an index may write 0 for none, which would sort first.
        dated = {"constant_score": {"filter": self.condition(Between("published"))}}
        return {"bool": {"filter": [{"bool": clauses}], "should": [dated]}}

    def condition(self, node: Node) -> Json:
        match node:
            case And(()):
                return {"match_all": {}}
            case And(parts):
                # A NOT takes no level of its own, since Elasticsearch allows only 30.
                wanted = [self.condition(part) for part in parts if not isinstance(part, Not)]
                unwanted = [self.condition(part.part) for part in parts if isinstance(part, Not)]
                return {"bool": {"filter": wanted, "must_not": unwanted}}
            case Or(parts):
                return any_of(self._pooled(parts))
            case Not(part):
                return {"bool": {"must_not": [self.condition(part)]}}
            case Has("language", codes) if "en" in codes:
                unnamed = self.condition(Not(Starts("language", "")))
                return any_of([self.layout.holds("language", codes), unnamed])
            case Has(field, values):
                return self.layout.holds(field, values) if values else NOTHING
            case Starts(field, prefix):
                return self.layout.starts(field, [prefix]) if prefix else self.layout.has_any(field)
            case Between(field, first, last):
                return self.layout.between(field, first, last)
            case QueryPhrase() | Near():
                return any_of(self._choices(node))
        raise TypeError(f"{node} must be resolved before it is run")

    def _bm25(self, fields: Sequence[ScoredField], weights: Mapping[str, float]) -> list[Json]:
        alike: dict[float, list[str]] = {}
        for word, weight in weights.items():
            alike.setdefault(weight, []).append(word)
        queries = []
        for scored in fields if weights else ():
            share = scored.weight / (scored.k1 + 1 if self.scales_bm25 else 1)
            matches = [
                {"match": {scored.field.path: {"query": " ".join(words), "boost": share * weight}}}
                for weight, words in alike.items()
            ]
            queries.append(scored.field.within({"bool": {"should": matches}}, "max"))
        return queries

    def _pooled(self, parts: Sequence[Node]) -> list[Json]:
        """The choices of an OR. A list of synonyms or classes takes few of the cluster's 1,024 clauses."""
        words: dict[tuple[str, ...], list[str]] = {}
        prefixes: dict[str, list[str]] = {}
        others: list[Node] = []
        for part in parts:
            if isinstance(part, QueryPhrase) and len(part.run) == 1 and part.written.isascii():
                words.setdefault(part.fields, []).extend(part.run[0])
            elif isinstance(part, Starts) and part.prefix:
                prefixes.setdefault(part.field, []).append(part.prefix)
            else:
                others.append(part)
        others += [QueryPhrase(fields, (tuple(slot),)) for fields, slot in words.items()]
        classes = [self.layout.starts(field, some) for field, some in prefixes.items()]
        return [*classes, *(query for part in others for query in self._choices(part))]

    def _choices(self, node: Node) -> list[Json]:
        """Queries of which a record must match one."""
        if not isinstance(node, QueryPhrase | Near):
            return [self.condition(node)]
        fields = ((name, self.layout.words[name]) for name in node.fields if name in self.layout.words)
        return [field.within(query) for name, field in fields for query in self._in_field(node, name, field)]

    def _in_field(self, node: QueryPhrase | Near, name: str, field: IndexField) -> list[Json]:
        if isinstance(node, Near):
            return [{"intervals": {field.path: rule}} for rule in self._rules((node,))]
        if isinstance(node, InOrder):
            return [{"intervals": {field.path: self._in_order(list(map(self._slot, node.run)), node.gaps)}}]
        if query := self.layout.phrase(node, name):
            return [query]
        if len(node.run) > 1:
            return [{"intervals": {field.path: self._run(node.run)}}]
        plain = [word for word in node.run[0] if not is_truncated(word)]
        patterns = [{"regexp": {field.path: as_regex(word)}} for word in node.run[0] if is_truncated(word)]
        return [*([{"terms": {field.path: plain}}] if plain else []), *patterns]

    def _rules(self, side: Side) -> Iterator[Json]:
        """One for each order, since an unordered interval would let one word fill both sides."""
        for one in side:
            if not isinstance(one, Near):
                yield self._run(one)
                continue
            for firsts, seconds in one.orders:
                for pair in product(self._rules(firsts), self._rules(seconds)):
                    yield self._in_order(list(pair), one.distance - 1)

    def _run(self, run: WordRun) -> Json:
        slots = [self._slot(slot) for slot in run]
        return self._in_order(slots, 0) if len(slots) > 1 else slots[0]

    def _in_order(self, rules: list[Json], gaps: int) -> Json:
        order = {"mode": "ordered"} if self.server.is_opensearch else {"ordered": True}
        return {"all_of": {"intervals": rules, "max_gaps": gaps, **order}}

    def _slot(self, slot: Slot) -> Json:
        rules = [rule for word in slot for rule in self._word(word)]
        return {"any_of": {"intervals": rules}} if len(rules) > 1 else rules[0]

    def _word(self, word: str) -> list[Json]:
        if not is_truncated(word):
            return [{"match": {"query": word}}]
        limit = {"max_expansions": _OPENSEARCH_EXPANSIONS} if self.server.is_opensearch else {}
        if self.server.has_regexp_rule and self.split and "*" in word:
            before, after = map(as_regex, word.split("*", 1))
            nexts = ["", "[^a-z].*", *(f"{letter}.*" for letter in ascii_lowercase)]
            return [{"regexp": {"pattern": before + part + after, **limit}} for part in nexts]
        if self.server.has_regexp_rule and "?" in word:
            return [{"regexp": {"pattern": as_regex(word), **limit}}]
        # A wildcard's question mark is exactly one letter, so ours is tried with one and with none.
        letters = ({"?": ("", "?"), "#": ("?",)}.get(letter, (letter,)) for letter in word)
        return [{"wildcard": {"pattern": one, **limit}} for one in sorted({*map("".join, product(*letters))})]
