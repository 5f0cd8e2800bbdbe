"""Menu entries for several models."""

from explorer.gui.entries import Entry

ENTRIES: list[Entry] = []
