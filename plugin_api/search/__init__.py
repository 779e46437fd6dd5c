"""The search pipeline: subject, candidates, reranking and hits."""
