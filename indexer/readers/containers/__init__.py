"""Archives and streams, which hold the other formats."""
