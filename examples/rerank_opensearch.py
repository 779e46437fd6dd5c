"""Search an OpenSearch index of your own for a claim, and let claimrank reorder the hits.

    claimrank serve &
    python examples/rerank_opensearch.py --index patents --field title --field description "A valve…"

claimrank needs no store for this, and never touches the cluster.
"""

import argparse

from opensearchpy import OpenSearch

from plugin_api import Client


def search(cluster, claimrank, index, fields, claim, candidates=50):
    """Each hit's id, score and best passage, best first."""
    # OpenSearch allows 1,024 clauses, which a long claim over several fields would pass.
    words = list(dict.fromkeys(claim.lower().split()))[: 500 // len(fields)]
    query = {"multi_match": {"query": " ".join(words), "fields": fields, "type": "most_fields"}}
    body = {"query": query, "size": candidates, "_source": fields}
    hits = cluster.search(index=index, body=body, allow_partial_search_results="false")["hits"]["hits"]

    texts = ["\n\n".join(paragraphs(hit["_source"], fields)) for hit in hits]
    return [
        (hits[result.index]["_id"], result.score, result.passages[0].text if result.passages else "")
        for result in claimrank.score(claim, texts, passages=1).results
    ]


def paragraphs(source, fields):
    for field in fields:
        value = source.get(field) or []
        yield from [value] if isinstance(value, str) else value


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("claim")
    parser.add_argument("--opensearch", default="http://127.0.0.1:9200")
    parser.add_argument("--claimrank", default="http://127.0.0.1:8000")
    parser.add_argument("--index", required=True)
    parser.add_argument("--field", action="append", required=True, help="title and abstract first")
    options = parser.parse_args(arguments)
    with OpenSearch(options.opensearch) as cluster, Client(options.claimrank) as claimrank:
        for id, score, passage in search(cluster, claimrank, options.index, options.field, options.claim)[
            :10
        ]:
            print(f"{score:.3f}  {id}  {' '.join(passage.split())[:100]}")


if __name__ == "__main__":
    main()
