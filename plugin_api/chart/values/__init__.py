"""Comparing an element's numbers, ranges and negations with what a passage says of the same things."""
