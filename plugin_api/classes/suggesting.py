"""Suggesting subclasses and main groups for a claim."""

import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from indexer.claims.sets import full_claim, pasted_claims
from indexer.errors import EmptyStoreError, StoreError
from indexer.prefilter.terms import claim_terms
from indexer.records.patent import Patent
from indexer.records.scheme import titles
from indexer.stores.protocol import Filters
from indexer.stores.reading import StoreReader
from plugin_api.api.classify import ClassifyRequest, ClassifyResult, Suggestion
from plugin_api.classes.votes import MATCHES, Votes
from plugin_api.settings import Settings

if TYPE_CHECKING:
    from reranker.models.classifier import Classifier

_loading = threading.Lock()


def classify(
    request: ClassifyRequest, settings: Settings, open_store: Callable[[], StoreReader]
) -> ClassifyResult:
    claim = full_claim(pasted_claims(request.claim)).text
    classifier = load_classifier(settings)
    with ThreadPoolExecutor(1, "classify") as meanwhile:
        probabilities = meanwhile.submit(classifier.probabilities, [claim])
        matches, warnings = ([], []) if request.model_only else _best_matches(claim, open_store)
        votes = Votes(claim, matches, classifier.scheme)
    model = dict(zip(classifier.labels, probabilities.result()[0].tolist(), strict=True))
    subclasses = votes.subclasses(model)
    return ClassifyResult(
        scheme=classifier.scheme,
        classes=_suggestions(subclasses, request.top),
        groups=_suggestions(votes.groups(subclasses), request.top),
        matches=votes.voters,
        warnings=warnings,
    )


def _best_matches(claim: str, open_store: Callable[[], StoreReader]) -> tuple[list[Patent], list[str]]:
    """And the warnings. The classifier can answer without a store."""
    if not (terms := claim_terms(claim)):
        return [], []
    try:
        found = open_store().matches(terms, Filters(), MATCHES)
    except EmptyStoreError:
        return [], []
    except StoreError as error:
        return [], [f"Only the classifier was asked. {error}"]
    return [match.record for match in found.heads], []


def _suggestions(probabilities: Mapping[str, float], top: int) -> list[Suggestion]:
    codes = sorted(probabilities, key=lambda code: (-probabilities[code], code))[:top]
    title = titles(codes)
    return [Suggestion(code=code, probability=probabilities[code], title=title.get(code)) for code in codes]


def load_classifier(settings: Settings) -> "Classifier":
    with _loading:
        return _load(settings.classifier, settings.device, settings.cache)


@lru_cache(1)
def _load(model: str | None, device: str, cache: Path) -> "Classifier":
    from reranker.models.classifier import Classifier

    return Classifier(model, device, cache)
