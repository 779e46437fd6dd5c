"""Ranking documents that the caller has already found: texts that they send, or stored publications."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import TYPE_CHECKING

from indexer.errors import NotFoundError
from indexer.prefilter import feedback
from indexer.prefilter.terms import claim_terms, terms
from indexer.records.pieces import MAX_WORDS
from indexer.stores.protocol import Filters
from indexer.stores.reading import StoreReader
from plugin_api.api.score import Scored, ScoredPassage, ScoreRequest, ScoreResult
from plugin_api.api.search import PieceCount, Score
from plugin_api.context import admit
from plugin_api.search import cost
from plugin_api.search.filters import listed
from plugin_api.search.hits import best_pieces, scores_of
from plugin_api.search.reranking import Reading, rerank
from plugin_api.search.texts import SentTexts, StoredTexts, Texts
from reranker.ranking.bm25 import first_stage, scaled
from reranker.ranking.examination import Document, Evidence

if TYPE_CHECKING:
    from reranker.ranking.reranker import Reranker


@dataclass(frozen=True)
class _Given:
    """One distinct document, however often the request holds it."""

    key: str
    summary: str
    lexical: float
    readable: bool
    indexes: list[int]
    stored_pieces: int | None = None


def score(request: ScoreRequest, reranker: "Reranker", open_store: Callable[[], StoreReader]) -> ScoreResult:
    claim, sent = request.claim, request.texts or []
    budget = None if request.exhaustive else request.budget or reranker.default_budget
    reading = Reading(reranker, claim, None, budget, request.score)
    if request.ids is None:
        pieces = reading.pieces_to_read(list(map(cost.usual_pieces, sent)))
        admit(cost.of_texts(sent) + cost.of_reading(reranker, claim, None, pieces))
        inputs, texts = _sent(claim, sent)
    else:
        admit(cost.of_candidates(len(request.ids)))
        inputs, texts = _stored(claim, request.ids, open_store())
        pieces = reading.pieces_to_read([given.stored_pieces or 0 for given in inputs])
        admit(cost.of_reading(reranker, claim, None, pieces))
    # Ties go by content, so that the order of the request cannot change who gets the budget.
    by_key = {given.key: given for given in sorted(inputs, key=lambda given: (-given.lexical, given.key))}
    documents = [
        Document(given.key, given.summary, {"lexical": lexical}, given.readable)
        for given, lexical in zip(by_key.values(), scaled([g.lexical for g in by_key.values()]), strict=True)
    ]
    ranking = deque(rerank(reading, documents, texts), maxlen=1)[0]

    results = [
        result
        for evidence, value in zip(ranking.evidence, _values(ranking.evidence, request.score), strict=True)
        for result in _results(by_key[evidence.key], evidence, value, texts, request.passages)
    ]
    return ScoreResult(
        model=reranker.name,
        reranked=sum(len(by_key[e.key].indexes) for e in ranking.evidence if e.probabilities),
        pairs=ranking.pairs,
        results=sorted(results, key=lambda result: -result.score),
    )


def _sent(claim: str, texts: Sequence[str]) -> tuple[list[_Given], Texts]:
    indexes: dict[str, list[int]] = {}
    for index, text in enumerate(texts):
        indexes.setdefault(text, []).append(index)
    by_key = {blake2b(text.encode(), digest_size=16).hexdigest(): text for text in indexes}
    openings = [" ".join(text[: MAX_WORDS * 20].split()[:MAX_WORDS]) for text in indexes]
    lexical = first_stage(claim, list(indexes), openings, terms)
    inputs = [
        _Given(key, opening, x, bool(text.strip()), indexes[text])
        for (key, text), opening, x in zip(by_key.items(), openings, lexical, strict=True)
    ]
    return inputs, SentTexts(by_key)


def _stored(claim: str, ids: Sequence[str], store: StoreReader) -> tuple[list[_Given], Texts]:
    resolved = store.resolve(ids)
    if absent := [id for id in ids if id not in resolved]:
        raise NotFoundError(f"Not in the store: {listed(absent, 10)}.")
    indexes: dict[str, list[int]] = {}
    for index, id in enumerate(ids):
        for stored_id in resolved[id]:
            indexes.setdefault(stored_id, []).append(index)

    words = claim_terms(claim)
    if words:
        words = feedback.with_feedback(words, store.matches(words, Filters(), feedback.RECORDS).heads)
    # One that shares no word with the claim is found too, since it is asked for by its id.
    found = store.matches(words or None, Filters(within=tuple(indexes)), None).heads
    inputs = [
        _Given(r.id, r.summary, c.score, r.english and c.pieces > 0, indexes[r.id], c.pieces)
        for c in found
        if (r := c.record).id in indexes
    ]
    return inputs, StoredTexts(store, {c.record.id: c.pieces for c in found})


def _values(ranked: Sequence[Evidence], name: Score) -> list[float]:
    """A score from 0 to 1 for every document. Clients sort by it, so the unread stay below the read."""
    known = [evidence.score(name) for evidence in ranked]
    floor = min((value for value in known if value is not None), default=1.0)
    return [floor * (1 - (i + 1) / (len(known) + 1)) if x is None else x for i, x in enumerate(known)]


def _results(given: _Given, evidence: Evidence, value: float, texts: Texts, passages: int) -> list[Scored]:
    read = evidence.probabilities
    pieces = texts.pieces([given.key])[given.key] if read and passages else []
    total = texts.count(given.key) if read else given.stored_pieces
    return [
        Scored(
            index=index,
            id=None if given.stored_pieces is None else given.key,
            score=value if given.summary or read else 0.0,
            scores=scores_of(evidence, given.lexical),
            pieces=None if total is None else PieceCount(scored=len(read), total=total),
            passages=[
                ScoredPassage(paragraph=pieces[i].paragraph, text=pieces[i].text, probability=read[i])
                for i in best_pieces(read, pieces)[:passages]
            ],
        )
        for index in given.indexes
    ]
