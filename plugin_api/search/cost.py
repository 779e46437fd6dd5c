"""What a request will cost: the models' work in pairs of usual length, and the store's in seconds."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from indexer.query.cost import full_texts, seconds
from indexer.query.tree import Node
from indexer.records.pieces import MIN_WORDS
from indexer.stores.protocol import Filters
from indexer.stores.reading import StoreReader
from plugin_api.context import admit_search
from reranker.ranking.budget import EMBEDDED_CANDIDATES

if TYPE_CHECKING:
    from reranker.ranking.reranker import Reranker

PAIRS_PER_EMBEDDING = 1.2
PAIRS_PER_CHECKED_CELL = 5
CHARACTERS_PER_PAIR = 100_000
ORDERING_SECONDS, CLAIM_SECONDS = 5e-8, 1e-6
"""For each record in the store, as `benchmarks.growth` shows them."""
FREE_SECONDS = 1
"""Keywords that cannot cost more are run without being counted first."""
CANDIDATE_SECONDS = 4e-4
SKIPPING_SECONDS = 4e-5
FREE_CANDIDATES = 1000
"""Up to so many, the matches are fetched without being counted first."""


def of_candidates(count: int) -> float:
    """Seconds to find so many candidates in the store, and to load their front pages."""
    return count * CANDIDATE_SECONDS


def of_skipping(count: int) -> float:
    """Seconds to list so many matches with their families."""
    return count * SKIPPING_SECONDS


def of_matching(claims: int, keywords: Node | None, store: StoreReader) -> float:
    """Seconds to run so many claims and the keywords over the whole store."""
    extent = store.extent()
    ordering = extent.records / extent.shards * (ORDERING_SECONDS + claims * CLAIM_SECONDS)
    if not keywords:
        return ordering
    texts = full_texts(extent.records, extent.pieces) / extent.shards
    if (at_most := seconds(keywords, texts)) < FREE_SECONDS:
        return ordering + at_most
    # Rare words cost far less, and a large store must not refuse them. Counting them is a step too.
    admit_search(seconds(keywords, texts, lambda _: 0))
    return ordering + seconds(keywords, texts, lambda words: store.count(Filters(words)) / extent.records)


def of_texts(texts: Sequence[str]) -> float:
    """Matching the claim's words in texts that the caller sent."""
    return sum(map(len, texts)) / CHARACTERS_PER_PAIR


def of_reading(reranker: "Reranker", claim: str, limitation: str | None, pieces: int) -> float:
    """Embedding the candidates' summaries, and scoring so many pieces."""
    embeddings = min(pieces, EMBEDDED_CANDIDATES) * PAIRS_PER_EMBEDDING
    return embeddings + reranker.load_of(pieces * reranker.passes(claim, limitation), claim)


def of_cells(cells: int, pieces_each: int) -> float:
    """A quote of each piece that a chart reads is scored, and the entailment model checks some."""
    return cells * (pieces_each + PAIRS_PER_CHECKED_CELL)


def usual_pieces(text: str) -> int:
    """About how many pieces a text has, without the cost of cutting it."""
    return max(text.count(" ") // (MIN_WORDS + 25), 1) if text else 0
