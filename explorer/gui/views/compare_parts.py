"""The Compare tab's list of changed words, and one model's side of the selected word."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from explorer.analysis.neighbours import Scored
from explorer.analysis.typical_uses import typical_first
from explorer.core.language import tr
from explorer.gui.lists import PaintedList, Row, write
from explorer.gui.views.page import inset
from explorer.gui.views.sentences import PAGE, Sentences
from explorer.gui.widgets import Chips
from explorer.pipeline.recipe import Run
from explorer.plots import theme
from explorer.workspace.workspace import Workspace

_BAR = 56


class ShiftList(PaintedList):
    """Each word with a bar for its change, and under it the company that it left and joined."""

    def __init__(self, picked: Callable[[str], object]) -> None:
        header = (tr("word"), tr("change"), tr("near in the first"), tr("near in the second"))
        super().__init__(tr("Changed most"), header, fitted=False)
        self.verticalHeader().setDefaultSectionSize(theme.ROW + 14)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.chosen.connect(lambda row: picked(self.rows[row][0]))
        self.content.tip = self._tip

    @staticmethod
    def _tip(row: Row, _: int) -> str:
        return tr(
            "“{word}” is near {first} in the first model, and {second} in the second (change {change:.2f}).",
            word=row[0],
            change=row[1],
            first=row[2],
            second=row[3],
        )

    def mark(self, word: str) -> None:
        self.marked = next((place for place, row in enumerate(self.rows) if row[0] == word), -1)
        self._reveal()
        self.viewport().update()

    def _reveal(self) -> None:
        if self.marked >= 0:
            self.scrollTo(self.content.index(self.marked, 0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._reveal()  # the drawer of sentences may have opened over it

    def paint_row(self, painter: QPainter, box: QRect, row: int, hovered: bool) -> None:
        colours, (word, change, left, joined) = theme.current(), self.rows[row]
        upper = QRect(box.left(), box.top() + 3, box.width() - _BAR - 4, 18)
        write(painter, upper, word, colours.text, strong=True)
        lower = QRect(box.left(), upper.bottom(), box.width(), 17)
        painter.setFont(theme.font(theme.SMALL))
        story = f"{left} → {joined}"
        if painter.fontMetrics().horizontalAdvance(story) > lower.width():
            story = f"{left.partition(', ')[0]} → {joined.partition(', ')[0]}"
        write(painter, lower, story, colours.secondary, size=theme.SMALL)
        painter.setPen(Qt.PenStyle.NoPen)
        for ink, filled in ((colours.hairline, 1), (colours.accent, change / max(self.rows[0][1], 0.1))):
            painter.setBrush(theme.colour(ink))
            painter.drawRoundedRect(
                QRectF(box.right() - _BAR, upper.center().y() - 1, _BAR * filled, 5), 2.5, 2.5
            )


class Side(Sentences):
    """A model's title, the word's neighbours there, and its sentences."""

    def __init__(self, workspace: Workspace, picked: Callable[[str], object]) -> None:
        super().__init__(workspace)
        self.neighbours = Chips(picked)
        self.neighbours.setMinimumHeight(3 * theme.ROW + 8)  # so that both sides' sentences start level
        self.shared: set[str] = set()
        column = self.layout()
        assert isinstance(column, QBoxLayout)
        column.insertLayout(1, inset(self.neighbours, 2))

    def show_word(self, run: Run, word: str, nearest: Sequence[Scored], shared: set[str]) -> None:
        tips = [
            tr("Cosine {score:.2f}. Near in both models.", score=score)
            if other in shared
            else tr("Cosine {score:.2f}. In the top ten of this model only.", score=score)
            for other, score in nearest
        ]
        self.shared = shared
        self.neighbours.show_words(())  # the same words may need other tips
        self.neighbours.show_words([other for other, _ in nearest], tips)
        colours = theme.current()
        marked = f"background: {colours.accent}; color: {colours.on_accent};"
        for other in shared & self.neighbours.buttons.keys():
            self.neighbours.buttons[other].setStyleSheet(f'QPushButton[kind="chip"] {{ {marked} }}')
        if nearest and run.tokens and run.corpus and run.embedding:
            find = partial(typical_first, run.tokens, run.corpus, run.embedding, word, PAGE)
            self.show_found(run, (run.embedding, word), find)
        elif nearest:
            self.show_uses(run, word)
        else:
            self._subject = None
            message = tr("“{word}” has no vector in this model: it is rare or missing there.", word=word)
            self.ask(list, lambda _: self._say(message))
