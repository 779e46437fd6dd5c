import json
import math
import re

import httpx
import pytest

from plugin_api import Client
from plugin_api.client import ClientError
from tests.fixtures.server import CLAIM, TEXTS

FILLER = "The choir rehearsed the second verse while rain fell on the roof of the hall."


@pytest.fixture
def post(storeless_url):
    return lambda path, **body: httpx.post(f"{storeless_url}{path}", json=body, timeout=120)


@pytest.fixture
def client(storeless_url):
    with Client(storeless_url, timeout=120) as client:
        yield client


def scores(reply):
    return {result["index"]: result["relevance_score"] for result in reply.json()["results"]}


def test_v1_results_hold_no_null_and_no_unknown_field(post):
    reply = post("/v1/rerank", query=CLAIM, documents=TEXTS, top_n=None, model="any", novelty=1).json()
    assert [set(result) for result in reply["results"]] == [{"index", "relevance_score"}] * 3
    assert reply["results"][0]["index"] == 1
    assert reply["model"] == "fused"
    assert reply["usage"]["total_tokens"] > 0


def test_v1_returns_the_text_of_documents_when_asked(post):
    documents = [{"text": text, "id": 7} for text in TEXTS]
    (result,) = post("/v1/rerank", query=CLAIM, documents=documents, top_n=1, return_documents=True).json()[
        "results"
    ]
    assert result["document"] == {"text": TEXTS[1]}


def test_rank_fields_choose_what_is_read(post):
    documents = [{"title": TEXTS[0], "claims": [TEXTS[1]]}, {"title": TEXTS[1], "claims": [TEXTS[0]]}]
    best = [
        next(iter(scores(post("/v1/rerank", query=CLAIM, documents=documents, rank_fields=[field]))))
        for field in ("claims", "title")
    ]
    assert best == [0, 1]
    assert (
        "rank_fields"
        in post("/v1/rerank", query=CLAIM, documents=documents, rank_fields=["x"]).json()["detail"]
    )


@pytest.mark.parametrize(
    "document",
    [
        {"biblio": {"text": {"en": "A valve.", "de": "Ein Ventil."}}},
        {"biblio": [{"text": [{"de": "Ein Ventil."}, {"en": ["A valve."]}]}]},
        {"biblio.text": {"en": "A valve."}, "biblio": "An oven."},
        {"biblio.text.en": "A valve."},
    ],
)
def test_rank_fields_take_dotted_paths(post, document):
    reply = post(
        "/v1/rerank", query=CLAIM, documents=[document], rank_fields=["biblio.text.en"], return_documents=True
    )
    assert reply.json()["results"][0]["document"] == {"text": "A valve."}


def test_every_score_is_written_as_opensearchs_connector_can_read_it(post):
    replies = [
        post(f"/{version}/rerank", query=CLAIM, documents=[*TEXTS, ""], model=name)
        for version, name in (("v1", "fused"), ("v2", "best"))
    ]
    replies.append(post("/rerank", query=CLAIM, texts=[*TEXTS, ""], raw_scores=True))
    written = re.findall(r'score":([^,}]+)', "".join(reply.text for reply in replies))
    assert len(written) == 12
    assert all(len(number) <= 18 and not number.isdecimal() for number in written), written


def test_the_three_formats_give_the_same_scores(post):
    v1 = scores(post("/v1/rerank", query=CLAIM, documents=TEXTS))
    v2 = post("/v2/rerank", query=CLAIM, documents=TEXTS, return_documents=True)
    tei = post("/rerank", query=CLAIM, texts=TEXTS).json()
    assert scores(v2) == v1
    assert "document" not in v2.text
    assert tei == [{"index": index, "score": score} for index, score in v1.items()]


def test_tei_gives_logits_and_texts_when_asked(post):
    plain = post("/rerank", query=CLAIM, texts=TEXTS).json()[0]
    raw = post("/rerank", query=CLAIM, texts=TEXTS, raw_scores=True, return_text=True).json()[0]
    assert 1 / (1 + math.exp(-raw["score"])) == pytest.approx(plain["score"])
    assert raw["text"] == TEXTS[1]


def test_each_format_finds_the_error_under_its_own_name(post):
    assert "empty" in post("/v2/rerank", query=" ", documents=TEXTS).json()["message"]
    tei = post("/rerank", query="", texts=TEXTS)
    assert (tei.status_code, tei.json()["error_type"]) == (422, "Validation")
    assert "empty" in tei.json()["error"]


