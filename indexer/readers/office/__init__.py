"""The patent offices' own formats."""
