"""What a request will cost, in pairs of usual length. Each route asks here before its large reads."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from indexer.query.cost import seconds
from indexer.query.tree import Node
from indexer.records.pieces import MIN_WORDS
from indexer.stores.protocol import Filters
from indexer.stores.reading import StoreReader
from reranker.ranking.budget import EMBEDDED_CANDIDATES

if TYPE_CHECKING:
    from reranker.ranking.reranker import Reranker

PAIRS_PER_EMBEDDING = 1.2
PAIRS_PER_CHECKED_CELL = 5
CHARACTERS_PER_PAIR = 100_000
CANDIDATES_PER_PAIR = 100
SECONDS_PER_PAIR = 0.004
FREE_CANDIDATES = 1000
"""Up to so many, the matches are fetched without being counted first."""


def of_candidates(count: int) -> float:
    """Finding so many candidates in the store, and loading their front pages."""
    return count / CANDIDATES_PER_PAIR


def of_keywords(keywords: Node | None, store: StoreReader) -> float:
    """Running the keywords over the whole store."""
    if not keywords:
        return 0
    return seconds(keywords, store.count(Filters())) / SECONDS_PER_PAIR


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
