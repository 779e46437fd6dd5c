"""Scoring the wordings of some texts as other words for a phrase.

The embedder has time for a small part of them. So single words are embedded first, and then the phrases
whose words came out nearest. The weights were chosen by trial, before the benchmark's phrases were.
"""

import math
from collections import Counter
from collections.abc import Sequence
from heapq import nlargest
from statistics import fmean

import numpy as np

from indexer.prefilter.terms import terms
from indexer.words import fold
from plugin_api.terms.phrase import Phrase
from plugin_api.terms.wordings import Wordings
from reranker.models.embedder import Embedder

WORDS, PHRASES = 800, 600
"""How many of each are embedded."""

# What is added to a wording's cosine with the phrase.
FOR_THE_SUBJECT = -0.3
"""Times its cosine with the phrase's neighbours: a charger belongs to the subject, but is no battery."""
FOR_TEXTS = 0.03
"""Times the logarithm of the number of texts that have it."""
FOR_ONE_USE = -0.05
FOR_A_FOREIGN_WORD = -0.05
"""In a script with spaces. Less is known of its function words, and a true translation is near enough."""
FOR_A_NAME = 0.07
FOR_FRAMES = 0.07
"""Times the logarithm of how often it stands where the phrase does."""

STAND_IN_SHARE, STAND_IN_PLACE = 0.4, 25
"""A phrase is raised to this place if this share of its texts have it in the phrase's commonest frame. The
embedder sees nothing alike in "state of charge" and "remaining capacity", but both are "of the battery".
"""


def scored(
    phrase: Phrase, about: Sequence[str], neighbours: Sequence[str], texts: Sequence[str], embedder: Embedder
) -> dict[str, float]:
    """By each wording's usual spelling. `about` is the phrase with no truncation."""
    found = Wordings(texts)
    own = [found[text.lower()] for text in about if text.lower() in found]
    frames = Counter(frame for wording in own for frame, _ in sorted(wording.frames))
    framed = _in_the_same_frames(found, frames)
    stems = set(terms(" ".join(about)))
    direction = _direction(embedder, about) + FOR_THE_SUBJECT * _direction(embedder, neighbours)

    def evidence(key: str) -> float:
        wording = found[key]
        return (
            FOR_TEXTS * math.log(len(wording.texts))
            + FOR_ONE_USE * (len(wording.spellings) == 1)
            + FOR_A_FOREIGN_WORD * wording.foreign
            + FOR_A_NAME * min(wording.as_a_name / 2, 1)
            + FOR_FRAMES * math.log1p(framed.get(key, 0))
        )

    def nearness(keys: list[str]) -> dict[str, float]:
        vectors = embedder.short_vectors([found[key].text for key in keys])
        return {key: float(vector @ direction) for key, vector in zip(keys, vectors, strict=True)}

    def as_a_word(key: str) -> float:
        """Long words are the technical ones. One that is like a word of the phrase is always embedded."""
        return evidence(key) + 0.01 * min(len(key), 12) + any(stem[:6] in key for stem in stems)

    def as_a_phrase(key: str) -> float:
        parts = [near.get(part, usual) for part in found[key].parts]
        return (max(parts) + fmean(parts)) / 2 + evidence(key) - 0.02 * len(parts)

    near = nearness(nlargest(WORDS, (key for key, one in found.items() if one.parts == (key,)), as_a_word))
    usual = fmean(near.values() or [0])
    longer = nlargest(2 * PHRASES, (key for key, one in found.items() if one.parts != (key,)), as_a_phrase)
    near |= nearness([key for key in longer if not phrase.pattern.search(fold(key))][:PHRASES])
    scores = {key: cosine + evidence(key) for key, cosine in near.items()}
    raised = min(nlargest(STAND_IN_PLACE, scores.values()), default=0)
    for key in _stand_ins(found, frames, stems):
        scores[key] = max(scores.get(key, raised), raised)
    return {found[key].text: score for key, score in scores.items()}


def _direction(embedder: Embedder, texts: Sequence[str]) -> np.ndarray | float:
    if not texts:
        return 0
    total: np.ndarray = np.sum(embedder.short_vectors(texts), axis=0)
    total /= np.linalg.norm(total)
    return total


def _in_the_same_frames(found: Wordings, wanted: Counter[str]) -> dict[str, float]:
    """For each wording, how often it shares a frame with the phrase."""
    shared = {key: [frame for frame, _ in one.frames if frame in wanted] for key, one in found.items()}
    return {
        key: math.fsum(math.sqrt(texts * wanted[frame]) for frame, texts in Counter(frames).items())
        for key, frames in shared.items()
        if frames
    }


def _stand_ins(found: Wordings, wanted: Counter[str], stems: set[str]) -> list[str]:
    """Single words are left out, since words such as "type" fit any frame."""
    usual = {frame for frame, texts in wanted.most_common(1) if texts > 2}
    shares = {
        key: texts / (len(one.texts) + 1)
        for key, one in found.items()
        if (texts := sum(frame in usual for frame, _ in one.frames)) > 1
        and len(one.parts) > 1
        and stems.isdisjoint(terms(key))
    }
    return [key for key, share in shares.items() if share >= STAND_IN_SHARE]
