"""The first stage of a search: a claim's terms, and feedback from the best matches."""
