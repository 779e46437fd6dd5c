"""Ordering documents: the budget, the paper's scores and their fusion."""
