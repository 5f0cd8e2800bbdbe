"""Several models at once."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from explorer.workspace.state import Change

if TYPE_CHECKING:
    from explorer.workspace.workspace import Workspace


@dataclass(frozen=True)
class Choice:
    """What the Compare tab shows."""

    first: int = 0
    second: int = 1
    """The two models, by their place in the workspace's list."""
    blend: float = 0.0
    """The slider: 0 is the first model's map, 1 the second's."""


class Comparing:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self.choice = Choice()

    def notice(self, changes: Change) -> None:
        """Hears of every change before the views do."""
