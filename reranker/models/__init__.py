"""The cross-encoder, the embedder and the classifier."""
