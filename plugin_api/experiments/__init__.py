"""Evaluation, fitting, and drawing training examples."""
