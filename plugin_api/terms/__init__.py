"""Other wordings of a phrase."""
