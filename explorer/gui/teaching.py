"""The Learn and Present menus."""

from explorer.gui.entries import Entry

LEARN: list[Entry] = []
PRESENT: list[Entry] = []


def start_tour(window: object, name: str) -> None:
    pass
