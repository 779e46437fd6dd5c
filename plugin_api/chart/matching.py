"""Finding the passages that come closest to one element, and the evidence that they disclose it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby, islice, pairwise
from typing import TYPE_CHECKING

from indexer.claims.sentences import sentence_starts
from indexer.prefilter.terms import terms
from plugin_api.api.chart import ValueComparison
from plugin_api.chart.background import background_sections, is_background
from plugin_api.chart.wanted import Reading, Wanted, stems_in, without_negations
from plugin_api.search.passages import Span
from reranker.ranking.scores import log_odds

if TYPE_CHECKING:
    from reranker.ranking.reranker import Reranker

PIECES_READ = 3
"""The models read so many quotes, for each element and document."""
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
    sentences: Sequence[str] = ()
    stems: frozenset[str] = frozenset()
    background: bool = False


@dataclass
class Match:
    passage: Excerpt
    in_body: bool
    reading: Reading
    evidence: dict[str, float]
    values: list[ValueComparison]
    lacks: list[str]
    doubts: list[str]
    """Why it cannot be found, whatever its score."""
    checked: bool = False
    says_opposite: bool = False

    @cached_property
    def verbatim(self) -> bool:
        """One sentence has every word of the element."""
        return any(self.reading.stems <= stems_in(sentence) for sentence in self.passage.sentences)

    @cached_property
    def in_a_row(self) -> bool:
        """Those words also stand together."""
        wanted = self.reading.stems
        words = terms(without_negations(self.passage.text))
        return any(wanted <= {*words[i : i + len(wanted)]} for i in range(len(words)))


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

    def __init__(self, spans: Sequence[Span], *, in_body: bool) -> None:
        self._in_body = in_body
        placed = zip(spans, paragraphs(spans), background_sections(span.text for span in spans), strict=False)
        self._pieces = [_PreparedPiece(list(group)) for _, group in groupby(placed, lambda one: one[0].piece)]
        self._holders = Counter(stem for piece in self._pieces for stem in piece.stems)

    def matches(self, wanted: Wanted, reranker: "Reranker", *, embed: bool) -> Iterator[Match]:
        """The few passages with most of the element's words and values, as the models judge them."""
        for reading, group in groupby(self._closest(wanted), lambda one: wanted.reading(one[1].stems)):
            pieces, passages = zip(*group, strict=True)
            texts = [passage.text for passage in passages]
            scores = (reranker.similarities if embed else reranker.probabilities)(reading.question, texts)
            for piece, passage, score in zip(pieces, passages, scores, strict=True):
                evidence = {"embedding": score} if embed else {"model": log_odds(score)}
                evidence["words"] = self._share(wanted, passage.stems)
                values, lacks = reading.compare(passage.sentences), wanted.lacks(passage.text, passage.stems)
                doubts = list(wanted.doubts(passage.text, passage.stems, piece.stems))
                yield Match(passage, self._in_body, reading, evidence, values, lacks, doubts)

    def _closest(self, wanted: Wanted) -> list[tuple[_PreparedPiece, Excerpt]]:
        ranked = sorted(
            ((self._share(wanted, piece.stems), piece) for piece in self._pieces), key=lambda one: -one[0]
        )
        quoted = []
        for place, (share, piece) in enumerate(ranked[: PIECES_QUOTED * (5 if wanted.has_values else 1)]):
            if place < PIECES_READ or share > ranked[0][0] / 2:
                (merit, best), *others = self._quotes(wanted, piece)
                quoted.append((share + merit, piece, best))
                # The best may say the opposite. Another from its piece gets no credit for that piece's words.
                apart = (one for one in others if {*best.sentences}.isdisjoint(one[1].sentences))
                for merit, other in islice(apart, 1):
                    quoted.append((self._share(wanted, other.stems) + merit, piece, other))
        return [
            (piece, passage) for _, piece, passage in sorted(quoted, key=lambda one: -one[0])[:PIECES_READ]
        ]

    def _quotes(self, wanted: Wanted, piece: _PreparedPiece) -> list[tuple[float, Excerpt]]:
        """First the fewest sentences that hold most of the element's words, and say most about its values."""
        reading = wanted.reading(piece.stems)

        def merit(passage: Excerpt) -> float:
            share = self._share(wanted, passage.stems)
            values = reading.compare(passage.sentences) if reading.quantities and share > 0.25 else []
            stated = sum(_OUTCOME_MERIT[value.outcome] for value in values) / (len(values) or 1)
            return round(share + stated + _BACKGROUND_MERIT * passage.background, 6)

        merits = ((merit(passage), passage) for passage in piece.passages)
        return sorted(merits, key=lambda one: (-one[0], len(one[1].text)))

    def _share(self, wanted: Wanted, stems: frozenset[str]) -> float:
        """The share of the element's words that are there, and to a lesser degree of its antecedents'."""
        own = self._weighted_share(wanted.reading(stems).stems, stems)
        if not wanted.antecedent_stems:
            return own
        referred = self._weighted_share(wanted.antecedent_stems, stems)
        return own * (1 - ANTECEDENT_SHARE + ANTECEDENT_SHARE * referred)

    def _weighted_share(self, wanted: frozenset[str], stems: frozenset[str]) -> float:
        """A word that is rare in this document counts up to double."""
        weights = {stem: 2 * len(self._pieces) - self._holders[stem] for stem in wanted}
        return sum(weights[stem] for stem in wanted & stems) / (sum(weights.values()) or 1)


def paragraphs(spans: Sequence[Span]) -> Iterator[int]:
    """The index of each span's paragraph."""
    return accumulate((span.opens_paragraph for span in spans[1:]), initial=0)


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
