"""Ranking with the shipped model."""

from statistics import fmean

import pytest

from indexer.records.patent import Patent
from indexer.records.pieces import slice_patent, slice_text
from plugin_api.resources import Resources
from plugin_api.search.candidate import Candidate
from plugin_api.search.meaning import Meanings
from plugin_api.search.method import rerank
from plugin_api.search.reading import Reading
from plugin_api.search.texts import SentTexts
from tests.fixtures.models import EXAMPLES

CLAIM = (EXAMPLES / "claim.txt").read_text("utf-8").strip()


@pytest.fixture(scope="module")
def documents(fictional_patents):
    """Each patent's description, by its id."""
    long = (patent for patent in fictional_patents if len(slice_patent(patent)) > 1)
    return {patent.id: "\n\n".join(p.text for p in patent.description) for patent in long}


def pieces_of(text):
    return [piece.text for piece in slice_text(text)]


def rank(reranker, texts, budget, **options):
    """The keywords like the first text best."""
    candidates = [
        Candidate(
            Patent.model_construct(id=key, abstract=text[:200]),
            0,
            pieces=len(pieces_of(text)),
            readable=bool(text),
            signals={"lexical": 1 - place / 20},
        )
        for place, (key, text) in enumerate(texts.items())
    ]
    resources = Resources()
    resources.reranker = reranker
    options |= {"budget": budget, "exhaustive": not budget}
    return rerank(
        candidates, Reading(reranker, SentTexts(texts), Meanings(resources, None), CLAIM, **options)
    )


def pairs(ranking):
    return sum(candidate.pairs for candidate in ranking)


def test_equations_1_and_2_are_means_over_every_piece(shipped_reranker, documents):
    bread = "Knead the dough and leave it to rise overnight. Bake the loaf in a hot oven. " * 7
    chosen = dict(list(documents.items())[::3]) | {"bread": bread}
    ranking = rank(shipped_reranker, chosen, None, order_by="label")
    for candidate in ranking:
        probabilities = shipped_reranker.probabilities(CLAIM, pieces_of(chosen[candidate.id]))
        assert candidate.scores["sigmoid"] == pytest.approx(fmean(probabilities))
        assert candidate.scores["label"] == pytest.approx(fmean(p > 0.5 for p in probabilities))
    labels = [candidate.scores["label"] for candidate in ranking]
    assert labels == sorted(labels, reverse=True)
    assert labels[0] > labels[-1]
    assert pairs(ranking) == sum(len(pieces_of(text)) for text in chosen.values())


def test_a_repeated_search_reuses_its_scores_and_counts_them_against_the_budget(shipped_reranker, documents):
    first = rank(shipped_reranker, documents, 14)
    scored = shipped_reranker.pairs_scored
    assert rank(shipped_reranker, documents, 14) == first
    assert (pairs(first), shipped_reranker.pairs_scored) == (14, scored)


@pytest.mark.parametrize("by", ["fused", "label", "sigmoid", "best"])
def test_documents_beyond_the_budget_follow_those_that_were_read(shipped_reranker, documents, by):
    ranked = rank(shipped_reranker, documents, 14, order_by=by)
    read = [candidate for candidate in ranked if candidate.probabilities]
    assert 0 < len(read) < len(documents)
    assert ranked[: len(read)] == sorted(read, key=lambda candidate: -candidate.scores[by])
    assert all("sigmoid" not in candidate.scores for candidate in ranked[len(read) :])


def test_exact_reads_the_hits_shown_in_full(shipped_reranker, documents):
    ranking = rank(shipped_reranker, documents, 4, pages_in_full=[2])
    for candidate in ranking[:2]:
        assert len(candidate.probabilities) == len(pieces_of(documents[candidate.id]))
    assert pairs(ranking) < sum(len(pieces_of(text)) for text in documents.values())


def test_a_document_that_cannot_be_read_gets_no_model_score_and_does_not_lead(shipped_reranker, documents):
    ranked = rank(shipped_reranker, {"bare": ""} | documents, 14)
    (bare,) = (candidate for candidate in ranked[1:] if candidate.id == "bare")
    assert (bare.scores.get("best"), bare.probabilities) == (None, {})
