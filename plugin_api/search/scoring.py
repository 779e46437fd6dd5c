"""Ranking documents that the caller has already found: texts that they send, or stored publications."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from hashlib import blake2b
from typing import TYPE_CHECKING, Annotated, Protocol, Self

from pydantic import Field, model_validator

from indexer.errors import NotFoundError
from indexer.records.pieces import MAX_WORDS, MIN_WORDS, Piece, slice_text
from indexer.stores.protocol import Filters, Store
from plugin_api.api.search import Claim, Id, Model, PieceCount, Request, Score, Scores
from plugin_api.search.searcher import Searcher
from reranker.ranking.lexical import first_stage

if TYPE_CHECKING:
    from reranker.ranking.reranker import Evidence

MAX_DOCUMENTS = 10_000


class ScoreRequest(Request):
    claim: Claim
    texts: Annotated[list[str], Field(max_length=MAX_DOCUMENTS)] | None = None
    """Each may be a whole description. Its opening is taken for its title and abstract."""
    ids: Annotated[list[Id], Field(max_length=MAX_DOCUMENTS)] | None = None
    """Stored publications. An id without a kind code gives a result for each kind that is stored."""
    score: Score = "fused"
    budget: Annotated[int, Field(ge=1, le=10**9)] | None = None
    """How many (claim, piece) pairs the model may score."""
    exhaustive: bool = False
    passages: Annotated[int, Field(ge=0, le=1000)] = 3
    """How many of each document's best passages to return."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.texts is None) == (self.ids is None):
            raise ValueError("give either texts or ids")
        if self.budget and self.exhaustive:
            raise ValueError("choose one of budget and exhaustive")
        return self


class ScoredPassage(Model):
    paragraph: str | None
    text: str
    probability: float


class Scored(Model):
    index: int
    """Its place in the request."""
    id: str | None
    score: Annotated[float, Field(ge=0, le=1)]
    """The score asked for. Where the model read nothing, a lower one that keeps the first-stage order."""
    scores: Scores
    pieces: PieceCount | None
    """Null for a text that the budget did not reach."""
    passages: list[ScoredPassage]


class ScoreResult(Model):
    model: str
    reranked: int
    """How many of the documents the model read, in whole or in part."""
    pairs: int
    results: list[Scored]
    """Best first."""


class Admit(Protocol):
    def __call__(self, pairs: int, characters: int = 0) -> None:
        """Told the size of the work before it starts; refuses by raising."""


@dataclass(frozen=True)
class _Input:
    """One distinct document, however often the request holds it."""

    key: str
    summary: str
    lexical: float
    pieces: Callable[[], list[Piece]]
    indexes: list[int]
    stored_pieces: int | None = None


def score(
    request: ScoreRequest,
    searcher: Searcher,
    cancel: threading.Event | None = None,
    admit: Admit = lambda pairs, characters=0: None,
) -> ScoreResult:
    from reranker.ranking.reranker import Document

    reranker = searcher.reranker
    budget = None if request.exhaustive else request.budget or reranker.default_budget
    passes = reranker.passes(request.claim)
    if request.ids is not None:
        inputs = _stored(request.claim, request.ids, searcher.store)
        pairs = passes * sum(given.stored_pieces or 0 for given in inputs)
        admit(reranker.load_of(min(pairs, budget or pairs), request.claim))
    else:
        texts = request.texts or []
        pairs = passes * sum(map(_usual_pieces, texts))
        admit(reranker.load_of(min(pairs, budget or pairs), request.claim), sum(map(len, texts)))
        inputs = _sent(request.claim, texts)
    # Ties go by content, so that the order of the request cannot change who gets the budget.
    inputs.sort(key=lambda given: (-given.lexical, given.key))

    def document(given: _Input) -> Document:
        return Document(given.key, given.summary, given.lexical, lambda: [p.text for p in given.pieces()])

    ranking = reranker.rank(
        request.claim, list(map(document, inputs)), budget, by=request.score, cancel=cancel
    )
    values = _values(inputs, ranking.evidence, request.score)
    return ScoreResult(
        model=reranker.name,
        reranked=sum(
            len(i.indexes) for i, e in zip(inputs, ranking.evidence, strict=True) if e.probabilities
        ),
        pairs=ranking.pairs,
        results=[
            result
            for i in sorted(ranking.order(request.score), key=lambda i: -values[i])
            for result in _results(inputs[i], ranking.evidence[i], values[i], request.passages)
        ],
    )


