"""Vector search for a relay, since the OpenSearch of the tests has none.

The real server keeps the documents and runs each filter. Only the comparing of vectors is done here.
"""

import json

import numpy as np


class VectorSearch:
    """Set it as a relay's `interfere`. `indexes` and `searches` keep the bodies that it got."""

    def __init__(self):
        self.indexes, self.searches = [], []

    def __call__(self, request, body, forward):
        if not request.path.startswith("/vectors-") or not body or "_bulk" in request.path:
            return forward(body)
        asked = json.loads(body)
        if request.command == "PUT":
            self.indexes.append(json.loads(body))
            asked["mappings"]["properties"]["vector"] = {"type": "byte", "index": False}
            return forward(json.dumps({"mappings": asked["mappings"]}).encode())
        if not (knn := asked.get("knn") or asked.get("query", {}).get("knn", {}).get("vector")):
            return forward(body)
        self.searches.append(asked)
        passing = {"size": 10_000, "query": knn.get("filter", {"match_all": {}})}
        status, answer = forward(json.dumps(passing).encode())
        wanted, hits = knn.get("query_vector") or knn["vector"], json.loads(answer)["hits"]["hits"]
        hits.sort(key=lambda hit: -np.dot(v := hit["_source"]["vector"], wanted) / np.linalg.norm(v))
        best = [{"_id": hit["_id"]} for hit in hits[: min(knn["k"], asked["size"])]]
        return status, json.dumps({"hits": {"hits": best}}).encode()
