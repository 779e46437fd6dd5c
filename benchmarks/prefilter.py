"""The prefilter's ranking quality and speed, beside Tantivy's stock BM25 on the same text.

python -m benchmarks.prefilter WORK_FOLDER [--cluster URL|local] [--copies 10] [--task papers|citations]

`local` starts the tests' OpenSearch. Stores are built once and kept in WORK_FOLDER, or on the cluster as
`benchmark-TASK`. With --copies the corpus is indexed that many times under new ids, to measure speed only.
"""

import argparse
import json
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from statistics import median, quantiles

import httpx
import ir_measures
import tantivy
from ir_measures import R, nDCG

from benchmarks.data import TASKS, corpus, loaded
from indexer.prefilter import feedback
from indexer.prefilter.terms import claim_terms
from indexer.records.patent import Patent
from indexer.stores.protocol import Filters
from indexer.stores.writing import Store
from tests.servers.opensearch import OpenSearch

Ranker = Callable[[str, tuple[str, ...]], dict[str, float]]


def prefilter(store: Store) -> Ranker:
    def rank(claim: str, exclude: tuple[str, ...]) -> dict[str, float]:
        terms, filters = claim_terms(claim), Filters(exclude=exclude)
        best = store.matches(terms, filters, feedback.RECORDS).heads
        return dict(store.ranked(feedback.with_feedback(terms, best), filters, 100))

    return rank


def stock(folder: Path, patents: Iterator[Patent]) -> Ranker:
    """The whole text in one field, Tantivy's English stemmer, and a clause for each word of the claim."""
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("id", stored=True, tokenizer_name="raw")
    builder.add_text_field("text", tokenizer_name="en_stem", index_option="freq")
    folder.mkdir(parents=True, exist_ok=True)
    index = tantivy.Index(builder.build(), str(folder))
    if not index.searcher().num_docs:
        with index.writer() as writer:
            for p in patents:
                text = "\n".join([p.title, p.abstract, *p.claims, *(part.text for part in p.description)])
                writer.add_document(tantivy.Document(id=p.id, text=text))
        index.reload()
    stems = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple()).filter(tantivy.Filter.lowercase())
    analyzer = stems.filter(tantivy.Filter.stemmer("english")).build()

    def rank(claim: str, exclude: tuple[str, ...]) -> dict[str, float]:
        terms = [tantivy.Query.term_query(index.schema, "text", t, "freq") for t in analyzer.analyze(claim)]
        query = tantivy.Query.boolean_query([(tantivy.Occur.Should, term) for term in terms])
        searcher = index.searcher()
        hits = searcher.search(query, 100 + len(exclude), count=False).hits
        scores = ((searcher.doc(address)["id"][0], score) for score, address in hits)
        return dict(islice(((id, score) for id, score in scores if id not in exclude), 100))

    return rank


def measure(task: str, rank: Ranker, judge: bool) -> str:
    folder = TASKS[task]
    qrels = list(ir_measures.read_trec_qrels(str(folder / "qrels-dev.txt")))
    judged = {qrel.query_id for qrel in qrels}
    ranked, seconds = {}, []
    for topic in map(json.loads, (folder / "topics.jsonl").read_bytes().splitlines()):
        if topic["id"] in judged:
            start = time.perf_counter()
            ranked[topic["id"]] = rank(topic["claim"], tuple(topic.get("exclude", ())))
            seconds.append(time.perf_counter() - start)
    speed = f"median {median(seconds) * 1000:.0f} ms, 95% {quantiles(seconds, n=20)[-1] * 1000:.0f} ms"
    found = ir_measures.calc_aggregate([nDCG @ 10, R @ 100], qrels, ranked)
    return f"nDCG@10 {found[nDCG @ 10]:.3f}, recall@100 {found[R @ 100]:.3f}, {speed}" if judge else speed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cluster", help="the URL of a server, without an index name")
    parser.add_argument("--copies", type=int, default=1)
    parser.add_argument("--task", choices=("papers", "citations"))
    parser.add_argument("--no-stock", action="store_true", help="leave out the reference row")
    options = parser.parse_args()
    if options.cluster != "local":
        return run(options)
    with closing(OpenSearch(quick_start=False)) as server:
        server.start()
        options.cluster = server.url
        return run(options)


def disk_bytes(place: str | Path) -> int:
    if isinstance(place, Path):
        return sum(path.stat().st_size for path in place.rglob("*"))
    return int(httpx.get(f"{place}/_stats/store").json()["_all"]["primaries"]["store"]["size_in_bytes"])


def run(options: argparse.Namespace) -> None:
    for task in [options.task] if options.task else ("papers", "citations"):
        name = task if options.copies == 1 else f"{task}-x{options.copies}"
        place = f"{options.cluster}/benchmark-{name}" if options.cluster else options.folder / name
        store = loaded(place, corpus(task, options.copies))
        rankers = {store.status().engine: prefilter(store)}
        if not options.no_stock:
            rankers["stock BM25"] = stock(options.folder / f"{name}-stock", corpus(task, options.copies))
        for label, rank in rankers.items():
            print(f"{name}, {store.status().documents} documents, {label}:", end=" ")
            print(measure(task, rank, judge=options.copies == 1), flush=True)
        print(f"{name}: {disk_bytes(place) / store.status().documents / 1000:.0f} kB a document on disk")


if __name__ == "__main__":
    main()