def _usual_pieces(text: str) -> int:
    """About how many pieces a text has, without the cost of cutting it."""
    return max(text.count(" ") // (MIN_WORDS + 25), 1) if text else 0


def _sent(claim: str, texts: Sequence[str]) -> list[_Input]:
    indexes: dict[str, list[int]] = {}
    for index, text in enumerate(texts):
        indexes.setdefault(text, []).append(index)
    openings = [" ".join(text[: MAX_WORDS * 20].split()[:MAX_WORDS]) for text in indexes]
    lexical = first_stage(claim, list(indexes), openings)
    return [
        _Input(
            blake2b(text.encode(), digest_size=16).hexdigest(), opening, x, partial(slice_text, text), places
        )
        for (text, places), opening, x in zip(indexes.items(), openings, lexical, strict=True)
    ]


def _stored(claim: str, ids: Sequence[str], store: Store) -> list[_Input]:
    resolved = store.resolve(ids)
    if absent := [id for id in ids if id not in resolved]:
        more = f" and {len(absent) - 10:,} more" if absent[10:] else ""
        raise NotFoundError(f"Not in the store: {', '.join(absent[:10])}{more}.")
    indexes: dict[str, list[int]] = {}
    for index, id in enumerate(ids):
        for stored_id in resolved[id]:
            indexes.setdefault(stored_id, []).append(index)

    found = store.candidates(claim, Filters(within=tuple(indexes)), None).candidates
    # One that shares no word with the claim is no match, but it still gets its score.
    if rest := tuple(indexes.keys() - {candidate.record.id for candidate in found}):
        found += [
            replace(c, score=0.0) for c in store.candidates(None, Filters(within=rest), None).candidates
        ]

    def pieces(id: str) -> list[Piece]:
        stored = store.get([id]).get(id)
        return stored.pieces if stored and stored.patent.english else []

    return [
        _Input(r.id, r.summary, c.score, partial(pieces, r.id), indexes[r.id], c.pieces)
        for r, c in {c.record.id: (c.record, c) for c in found if c.record.id in indexes}.values()
    ]


def _values(inputs: Sequence[_Input], evidence: Sequence["Evidence"], name: Score) -> list[float]:
    """A score from 0 to 1 for every document. Clients sort by it, so the unread stay below the read."""
    known: list[float | None] = [getattr(e, name) for e in evidence]
    floor = min((value for value in known if value is not None), default=1.0)
    values = [
        floor * (1 - (i + 1) / (len(known) + 1)) if value is None else value for i, value in enumerate(known)
    ]
    return [
        value if given.summary or e.probabilities else 0.0
        for value, given, e in zip(values, inputs, evidence, strict=True)
    ]


def _results(given: _Input, evidence: "Evidence", value: float, passages: int) -> list[Scored]:
    read = evidence.probabilities
    pieces = given.pieces() if read and passages else []
    # A stored record may have been replaced by a shorter one since the model read it.
    best = sorted((i for i in read if i < len(pieces)), key=lambda i: (-read[i], i))[:passages]
    total = evidence.total if given.stored_pieces is None else given.stored_pieces
    names = ("fused", "label", "sigmoid", "best", "embedding")
    return [
        Scored(
            index=index,
            id=None if given.stored_pieces is None else given.key,
            score=value,
            scores=Scores(lexical=given.lexical, **{name: getattr(evidence, name) for name in names}),
            pieces=None if total is None else PieceCount(scored=len(read), total=total),
            passages=[
                ScoredPassage(paragraph=pieces[i].paragraph, text=pieces[i].text, probability=read[i])
                for i in best
            ],
        )
        for index in given.indexes
    ]
