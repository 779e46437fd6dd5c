"""Loading records into a store, and the rule for merging."""
