"""Type any text, and watch the classifier weigh each word."""

import random

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShowEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from explorer.analysis.classifier import LAPLACE
from explorer.core.language import tr
from explorer.gui import kit
from explorer.gui.views.verdict_table import MOST_COLUMNS, Shares, WordPushes
from explorer.gui.views.view import View
from explorer.gui.widgets import OneLine
from explorer.plots import theme
from explorer.workspace.state import Change, Focus, Notice
from explorer.workspace.typed_text import Working, wipe_out_example, work_out
from explorer.workspace.workspace import Workspace

_NOTCHES = 20  # of the slider, for each 1 of α
_MOST_MARKED = 200


class VerdictPage(View):
    watches = Change.DOCUMENTS

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        change = workspace.classifying.change
        self.editor = QPlainTextEdit(tabChangesFocus=True)
        self.editor.setPlaceholderText(tr("Type or paste any text."))
        self.editor.setAccessibleName(tr("Text to classify"))
        self.editor.setFont(theme.font(theme.HEADING))
        self.editor.setFixedHeight(80)
        self.editor.textChanged.connect(self._typed)
        self._text = ""
        self.smoothing = kit.slider(
            tr("Smoothing"),
            0,
            2 * _NOTCHES,
            lambda notch: change(alpha=notch / _NOTCHES),
            tr("A number added to every count, so that none is 0 (α)."),
        )
        self.smoothing.setFixedWidth(140)
        self.alpha = OneLine(kind="secondary")
        self.sample = kit.button(
            tr("A document"), self._pick_document, tr("One of those that it learnt from."), "chip"
        )
        wipe_out = kit.button(
            tr("An unseen word"),
            self._wipe_out,
            tr("See one word wipe out a class when there is no smoothing."),
            "chip",
        )
        self.headline = OneLine(kind="heading")
        self.pushes = WordPushes()
        self.pushes.chosen.connect(self._select)
        self.shares = Shares(self.pushes)
        self.caption = kit.label(kind="small", wrap=True)
        names = {
            "verdict-text": self.editor,
            "verdict-smoothing": self.smoothing,
            "verdict-shares": self.shares,
        }
        for name, widget in (names | {"verdict-pushes": self.pushes, "verdict-wipe-out": wipe_out}).items():
            widget.setObjectName(name)
        controls = kit.row(
            kit.label(tr("Smoothing")),
            self.smoothing,
            self.alpha,
            kit.label(tr("Try"), "secondary"),
            kit.row(self.sample, wipe_out, gap=4),
        )
        kit.column(
            kit.column(self.editor, controls, 4, self.headline, margins=(8, 0, 8, 0)),
            kit.column(self.shares, self.pushes, gap=0),
            kit.row(self.caption, margins=(8, 0, 8, 0)),
            margins=(8, 12, 8, 8),
            on=self,
        ).setStretch(1, 1)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not self.editor.toPlainText():
            self.editor.setFocus()

    def _typed(self) -> None:
        self._text = self.editor.toPlainText()
        self.workspace.classifying.change(text=self._text)

    def refresh(self, changes: Change) -> None:
        classifying, run = self.workspace.classifying, self.workspace.run
        classifier, view = classifying.classifier, classifying.view
        with QSignalBlocker(self.editor), QSignalBlocker(self.smoothing):
            if view.text != self._text:
                self._text = view.text
                self.editor.setPlainText(view.text)
                self.editor.moveCursor(QTextCursor.MoveOperation.End)
            self.smoothing.setValue(round(view.alpha * _NOTCHES))
        named = {0: tr("α = 0 (none)"), LAPLACE: tr("α = 1 (Laplace)")}
        self.alpha.setText(named.get(view.alpha, f"α = {view.alpha:g}"))
        self.sample.setVisible(classifying.documents is not None)
        if classifier and run:
            self.ask(lambda: work_out(classifier, view.text, run.settings, view.alpha), self._show)

    def _show(self, working: Working) -> None:
        self.pushes.show_working(working)
        self.shares.update()
        self.headline.setText(_headline(working))
        self.editor.setExtraSelections(self._marks(working) if working.text == self._text else [])
        said = [
            tr("Multiply down a column: the prior, then each P(word | class). Bars to the right favour it.")
        ]
        if (classes := len(working.classifier.classes)) > MOST_COLUMNS:
            said.append(
                tr("The likeliest {shown} of {count:,} classes are shown.", shown=MOST_COLUMNS, count=classes)
            )
        self.caption.setText(" ".join(said))

    def _marks(self, working: Working) -> list[QTextEdit.ExtraSelection]:
        """Tints each word by the class that it pushes towards, and underlines those that are unknown."""
        verdict, shown, marks = working.verdict, self.pushes.columns, []
        for row, start, stop in working.places(_MOST_MARKED):
            mark, look = QTextEdit.ExtraSelection(), QTextCharFormat()
            if verdict.known[row]:
                favoured = shown[verdict.log_likelihoods[row, shown].argmax()]
                strength = min(verdict.pushes[row, favoured] / working.times[row], 1)
                look.setBackground(theme.colour(self.pushes.inks[favoured], 0.4 * max(strength, 0)))
            else:
                look.setForeground(theme.colour(theme.current().secondary))
                look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
            cursor = QTextCursor(self.editor.document())
            cursor.setPosition(start)
            cursor.setPosition(stop, QTextCursor.MoveMode.KeepAnchor)
            mark.cursor, mark.format = cursor, look
            marks.append(mark)
        return marks

    def _select(self, row: int) -> None:
        if row:
            self.workspace.select(Focus("word", (self.pushes.rows[row][0],)))

    def _pick_document(self) -> None:
        if documents := self.workspace.classifying.documents:
            text = documents.text(random.randrange(len(documents)), 2000)
            self.workspace.classifying.change(text=text.strip())

    def _wipe_out(self) -> None:
        def show(text: str | None) -> None:
            if text:
                self.workspace.classifying.change(text=text, alpha=0.0)
            else:
                hint = tr("Set the smoothing to 0, and type a word that only one class has used.")
                self.workspace.tell(Notice(tr("These classes give no ready example."), hint))

        if classifier := self.workspace.classifying.classifier:
            self.ask(lambda: wipe_out_example(classifier), show, "example")


def _headline(working: Working) -> str:
    verdict, classes = working.verdict, working.classifier.classes
    if verdict.winner is None:
        return tr("Every class is impossible: each has never seen one of these words. Add smoothing.")
    name = classes[verdict.winner]
    if not verdict.known.any():
        return tr("With no known word, the prior decides: “{name}”", name=name)
    if wiped := [column for column in working.leading(MOST_COLUMNS) if verdict.impossible[column]]:
        return tr(
            "“{word}” wipes out “{loser}”, so the verdict is “{name}”. Add smoothing to rescue it.",
            word=working.culprit(wiped[0]),
            loser=classes[wiped[0]],
            name=name,
        )
    if (abs(verdict.scores - verdict.scores[verdict.winner]) < 1e-9).sum() > 1:
        return tr("A tie: the words favour no one class")
    return tr("Verdict: “{name}”", name=name)
