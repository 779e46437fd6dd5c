"""A PDF only says where each letter is drawn. These modules work out the text that a reader sees."""
