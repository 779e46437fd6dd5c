"""Ranking with the shipped model."""

from statistics import fmean

import pytest

from indexer.records.pieces import slice_patent, slice_text
from plugin_api.search.reranking import Reading, rerank
from plugin_api.search.texts import SentTexts
from reranker.ranking.examination import Document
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
    documents = [
        Document(key, text[:200], {"lexical": 1 - place / 20}, readable=bool(text))
        for place, (key, text) in enumerate(texts.items())
    ]
    *_, ranking = rerank(Reading(reranker, CLAIM, None, budget, **options), documents, SentTexts(texts))
    return ranking


def test_equations_1_and_2_are_means_over_every_piece(shipped_reranker, documents):
    bread = "Knead the dough and leave it to rise overnight. Bake the loaf in a hot oven. " * 7
    chosen = dict(list(documents.items())[::3]) | {"bread": bread}
    ranking = rank(shipped_reranker, chosen, None, by="label")
    for evidence in ranking.evidence:
        probabilities = shipped_reranker.probabilities(CLAIM, pieces_of(chosen[evidence.key]))
        assert evidence.sigmoid == pytest.approx(fmean(probabilities))
        assert evidence.label == pytest.approx(fmean(p > 0.5 for p in probabilities))
    labels = [evidence.label for evidence in ranking.evidence]
    assert labels == sorted(labels, reverse=True)
    assert labels[0] > labels[-1]
    assert ranking.pairs == sum(len(pieces_of(text)) for text in chosen.values())


def test_a_repeated_search_reuses_its_scores_and_counts_them_against_the_budget(shipped_reranker, documents):
    first = rank(shipped_reranker, documents, 14)
    scored = shipped_reranker.pairs_scored
    assert rank(shipped_reranker, documents, 14) == first
    assert (first.pairs, shipped_reranker.pairs_scored) == (14, scored)


@pytest.mark.parametrize("by", ["fused", "label", "sigmoid", "best"])
def test_documents_beyond_the_budget_follow_those_that_were_read(shipped_reranker, documents, by):
    ranked = rank(shipped_reranker, documents, 14, by=by).evidence
    read = [evidence for evidence in ranked if evidence.probabilities]
    assert 0 < len(read) < len(documents)
    assert ranked[: len(read)] == sorted(read, key=lambda evidence: -evidence.score(by))
    assert all(evidence.sigmoid is None for evidence in ranked[len(read) :])


def test_exact_reads_the_hits_shown_in_full(shipped_reranker, documents):
    ranking = rank(shipped_reranker, documents, 4, pages_in_full=[2])
    for evidence in ranking.evidence[:2]:
        assert len(evidence.probabilities) == len(pieces_of(documents[evidence.key]))
    assert ranking.pairs < sum(len(pieces_of(text)) for text in documents.values())


def test_a_document_that_cannot_be_read_gets_no_model_score_and_does_not_lead(shipped_reranker, documents):
    ranked = rank(shipped_reranker, {"bare": ""} | documents, 14).evidence
    (bare,) = (evidence for evidence in ranked[1:] if evidence.key == "bare")
    assert (bare.best, bare.probabilities) == (None, {})
