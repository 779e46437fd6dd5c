"""Looking classes up in the scheme, and suggesting them for a claim."""
