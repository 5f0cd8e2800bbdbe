"""Tables: every row is a document, its columns of prose are the text, and the rest is metadata."""
