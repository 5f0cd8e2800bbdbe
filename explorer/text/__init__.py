"""From files to words, and from words to counts."""
