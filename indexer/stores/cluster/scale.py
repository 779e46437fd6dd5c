"""Finding out whether a server that hides its version has the factor k1 + 1 in its BM25."""

from collections.abc import Callable, Iterable, Sequence

from indexer.stores.cluster.layout import ScoredField
from indexer.stores.protocol import Json


def observed_scale(
    fields: Sequence[ScoredField], words: Iterable[str], search: Callable[[Json], Json]
) -> bool | None:
    """It explains that factor as a boost. None if no record has a word."""
    # Unlike `bool`, `dis_max` makes no boost of two words with one stem.
    queries = [one.field.within({"match": {one.field.path: word}}, "max") for word in words for one in fields]
    body = {"query": {"dis_max": {"queries": queries}}, "explain": True, "_source": False}
    hits = search(body | {"size": 1, "terminate_after": 1})["hits"]["hits"] if queries else []
    return _has_boost(hits[0]["_explanation"]) if hits else None


def _has_boost(explanation: Json) -> bool:
    return explanation["description"] == "boost" or any(map(_has_boost, explanation.get("details", ())))
