"""Suggesting subclasses and main groups for a claim."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

from indexer.claims.disclosures import statements
from indexer.claims.pasting import pasted_claims
from indexer.claims.sets import full_claim
from indexer.errors import EmptyStoreError, StoreError
from indexer.prefilter.terms import claim_terms
from indexer.records.patent import Patent
from indexer.records.scheme import titles
from indexer.stores.protocol import Filters
from plugin_api.api.classify import ClassifyRequest, ClassifyResult, Suggestion
from plugin_api.classes.votes import MATCHES, Votes
from plugin_api.resources import Resources


def classify(request: ClassifyRequest, resources: Resources) -> ClassifyResult:
    claim = _to_classify(request.claim)
    classifier = resources.classifier
    with ThreadPoolExecutor(1, "classify") as meanwhile:
        probabilities = meanwhile.submit(classifier.probabilities, [claim])
        matches, warnings = ([], []) if request.model_only else _best_matches(claim, resources)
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


def _to_classify(text: str) -> str:
    """The classifier reads only an opening, which in a disclosure would be headings and background."""
    if claims := pasted_claims(text):
        return full_claim(claims).text
    return " ".join(one.text for one in statements(text) if one.is_feature)


def _best_matches(claim: str, resources: Resources) -> tuple[list[Patent], list[str]]:
    """And the warnings. The classifier can answer without a store."""
    if not (terms := claim_terms(claim)):
        return [], []
    try:
        found = resources.store.matches(terms, Filters(), MATCHES)
    except EmptyStoreError:
        return [], []
    except StoreError as error:
        return [], [f"Only the classifier was asked. {error}"]
    return [match.record for match in found.heads], []


def _suggestions(probabilities: Mapping[str, float], top: int) -> list[Suggestion]:
    codes = sorted(probabilities, key=lambda code: (-probabilities[code], code))[:top]
    title = titles(codes)
    return [Suggestion(code=code, probability=probabilities[code], title=title.get(code)) for code in codes]
