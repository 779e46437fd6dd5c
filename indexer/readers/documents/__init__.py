"""Native records, and papers or manuals."""
