"""The documents that the model may read for a claim: the best by their words, classes and citations."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from indexer.prefilter.clues import Clues
from plugin_api.search.entries import Entry
from plugin_api.search.prefilter import Found, Prefilter
from reranker.ranking.bm25 import scaled
from reranker.ranking.examination import Document
from reranker.ranking.fusion import Fusion

PER_CLUE = 200
# Bare titles score high on words. However many there are, so many texts are among the candidates.
LEAST_TEXTS = 25


@dataclass(frozen=True)
class Candidates:
    entries: dict[str, Entry]
    """By the id of the publication shown, best first."""
    documents: list[Document] = field(default_factory=list)
    """The same, as the reranker sees them."""
    reasons: dict[str, list[str]] = field(default_factory=dict)
    """What the classes and citations say for each."""

    @classmethod
    def by_words(cls, entries: Sequence[Entry]) -> "Candidates":
        return cls({entry.record.id: entry for entry in entries})

    def piece_counts(self) -> dict[str, int]:
        return {id: entry.candidate.pieces for id, entry in self.entries.items() if entry.readable}


def find_candidates(prefilter: Prefilter, found: Found, fusion: Fusion) -> Candidates:
    limit, subject = prefilter.request.candidate_limit, prefilter.subject
    own = [subject.patent] if subject.patent else subject.liked
    clues = Clues(prefilter.best, own, prefilter.store.class_frequencies)

    entries = found.entries[:limit]
    conditions = clues.conditions()
    if len(entries) == limit and sum(entry.readable for entry in entries) < min(LEAST_TEXTS, limit):
        conditions.append(prefilter.readable(LEAST_TEXTS))
    entries += prefilter.others(conditions, entries, PER_CLUE)

    lexical = scaled([entry.lexical for entry in entries])
    findings = clues.findings([entry.records for entry in entries], lexical)
    documents = [
        Document(
            entry.record.id,
            entry.record.summary,
            {**_own_signals(entry, share), **one.signals},
            entry.readable,
        )
        for entry, share, one in zip(entries, lexical, findings, strict=True)
    ]
    documents = _most_promising(documents, limit, fusion)
    by_id = {entry.record.id: entry for entry in entries}
    reasons = {id: one.reasons for id, one in zip(by_id, findings, strict=True)}
    return Candidates({document.key: by_id[document.key] for document in documents}, documents, reasons)


def _own_signals(entry: Entry, lexical: float) -> dict[str, float]:
    return {"lexical": lexical, "earlier_filed": bool(entry.art and entry.art.label == "earlier-filed")}


def _most_promising(documents: Sequence[Document], limit: int | None, fusion: Fusion) -> list[Document]:
    ranked = sorted(documents, key=lambda document: -fusion.before_reading(document.signals))
    reserved = {document.key for document in [d for d in ranked if d.readable][:LEAST_TEXTS]}
    kept = {document.key for document in sorted(ranked, key=lambda d: d.key not in reserved)[:limit]}
    return [document for document in ranked if document.key in kept]
