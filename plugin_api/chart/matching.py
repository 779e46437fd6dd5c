"""Finding the passage that comes closest to one element, and the evidence that it discloses it."""

import json
import re
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import groupby, pairwise
from typing import TYPE_CHECKING

from indexer.claims.alternatives import choices
from indexer.prefilter.terms import terms
from plugin_api.search.passages import Span
from reranker.ranking.scores import log_odds, logistic

if TYPE_CHECKING:
    from reranker.ranking.reranker import Reranker

PIECES_READ = 3
"""For each element and document."""
QUOTE_SENTENCES = 3
_SENTENCE_END = re.compile(r"(?<!\bFIG)(?<!\bFIGS)(?<!\bFig)(?<!\bNo)(?<!\b\w)[.!?]\s+(?=[A-Z(])")


@dataclass(frozen=True)
class Match:
    span: Span
    quote: str
    alternatives: list[str]
    evidence: dict[str, float]


@dataclass(frozen=True)
class Rule:
    """A logistic regression on a match's evidence, and the score from which an element counts as found."""

    weights: dict[str, float]
    bias: float
    threshold: float
    model: str
    """The model that it was fitted for."""

    def score(self, match: Match) -> float:
        evidence = {name: match.evidence[name] for name in self.weights}
        score = logistic(self.bias + sum(self.weights[name] * value for name, value in evidence.items()))
        # "Not found" would be plainly wrong beside a quote that has every word of the element.
        return max(score, self.threshold) if evidence.get("quote_words") == 1 else score


@cache
def shipped_rule() -> Rule:
    """Written by benchmarks/chart_threshold.py."""
    return Rule(**json.loads(files(__package__).joinpath("threshold.json").read_text()))


class Wanted:
    """An element's words. Of a list of alternatives, only the one closest to a text is wanted."""

    def __init__(self, element: str) -> None:
        self._slots = [{option: frozenset(terms(option)) for option in slot} for slot in choices(element)]
        self.has_words = any(stems for slot in self._slots for stems in slot.values())

    def options(self, stems: frozenset[str]) -> list[str]:
        def closeness(wanted: frozenset[str]) -> tuple[float, int]:
            return len(wanted & stems) / len(wanted) if wanted else -1, len(wanted & stems)

        return [max(slot, key=lambda option: closeness(slot[option])) for slot in self._slots]

    def alternatives(self, stems: frozenset[str]) -> list[str]:
        chosen = zip(self._slots, self.options(stems), strict=True)
        return [option for slot, option in chosen if len(slot) > 1 and slot[option] & stems]

    def stems(self, stems: frozenset[str]) -> list[str]:
        chosen = zip(self._slots, self.options(stems), strict=True)
        return sorted({stem for slot, option in chosen for stem in slot[option]})


class Text:
    """A document's pieces, ready to be searched for many elements."""

    def __init__(self, spans: Sequence[Span]) -> None:
        self._pieces = [list(group) for _, group in groupby(spans, lambda span: span.piece)]
        self._texts = ["\n".join(span.text for span in piece) for piece in self._pieces]
        self._stems = [frozenset(terms(text)) for text in self._texts]
        self._holders = Counter(stem for stems in self._stems for stem in stems)

    def matches(
        self, wanted: Wanted, reranker: "Reranker", cancel: threading.Event | None = None
    ) -> list[Match]:
        """The few pieces with most of the element's words, as the model judges them."""
        coverage = [self._coverage(wanted, stems) for stems in self._stems]
        best = sorted(range(len(coverage)), key=lambda i: -coverage[i])[:PIECES_READ]
        found = []
        for reading, group in groupby(best, lambda i: " ".join(wanted.options(self._stems[i]))):
            indexes = list(group)
            quotes = [self._quote(wanted, i) for i in indexes]
            probabilities = reranker.probabilities(reading, [self._texts[i] for i in indexes], cancel)
            similarities = reranker.similarities(reading, [quote for _, _, quote in quotes], cancel)
            for i, (share, span, quote), p, cosine in zip(
                indexes, quotes, probabilities, similarities, strict=True
            ):
                evidence = {
                    "model": log_odds(p),
                    "embedding": cosine,
                    "piece_words": coverage[i],
                    "quote_words": share,
                }
                found.append(Match(span, quote, wanted.alternatives(frozenset(terms(quote))), evidence))
        return found

    def _coverage(self, wanted: Wanted, stems: frozenset[str]) -> float:
        """The share of the element's words that are there; a word that is rare here counts up to double."""
        weights = {stem: 2 - self._holders[stem] / len(self._stems) for stem in wanted.stems(stems)}
        return sum(weight for stem, weight in weights.items() if stem in stems) / (sum(weights.values()) or 1)

    def _quote(self, wanted: Wanted, piece: int) -> tuple[float, Span, str]:
        """The fewest sentences of one paragraph that hold most of the element's words."""
        runs = (
            (self._coverage(wanted, frozenset(terms(run))), span, run)
            for span in self._pieces[piece]
            for run in _sentence_runs(span.text)
        )
        return max(runs, key=lambda run: (run[0], -len(run[2])))


def _sentence_runs(text: str) -> Iterator[str]:
    starts = [0, *(end.end() for end in _SENTENCE_END.finditer(text)), len(text)]
    for i, (start, _) in enumerate(pairwise(starts)):
        for end in starts[i + 1 : i + 1 + QUOTE_SENTENCES]:
            yield text[start:end].strip()
