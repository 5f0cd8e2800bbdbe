"""Questions put to vectors and counts."""
