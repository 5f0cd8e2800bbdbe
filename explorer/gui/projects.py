"""Saving and closing projects."""

from explorer.gui.entries import Entry

ENTRIES: list[Entry] = []


def may_quit(window: object) -> bool:
    return True
