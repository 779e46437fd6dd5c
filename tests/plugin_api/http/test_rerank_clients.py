"""Other people's clients against a running server, set up as docs/integrations.md says."""

import gc

import httpx
import pytest

from tests.fixtures.server import CLAIM, TEXTS, running

KEY = "client-key"

pytestmark = pytest.mark.filterwarnings("ignore:unclosed <socket:ResourceWarning")


@pytest.fixture(autouse=True)
def _collect_the_clients_sockets():
    """Some of these clients cannot be closed. Left alone, their sockets would fail a later test."""
    yield
    gc.collect()


@pytest.fixture(scope="module")
def url(searcher_for, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        # Haystack reports usage unless told not to, and LangChain traces if the environment says so.
        for name in ("HAYSTACK_TELEMETRY_ENABLED", "LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2"):
            patch.setenv(name, "false")
        with running(searcher_for(tmp_path_factory.mktemp("clients") / "none"), api_key=KEY) as server:
            yield server.url


@pytest.fixture(scope="module")
def expected(url):
    """The best two texts with their scores, from the server's own format."""
    reply = httpx.post(f"{url}/v1/score", json={"claim": CLAIM, "texts": TEXTS}, headers={"X-API-Key": KEY})
    best = [
        (TEXTS[result["index"]], pytest.approx(result["score"])) for result in reply.json()["results"][:2]
    ]
    assert best[0][0] == TEXTS[1]
    return best


def test_cohere_v1(url, expected):
    import cohere

    reply = cohere.Client(api_key=KEY, base_url=url).rerank(
        query=CLAIM, documents=[{"text": text} for text in TEXTS], top_n=2, return_documents=True
    )
    assert [(result.document.text, result.relevance_score) for result in reply.results] == expected


def test_cohere_v2(url, expected):
    import cohere

    reply = cohere.ClientV2(api_key=KEY, base_url=url).rerank(
        model="claimrank", query=CLAIM, documents=TEXTS, top_n=2
    )
    assert [(TEXTS[result.index], result.relevance_score) for result in reply.results] == expected


def test_cohere_raises_its_own_error_for_a_wrong_key(url):
    import cohere

    with pytest.raises(cohere.UnauthorizedError):
        cohere.ClientV2(api_key="wrong", base_url=url).rerank(model="claimrank", query=CLAIM, documents=TEXTS)


def test_langchain(url, expected):
    from langchain_cohere import CohereRerank
    from langchain_core.documents import Document

    reranker = CohereRerank(model="claimrank", base_url=url, cohere_api_key=KEY, top_n=2)
    ranked = reranker.compress_documents([Document(text) for text in TEXTS], CLAIM)
    assert [(d.page_content, d.metadata["relevance_score"]) for d in ranked] == expected


def test_llamaindex_through_cohere_and_tei(url, expected):
    from llama_index.core.schema import NodeWithScore, TextNode
    from llama_index.postprocessor.cohere_rerank import CohereRerank
    from llama_index.postprocessor.tei_rerank import TextEmbeddingInference

    for reranker in (
        CohereRerank(model="claimrank", base_url=url, api_key=KEY, top_n=2),
        TextEmbeddingInference(base_url=url, auth_token=KEY, top_n=2),
    ):
        nodes = [NodeWithScore(node=TextNode(text=text)) for text in TEXTS]
        assert [(n.text, n.score) for n in reranker.postprocess_nodes(nodes, query_str=CLAIM)] == expected


def test_haystack(url, expected):
    from haystack import Document
    from haystack.utils import Secret
    from haystack_integrations.components.rankers.cohere import CohereRanker

    ranker = CohereRanker(model="claimrank", api_base_url=url, api_key=Secret.from_token(KEY), top_k=2)
    ranked = ranker.run(query=CLAIM, documents=[Document(content=text) for text in TEXTS])["documents"]
    assert [(d.content, d.score) for d in ranked] == expected
