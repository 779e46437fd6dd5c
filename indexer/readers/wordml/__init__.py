"""The markup inside a Word file, read as Word shows it with all changes accepted."""
