"""The stages that add a signal to each candidate before the model reads any."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from indexer.prefilter.clues import Clues
from plugin_api.search.candidate import Candidate
from plugin_api.search.families import led_by_nearest
from plugin_api.search.reading import Reading
from reranker.ranking.budget import EMBEDDED_CANDIDATES
from reranker.ranking.scores import Signals

ACROSS_LANGUAGES = 1.02
"""A translation's cosine is lower than its original's, so it is multiplied by this."""


def with_kept_embedding(candidates: Sequence[Candidate], reading: Reading) -> list[Candidate]:
    """The cosine between the claim and each candidate that has a vector in the store."""
    return list(map(led_by_nearest, _with_cosines(candidates, reading, embedded=0)))


def with_embedding(candidates: Sequence[Candidate], reading: Reading) -> list[Candidate]:
    """The same, and the first candidates are embedded now if they have no vector."""
    return _with_cosines(candidates, reading, EMBEDDED_CANDIDATES)


def with_words_and_date(candidates: Sequence[Candidate], language: str) -> list[Candidate]:
    """The keyword score as a share of the best, and whether the document is only earlier-filed art.

    A document in another language than the claim's cannot share its words, which is no evidence against
    it. It gets the share that has the same rank, among those in the claim's language, as its cosine has.
    """
    foreign = {one.id: _only_by_meaning(one, language) for one in candidates}
    comparable = [one for one in candidates if len(foreign[one.id]) < len(one.members)]
    best = max((one.lexical for one in comparable), default=0) or 1
    shares = {one.id: one.lexical / best for one in comparable}
    ranked_shares = [0, *sorted(shares.values())]
    ranked_cosines = sorted(one.signals.get("embedding", 0) for one in comparable)

    def signals(one: Candidate) -> Signals:
        ranks = [bisect_right(ranked_cosines, member.signals["embedding"]) for member in foreign[one.id]]
        return {
            "lexical": max(shares.get(one.id, 0), ranked_shares[max(ranks, default=0)]),
            "earlier_filed": all(
                member.art and member.art.label == "earlier-filed" for member in one.members
            ),
        }

    return [one.adding(signals(one)) for one in candidates]


def with_clues(candidates: Sequence[Candidate], clues: Clues) -> list[Candidate]:
    """What the classes and citations of the best matches say for each."""
    findings = clues.findings(
        [one.records for one in candidates], [one.signals["lexical"] for one in candidates]
    )
    return [
        replace(one.adding(found.signals), reasons=found.reasons)
        for one, found in zip(candidates, findings, strict=True)
    ]


def _only_by_meaning(family: Candidate, language: str) -> list[Candidate]:
    """The members that have a cosine and no text in this language."""
    return [one for one in family.members if "embedding" in one.scores and not one.is_in(language)]


def _with_cosines(candidates: Sequence[Candidate], reading: Reading, embedded: int) -> list[Candidate]:
    """A family's signal is that of its nearest member. A family with no vector is taken to be average."""
    lacking = [one for one in candidates if "embedding" not in one.scores]
    if not lacking:
        return list(candidates)
    to_embed = [one for one in candidates[:embedded] if "embedding" not in one.scores]
    cosines = reading.meanings.cosines(reading.about, [m for one in lacking for m in one.members], to_embed)

    def alone(one: Candidate) -> Candidate:
        if (cosine := cosines.get(one.id)) is None:
            return one
        factor = 1 if one.is_in(reading.language) else ACROSS_LANGUAGES
        return one.adding({"embedding": factor * cosine}, scores={"embedding": cosine})

    def as_family(one: Candidate) -> Candidate:
        one = replace(alone(one), relatives=list(map(alone, one.relatives)))
        known = [member.signals["embedding"] for member in one.members if "embedding" in member.scores]
        return one.adding({"embedding": max(known)}) if known else one

    candidates = list(map(as_family, candidates))
    usual = fmean([one.signals["embedding"] for one in candidates if "embedding" in one.scores] or [0])
    return [one.adding({"embedding": one.signals.get("embedding", usual)}) for one in candidates]
