"""The kinds of entry in a menu."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from explorer.workspace.workspace import Workspace

if TYPE_CHECKING:
    from explorer.gui.window import Window

Key = QKeySequence.StandardKey


@dataclass(frozen=True)
class Action:
    title: str
    act: Callable[["Window"], object]
    keys: str | Key = ""
    when: Callable[[Workspace], object] = lambda _: True


@dataclass(frozen=True)
class Submenu:
    title: str
    fill: Callable[["Window", QMenu], object]


Entry = Action | Submenu | None
"""None is a separator."""


def has_text(workspace: Workspace) -> bool:
    return workspace.run is not None


def has_vectors(workspace: Workspace) -> bool:
    return workspace.embedding is not None
