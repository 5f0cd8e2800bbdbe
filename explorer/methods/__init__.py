"""The ways of making word vectors, each readable as its formula."""
