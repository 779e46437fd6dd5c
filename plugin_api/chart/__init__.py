"""Claim charts: each element of a claim against each document, and the exports that a searcher hands in."""
