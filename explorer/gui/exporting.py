"""The Export menu."""

from explorer.gui.entries import Entry

ENTRIES: list[Entry] = []
