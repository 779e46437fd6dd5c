"""Patents in, candidates out. Knows no model."""
