"""Suggesting subclasses for a claim."""

import threading
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from indexer.claims.sets import full_claim, pasted_claims
from plugin_api.api.classify import ClassifyRequest, ClassifyResult, Suggestion
from plugin_api.settings import Settings

if TYPE_CHECKING:
    from reranker.models.classifier import Classifier

_loading = threading.Lock()


def classify(request: ClassifyRequest, settings: Settings) -> ClassifyResult:
    text = full_claim(pasted_claims(request.claim)).text
    classifier = load_classifier(settings)
    ranked = sorted(
        zip(classifier.labels, classifier.probabilities([text])[0], strict=True), key=lambda c: -c[1]
    )
    classes = [Suggestion(code=code, probability=float(p)) for code, p in ranked[: request.top]]
    return ClassifyResult(scheme=classifier.scheme, classes=classes)


def load_classifier(settings: Settings) -> "Classifier":
    with _loading:
        return _load(settings.classifier, settings.device, settings.cache)


@lru_cache(1)
def _load(model: str | None, device: str, cache: Path) -> "Classifier":
    from reranker.models.classifier import Classifier

    return Classifier(model, device, cache)
