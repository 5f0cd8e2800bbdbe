"""A view in a window of its own, which never blocks the main one."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from explorer.gui import kit
from explorer.gui.views.view import View
from explorer.workspace.workspace import Workspace


class Sheet(View):
    def __init__(self, workspace: Workspace, window: QWidget, title: str) -> None:
        super().__init__(workspace, window)
        self.setWindowFlag(Qt.WindowType.Dialog)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        kit.set_kind(self, "panel")
        QShortcut(QKeySequence(QKeySequence.StandardKey.Cancel), self).activated.connect(self.close)
