"""The stages that add a signal to each candidate before the model reads any."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from indexer.prefilter.clues import Clues
from plugin_api.search.candidate import Candidate
from plugin_api.search.reading import Reading
from reranker.ranking.budget import EMBEDDED_CANDIDATES

ACROSS_LANGUAGES = 1.04
"""A translation's cosine is lower than its original's, so it is multiplied by this."""


def with_kept_embedding(candidates: Sequence[Candidate], reading: Reading) -> list[Candidate]:
    """The cosine between the claim and each candidate that has a vector in the store."""
    return _with_cosines(candidates, reading, embedded=0)


def with_embedding(candidates: Sequence[Candidate], reading: Reading) -> list[Candidate]:
    """The same, and the first candidates are embedded now if they have no vector."""
    return _with_cosines(candidates, reading, EMBEDDED_CANDIDATES)


def with_words_and_date(candidates: Sequence[Candidate], language: str) -> list[Candidate]:
    """The keyword score as a share of the best, and whether the document is only earlier-filed art.

    A document in another language than the claim's cannot share its words, which is no evidence against
    it. It gets the share that has the same rank, among those in the claim's language, as its cosine has.
    """
    comparable = [one for one in candidates if one.is_in(language) or "embedding" not in one.scores]
    best = max((one.lexical for one in comparable), default=0) or 1
    shares = {one.id: one.lexical / best for one in comparable}
    ranked_shares = [0, *sorted(shares.values())]
    ranked_cosines = sorted(one.signals.get("embedding", 0) for one in comparable)

    def share(one: Candidate) -> float:
        if one.id in shares:
            return shares[one.id]
        return ranked_shares[bisect_right(ranked_cosines, one.signals["embedding"])]

    return [
        one.adding(
            {"lexical": share(one), "earlier_filed": bool(one.art and one.art.label == "earlier-filed")}
        )
        for one in candidates
    ]


def with_clues(candidates: Sequence[Candidate], clues: Clues) -> list[Candidate]:
    """What the classes and citations of the best matches say for each."""
    findings = clues.findings(
        [one.records for one in candidates], [one.signals["lexical"] for one in candidates]
    )
    return [
        replace(one.adding(found.signals), reasons=[*one.reasons, *found.reasons])
        for one, found in zip(candidates, findings, strict=True)
    ]


def _with_cosines(candidates: Sequence[Candidate], reading: Reading, embedded: int) -> list[Candidate]:
    """A family has the cosine of its nearest member. A candidate with no vector is taken to be average."""
    lacking = [one for one in candidates if "embedding" not in one.scores]
    if not lacking:
        return list(candidates)
    members = [member for one in lacking for member in (one, *one.relatives)]
    to_embed = [one for one in candidates[:embedded] if "embedding" not in one.scores]
    cosines = reading.meanings.cosines(reading.about, members, to_embed)

    def with_cosine(one: Candidate) -> Candidate:
        if not (found := [cosines[record.id] for record in one.records if record.id in cosines]):
            return one
        factor = 1 if one.is_in(reading.language) else ACROSS_LANGUAGES
        return one.adding({"embedding": factor * max(found)}, scores={"embedding": max(found)})

    candidates = list(map(with_cosine, candidates))
    usual = fmean([one.signals["embedding"] for one in candidates if "embedding" in one.scores] or [0])
    return [one if "embedding" in one.scores else one.adding({"embedding": usual}) for one in candidates]
