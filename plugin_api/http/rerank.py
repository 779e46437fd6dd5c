"""Other tools' rerank formats, and our own. A field that isn't declared here is ignored.

That includes every token limit (`max_tokens_per_doc`, `max_chunks_per_doc`, `truncate`): clients send one
by default, and obeying it would score only a patent's opening.
"""

from typing import Annotated, Any, Self, cast

from pydantic import AfterValidator, BaseModel, Field, model_validator

from plugin_api.api.score import MAX_DOCUMENTS, Scored, ScoreRequest, ScoreResult
from plugin_api.api.search import TypedClaim
from plugin_api.http.routes import CLAIM, TEXTS, Routes, example
from plugin_api.search import scoring
from plugin_api.searcher import Searcher
from reranker.ranking.scores import Score, log_odds

router = Routes()

_Documents = Annotated[list[str], Field(max_length=MAX_DOCUMENTS)]
# OpenSearch's connector throws on a number of more than 18 characters. Tiny scores keep their order.
Rounded = Annotated[float, AfterValidator(lambda score: float(f"{score:.9g}"))]


class _RerankRequest(BaseModel):
    query: TypedClaim
    model: str | None = Field(None, description="`label`, `sigmoid` or `best`; any other name is `fused`.")

    @property
    def score(self) -> Score:
        name = (self.model or "").strip().lower()
        return cast(Score, name) if name in ("label", "sigmoid", "best") else "fused"


class CohereV1Request(_RerankRequest):
    documents: list[str | dict[str, Any]] = Field(max_length=MAX_DOCUMENTS)
    top_n: int | None = Field(None, ge=1)
    rank_fields: list[str] | None = Field(
        None,
        max_length=100,
        description="The fields or dotted paths to read. By default `text`, or else every field.",
    )
    return_documents: bool | None = None

    @model_validator(mode="after")
    def _fields_exist(self) -> Self:
        objects = [document for document in self.documents if isinstance(document, dict)]
        if self.rank_fields and objects and not any(_at(objects, path) for path in self.rank_fields):
            raise ValueError("No document has any of the rank_fields.")
        return self

    def texts(self) -> list[str]:
        return [
            d if isinstance(d, str) else _text([_at(d, f) for f in self._fields_of(d)])
            for d in self.documents
        ]

    def _fields_of(self, document: dict[str, Any]) -> list[str]:
        return list(dict.fromkeys(self.rank_fields or (["text"] if "text" in document else document)))


class CohereV2Request(_RerankRequest):
    documents: _Documents
    top_n: int | None = Field(None, ge=1)


class TeiRequest(_RerankRequest):
    texts: _Documents
    raw_scores: bool | None = Field(None, description="Give the logit of each score.")
    return_text: bool | None = None


class CohereDocument(BaseModel):
    text: str


class CohereResult(BaseModel):
    index: int
    relevance_score: Annotated[Rounded, Field(ge=0, le=1)]
    document: CohereDocument | None = None


class CohereMeta(BaseModel):
    """Nothing is billed, but some clients read this without looking whether it is there."""

    api_version: dict[str, str]
    billed_units: dict[str, int] = {"search_units": 0}


class CohereV2Reply(BaseModel):
    results: list[CohereResult]
    meta: CohereMeta


class JinaUsage(BaseModel):
    total_tokens: int = Field(description="Counted as words: most of a long text is never tokenised.")


class CohereV1Reply(CohereV2Reply):
    model: str
    usage: JinaUsage


class TeiRank(BaseModel):
    index: int
    score: Rounded
    text: str | None = None


# Elasticsearch's parsers throw on a null inside a result, hence `exclude_none` on the three formats.
@router.job("/v1/rerank", response_model_exclude_none=True)
def rerank_v1(
    body: Annotated[CohereV1Request, example(query=CLAIM, documents=TEXTS)], searcher: Searcher
) -> CohereV1Reply:
    """Cohere's v1 format, which is also Jina's. The query is the claim; a document may be a whole patent."""
    texts = body.texts()
    results = [
        CohereResult(
            index=one.index,
            relevance_score=one.score,
            document=CohereDocument(text=texts[one.index]) if body.return_documents else None,
        )
        for one in _ranked(body, texts, searcher)[: body.top_n]
    ]
    return CohereV1Reply(
        results=results,
        meta=CohereMeta(api_version={"version": "1"}),
        model=body.score,
        usage=JinaUsage(total_tokens=sum(len(text.split()) for text in (body.query, *texts))),
    )


@router.job("/v2/rerank", response_model_exclude_none=True)
def rerank_v2(
    body: Annotated[CohereV2Request, example(query=CLAIM, documents=TEXTS)], searcher: Searcher
) -> CohereV2Reply:
    """Cohere's v2 format."""
    ranked = _ranked(body, body.documents, searcher)[: body.top_n]
    results = [CohereResult(index=one.index, relevance_score=one.score) for one in ranked]
    return CohereV2Reply(results=results, meta=CohereMeta(api_version={"version": "2"}))


@router.job("/rerank", response_model_exclude_none=True)
def rerank_tei(
    body: Annotated[TeiRequest, example(query=CLAIM, texts=TEXTS)], searcher: Searcher
) -> list[TeiRank]:
    """The format of Hugging Face's Text Embeddings Inference."""
    return [
        TeiRank(
            index=one.index,
            score=log_odds(one.score) if body.raw_scores else one.score,
            text=body.texts[one.index] if body.return_text else None,
        )
        for one in _ranked(body, body.texts, searcher)
    ]


@router.job("/v1/score", waits=lambda body: body.exhaustive)
def score(
    body: Annotated[ScoreRequest, example(claim=CLAIM, texts=TEXTS)], searcher: Searcher
) -> ScoreResult:
    """Rerank texts or stored publications, with all scores and the passages behind them."""
    return scoring.score(body, searcher)


def _ranked(body: _RerankRequest, texts: list[str], searcher: Searcher) -> list[Scored]:
    return searcher.score(body.query, texts, score=body.score, passages=0).results


def _at(value: object, path: str) -> list[object]:
    """What a dotted path leads to, through any lists. As in Elasticsearch, a name may hold dots itself."""
    if isinstance(value, list):
        return [found for item in value for found in _at(item, path)]
    if not isinstance(value, dict):
        return []
    if path in value:
        return [value[path]]
    parents = [name for name in value if path.startswith(f"{name}.")]
    return [found for name in parents for found in _at(value[name], path.removeprefix(f"{name}."))]


def _text(value: object) -> str:
    """The strings in a field, which may hold a list of claims or of paragraphs."""
    if isinstance(value, dict | list):
        return "\n\n".join(filter(None, map(_text, value.values() if isinstance(value, dict) else value)))
    return value if isinstance(value, str) else ""
