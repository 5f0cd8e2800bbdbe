"""Errors and notes: a headline, the cause or next step, and the button that takes it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QLabel

from explorer.core.language import tr
from explorer.gui import kit
from explorer.gui.views.view import View
from explorer.plots import theme
from explorer.workspace.state import Change
from explorer.workspace.workspace import Workspace


class Banner(View):
    watches = Change.NOTICE
    may_hide_itself = True

    def __init__(self, workspace: Workspace, show_text_sheet: Callable[[], None]) -> None:
        super().__init__(workspace)
        self._show_text_sheet = show_text_sheet
        self._badge = QLabel()
        self.headline, self.detail = kit.label(kind="strong", wrap=True), kit.label(wrap=True)
        self.action = kit.button("", self._act)
        close = kit.button(tr("Dismiss"), partial(workspace.tell, None), kind="icon", symbol="x")
        words = kit.column(self.headline, self.detail, gap=0)
        kit.row(self._badge, words, self.action, close, gap=12, margins=(16, 8, 8, 8), on=self).setStretch(
            1, 1
        )
        self._passing = QTimer(self, interval=6000, singleShot=True)
        self._passing.timeout.connect(partial(workspace.tell, None))
        self.hide()

    def refresh(self, changes: Change) -> None:
        notice, colours = self.workspace.notice, theme.current()
        self.setVisible(notice is not None)
        self._passing.stop()
        if notice is None:
            return
        if notice.is_passing:
            self._passing.start()
        kit.set_kind(self, "error" if notice.is_error else "notice")
        badge = (
            kit.icon("warning-circle", colours.danger)
            if notice.is_error
            else kit.icon("info", colours.accent)
        )
        self._badge.setPixmap(badge.pixmap(22, 22))
        self.headline.setText(notice.message[:400])
        self.detail.setText(notice.hint[:600])
        self.detail.setVisible(bool(notice.hint))
        action = notice.action or (
            tr("Copy details") if notice.details else tr("Your text…") * notice.about_files
        )
        self.action.setText(kit.as_caption(action))
        kit.describe(self.action, action)
        self.action.setVisible(bool(action))

    def _act(self) -> None:
        notice = self.workspace.notice
        if notice and notice.act:
            self.workspace.tell(None)
            notice.act()
        elif notice and notice.details:
            QApplication.clipboard().setText(notice.details)
        else:
            self._show_text_sheet()
