"""Files in, records out. Formats are recognised by their content, and read as streams."""
