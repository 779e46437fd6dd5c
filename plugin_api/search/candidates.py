"""The first stage of a search: the claim, the filters, and the candidates that pass them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil

from indexer.errors import EmptyStoreError
from indexer.records.art import STRONGEST_FIRST, Art, art
from indexer.records.patent import Patent
from indexer.stores.protocol import Candidate, Filters, Store
from plugin_api.api.search import DEFAULT_CANDIDATES, SearchRequest
from plugin_api.search import cost
from plugin_api.search.reranking import Ranking
from plugin_api.search.subject import Target, look_up
from reranker.ranking.bm25 import scaled
from reranker.ranking.examination import Document, Evidence


@dataclass(frozen=True)
class Entry:
    """A place in the ranking: the publication shown, and the relatives for which it stands."""

    candidate: Candidate
    art: Art | None
    relatives: Sequence["Entry"] = ()
    family: Sequence[Patent] = ()
    """Every stored member, also those that the filters left out."""

    @property
    def record(self) -> Patent:
        return self.candidate.record

    @property
    def lexical(self) -> float:
        return max(entry.candidate.score for entry in (self, *self.relatives))

    @property
    def readable(self) -> bool:
        return self.record.english and self.candidate.pieces > 0


@dataclass(frozen=True)
class Pool:
    """The candidates of a search."""

    filters: Filters
    entries: dict[str, Entry]
    """By id, in keyword order."""
    matched: int
    unclassified: int
    not_in_store: list[str]
    warnings: list[str]

    def keyword_order(self) -> Ranking:
        return Ranking([Evidence(id) for id in self.entries])

    def piece_counts(self) -> dict[str, int]:
        return {id: entry.candidate.pieces for id, entry in self.entries.items() if entry.readable}

    def documents(self) -> list[Document]:
        """The candidates as the reranker sees them."""
        lexical = scaled([entry.lexical for entry in self.entries.values()])
        return [
            Document(id, entry.record.summary, {"lexical": score}, entry.readable)
            for (id, entry), score in zip(self.entries.items(), lexical, strict=True)
        ]


def find_candidates(request: SearchRequest, target: Target, store: Store, admit: cost.Admit) -> Pool:
    liked = [look_up(id, store).patent for id in request.like]
    filters = _filters(request, target, liked)
    text = _prefilter_text(target, liked)
    page_end = request.offset + request.top
    wanted = request.candidates or ceil(page_end / DEFAULT_CANDIDATES) * DEFAULT_CANDIDATES
    limit = None if wanted == "all" else wanted
    if limit is None or limit > 10 * DEFAULT_CANDIDATES:
        total = store.candidates(text, filters, 1).total
        admit(cost.of_candidates(min(total, limit or total)))

    # Families shrink the list, so fetch a margin, and more if that was too little.
    fetch = limit and limit + limit // 4 * request.collapse
    while True:
        matches = store.candidates(text, filters, fetch)
        entries = _qualifying(matches.candidates, target, request.published_only)
        entries = _collapse(entries, store) if request.collapse else entries
        if not (fetch and limit) or len(entries) >= limit or len(matches.candidates) < fetch:
            break
        fetch *= 2
    if not matches.total and not store.status().documents:
        raise EmptyStoreError("The store is empty. Load patents with `claimrank index PATH`.")

    warnings = list(target.warnings)
    absent = _absent(request.within or [], store)
    if absent:
        warnings.append(f"Not in the store, so not searched: {_some(absent)}.")
    if matches.unclassified:
        records = (
            "1 record that has"
            if matches.unclassified == 1
            else f"{matches.unclassified:,} records that have"
        )
        warnings.append(f"The class filter passed over {records} no class.")
    by_id = {entry.record.id: entry for entry in entries[:limit]}
    return Pool(filters, by_id, matches.total, matches.unclassified, absent, warnings)


def _filters(request: SearchRequest, target: Target, liked: Sequence[Patent]) -> Filters:
    keywords = None
    if request.query:
        from indexer.query import parse

        keywords = parse(request.query)
    own = [target.patent, *target.family] if target.patent else []
    return Filters(
        keywords=keywords,
        ipc=tuple(request.ipc),
        cpc=tuple(request.cpc),
        before=target.cutoff.before if target.cutoff else None,
        published_only=request.published_only,
        added_since=request.added_since,
        within=None if request.within is None else tuple(request.within),
        exclude=(*request.exclude, *(record.id for record in (*own, *liked))),
    )


def _prefilter_text(target: Target, liked: Sequence[Patent]) -> str | None:
    """Saying a dependent claim's limitation twice gives its words more weight than the inherited ones."""
    claim = [target.claim.text, target.claim.limitation or ""] if target.claim else []
    return "\n".join([*claim, *(record.summary for record in liked)]).strip() or None


def _qualifying(candidates: Sequence[Candidate], target: Target, published_only: bool) -> list[Entry]:
    if not target.cutoff:
        return [Entry(candidate, None) for candidate in candidates]
    labels = STRONGEST_FIRST[:2] if published_only else STRONGEST_FIRST
    entries = (Entry(candidate, art(candidate.record, target.cutoff)) for candidate in candidates)
    return [entry for entry in entries if entry.art and entry.art.label in labels]


def _collapse(entries: Sequence[Entry], store: Store) -> list[Entry]:
    """One entry a family, where its best match stood. All have passed the filters, so any may be shown."""
    families: dict[str, list[Entry]] = {}
    for entry, family in zip(entries, store.families([entry.record for entry in entries]), strict=True):
        key = min((member.id for member in family), default=entry.record.id)
        families.setdefault(key, []).append(replace(entry, family=family))
    ordered = (sorted(members, key=_weakness) for members in families.values())
    return [replace(shown, relatives=others) for shown, *others in ordered]


def _weakness(entry: Entry) -> tuple[bool, int, bool]:
    strength = STRONGEST_FIRST.index(entry.art.label) if entry.art else 0
    return not entry.readable, strength, entry.candidate.read != "description"


def _absent(ids: Sequence[str], store: Store) -> list[str]:
    stored = store.resolve(ids) if ids else {}
    return [id for id in dict.fromkeys(ids) if id not in stored]


def _some(ids: Sequence[str], most: int = 20) -> str:
    return ", ".join(ids[:most]) + (f" and {len(ids) - most:,} more (see not_in_store)" if ids[most:] else "")
