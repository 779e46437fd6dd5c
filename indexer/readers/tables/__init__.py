"""Tables from a search site, or a user's own."""
