"""The keyword language."""
