"""Ranking documents that the caller has already found: texts that they send, or stored publications."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b

from indexer.errors import NotFoundError
from indexer.prefilter import feedback
from indexer.prefilter.terms import claim_terms, terms
from indexer.records.language import foreign_language
from indexer.records.patent import Patent
from indexer.records.pieces import MAX_WORDS
from indexer.stores.protocol import Filters
from indexer.stores.reading import StoreReader
from plugin_api.api.score import Scored, ScoredPassage, ScoreRequest, ScoreResult
from plugin_api.api.search import PieceCount
from plugin_api.context import admit, admit_search
from plugin_api.resources import Resources
from plugin_api.search import cost
from plugin_api.search.candidate import Candidate
from plugin_api.search.hits import best_pieces, scores_of
from plugin_api.search.meaning import Meanings
from plugin_api.search.method import rerank
from plugin_api.search.ordering import standings
from plugin_api.search.reading import Reading
from plugin_api.search.results import listed
from plugin_api.search.signals import with_embedding, with_words_and_date
from plugin_api.search.texts import SentTexts, StoredTexts, Texts
from reranker.ranking.bm25 import first_stage

Indexes = dict[str, list[int]]
"""Where the request holds each candidate, by its id. It may hold one several times."""


def score(request: ScoreRequest, resources: Resources) -> ScoreResult:
    reranker, language = resources.reranker, foreign_language(request.claim) or "en"

    def reading_of(texts: Texts, meanings: Meanings) -> Reading:
        return Reading(
            reranker,
            texts,
            meanings,
            request.claim,
            order_by=request.score,
            budget=request.budget,
            exhaustive=request.exhaustive,
            language=language,
        )

    if request.ids is None:
        sent = request.texts or []
        indexes = _indexes([_digest(text)] for text in sent)
        by_id = {id: sent[places[0]] for id, places in indexes.items()}
        reading = reading_of(SentTexts(by_id), Meanings(resources, None))
        admit(cost.of_texts(sent) + reading.cost(reading.pieces_to_read(list(map(cost.usual_pieces, sent)))))
        candidates = _sent(request.claim, by_id)
    else:
        admit_search(cost.of_candidates(len(request.ids)))
        candidates, indexes = _stored(request.claim, request.ids, resources.store)
        texts = StoredTexts(resources.store)
        reading = reading_of(texts, Meanings(resources, texts))
        admit(reading.cost(reading.pieces_to_read([candidate.pieces for candidate in candidates])))
    # Ties go by content, so that the order of the request cannot change who gets the budget.
    candidates.sort(key=lambda candidate: (-candidate.lexical, candidate.id))
    candidates = rerank(with_words_and_date(with_embedding(candidates, reading), language), reading)

    results = [
        _scored(candidate, index, value, reading.texts, request.passages)
        for candidate, value in zip(candidates, standings(candidates, request.score), strict=True)
        for index in indexes[candidate.id]
    ]
    return ScoreResult(
        model=reranker.name,
        reranked=sum(len(indexes[candidate.id]) for candidate in candidates if candidate.probabilities),
        pairs=sum(candidate.pairs for candidate in candidates),
        results=sorted(results, key=lambda result: -result.score),
    )


def _indexes(ids_at_each_index: Iterable[Sequence[str]]) -> Indexes:
    indexes: Indexes = {}
    for index, ids in enumerate(ids_at_each_index):
        for id in ids:
            indexes.setdefault(id, []).append(index)
    return indexes


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=16).hexdigest()


def _sent(claim: str, texts: dict[str, str]) -> list[Candidate]:
    """A text's opening is taken for its title and abstract."""
    openings = [" ".join(text[: MAX_WORDS * 20].split()[:MAX_WORDS]) for text in texts.values()]
    scores = first_stage(claim, list(texts.values()), openings, terms)
    records = [
        Patent.model_construct(id=id, abstract=opening, language=foreign_language(opening))
        for id, opening in zip(texts, openings, strict=True)
    ]
    return [
        Candidate(record, lexical, cost.usual_pieces(text.strip()), bool(record.abstract) and record.english)
        for record, text, lexical in zip(records, texts.values(), scores, strict=True)
    ]


def _stored(claim: str, ids: Sequence[str], store: StoreReader) -> tuple[list[Candidate], Indexes]:
    resolved = store.resolve(ids)
    if absent := [id for id in ids if id not in resolved]:
        raise NotFoundError(f"Not in the store: {listed(absent, 10)}.")
    indexes = _indexes(resolved[id] for id in ids)
    words = claim_terms(claim)
    if words:
        words = feedback.with_feedback(words, store.matches(words, Filters(), feedback.RECORDS).heads)
    # One that shares no word with the claim is found too, since it is asked for by its id.
    heads = store.matches(words or None, Filters(within=tuple(indexes)), None).heads
    return [Candidate.of(head) for head in heads if head.record.id in indexes], indexes


def _scored(candidate: Candidate, index: int, value: float, texts: Texts, passages: int) -> Scored:
    read = candidate.probabilities
    pieces = texts.pieces([candidate.id])[candidate.id] if read and passages else []
    return Scored(
        index=index,
        id=candidate.id if texts.stored else None,
        score=value if candidate.record.summary or read else 0.0,
        scores=scores_of(candidate),
        pieces=PieceCount(scored=len(read), total=texts.count(candidate)) if read or texts.stored else None,
        passages=[
            ScoredPassage(paragraph=pieces[i].paragraph, text=pieces[i].text, probability=read[i])
            for i in best_pieces(read, pieces)[:passages]
        ],
    )
