"""The sidebar's list of models. Until there is something to list, it is one link."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QMenu, QWidget

from explorer.core.language import tr
from explorer.gui import kit
from explorer.gui.lists import RIGHT, PaintedList, Row, write
from explorer.gui.views.view import View, workspace_of
from explorer.gui.widgets import PopupForm
from explorer.plots import theme
from explorer.workspace import shelf
from explorer.workspace.state import Change, Model
from explorer.workspace.titles import titles
from explorer.workspace.workspace import Workspace


def ask_for_name(anchor: QWidget, model: Model) -> None:
    workspace = workspace_of(anchor)
    if model not in workspace.models:
        return
    automatic = titles([replace(model, name="") if each is model else each for each in workspace.models])
    usual = automatic[workspace.models.index(model)]
    form = PopupForm(
        anchor,
        tr("Rename this model"),
        [(tr("Name"), usual)],
        tr("Rename"),
        lambda name: shelf.rename(workspace, model, "" if name == usual else name),
    )
    form.fields[0].setText(model.name)
    form.fields[0].selectAll()


def ask_how_to_split(parent: QWidget) -> None:
    from explorer.gui.views.split_sheet import SplitSheet

    window = parent.window()
    sheet = next((old for old in window.findChildren(SplitSheet) if old.isVisible()), None)
    sheet = sheet or SplitSheet(workspace_of(parent), window)
    sheet.show()
    sheet.raise_()


class _Rows(PaintedList):
    """Each row ends in a control: Keep, or for a kept model its menu."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(tr("Models"), (tr("model"),))
        self._workspace = workspace
        self.models: list[Model] = []
        self._dots = kit.icon("dots-three-bold", theme.current().secondary)
        self.chosen.connect(lambda row: shelf.show(workspace, self.models[row]))
        self.content.tip = self._tip

    def _tip(self, row: Row, _: int) -> str:
        model = self.models[self.rows.index(row)]
        if model.kept:
            return tr("{title}, from {text}.", title=row[0], text=model.run.recipe.source.name)
        return tr("{title}. The next run replaces it, unless you keep it.", title=row[0])

    def _control_width(self, row: int) -> int:
        return 22 if self.models[row].kept else self.fontMetrics().horizontalAdvance(tr("Keep")) + 12

    def paint_row(self, painter: QPainter, box: QRect, row: int, hovered: bool) -> None:
        colours, current = theme.current(), row == self.marked
        room = box.adjusted(0, 0, -self._control_width(row), 0)
        write(painter, room, self.rows[row][0], colours.text, strong=current)
        if not self.models[row].kept:
            write(painter, box, tr("Keep"), colours.accent, RIGHT)
        elif hovered or current:
            self._dots.paint(painter, QRect(box.right() - 16, box.center().y() - 8, 18, 18))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        row, left_button = self.indexAt(at).row(), event.button() == Qt.MouseButton.LeftButton
        if not (left_button and row >= 0 and at.x() > self.width() - theme.GAP - self._control_width(row)):
            super().mouseReleaseEvent(event)
        elif self.models[row].kept:
            self.open_menu(row, event.globalPosition().toPoint())
        else:
            shelf.keep(self._workspace, self.models[row])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self.currentIndex().row()
        if row >= 0 and event.key() == Qt.Key.Key_F2:
            ask_for_name(self, self.models[row])
        else:
            super().keyPressEvent(event)


class ModelList(View):
    watches = Change.MODELS | Change.MODEL | Change.DRAFT
    may_hide_itself = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        tip = tr("Keep this model, or make others to set beside it.")
        self.link = kit.menu_button(tr("Compare models…"), self._fill_ways, tip, "link")
        self._alone = kit.box(kit.row(self.link, None, margins=(theme.GAP, 0, 0, 0)))
        self.rows = _Rows(workspace)
        self.rows.extend_menu = self._fill_row_menu
        self.add = kit.menu_button(tr("More models"), self._fill_ways, tip, "icon", "plus")
        head = kit.row(kit.label(tr("Models"), "strong"), None, self.add, margins=(theme.GAP, 0, 0, 0))
        self.hint = kit.label(
            tr("Now change a setting or the method, or open another text. This model stays."), "small", True
        )
        self.hint.setContentsMargins(theme.GAP, 4, 0, 0)
        self._list = kit.box(kit.column(head, self.rows, self.hint, gap=0))
        kit.column(self._alone, self._list, gap=0, on=self)

    def refresh(self, changes: Change) -> None:
        models, current = self.workspace.models, self.workspace.model
        useful = len(models) > 1 or any(model.kept for model in models)
        self._alone.setVisible(not useful and self.workspace.embedding is not None)
        self._list.setVisible(useful)
        self.hint.setVisible(len(models) == 1)
        self.rows.models = list(models)
        self.rows.marked = models.index(current) if current in models else -1
        self.rows.show_rows([(title,) for title in titles(models)])

    def _fill_ways(self, menu: QMenu) -> None:
        workspace = self.workspace
        for title, tip, act, possible in (
            (
                tr("Keep this model"),
                tr("It stays in a list when you change a setting or open another text."),
                workspace.keep,
                workspace.model is not None and not workspace.model.outlasts_text,
            ),
            (
                tr("Train all four methods"),
                tr("Make a model of this text with each method, and keep them all."),
                partial(shelf.train_all_methods, workspace),
                shelf.can_train_more(workspace),
            ),
            (
                tr("Split the text in two…"),
                tr("Make a model of each part, such as before and after a year, and compare them."),
                partial(ask_how_to_split, self),
                shelf.can_split(workspace),
            ),
        ):
            kit.add_item(menu, title, act, tip=tip)
            menu.actions()[-1].setEnabled(possible)

    def _fill_row_menu(self, menu: QMenu, row: int) -> None:
        workspace, model = self.workspace, self.rows.models[row]
        kit.add_item(menu, tr("Keep"), partial(shelf.keep, workspace, model, not model.kept), model.kept)
        kit.add_item(menu, tr("Rename…"), partial(ask_for_name, self.rows, model))
        if workspace.model and model is not workspace.model:
            kit.add_item(
                menu, tr("Compare with the one on screen"), partial(shelf.compare_with, workspace, model)
            )
        if len(workspace.models) > 1:
            kit.add_item(menu, tr("Remove"), partial(shelf.remove, workspace, model))
