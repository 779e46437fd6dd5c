"""Drawing training text, hard negatives and citations from the store."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from typing import Any

from disjoint_set import DisjointSet

from indexer.claims.elements import elements
from indexer.claims.sets import first_independent, full_claim, live_claims
from indexer.prefilter.terms import claim_terms
from indexer.records.patent import Patent
from indexer.records.pieces import slice_patent
from indexer.stores.protocol import Filters
from indexer.stores.writing import Store
from reranker.errors import TrainingError
from reranker.training.pairs import Source

NEIGHBOURS = 8
MIN_FAMILIES = 4
VALIDATION_SHARE = 0.1
MAX_VALIDATION_FAMILIES = 60
DEPENDENT_CLAIMS = 3
# Records that share this much of their description are one family, even where no number says so.
SHARED_TEXT = 0.2

Track = Callable[[Sequence[Any]], Iterable[Any]]


@dataclass(frozen=True)
class Examples:
    training: list[Source]
    validation: list[Source]
    """Families that training never sees, under either label."""
    sources: dict[str, Source]


def reranker_examples(
    store: Store,
    filters: Filters,
    *,
    limit: int,
    seed: int,
    hard: bool,
    judgments: Mapping[str, Sequence[str]] | None = None,
    track: Track = iter,
) -> Examples:
    """Up to `limit` patents that pass the filters; with `hard`, their neighbours and cited documents too."""
    rng = random.Random(seed)
    patents = list(islice(filter(is_trainable, store.scan(filters, seed)), limit))
    sources = patent_sources(store, patents)
    families = sorted({source.family for source in sources.values()})
    if len(families) < MIN_FAMILIES:
        raise TrainingError(
            f"Training needs at least {MIN_FAMILIES} families of English patents with a description and "
            f"claims or an abstract, and the store has {len(families)} that match. Index more full texts."
        )
    count = min(MAX_VALIDATION_FAMILIES, max(2, round(VALIDATION_SHARE * len(families))))
    unseen = set(rng.sample(families, count))
    training = [source for source in sources.values() if source.family not in unseen]
    validation = [source for source in sources.values() if source.family in unseen]
    if hard:
        _add_citations(store, patents, sources, unseen, judgments or {})
        add_neighbours(store, training, training, sources, track)
        add_neighbours(store, validation, [*training, *validation], sources)
    return Examples(training, validation, sources)


def is_trainable(patent: Patent) -> bool:
    return (
        patent.english
        and bool(patent.description)
        and bool(first_independent(patent.claims) or patent.abstract)
    )


def patent_sources(store: Store, patents: Sequence[Patent]) -> dict[str, Source]:
    families = _families(store, patents)
    sources = {}
    for patent in patents:
        sources[patent.id] = source = _source(patent, families[patent.id])
        source.claims = _wordings(patent)
    return sources


def _wordings(patent: Patent) -> list[str]:
    """What a user might search with: the first claim, then other claims, plain words and single elements."""
    plain = [text for text in (patent.abstract, patent.abstract, patent.title) if text]
    if not first_independent(patent.claims):
        return plain
    dependent = [claim.number for claim in live_claims(patent.claims) if claim.dependent]
    claims = [full_claim(patent.claims, number).text for number in (None, *dependent[:DEPENDENT_CLAIMS])]
    return claims + plain + sorted(elements(claims[0]), key=len)[-2:]


def add_neighbours(
    store: Store,
    patents: Sequence[Source],
    pool: Sequence[Source],
    sources: Mapping[str, Source],
    track: Track = iter,
) -> None:
    """Each patent's nearest in the pool, and among what the pool cites, outside its family and citations."""
    own = {patent.key for patent in pool}
    cited = {key for patent in pool for key in patent.cited}
    documents = store.count(Filters())
    # A citation in either direction makes two families close, so neither is a negative for the other.
    close = defaultdict(set)
    for source in sources.values():
        close[source.family].add(source.family)
        for other in (sources[key].family for key in source.all_cited if key in sources):
            close[source.family].add(other)
            close[other].add(source.family)

    def nearest(patent: Source, among: Collection[str]) -> list[str]:
        # A long list of ids makes a slow filter, and is not needed where it names most of the store.
        filters = Filters() if len(among) > documents / 2 else Filters(within=tuple(sorted(among)))
        found = store.ranked(claim_terms(patent.claims[0]), filters, 2 * NEIGHBOURS)
        return [k for k, _ in found if k in among and sources[k].family not in close[patent.family]][
            :NEIGHBOURS
        ]

    for patent in track(patents):
        patent.neighbours = nearest(patent, own)
        patent.cited_neighbours = nearest(patent, cited) if patent.cited else []


def _add_citations(
    store: Store,
    patents: Sequence[Patent],
    sources: dict[str, Source],
    unseen: set[str],
    judgments: Mapping[str, Sequence[str]],
) -> None:
    """The examiner's citations that the store has, background art aside, and the user's own judgments."""
    judged = {
        stored: judgments[topic] for topic, ids in store.resolve(list(judgments)).items() for stored in ids
    }
    if judgments and not judged:
        raise TrainingError("No topic of --qrels is the number of a patent in the store.")
    for patent in patents:
        source = sources[patent.id]
        named = [c.id for c in patent.citations if c.by == "examiner" and c.category != "A"]
        named += judged.get(patent.id, ())
        source.all_cited = keys = [ids[0] for ids in store.resolve(named).values()] if named else []
        if source.family in unseen or not keys:
            continue
        for key, stored in store.get([key for key in keys if key not in sources]).items():
            if stored.pieces and stored.patent.english:
                relatives = [sources[r.id].family for r in store.family(stored.patent) if r.id in sources]
                sources[key] = _source(stored.patent, relatives[0] if relatives else key)
        source.cited = [k for k in keys if k in sources and sources[k].family not in {*unseen, source.family}]


def _source(patent: Patent, family: str) -> Source:
    return Source(patent.id, family, patent.summary, [piece.text for piece in slice_patent(patent)])


def _families(store: Store, patents: Sequence[Patent]) -> dict[str, str]:
    """A name for each patent's family, joined by numbers, by the same abstract or by copied paragraphs."""
    links: list[tuple[str, str]] = []
    holders, sizes, abstracts = defaultdict(list), {}, dict[str, str]()
    for patent, members in zip(patents, store.families(patents), strict=True):
        links += [(patent.id, member.id) for member in members]
        links.append((patent.id, abstracts.setdefault(patent.abstract or patent.id, patent.id)))
        paragraphs = {p.text for p in patent.description if len(p.text) > 200}
        sizes[patent.id] = len(paragraphs)
        for text in paragraphs:
            holders[text].append(patent.id)
    # A paragraph in dozens of patents is a law firm's boilerplate.
    shared = Counter(pair for ids in holders.values() if len(ids) <= 30 for pair in combinations(ids, 2))
    links += [(a, b) for (a, b), count in shared.items() if count > SHARED_TEXT * max(sizes[a], sizes[b])]
    joined = DisjointSet[str]()
    for a, b in links:
        joined.union(a, b)
    return {patent.id: joined.find(patent.id) for patent in patents}
