"""A document as a hit shows it: how to cite it, why it is there, and its best passages."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property, partial

from indexer.records.art import Art
from indexer.records.numbers import without_kind
from indexer.records.patent import Citation, Patent
from indexer.records.pieces import Piece
from indexer.stores.protocol import Stored
from plugin_api.api.search import (
    Hit,
    Member,
    Passage,
    PieceCount,
    Read,
    Reference,
    Scores,
)
from plugin_api.search.entries import Entry
from plugin_api.search.links import links
from plugin_api.search.ordering import Place
from plugin_api.search.passages import Marker, piece_location
from plugin_api.search.pipeline import Search
from plugin_api.search.texts import BATCH
from reranker.ranking.examination import Evidence

PASSAGES = 3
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


class HitWriter:
    """Writes the hits of one search, however often it is refined."""

    def __init__(self, search: Search) -> None:
        self._request, self._subject, self._texts = search.request, search.subject, search.texts
        self._marker = cache(partial(Marker, keywords=search.filters.keywords))
        self._by_words: dict[tuple[str, str | None], list[int]] = {}

    def page(self, search: Search) -> list[Hit]:
        offset = self._request.offset
        page, hits = search.order[offset : self._request.page_end], []
        for start in range(0, len(page), BATCH):
            batch = page[start : start + BATCH]
            stored = self._texts.records(place.entry.record.id for place in batch if place.entry.readable)
            for rank, place in enumerate(batch, offset + start + 1):
                hits.append(self._hit(rank, place, stored.get(place.entry.record.id), bool(search.model)))
        return hits

    def _hit(self, rank: int, place: Place, stored: Stored | None, reranked: bool) -> Hit:
        entry, evidence, record = place.entry, place.evidence, place.entry.record
        return Hit(
            **dict(reference(record, entry.candidate.read, entry.art)),
            rank=rank,
            match=evidence.match,
            reasons=[*self._found_by(entry), *place.reasons],
            claim_number=place.claim.number if place.claim and self._subject.numbered else None,
            inventors=record.inventors,
            links=links(record.id),
            abstract=record.abstract,
            ipc=record.ipc,
            cpc=record.cpc,
            score=evidence.score(self._request.score) if reranked else entry.lexical,
            scores=scores_of(evidence, entry.lexical),
            pieces=PieceCount(scored=len(evidence.probabilities), total=entry.candidate.pieces),
            passages=self._passages(place, stored) if stored else [],
            strip=[(index, round(p, 3)) for index, p in sorted(evidence.probabilities.items())],
            family=[
                Member(
                    id=other.record.id, published=other.record.published, art=other.art and other.art.label
                )
                for other in entry.relatives
            ],
            cited=self._citation(entry),
        )

    def _found_by(self, entry: Entry) -> Iterator[str]:
        if self._request.query:
            yield "matches the keywords"
        if self._subject.claims and entry.lexical:
            yield "shares words with the " + ("claim" if self._subject.numbered else "abstract")
        elif self._request.within is not None:
            yield "on your list"

    def _passages(self, place: Place, stored: Stored) -> list[Passage]:
        claim = place.claim or self._subject.claim
        marker, probabilities, pieces = (
            self._marker(claim.text if claim else None),
            place.evidence.probabilities,
            stored.pieces,
        )
        best = best_pieces(probabilities, pieces)[:PASSAGES]
        if not best and (key := (stored.patent.id, marker.claim)) not in self._by_words:
            self._by_words[key] = marker.best([piece.text for piece in pieces])
        return [
            Passage(
                paragraph=pieces[i].paragraph,
                text=pieces[i].text,
                probability=probabilities.get(i),
                location=piece_location(stored.patent, pieces[i]),
                piece=i,
                excerpt=marker.excerpt(pieces[i].text),
                matches=marker.matches(pieces[i].text),
            )
            for i in best or self._by_words[key]
            if i < len(pieces)
        ]

    @cached_property
    def _citations(self) -> dict[str, Citation]:
        patent = self._subject.patent
        return {without_kind(citation.id): citation for citation in (patent.citations if patent else ())}

    def _citation(self, entry: Entry) -> Citation | None:
        if not self._citations:
            return None
        records = [entry.record, *entry.family]
        ids = (id for record in records for id in (record.id, *(other.id for other in record.also_published)))
        return next(filter(None, (self._citations.get(without_kind(id)) for id in ids)), None)
