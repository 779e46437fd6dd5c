"""Comparing an element's numbers and ranges with what a passage says of the same things."""
