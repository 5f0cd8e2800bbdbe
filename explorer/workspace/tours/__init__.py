"""Guided tours: their scripts, the facts that they cite, and the numbers behind their own pictures."""
