"""One grammar for claim sets, references and elements, whether pasted or read from a file."""
