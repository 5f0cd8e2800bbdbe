"""The saved views: their names, captions and order."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QListWidget, QWidget

from explorer.core.language import tr
from explorer.gui import kit
from explorer.gui.views.sheet import Sheet
from explorer.workspace.state import Change
from explorer.workspace.talk import Talk


class ViewsSheet(Sheet):
    watches = Change.TALK | Change.MODEL

    def __init__(self, talk: Talk, window: QWidget) -> None:
        super().__init__(talk.workspace, window, tr("Saved views"))
        self._talk = talk
        self.views = QListWidget()
        kit.describe(self.views, tr("Saved views"), tr("Choose a view to fly to it."))
        self.views.currentRowChanged.connect(self._chosen)
        self.views.itemClicked.connect(lambda: self._chosen(self.views.currentRow()))
        self.name = kit.field(tr("Name"), "", self._name_entered)
        self.caption = kit.field(tr("Caption"), tr("A caption for the audience"), self.close)
        self.name.setMaxLength(80)
        self.caption.setMaxLength(240)
        for field in (self.name, self.caption):
            field.textEdited.connect(self._reword)
        self.save = kit.button(
            tr("Save this view"),
            self.save_view,
            tr("Keep the map as it is now, with its selection."),
            "primary",
        )
        self.earlier = kit.button(tr("Move up"), partial(self._move, -1), kind="icon", symbol="arrow-up")
        self.later = kit.button(tr("Move down"), partial(self._move, 1), kind="icon", symbol="arrow-down")
        self.delete = kit.button(
            tr("Delete this view"),
            lambda: talk.delete_view(self.views.currentRow()),
            kind="icon",
            symbol="trash",
        )
        present = kit.button(tr("Present"), self._present, tr("Show the map to an audience."))
        lead = tr(
            "Arrange the map and save the view. In presentation mode, arrow keys fly from one to the next."
        )
        kit.column(
            kit.label(lead, "secondary", True),
            kit.row(self.save, None, kit.row(self.earlier, self.later, self.delete, gap=0)),
            self.views,
            kit.label(tr("Name"), "secondary"),
            self.name,
            kit.label(tr("Caption"), "secondary"),
            self.caption,
            kit.row(None, present, kit.button(tr("Close"), self.close)),
            margins=16,
            on=self,
        )
        self.resize(340, 460)
        self.move(window.geometry().left() + 8, window.geometry().top() + 120)  # clear of the map's middle

    def save_view(self) -> None:
        self._talk.save_view()
        self._list(len(self.workspace.saved_views) - 1)
        self.name.setFocus()
        self.name.selectAll()

    def _name_entered(self) -> None:
        self.caption.setFocus()

    def _present(self) -> None:
        self.close()
        self._talk.present(True)

    def _chosen(self, place: int) -> None:
        self._list(place)
        self._talk.show_slide(place)

    def _reword(self) -> None:
        self._talk.reword_view(self.views.currentRow(), self.name.text(), self.caption.text())

    def _move(self, step: int) -> None:
        place = self.views.currentRow()
        self._talk.move_view(place, place + step)
        self._list(place + step)

    def refresh(self, changes: Change) -> None:
        self._list(self.views.currentRow(), is_typing=self.name.isModified() or self.caption.isModified())

    def _list(self, place: int, is_typing: bool = False) -> None:
        views = self.workspace.saved_views
        place = min(max(place, 0), len(views) - 1)
        is_typing &= len(views) == self.views.count()
        with QSignalBlocker(self.views):
            while self.views.count() > len(views):
                self.views.takeItem(0)
            self.views.addItems([""] * (len(views) - self.views.count()))
            for row, view in enumerate(views):
                self.views.item(row).setText(f"{row + 1}.  {view.name}")
            self.views.setCurrentRow(place)
        for control in (self.name, self.caption, self.delete):
            control.setEnabled(bool(views))
        self.earlier.setEnabled(place > 0)
        self.later.setEnabled(place < len(views) - 1)
        self.save.setEnabled(self.workspace.embedding is not None)
        texts = (views[place].name, views[place].caption) if views else ("", "")
        for field, text in zip((self.name, self.caption), texts, strict=True):
            if not is_typing and field.text() != text:
                field.setText(text)
