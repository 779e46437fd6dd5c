"""The patent and its parts: numbers, classes, dates, art, families and pieces."""
