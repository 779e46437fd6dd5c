"""Reports and exports: what they say as tables, a renderer for each format, and the one writer of files."""
