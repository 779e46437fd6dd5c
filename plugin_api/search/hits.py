"""A document as a hit shows it: how to cite it, why it is there, and its best passages."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import cache, partial

from indexer.records.art import Art, art
from indexer.records.patent import Patent
from indexer.records.pieces import Piece, english_pieces
from indexer.stores.protocol import Stored
from plugin_api.api.search import Hit, Member, Passage, PieceCount, Read, Reference, Scores
from plugin_api.search.candidate import Candidate
from plugin_api.search.citations import FollowedCitations, citation_of
from plugin_api.search.concepts import Concepts
from plugin_api.search.links import links
from plugin_api.search.meaning import NEAR
from plugin_api.search.passages import Marker, piece_location
from plugin_api.search.ranking import Ranking
from plugin_api.search.search import Search
from plugin_api.search.texts import BATCH

PASSAGES = 3
_NOTES: dict[Read, str] = {
    "abstract and claims": "The record has no description: only its abstract and claims can be assessed.",
    "title only": "Not assessed: the record has only a title.",
    "another language": "Not assessed: the text is not in English.",
}
_ENGLISH_PARTS = "The text is not in English: only its English abstract or claims can be assessed."


def reference(record: Patent, read: Read, art: Art | None, *, english_parts: bool = False) -> Reference:
    """`english_parts` says that a foreign record has its abstract or its claims in English."""
    note = _NOTES.get(read)
    if not record.english and read != "title only":
        read = "abstract and claims" if english_parts else "another language"
        note = _ENGLISH_PARTS if english_parts else _NOTES[read]
    if record.abstract_from and read in ("title only", "another language"):
        note = f"{note} The abstract of {record.abstract_from} stands in to find it, and is no evidence."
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
        note=note,
    )


def scores_of(candidate: Candidate) -> Scores:
    return Scores(**candidate.scores, lexical=candidate.lexical)


def best_pieces(probabilities: Mapping[int, float], pieces: Sequence[Piece]) -> list[int]:
    """The indexes of the pieces read, best first. The record may have been replaced by a shorter one."""
    return sorted((i for i in probabilities if i < len(pieces)), key=lambda i: (-probabilities[i], i))


class HitWriter:
    """Writes the hits of one search, however often it is refined."""

    def __init__(self, search: Search) -> None:
        self._request, self._subject, self._texts = search.request, search.subject, search.texts
        self._store = search.store
        self._english_relatives: dict[str, Member | None] = {}
        self._marker = cache(partial(Marker, keywords=search.filters.keywords))
        self._concepts = cache(partial(Concepts, keywords=search.filters.keywords))
        self.citations = FollowedCitations(search)
        self._by_words: dict[tuple[str, Marker], list[int]] = {}
        """The best piece of each document that the model has not read. It is slow to find."""

    def page(self, ranking: Ranking) -> list[Hit]:
        offset = self._request.offset
        page, hits = ranking.cut(offset, self._request.page_end), []
        for start in range(0, len(page), BATCH):
            batch = page[start : start + BATCH]
            stored = self._texts.records(candidate.id for candidate in batch if candidate.readable)
            self._find_english_relatives(batch)
            for rank, candidate in enumerate(batch, offset + start + 1):
                hits.append(self._hit(rank, candidate, stored.get(candidate.id), bool(ranking.model)))
        return hits

    def _hit(self, rank: int, candidate: Candidate, stored: Stored | None, reranked: bool) -> Hit:
        record, patent = candidate.record, self._subject.patent
        passages = self._passages(candidate, stored) if stored else []
        claim = candidate.claim if candidate.claim in self._subject.claims else self._subject.claim
        excerpt = passages[0].excerpt if passages else record.abstract or record.borrowed_abstract
        return Hit(
            **dict(reference(record, candidate.read_from, candidate.art, english_parts=candidate.readable)),
            rank=rank,
            match=candidate.match,
            reasons=self._reasons(candidate),
            claim_number=candidate.claim.number if candidate.claim and self._subject.numbered else None,
            inventors=record.inventors,
            language=record.language or "en",
            english_relative=self._english_relatives.get(record.id),
            links=links(record.id),
            sheets=self._store.drawings.count(record.id),
            abstract=record.abstract,
            borrowed_abstract=record.borrowed_abstract,
            abstract_from=record.abstract_from,
            ipc=record.ipc,
            cpc=record.cpc,
            score=candidate.scores.get(self._request.score) if reranked else candidate.lexical,
            scores=scores_of(candidate),
            pieces=PieceCount(scored=len(candidate.probabilities), total=candidate.pieces),
            passages=passages,
            strip=[(index, round(p, 3)) for index, p in candidate.probabilities.items() if record.english],
            family=[
                Member(id=other.id, published=other.record.published, art=other.art and other.art.label)
                for other in candidate.relatives
            ],
            cited=citation_of([record, *candidate.family], [patent]) if patent else None,
            followed=self.citations.leading_to(candidate.records),
            marks=self._concepts(claim.text if claim else None).marks(f"{record.title}\n{excerpt}"),
        )

    def _find_english_relatives(self, candidates: Sequence[Candidate]) -> None:
        """Of a foreign hit's stored relatives with English text, the fullest and then the earliest."""
        known, cutoff = self._english_relatives, self._subject.cutoff
        foreign = [one.record for one in candidates if not one.record.english and one.id not in known]
        for record, family in zip(foreign, self._store.families(foreign), strict=True):
            ids = [member.id for member in family if member.english]
            known[record.id] = None
            if heads := [head for head in self._store.heads(ids).values() if head.pieces] if ids else []:
                best = min(
                    heads, key=lambda h: (h.read != "description", h.record.published or date.max)
                ).record
                found = art(best, cutoff) if cutoff else None
                note = "too late to be art itself" if cutoff and not found else None
                known[record.id] = Member(
                    id=best.id, published=best.published, art=found and found.label, art_note=note
                )

    def _reasons(self, candidate: Candidate) -> list[str]:
        reasons = [*self._part(candidate), *self._found_by(candidate), *candidate.reasons]
        if not reasons and "embedding" in candidate.scores:
            return ["among the nearest in meaning that the store has"]
        return reasons

    def _part(self, candidate: Candidate) -> Iterator[str]:
        if (part := candidate.claim) and self._subject.disclosure and part not in self._subject.claims:
            which = "background" if part in self._subject.background else "part"
            opening = " ".join(part.text.split())
            yield f"found for the {which} “{opening[:60]}{'…' * bool(opening[60:])}”"

    def _found_by(self, candidate: Candidate) -> Iterator[str]:
        if self._request.query:
            yield "matches the keywords"
        if candidate.scores.get("embedding", 0) >= NEAR:
            yield "near in meaning"
        in_its_language = any(member.is_in(self._subject.language) for member in candidate.members)
        if self._subject.claims and candidate.lexical and in_its_language:
            yield "shares words with the " + ("claim" if self._subject.numbered else "abstract")
        elif self._request.within is not None:
            yield "on your list"

    def _passages(self, candidate: Candidate, stored: Stored) -> list[Passage]:
        claim = candidate.claim or self._subject.claim
        marker = self._marker(claim.text if claim else None)
        pieces, key = english_pieces(stored.patent, stored.pieces), (candidate.id, marker)
        best = best_pieces(candidate.probabilities, pieces)[:PASSAGES]
        if not best and key not in self._by_words:
            self._by_words[key] = marker.best([piece.text for piece in pieces])
        return [
            Passage(
                paragraph=pieces[i].paragraph,
                text=pieces[i].text,
                probability=candidate.probabilities.get(i),
                location=piece_location(stored.patent, pieces[i]),
                piece=i if stored.patent.english else None,
                excerpt=marker.excerpt(pieces[i].text),
                matches=marker.matches(pieces[i].text),
            )
            for i in best or self._by_words[key]
            if i < len(pieces)
        ]
