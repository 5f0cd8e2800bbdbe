"""Drawing: the same painters serve the screen and the exported pictures."""
