"""Finding the passages that come closest to one element, and the evidence that they disclose it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby, pairwise
from typing import TYPE_CHECKING

from indexer.claims.sentences import sentence_starts
from plugin_api.api.chart import ValueComparison
from plugin_api.chart.background import background_sections, is_background
from plugin_api.chart.wanted import Wanted, stems_in
from plugin_api.search.passages import Span
from reranker.ranking.scores import log_odds

if TYPE_CHECKING:
    from reranker.ranking.reranker import Reranker

PIECES_READ = 3
"""The models read the best quote of so many, for each element and document."""
PIECES_QUOTED = 8
"""So many with most of the element's words are searched for a quote; for a value, five times as many."""
QUOTE_SENTENCES = 3
ANTECEDENT_SHARE = 0.25
"""Of the weight of an element's words, so much goes to those of its antecedents."""

# What moves a quote up or down, beside its share of the element's words, which runs from 0 to 1.
_OUTCOME_MERIT = {"overlaps": 0.5, "conflicts": 0.3, "unclear": 0.15, "missing": 0.0}
_BACKGROUND_MERIT = -0.15


@dataclass(frozen=True)
class Excerpt:
    """A few sentences of one paragraph."""

    span: Span
    paragraph: int
    """Its index among the document's paragraphs."""
    text: str
    sentences: Sequence[str]
    stems: frozenset[str]
    background: bool


@dataclass(frozen=True)
class ExcerptMatch:
    passage: Excerpt
    alternatives: list[str]
    values: list[ValueComparison]
    evidence: dict[str, float]
    verbatim: bool
    """One sentence has every word of the element."""
    lacks_antecedents: bool
    """The piece has no word of what the element refers back to."""


class _PreparedPiece:
    def __init__(self, spans: list[tuple[Span, int, bool]]) -> None:
        """Takes each span with its paragraph's index, and whether that stands under a background heading."""
        self._spans = spans
        self.stems = stems_in(" ".join(span.text for span, _, _ in spans))

    @cached_property
    def passages(self) -> list[Excerpt]:
        return [passage for span in self._spans for passage in _sentence_runs(*span)]


class PreparedText:
    """A document's pieces, ready to be searched for many elements."""

    def __init__(self, spans: Sequence[Span]) -> None:
        paragraphs = accumulate((span.opens_paragraph for span in spans[1:]), initial=0)
        placed = zip(spans, paragraphs, background_sections(span.text for span in spans), strict=False)
        self._pieces = [_PreparedPiece(list(group)) for _, group in groupby(placed, lambda one: one[0].piece)]
        self._holders = Counter(stem for piece in self._pieces for stem in piece.stems)

    def matches(self, wanted: Wanted, reranker: "Reranker") -> list[ExcerptMatch]:
        """The few passages with most of the element's words and values, as the models judge them."""
        found = []
        for reading, group in groupby(self._closest(wanted), lambda one: wanted.reading(one[1].stems)):
            pieces, passages = zip(*group, strict=True)
            question = f"{reading} ({wanted.antecedents})" if wanted.antecedents else reading
            texts = [passage.text for passage in passages]
            probabilities = reranker.probabilities(question, texts)
            similarities = reranker.similarities(question, texts)
            for piece, passage, p, cosine in zip(pieces, passages, probabilities, similarities, strict=True):
                found.append(self._match(wanted, piece, passage, {"model": log_odds(p), "embedding": cosine}))
        return found

    def _closest(self, wanted: Wanted) -> list[tuple[_PreparedPiece, Excerpt]]:
        ranked = sorted(
            ((self._share(wanted, piece.stems), piece) for piece in self._pieces), key=lambda one: -one[0]
        )
        count = PIECES_QUOTED * (5 if wanted.conditions(frozenset()) else 1)
        quoted = []
        for place, (share, piece) in enumerate(ranked[:count]):
            if place < PIECES_READ or share > ranked[0][0] / 2:
                merit, passage = self._quote(wanted, piece)
                quoted.append((share + merit, piece, passage))
        return [
            (piece, passage) for _, piece, passage in sorted(quoted, key=lambda one: -one[0])[:PIECES_READ]
        ]

    def _quote(self, wanted: Wanted, piece: _PreparedPiece) -> tuple[float, Excerpt]:
        """The fewest sentences that hold most of the element's words, and say most about its values."""
        conditions = wanted.conditions(piece.stems)

        def merit(passage: Excerpt) -> float:
            share = self._share(wanted, passage.stems)
            values = conditions.compare(passage.sentences) if conditions and share > 0.25 else []
            stated = sum(_OUTCOME_MERIT[value.outcome] for value in values) / (len(values) or 1)
            return round(share + stated + _BACKGROUND_MERIT * passage.background, 6)

        return max(
            ((merit(passage), passage) for passage in piece.passages),
            key=lambda one: (one[0], -len(one[1].text)),
        )

    def _match(
        self, wanted: Wanted, piece: _PreparedPiece, passage: Excerpt, by_models: dict[str, float]
    ) -> ExcerptMatch:
        return ExcerptMatch(
            passage=passage,
            alternatives=wanted.alternatives(passage.stems),
            values=wanted.conditions(passage.stems).compare(passage.sentences),
            evidence=by_models | {"words": self._share(wanted, passage.stems)},
            verbatim=any(stems.issuperset(wanted.stems(stems)) for stems in map(stems_in, passage.sentences)),
            lacks_antecedents=bool(wanted.antecedent_stems) and not wanted.antecedent_stems & piece.stems,
        )

    def _share(self, wanted: Wanted, stems: frozenset[str]) -> float:
        """The share of the element's words that are there, and to a lesser degree of its antecedents'."""
        own = self._weighted_share(wanted.stems(stems), stems)
        if not wanted.antecedent_stems:
            return own
        referred = self._weighted_share(sorted(wanted.antecedent_stems), stems)
        return own * (1 - ANTECEDENT_SHARE + ANTECEDENT_SHARE * referred)

    def _weighted_share(self, wanted: Sequence[str], stems: frozenset[str]) -> float:
        """A word that is rare in this document counts up to double."""
        weights = {stem: 2 - self._holders[stem] / len(self._pieces) for stem in wanted}
        return sum(weight for stem, weight in weights.items() if stem in stems) / (sum(weights.values()) or 1)


def _sentence_runs(span: Span, paragraph: int, under_heading: bool) -> Iterator[Excerpt]:
    starts = [*sentence_starts(span.text), len(span.text)]
    sentences = [span.text[start:end].strip() for start, end in pairwise(starts)]
    stems = [stems_in(sentence) for sentence in sentences]
    for first in range(len(sentences)):
        for end in range(first + 1, min(first + QUOTE_SENTENCES, len(sentences)) + 1):
            quoted = sentences[first:end]
            yield Excerpt(
                span=span,
                paragraph=paragraph,
                text=span.text[starts[first] : starts[end]].strip(),
                sentences=quoted,
                stems=frozenset().union(*stems[first:end]),
                background=is_background(quoted, sentences[:first], under_heading=under_heading),
            )
