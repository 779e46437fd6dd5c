"""The papers task in another program's index: claimrank's search beside the index's own `match` query.

python -m benchmarks.foreign [--cluster URL] [--topics 100]

The index has the server's dynamic mapping. Without --cluster, the tests' OpenSearch is started.
"""

import argparse
import json
import random
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

import httpx
import ir_measures
from ir_measures import nDCG

from benchmarks.data import TASKS, corpus
from indexer.records.patent import Patent
from plugin_api import Searcher
from tests.fixtures.stores import drop
from tests.indexer.stores.shapes import Shape
from tests.servers.opensearch import OpenSearch


def document(paper: Patent) -> dict[str, object]:
    text = "\n\n".join(paragraph.text for paragraph in paper.description)
    return {"key": paper.id, "biblio": {"title": paper.title, "abstract": paper.abstract}, "full_text": text}


SHAPE = Shape(
    {},
    'id = "key"\ntitle = "biblio.title"\nabstract = "biblio.abstract"\ndescription = "full_text"',
    document,
)


def own_query(url: str, query: Callable[[str], dict[str, object]]) -> Callable[[str], list[str]]:
    def rank(claim: str) -> list[str]:
        answer = httpx.post(f"{url}/_search", json={"query": query(claim), "_source": ["key"]}, timeout=60)
        return [hit["_source"]["key"] for hit in answer.raise_for_status().json()["hits"]["hits"]]

    return rank


def run(options: argparse.Namespace, stack: ExitStack) -> None:
    if not options.cluster:
        started = stack.enter_context(closing(OpenSearch(quick_start=False)))
        started.start()
        options.cluster = started.url
    url = f"{options.cluster}/benchmark-{uuid4().hex}"
    stack.callback(drop, url)
    SHAPE.fill(url, list(corpus("papers")))
    fields = SHAPE.save_map(Path(stack.enter_context(TemporaryDirectory())))
    searcher = stack.enter_context(closing(Searcher(store=url, store_fields=fields)))

    qrels = list(ir_measures.read_trec_qrels(str(TASKS["papers"] / "qrels-dev.txt")))
    judged = sorted({qrel.query_id for qrel in qrels})
    chosen = set(random.Random(0).sample(judged, options.topics or len(judged)))
    topics = map(json.loads, (TASKS["papers"] / "topics.jsonl").read_bytes().splitlines())
    claims = {topic["id"]: topic["claim"] for topic in topics if topic["id"] in chosen}
    rankers = {
        "match on the full text": own_query(url, lambda claim: {"match": {"full_text": claim}}),
        "claimrank --no-rerank": lambda claim: [
            hit.id for hit in searcher.search(claim=claim, no_rerank=True).hits
        ],
        "claimrank": lambda claim: [hit.id for hit in searcher.search(claim=claim).hits],
    }
    for name, rank in rankers.items():
        ranked = {topic: {id: -n for n, id in enumerate(rank(claim))} for topic, claim in claims.items()}
        found = ir_measures.calc_aggregate(
            [nDCG @ 10], [qrel for qrel in qrels if qrel.query_id in chosen], ranked
        )
        print(f"{name}: nDCG@10 {found[nDCG @ 10]:.3f} on {len(claims)} topics", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cluster", help="the URL of a server, without an index name")
    parser.add_argument("--topics", type=int, help="a seeded sample of the dev topics; all by default")
    with ExitStack() as stack:
        run(parser.parse_args(), stack)


if __name__ == "__main__":
    main()
