"""Ordering documents: the budget, the examination, the paper's scores and their fusion."""
