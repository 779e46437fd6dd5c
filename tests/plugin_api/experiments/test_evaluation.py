import json
import math
import random

import ir_measures
import pytest

from indexer.errors import InputError
from indexer.records.patent import Patent
from indexer.stores import open_store
from plugin_api import Searcher
from plugin_api.experiments.evaluation import interval
from plugin_api.experiments.score_cache import scores_on_disk
from plugin_api.experiments.topics import read_qrels, read_topics, task_from_store
from reranker.ranking.closeness import CLOSENESS
from reranker.ranking.fitting import Judged, fit_closeness, fit_weights
from reranker.ranking.fusion import Fusion
from tests.fixtures.models import printed_json


@pytest.fixture
def files(tmp_path, fictional_store, fictional_patents):
    """Three topics: the keyword search puts the relevant patent first, third, and nowhere."""
    claim = fictional_patents[0].claims[0]
    ids = [
        hit.id
        for hit in Searcher(store=fictional_store).search(claim=claim, no_rerank=True, collapse=False).hits
    ]
    topics = [
        {"id": "a", "claim": claim},
        {"id": 2, "claim": claim},
        {"id": "c", "claim": claim, "exclude": ids[:1]},
    ]
    topics.append({"id": "unjudged", "claim": claim})
    (tmp_path / "topics").write_text("\n".join(map(json.dumps, topics)))
    (tmp_path / "qrels").write_text(f"a 0 {ids[0]} 1\n2 0 {ids[2]} 1\n2 0 {ids[0]} 0\nc 0 {ids[0]} 1\n")
    return "--topics", tmp_path / "topics", "--qrels", tmp_path / "qrels", "--store", fictional_store


def test_the_measures_are_those_worked_out_by_hand(files):
    result = printed_json("eval", *files, "--no-rerank")
    assert (result["topics"], result["measures"]["mrr"]["interval"]) == (3, None)
    assert result["measures"]["ndcg@10"]["search"] == pytest.approx((1 + 1 / math.log2(4) + 0) / 3)
    assert result["measures"]["mrr"]["prefilter"] == pytest.approx((1 + 1 / 3 + 0) / 3)
    assert result["prefilter_recall"] == pytest.approx(2 / 3)
    assert result["median_first_relevant"] == {"search": 3, "prefilter": 3}


def test_the_run_has_the_order_that_search_gives(files, tmp_path, fictional_store, fictional_patents):
    printed_json("eval", *files, "--budget", "12", "--no-cache", "--run", tmp_path / "run")
    run = sorted(
        (d for d in ir_measures.read_trec_run(str(tmp_path / "run")) if d.query_id == "a"),
        key=lambda d: -d.score,
    )
    searcher = Searcher(store=fictional_store)
    hits = searcher.search(claim=fictional_patents[0].claims[0], budget=12, collapse=False, top=100).hits
    assert [document.doc_id for document in run] == [hit.id for hit in hits]


def test_scores_on_disk_spare_the_second_experiment_and_hold_no_text(shipped_reranker, tmp_path):
    def experiment():
        before = shipped_reranker.pairs_scored
        with scores_on_disk(shipped_reranker, tmp_path):
            found = shipped_reranker.probabilities("A secret valve", ["a seat"])
            return found + shipped_reranker.similarities(
                "A secret valve", ["a seat"]
            ), shipped_reranker.pairs_scored - before

    (first, cost), second = experiment(), experiment()
    assert (cost, second) == (1, (first, 0))
    assert not any(b"secret" in path.read_bytes() for path in (tmp_path / "scores").iterdir())


def test_topics_from_the_store_are_claim_1_the_examiners_stored_citations_and_the_priority_date(tmp_path):
    related = [{"number": "US61175208", "kind": "provisional", "date": "2009-05-04"}]
    cited = {
        "US5000001": "examiner",
        "US5000002A": "applicant",
        "US5000003A": "examiner",
        "US8000001B2": "examiner",
    }
    citations = [{"id": key, "by": by} for key, by in cited.items()]
    store = open_store(str(tmp_path), create=True)
    store.write(
        [
            Patent(
                id="US8000000B2",
                claims=["1. A valve."],
                filed="2010-05-03",
                related=related,
                citations=citations,
            ),
            Patent(id="US8000001B2", title="Its sister", related=related),
            *(Patent(id=key, title="Valve") for key in ("US5000001A", "US5000002A")),
        ]
    )
    task = task_from_store(store)
    assert task.qrels == {"US8000000B2": {"US5000001A": 1}}
    assert task.topics[0].fields() == {
        "claim": "A valve.",
        "before": "2009-05-04",
        "exclude": ["US8000000B2", "US8000001B2"],
    }


