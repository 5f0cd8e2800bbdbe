"""What every view shares: it hears of changes, redraws only while visible, and computes in the background."""

from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QWidget
from shiboken6 import isValid

from explorer.core.progress import Steps, at_once
from explorer.workspace.jobs import Handler
from explorer.workspace.state import Change
from explorer.workspace.workspace import Workspace

_STREAMING = Change.VECTORS | Change.ATLAS | Change.PLAYBACK


class View(QFrame):
    watches = Change.NOTHING
    may_hide_itself = False
    """It is refreshed even while hidden, since it decides for itself whether to show."""

    def __init__(self, workspace: Workspace, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self._owed = self.watches
        self._lane = f"{type(self).__name__} {id(self)}"

    def refresh(self, changes: Change) -> None:
        """Shows the workspace as it now is. `changes` are the watched ones since the last call."""

    def notify(self, changes: Change = Change.NOTHING) -> None:
        self._owed |= changes & self.watches
        # Snapshots can come faster than answers. Restarting for each would never show one.
        is_catching_up = self._owed in _STREAMING and self.workspace.jobs.get(self._lane)
        if self._owed and (self.may_hide_itself or self.isVisible()) and not is_catching_up:
            owed, self._owed = self._owed, Change.NOTHING
            self.workspace.jobs.stop(self._lane)
            self.refresh(owed)

    def ask(
        self,
        work: Callable[[], Any] | Steps[Any],
        answered: Callable[[Any], object],
        lane: str = "",
        failed: Handler | None = None,
    ) -> None:
        """Runs `work` off the window's thread. A later question in the same lane replaces it."""

        def done(answer: Any) -> None:
            if isValid(self):
                answered(answer)
                self.notify()

        self.workspace.jobs.start(
            self._lane + lane, at_once(work) if callable(work) else work, done, failed=failed
        )

    def showEvent(self, event: QShowEvent) -> None:
        for view in (self, *self.findChildren(View)):  # One that hides itself gets no such event of its own.
            view.notify()


def workspace_of(widget: QWidget) -> Workspace:
    """Of the nearest view or window around `widget`."""
    parent = widget.parentWidget()
    return getattr(widget, "workspace", None) or workspace_of(parent or widget.window())
