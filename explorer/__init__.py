"""Embedding Explorer: from a folder of text to a map of its words."""

__version__ = "1.0.0"