@pytest.mark.parametrize("name", ["label", "sigmoid", "best", "rerank-v3.5"])
def test_the_model_name_picks_the_score(post, client, name):
    field = "fused" if name == "rerank-v3.5" else name
    expected = {r.index: getattr(r.scores, field) for r in client.score(CLAIM, TEXTS).results}
    assert scores(post("/v2/rerank", model=name, query=CLAIM, documents=TEXTS)) == pytest.approx(expected)


@pytest.mark.parametrize("model", ["fused", "label"])
def test_an_empty_document_comes_last_with_a_float_zero(post, model):
    reply = post("/v1/rerank", model=model, query=CLAIM, documents=["", TEXTS[1], {"text": None}, " \n"])
    results = json.loads(reply.text)["results"]
    assert results[0]["index"] == 1
    assert [repr(result["relevance_score"]) for result in results[1:]] == ["0.0"] * 3


def test_no_documents_give_no_results(post):
    assert post("/v1/rerank", query=CLAIM, documents=[]).json()["results"] == []


def test_a_token_limit_does_not_cut_a_document_to_its_opening(post):
    opening = " ".join([FILLER] * 30)
    documents = [f"{opening} {TEXTS[0]}", f"{opening} {TEXTS[1]}"]
    limited = scores(
        post("/v2/rerank", model="best", query=CLAIM, documents=documents, max_tokens_per_doc=16)
    )
    assert limited[1] > limited[0]


@pytest.mark.parametrize("score", ["fused", "label", "sigmoid", "best"])
def test_documents_beyond_the_budget_are_scored_below_those_read(client, score):
    texts = [f"{TEXTS[i % 3]} Part {i}." for i in range(12)]
    result = client.score(CLAIM, texts, budget=4, score=score)
    values = [r.score for r in result.results]
    assert sorted(r.index for r in result.results) == list(range(12))
    assert values == sorted(values, reverse=True)
    assert 0 <= values[-1] <= values[0] <= 1
    assert 0 < result.reranked <= result.pairs <= 4
    assert [r.scores.best is not None for r in result.results] == [i < result.reranked for i in range(12)]


def test_scores_do_not_depend_on_the_order_or_on_repeats(client):
    def by_text(texts):
        return {(texts[r.index], r.score) for r in client.score(CLAIM, texts, budget=2).results}

    assert by_text(TEXTS) == by_text([*reversed(TEXTS), *TEXTS])


def test_score_gives_the_verbatim_passage_that_discloses(client):
    text = " ".join([FILLER] * 8) + "\n\n" + " ".join([TEXTS[1]] * 7)
    (result,) = client.score(CLAIM, [text], exhaustive=True).results
    assert (result.pieces.scored, result.pieces.total) == (2, 2)
    assert result.passages[0].text == " ".join([TEXTS[1]] * 7)
    assert result.scores.best == result.passages[0].probability
    assert result.scores.sigmoid == pytest.approx(sum(p.probability for p in result.passages) / 2)


def test_stored_ids_get_the_model_scores_of_a_search(examples_url):
    ids = ["XX2018000111A1", "XX8000104B1"]
    with Client(examples_url, timeout=120) as client:
        scored = client.score(CLAIM, ids=ids, exhaustive=True).results
        hits = client.search(claim=CLAIM, within=ids, exhaustive=True).hits
    assert [(r.index, r.id) for r in scored] == [(1, "XX8000104B1"), (0, "XX2018000111A1")]
    models = {
        "label",
        "sigmoid",
        "best",
        "embedding",
    }  # a search's own order also weighs classes and citations
    assert [r.scores.model_dump(include=models) for r in scored] == [
        hit.scores.model_dump(include=models) for hit in hits
    ]


def test_a_stored_id_that_shares_no_word_with_the_claim_is_still_scored(examples_url):
    with Client(examples_url, timeout=120) as client:
        (result,) = client.score("Sourdough kneading", ids=["XX2013000112A1"]).results
    assert result.scores.lexical == 0
    assert result.scores.best is not None


def test_an_id_that_is_not_stored_is_named(examples_url):
    with Client(examples_url) as client, pytest.raises(ClientError, match="US1234567") as refusal:
        client.score(CLAIM, ids=["XX8000104B1", "US1234567"])
    assert refusal.value.status == 404
