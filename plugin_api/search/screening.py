"""Labelling each record by itself, as a watch needs it. No budget is shared, so none is passed over."""

import math
from collections.abc import Sequence
from dataclasses import replace

from plugin_api.context import admit
from plugin_api.resources import Resources
from plugin_api.search.candidate import Candidate
from plugin_api.search.meaning import Meanings
from plugin_api.search.reading import IN_FULL, Reading, read_shares, with_english_parts
from plugin_api.search.running import reading_of
from plugin_api.search.search import Search
from plugin_api.search.signals import with_embedding
from reranker.errors import ModelError

STEPS = ((8, math.inf), (32, 1.5), (IN_FULL, 0.5))
"""Each step reads so many pairs of the records whose closeness falls short of related by at most so much."""


def screened(candidates: Sequence[Candidate], search: Search, resources: Resources) -> list[Candidate]:
    """Each candidate once for each claim, with its cosine and, if it can be read, its label. Give a few."""
    meanings = Meanings(resources, search.texts)
    readings = [reading_of(claim, meanings, search, resources) for claim in search.subject.queries]
    # Only for the fused score are the title and abstract read, which the label weighs.
    return [one for reading in readings for one in _labelled(candidates, replace(reading, order_by="fused"))]


def _labelled(candidates: Sequence[Candidate], reading: Reading) -> list[Candidate]:
    candidates = with_embedding(candidates, reading)
    if reading.meanings.lost and not all("embedding" in one.scores for one in candidates):
        raise ModelError(" ".join(reading.meanings.lost))
    candidates = with_english_parts(candidates, reading)
    closeness = reading.fusion.closeness

    def is_in_doubt(one: Candidate, margin: float) -> bool:
        if not one.probabilities:
            return reading.can_read(one)
        return one.pairs <= one.pieces and 0 < closeness.related - closeness.level(one.signals) <= margin

    for pairs, margin in [(IN_FULL, math.inf)] if reading.exhaustive else STEPS:
        if doubtful := [one for one in candidates if is_in_doubt(one, margin)]:
            admit(reading.cost(sum(min(pairs, one.pieces) for one in doubtful)))
            candidates = read_shares(candidates, {one.id: pairs for one in doubtful}, reading)
    return [
        replace(one, match=closeness.match(one.signals)) if one.probabilities else one for one in candidates
    ]
