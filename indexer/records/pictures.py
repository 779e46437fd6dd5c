"""What stands in a text for a picture that was not read, such as a formula, a structure or a table."""

PICTURE = "[UnreadPicture]"
"""It is one word, so that a search for "picture" does not find every record that has it."""
