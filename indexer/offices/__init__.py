"""Downloading new publications from the patent offices."""