def test_the_interval_covers_zero_for_noise_and_not_for_a_gain():
    noise = [0.1, -0.1] * 200
    assert interval(noise) == pytest.approx((-0.0098, 0.0098), abs=0.001)
    assert interval([difference + 0.02 for difference in noise])[0] > 0


def test_files_saved_on_windows_read_alike_and_a_bad_line_is_named(tmp_path):
    (tmp_path / "topics").write_bytes('{"id": "a", "claim": "5 µm"}\r\n\r\n'.encode("utf-16"))
    assert [topic.claim for topic in read_topics(tmp_path / "topics")] == ["5 µm"]
    (tmp_path / "qrels").write_bytes(b"\xef\xbb\xbfa\t0\tUS1\t1\r\na US2\r\n")
    with pytest.raises(InputError, match="line 2"):
        read_qrels(tmp_path / "qrels")


def test_fitting_weighs_the_signal_that_tells_and_gives_a_misleading_one_nothing():
    rng, relevant = random.Random(0), [True] + [False] * 9
    topics = [
        Judged(
            n % 2,
            [{"good": rng.gauss(r, 1), "noise": rng.gauss(), "bad": rng.gauss(-r, 1)} for r in relevant],
            relevant,
        )
        for n in range(300)
    ]
    weights = fit_weights(topics, ["good", "noise", "bad"])
    assert weights == {"good": pytest.approx(1, abs=0.2), "noise": pytest.approx(0, abs=0.15), "bad": 0}


def test_fitted_weights_are_stored_with_a_copy_of_the_shipped_model(files, tmp_path):
    printed = printed_json("train", "fusion", "--out", tmp_path / "model", *files)
    searcher = Searcher(model=tmp_path / "model")
    assert searcher.reranker.fusion.weights["lexical"] == printed["lexical"]
    assert searcher.reranker.fusion != Fusion.of("")


def test_a_topic_may_name_a_stored_patent(fictional_store, tmp_path):
    (tmp_path / "topics").write_text('{"id": "a", "patent": "XX9000115B2"}')
    best = (
        Searcher(store=fictional_store).search(patent="XX9000115B2", no_rerank=True, collapse=False).hits[0]
    )
    (tmp_path / "qrels").write_text(f"a 0 {best.id} 1")
    files = "--topics", tmp_path / "topics", "--qrels", tmp_path / "qrels", "--store", fictional_store
    assert printed_json("eval", *files, "--no-rerank")["measures"]["mrr"]["search"] == 1


def test_closeness_passes_the_right_documents_and_few_of_the_best_wrong_ones():
    rng = random.Random(0)

    def signals(level):
        return dict.fromkeys(CLOSENESS, 0.0) | {"embedding": rng.gauss(level, 1)}

    topics = [Judged(0, [signals(3), signals(0), signals(-3)], [True, False, False]) for _ in range(200)]
    closeness = fit_closeness(topics, topics)
    close = [sum(closeness.match(topic.signals[place]) == "close" for topic in topics) for place in range(3)]
    assert close == [pytest.approx(175, abs=15), 10, 0]


def test_weights_of_the_first_release_load_and_gain_the_shipped_ones_for_citations(tmp_path):
    old = {"first_stage": {"lexical": 1, "embedding": 2}, "weights": {"lexical": 1, "label": 3}, "offset": -1}
    (tmp_path / "fusion.json").write_text(json.dumps(old))
    fusion = Fusion.of(str(tmp_path))
    assert fusion.after_reading({"lexical": 1, "label": 0}) == 0.5
    assert fusion.weights["cited"] == Fusion.of("").weights["cited"] > 0
