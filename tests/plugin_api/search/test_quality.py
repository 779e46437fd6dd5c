"""Floors on ranking quality, on real data. The measured figures are in docs/ranking.md."""

from statistics import fmean

import pytest

from plugin_api.experiments.evaluation import evaluate, request_for
from plugin_api.experiments.topics import Task, read_qrels, read_topics
from tests.fixtures.loading import read_path


def judged(folder, sample):
    return Task(read_topics(folder / "topics.jsonl"), read_qrels(folder / "qrels-dev.txt")).judged(sample)


@pytest.fixture
def searcher(searcher_for, tmp_path):
    searcher = searcher_for(tmp_path / "store")
    searcher.open_store(create=True)
    return searcher


def test_a_claim_finds_the_paper_on_its_invention_and_calls_it_close(data, searcher):
    task = judged(data / "pap2pat", 40)
    wanted = {id for grades in task.qrels.values() for id in grades}
    papers = read_path(data / "pap2pat/papers.jsonl.xz")
    searcher.store.write([paper for n, paper in enumerate(papers) if n < 600 or paper.id in wanted])
    options = {"candidates": 20, "budget": 30}
    fused, model_alone = (
        evaluate(searcher, task, options | {"score": score})[0].measures["ndcg@10"]
        for score in ("fused", "best")
    )
    assert fused.search > 0.955 > fused.prefilter  # a search with no model stays below the floor
    assert model_alone.search > 0.9
    hits = [
        (topic, hit)
        for topic in task.topics
        for hit in searcher.search(request_for(topic, options), top=3).hits
    ]
    assert fmean(hit.match == "close" for topic, hit in hits if hit.id in task.qrels[topic.id]) > 0.6
    assert fmean(hit.match == "close" for topic, hit in hits if hit.id not in task.qrels[topic.id]) < 0.15


def test_classes_and_citations_reach_more_of_what_examiners_cite(data, searcher):
    searcher.store.write(list(read_path(data / "examiner/records.jsonl.xz")))
    task, by_words, with_clues = judged(data / "examiner", 60), 0, 0
    for topic in task.topics:
        ranking = searcher.ranked(request_for(topic, {"budget": 1}))
        by_words += sum(one.id in task.qrels[topic.id] for one in ranking.found.in_order[:100])
        with_clues += sum(one.id in task.qrels[topic.id] for one in ranking.candidates)
    assert with_clues > 1.1 * by_words > 25
