"""The request and result of ranking documents that the caller has already found."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from plugin_api.api.search import Id, Model, PieceCount, Request, Scores, TypedClaim
from reranker.ranking.scores import Score

MAX_DOCUMENTS = 10_000


class ScoreRequest(Request):
    claim: TypedClaim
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
