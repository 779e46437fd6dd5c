"""Turning a ranking into the result that users read."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Literal

from indexer.prefilter.terms import terms
from indexer.records.art import Art
from indexer.records.numbers import without_kind
from indexer.records.patent import Citation, Patent
from indexer.records.pieces import Piece
from indexer.stores.protocol import Store
from plugin_api.api.search import (
    Group,
    Hit,
    Member,
    Passage,
    PieceCount,
    Read,
    Reference,
    Scores,
    SearchResult,
)
from plugin_api.search.candidates import Entry
from plugin_api.search.passages import Marker, excerpt, location
from plugin_api.search.pipeline import Search
from plugin_api.search.reranking import Ranking
from plugin_api.search.subject import describe_subject
from plugin_api.search.texts import BATCH
from reranker.ranking.bm25 import best_first, bm25
from reranker.ranking.examination import Evidence

PASSAGES = 3
HITS_FOR_GROUPS = 20
_NOTES: dict[Read, str] = {
    "abstract and claims": "The record has no description: only its abstract and claims can be assessed.",
    "title only": "Not assessed: the record has only a title.",
    "another language": "Not assessed: the text is not in English.",
}


def reference(record: Patent, read: Read, art: Art | None) -> Reference:
    read = read if record.english or read == "title only" else "another language"
    as_other = art and art.publication and art.publication != record.id
    return Reference(
        id=record.id,
        title=record.title,
        applicants=record.applicants,
        published=record.published,
        filed=record.filed,
        priority=record.priority,
        art=art.label if art else None,
        art_note=art.note if art else None,
        published_as=Member(id=art.publication or "", published=art.day, art=art.label)
        if art and as_other
        else None,
        read=read,
        note=_NOTES.get(read),
    )


def scores_of(evidence: Evidence, lexical: float) -> Scores:
    return Scores.model_validate(vars(evidence) | {"lexical": lexical})


def best_pieces(probabilities: Mapping[int, float], pieces: Sequence[Piece]) -> list[int]:
    """The indexes of the pieces read, best first. The record may have been replaced by a shorter one."""
    return sorted((i for i in probabilities if i < len(pieces)), key=lambda i: (-probabilities[i], i))


class Results:
    """Builds each result of one search, reading a hit's text only once."""

    def __init__(self, search: Search, store: Store) -> None:
        self._search, self._request, self._target = search, search.request, search.target
        self._claim = search.target.claim.text if search.target.claim else None
        self._marker = Marker(self._claim, search.pool.filters.keywords)
        self._subject = describe_subject(search.target, store)
        self._by_words = lru_cache(BATCH)(self._best_by_words)

    def build(self, ranking: Ranking) -> SearchResult:
        request, pool = self._request, self._search.pool
        page = ranking.evidence[request.offset : request.offset + request.top]
        hits = []
        for start in range(0, len(page), BATCH):
            batch = page[start : start + BATCH]
            pieces = self._search.texts.pieces(e.key for e in batch if pool.entries[e.key].readable)
            for rank, evidence in enumerate(batch, request.offset + start + 1):
                hits.append(
                    self._hit(rank, pool.entries[evidence.key], evidence, pieces.get(evidence.key, []))
                )
        return SearchResult(
            matched=pool.matched,
            candidates=len(pool.entries),
            reranked=sum(bool(evidence.probabilities) for evidence in ranking.evidence),
            pairs=ranking.pairs,
            budget=self._search.budget,
            model=self._search.model,
            query=str(pool.filters.keywords) if pool.filters.keywords else None,
            filters=_filters_in_words(self._search),
            claim=self._target.searched_claim(),
            before=pool.filters.before,
            patent=self._subject,
            unclassified=pool.unclassified,
            not_in_store=pool.not_in_store,
            main_groups=_main_groups(
                [pool.entries[e.key].record for e in ranking.evidence[:HITS_FOR_GROUPS]]
            ),
            warnings=pool.warnings,
            final=ranking.final,
            hits=hits,
        )

    def _hit(self, rank: int, entry: Entry, evidence: Evidence, pieces: Sequence[Piece]) -> Hit:
        record, probabilities = entry.record, evidence.probabilities
        return Hit(
            **dict(reference(record, entry.candidate.read, entry.art)),
            rank=rank,
            abstract=record.abstract,
            ipc=record.ipc,
            cpc=record.cpc,
            score=evidence.score(self._request.score) if evidence.signals else entry.lexical,
            scores=scores_of(evidence, entry.lexical),
            pieces=PieceCount(scored=len(probabilities), total=entry.candidate.pieces),
            passages=self._passages(pieces, probabilities),
            strip=[(index, round(p, 3)) for index, p in sorted(probabilities.items())],
            family=[
                Member(
                    id=other.record.id, published=other.record.published, art=other.art and other.art.label
                )
                for other in entry.relatives
            ],
            cited=self._citation(entry),
        )

    def _passages(self, pieces: Sequence[Piece], probabilities: Mapping[int, float]) -> list[Passage]:
        return [
            Passage(
                paragraph=pieces[i].paragraph,
                text=pieces[i].text,
                probability=probabilities.get(i),
                location=location(pieces[i].section, pieces[i].numbers, pieces[i].text),
                piece=i,
                excerpt=excerpt(pieces[i].text, matches),
                matches=matches,
            )
            for i in best_pieces(probabilities, pieces)[:PASSAGES]
            or self._by_words(tuple(piece.text for piece in pieces))
            for matches in [self._marker.matches(pieces[i].text)]
        ]

    def _best_by_words(self, texts: tuple[str, ...]) -> list[int]:
        claim = self._claim
        scores = (
            bm25(claim, texts, terms) if claim and texts else [len(self._marker.matches(t)) for t in texts]
        )
        return best_first(scores)[:1] if any(scores) else []

    @cached_property
    def _citations(self) -> dict[str, Citation]:
        patent = self._target.patent
        return {without_kind(citation.id): citation for citation in (patent.citations if patent else ())}

    def _citation(self, entry: Entry) -> Citation | None:
        if not self._citations:
            return None
        records = [entry.record, *entry.family]
        ids = (id for record in records for id in (record.id, *(other.id for other in record.also_published)))
        return next(filter(None, (self._citations.get(without_kind(id)) for id in ids)), None)


def _filters_in_words(search: Search) -> list[str]:
    request, patent = search.request, search.target.patent
    named = {
        "IPC": " or ".join(request.ipc),
        "CPC": " or ".join(request.cpc),
        "published before" if request.published_only else "before": search.pool.filters.before,
        "added since": request.added_since,
        "within": request.within is not None and f"a list of {len(request.within):,}",
        "like": ", ".join(request.like),
        "without": ", ".join(request.exclude),
        "without the family of": patent and patent.id,
    }
    return [f"{name} {value}" for name, value in named.items() if value]


def _main_groups(records: Sequence[Patent], most: int = 5) -> list[Group]:
    scheme: Literal["ipc", "cpc"] = "cpc" if any(record.cpc for record in records) else "ipc"
    counts: Counter[str] = Counter()
    for record in records:
        codes = (record.cpc if scheme == "cpc" else None) or record.ipc
        counts.update(list(dict.fromkeys(f"{code.partition('/')[0]}/00" for code in codes if "/" in code)))
    return [Group(scheme=scheme, code=code, hits=hits) for code, hits in counts.most_common(most)]
