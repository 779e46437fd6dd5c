"""The stages that add a signal to each candidate before the model reads any."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from indexer.prefilter.clues import Clues
from plugin_api.search.candidate import Candidate
from plugin_api.search.reading import Reading
from reranker.ranking.bm25 import scaled
from reranker.ranking.budget import EMBEDDED_CANDIDATES


def with_words_and_date(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The keyword score as a share of the best, and whether the document is only earlier-filed art."""
    shares = scaled([candidate.lexical for candidate in candidates])
    return [
        one.adding({"lexical": share, "earlier_filed": bool(one.art and one.art.label == "earlier-filed")})
        for one, share in zip(candidates, shares, strict=True)
    ]


def with_clues(candidates: Sequence[Candidate], clues: Clues) -> list[Candidate]:
    """What the classes and citations of the best matches say for each."""
    findings = clues.findings(
        [one.records for one in candidates], [one.signals["lexical"] for one in candidates]
    )
    return [
        replace(one.adding(found.signals), reasons=found.reasons)
        for one, found in zip(candidates, findings, strict=True)
    ]


def with_embedding(candidates: Sequence[Candidate], reading: Reading) -> list[Candidate]:
    """The cosine between the claim and each title and abstract. Only the first candidates are embedded."""
    summaries = {one.id: one.record.summary for one in candidates[:EMBEDDED_CANDIDATES] if one.record.summary}
    found = reading.reranker.similarities(
        reading.claim, list(summaries.values()), stored=reading.texts.stored
    )
    cosines = dict(zip(summaries, found, strict=True))
    usual, lowest = fmean(found or [0]), min(found, default=0)

    def embedded(one: Candidate) -> Candidate:
        if one.id in cosines:
            return one.adding({"embedding": cosines[one.id]}, scores={"embedding": cosines[one.id]})
        # A missing abstract is no evidence against a document; a candidate too low to embed stays low.
        return one.adding({"embedding": lowest if one.record.summary else usual})

    return list(map(embedded, candidates))
