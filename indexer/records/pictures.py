"""What stands in a text for a picture that was not read, such as a formula, a structure or a table."""

PICTURE = "[picture]"
