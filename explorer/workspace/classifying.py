"""The documents and their classifier."""

from typing import TYPE_CHECKING

from explorer.analysis.classifier import Classifier
from explorer.workspace.state import Change

if TYPE_CHECKING:
    from explorer.workspace.workspace import Workspace


class Classifying:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self.classifier: Classifier | None = None

    def notice(self, changes: Change) -> None:
        """Hears of every change before the views do."""
