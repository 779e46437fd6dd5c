"""The application that joins the indexer and the reranker."""
