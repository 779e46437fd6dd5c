"""Text in, scores out. Knows no store and no patent record."""
