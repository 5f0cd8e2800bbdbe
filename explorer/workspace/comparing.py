"""Several models at once."""

from typing import TYPE_CHECKING

from explorer.workspace.state import Change

if TYPE_CHECKING:
    from explorer.workspace.workspace import Workspace


class Comparing:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace

    def notice(self, changes: Change) -> None:
        """Hears of every change before the views do."""
