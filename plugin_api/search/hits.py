"""Turning a ranking into the result that users read."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Literal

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
    SearchRequest,
    SearchResult,
)
from plugin_api.search.candidates import Entry, Scope
from plugin_api.search.passages import Marker, excerpt, location
from plugin_api.search.subject import describe_subject
from reranker.ranking.lexical import best_first, bm25

if TYPE_CHECKING:
    from reranker.ranking.reranker import Evidence, Ranking

PASSAGES = 3
HITS_FOR_GROUPS = 20
_BATCH = 50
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


class Results:
    """Builds each result of one search, reading a hit's text only once."""

    def __init__(
        self,
        request: SearchRequest,
        scope: Scope,
        store: Store,
        model: str | None = None,
        budget: int | None = None,
    ) -> None:
        """With no model, the keyword order is the final one."""
        self._model, self._budget = model, budget
        self._request, self._scope, self._store = request, scope, store
        self._marker = Marker(scope.claim, scope.filters.keywords)
        self._subject = describe_subject(scope.target, store)
        self._shown: dict[str, list[Piece]] = {}
        self._by_words = lru_cache(_BATCH)(self._best_by_words)

    def build(self, ranking: "Ranking | None") -> SearchResult:
        request, scope = self._request, self._scope
        order = ranking.order(request.score) if ranking else range(len(scope.entries))
        page = order[request.offset : request.offset + request.top]
        hits = []
        for start in range(0, len(page), _BATCH):
            batch = page[start : start + _BATCH]
            self._read([scope.entries[i] for i in batch])
            for rank, i in enumerate(batch, request.offset + start + 1):
                hits.append(self._hit(rank, scope.entries[i], ranking.evidence[i] if ranking else None))
        return SearchResult(
            matched=scope.matched,
            candidates=len(scope.entries),
            reranked=sum(bool(evidence.probabilities) for evidence in ranking.evidence) if ranking else 0,
            pairs=ranking.pairs if ranking else 0,
            budget=self._budget,
            model=self._model,
            query=str(scope.filters.keywords) if scope.filters.keywords else None,
            filters=_filters_in_words(request, scope),
            claim=scope.target.searched_claim(),
            before=scope.filters.before,
            patent=self._subject,
            unclassified=scope.unclassified,
            not_in_store=scope.not_in_store,
            main_groups=_main_groups([scope.entries[i].record for i in order[:HITS_FOR_GROUPS]]),
            warnings=scope.warnings,
            final=ranking.final if ranking else not self._model,
            hits=hits,
        )

    def _read(self, entries: Sequence[Entry]) -> None:
        ids = [entry.record.id for entry in entries if entry.readable]
        self._shown = {id: self._shown[id] for id in ids if id in self._shown}
        if unread := [id for id in ids if id not in self._shown]:
            self._shown |= {id: stored.pieces for id, stored in self._store.get(unread).items()}

    def _hit(self, rank: int, entry: Entry, evidence: "Evidence | None") -> Hit:
        record = entry.record
        probabilities = evidence.probabilities if evidence else {}
        names = ("fused", "label", "sigmoid", "best", "embedding")
        scores = Scores(lexical=entry.lexical, **{name: getattr(evidence, name, None) for name in names})
        return Hit(
            **dict(reference(record, entry.candidate.read, entry.art)),
            rank=rank,
            abstract=record.abstract,
            ipc=record.ipc,
            cpc=record.cpc,
            score=getattr(scores, self._request.score) if evidence else scores.lexical,
            scores=scores,
            pieces=PieceCount(scored=len(probabilities), total=entry.candidate.pieces),
            passages=self._passages(self._shown.get(record.id, []), probabilities),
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
        # The record may have been replaced by a shorter one since the model read it.
        best = sorted((i for i in probabilities if i < len(pieces)), key=lambda i: (-probabilities[i], i))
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
            for i in best[:PASSAGES] or self._by_words(tuple(piece.text for piece in pieces))
            for matches in [self._marker.matches(pieces[i].text)]
        ]

    def _best_by_words(self, texts: tuple[str, ...]) -> list[int]:
        claim = self._scope.claim
        scores = bm25(claim, texts) if claim and texts else [len(self._marker.matches(t)) for t in texts]
        return best_first(scores)[:1] if any(scores) else []

    @cached_property
    def _citations(self) -> dict[str, Citation]:
        patent = self._scope.target.patent
        return {without_kind(citation.id): citation for citation in (patent.citations if patent else ())}

    def _citation(self, entry: Entry) -> Citation | None:
        if not self._citations:
            return None
        records = [entry.record, *entry.family]
        ids = (id for record in records for id in (record.id, *(other.id for other in record.also_published)))
        return next(filter(None, (self._citations.get(without_kind(id)) for id in ids)), None)


def _filters_in_words(request: SearchRequest, scope: Scope) -> list[str]:
    named = {
        "IPC": " or ".join(request.ipc),
        "CPC": " or ".join(request.cpc),
        "published before" if request.published_only else "before": scope.filters.before,
        "added since": request.added_since,
        "within": request.within is not None and f"a list of {len(request.within):,}",
        "like": ", ".join(request.like),
        "without": ", ".join(request.exclude),
        "without the family of": scope.target.patent and scope.target.patent.id,
    }
    return [f"{name} {value}" for name, value in named.items() if value]


def _main_groups(records: Sequence[Patent], most: int = 5) -> list[Group]:
    scheme: Literal["ipc", "cpc"] = "cpc" if any(record.cpc for record in records) else "ipc"
    counts: Counter[str] = Counter()
    for record in records:
        codes = (record.cpc if scheme == "cpc" else None) or record.ipc
        counts.update(list(dict.fromkeys(f"{code.partition('/')[0]}/00" for code in codes if "/" in code)))
    return [Group(scheme=scheme, code=code, hits=hits) for code, hits in counts.most_common(most)]
