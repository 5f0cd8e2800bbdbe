"""Saving and closing projects, and the question about unsaved work."""

from collections.abc import Callable
from pathlib import PurePath
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from explorer.core.language import mark, tr
from explorer.gui import dialogs, kit
from explorer.gui.entries import Action, Entry, Key
from explorer.gui.recovery import Recovery
from explorer.workspace.project import SUFFIX, Next
from explorer.workspace.workspace import Workspace

if TYPE_CHECKING:
    from explorer.gui.window import Window


class Question(QDialog):
    """A headline, some words and a row of answers, of which the last is the default. It does not block."""

    def __init__(
        self, window: QWidget, headline: str, body: list[QWidget], answers: dict[str, Callable[[], object]]
    ) -> None:
        super().__init__(window)
        self.setWindowTitle("Embedding Explorer")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        *others, (last, act) = answers.items()
        go = kit.button(last, lambda: self._answer(act), kind="primary")
        go.setDefault(True)
        aside = [kit.button(text, lambda other=other: self._answer(other)) for text, other in others]  # type: ignore[misc]
        buttons = kit.row(*aside, None, kit.button(tr("Cancel"), self.reject), go)
        kit.column(kit.label(headline, "heading", wrap=True), *body, 12, buttons, margins=24, on=self)
        self.setFixedWidth(480)
        self.setFixedHeight(self.heightForWidth(self.width()))
        self.open()
        go.setFocus()

    def _answer(self, act: Callable[[], object]) -> None:
        self.hide()
        act()
        self.accept()


def save(window: "Window", then: Next | None = None) -> None:
    project = window.workspace.project
    if project.path:
        project.save(project.path, project.with_text, then)
    else:
        save_as(window, then)


def save_as(window: "Window", then: Next | None = None) -> None:
    project = window.workspace.project

    def choose_file(with_text: bool) -> None:
        source = project.models[-1].run.recipe.source
        name = (
            project.path.stem if project.path else PurePath(source.name).stem if source.paths else source.name
        )
        if path := dialogs.ask_where_to_save(window, tr("Save project"), name, tr("Project"), SUFFIX):
            project.save(path, with_text, then)

    if not any(model.run.documents for model in project.models):
        choose_file(True)
        return
    leave_out = QCheckBox(tr("Leave the text out"))
    kit.describe(leave_out, leave_out.text(), tr("Save no sentence, list of files or table column."))
    leave_out.setChecked(bool(project.path) and not project.with_text)
    inside = tr(
        "A project holds your models and maps, and your whole text. Anyone who has the file can read it."
    )
    without = tr(
        "Words, counts, vectors and maps are still saved. Sentences, the classifier and new settings "
        "need the text."
    )
    effect = kit.label(without, "small", wrap=True)
    effect.setContentsMargins(24, 0, 0, 0)
    names = dict.fromkeys(model.run.recipe.source.name for model in project.models if model.run.documents)
    listed = tr("Texts inside: {names}", names=", ".join(f"“{name[:60]}”" for name in names))
    Question(
        window,
        tr("Save project"),
        [kit.label(inside, wrap=True), kit.label(listed, "strong", wrap=True), leave_out, effect],
        {tr("Choose where…"): lambda: choose_file(not leave_out.isChecked())},
    )


def _ask_about_unsaved_work(window: "Window", go_on: Next) -> None:
    for earlier in window.findChildren(Question):
        earlier.reject()
    path = window.workspace.project.path
    headline = tr("Save the changes to “{name}”?", name=path.name) if path else tr("Save your work first?")
    detail = tr(
        "Otherwise your models, and the names, pins and views that you added, go back to how they were saved."
    )
    if path is None:
        detail = tr(
            "Otherwise your models, pasted text, and the names, pins and views that you added will be lost."
        )
    answers = {tr("Don’t save"): go_on, tr("Save") if path else tr("Save…"): lambda: save(window, go_on)}
    Question(window, headline, [kit.label(detail, "secondary", wrap=True)], answers)


def guard(window: "Window") -> Recovery:
    """From now on the window's workspace asks before discarding work, and keeps a copy in case of a crash."""
    window.workspace.project.confirm = lambda go_on: _ask_about_unsaved_work(window, go_on)
    return Recovery(window.workspace, window)


def may_quit(window: "Window") -> bool:
    """If there is something to ask or wait for, the answer is no, and the window is closed afterwards."""
    if window.property("leaving"):
        return True
    is_deciding = True

    def leave() -> None:
        window.setProperty("leaving", True)
        if not is_deciding:
            window.close()

    window.workspace.project.before_discarding(leave)
    is_deciding = False
    return bool(window.property("leaving"))


def _close(window: "Window") -> None:
    project = window.workspace.project
    if window.tour:
        window.show_tour(None)
    else:
        project.before_discarding(project.close)


def _can_save(workspace: Workspace) -> bool:
    return bool(workspace.project.models)


def _recover(window: "Window") -> None:
    if recovery := window.findChild(Recovery):
        recovery.restore()


ENTRIES: list[Entry] = [
    Action(mark("Save project"), save, Key.Save, _can_save),
    Action(mark("Save project as…"), save_as, "Ctrl+Shift+S", _can_save),
    Action(mark("Restore unsaved work"), _recover, when=lambda workspace: workspace.project.recoverable),
    Action(mark("Close"), _close, "Ctrl+W", lambda workspace: workspace.draft is not None),
]
