"""The sums behind a verdict: the prior, a row for each word, and a column for each leading class."""

import math

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from explorer.core.language import tr
from explorer.gui.lists import RIGHT, PaintedList, Row, write
from explorer.gui.views.document_lists import class_colours
from explorer.plots import theme
from explorer.storage.tables import LazyRows
from explorer.workspace.typed_text import Working

MOST_COLUMNS = 4
_NAMES, _TOTALS, _ROOM_FOR_FRACTIONS = 124, 68, 170  # pixels


def percent(share: float) -> str:
    """Rounding never turns a likely verdict into a certain one."""
    return "> 99.9%" if 0.999 < share < 1 else "< 0.1%" if 0 < share < 0.001 else f"{share:.1%}"


def _number(value: float) -> str:
    return f"{value:,.2f}".removesuffix(".00")


def _roughly(share: float) -> str:
    return f"{share:.2f}" if share >= 0.1 else tr("1 in {count:,.0f}", count=float(f"{1 / share:.2g}"))


def _bar(painter: QPainter, box: QRectF, ink: str, opacity: float = 1) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour(ink, opacity))
    painter.drawRoundedRect(box.normalized(), 3, 3)


class WordPushes(PaintedList):
    """Rows are the name, then the log probability under each class shown. The first is the prior."""

    def __init__(self) -> None:
        super().__init__(tr("Each word's push"), (tr("word"),), fitted=False)
        self.content.tip = lambda row, _: self._tip(row)
        self.working: Working | None = None
        self.columns: list[int] = []
        self.inks: list[str] = []
        self._longest = 1.0

    def show_working(self, working: Working) -> None:
        self.working, self.columns = working, working.leading(MOST_COLUMNS)
        self.inks, verdict = class_colours(working.classifier), working.verdict
        self._prior_pushes = np.log(verdict.priors) - np.log(verdict.priors).mean()
        pushes = np.abs(np.vstack([self._prior_pushes[self.columns], verdict.pushes[:, self.columns]]))
        self._longest = max(float(pushes[np.isfinite(pushes)].max()), 1)
        columns = self.columns

        def row(place: int) -> Row:
            if not place:
                return tr("Prior"), *np.log(verdict.priors[columns]).tolist()
            return verdict.words[place - 1], *verdict.log_likelihoods[place - 1, columns].tolist()

        names = [f"ln P ({working.classifier.classes[column]})" for column in columns]
        self.content.header = [tr("word"), *names]
        self.show_rows(LazyRows(1 + len(verdict.words), row))

    def _tip(self, row: Row) -> str:
        working = self.working
        if working is None or row[0] not in working.classifier.index:
            return row[0]
        classifier, number = working.classifier, working.classifier.index[row[0]]
        return "; ".join(
            f"P({row[0]} | {classifier.classes[column]}) = ({classifier.word_counts[column, number]:,} + "
            f"{working.alpha:g}) / ({classifier.class_words[column]:,} + "
            f"{working.alpha:g} × {len(classifier.words):,})"
            for column in self.columns
        )

    def cells(self, box: QRect) -> list[tuple[int, QRect]]:
        width = (box.width() - _NAMES) // max(len(self.columns), 1)
        return [
            (column, QRect(box.left() + _NAMES + place * width, box.top(), width - 16, box.height()))
            for place, column in enumerate(self.columns)
        ]

    def paint_row(self, painter: QPainter, box: QRect, row: int, hovered: bool) -> None:
        working, colours = self.working, theme.current()
        if working is None:
            return
        verdict, word, sizes = working.verdict, row - 1, working.classifier.class_sizes
        known = not row or verdict.known[word]
        name = self.rows[row][0] + (f" × {working.times[word]:,}" if row and working.times[word] > 1 else "")
        names = QRect(box.left(), box.top(), _NAMES - 8, box.height())
        write(painter, names, name, colours.text if known else colours.secondary, strong=not row)
        if not known:
            said = tr("unknown word: it has no say")
            write(painter, box.adjusted(_NAMES, 0, 0, 0), said, colours.secondary, size=theme.SMALL)
            return
        for column, cell in self.cells(box):
            push = verdict.pushes[word, column] if row else self._prior_pushes[column]
            above, below = working.fraction(word, column) if row else (sizes[column], sizes.sum())
            fraction = f"{_number(above)} / {_number(below)}"
            if math.isinf(push):
                _bar(painter, QRectF(cell.adjusted(-4, 2, 4, -2)), colours.danger_soft)
                write(painter, cell, tr("never seen"), colours.danger, size=theme.SMALL)
                if cell.width() >= _ROOM_FOR_FRACTIONS:
                    write(painter, cell, fraction, colours.danger, RIGHT, size=theme.SMALL)
                continue
            figures = 116 if cell.width() >= _ROOM_FOR_FRACTIONS else 72
            reach = (cell.width() - figures) / 2
            middle, length = cell.left() + reach, reach * push / self._longest
            painter.fillRect(QRectF(middle, cell.top(), 1, cell.height()), theme.colour(colours.outline))
            ink = self.inks[column] if push > 0 else colours.outline
            _bar(painter, QRectF(middle + (push > 0), cell.center().y() - 4, length, 10), ink)
            if cell.width() < _ROOM_FOR_FRACTIONS:
                fraction = _roughly(above / below)
            write(painter, cell, fraction, colours.secondary, RIGHT, size=theme.SMALL)


class Shares(QWidget):
    """The head of the table: each leading class, with its probability."""

    def __init__(self, pushes: WordPushes) -> None:
        super().__init__()
        self._pushes = pushes
        self.setAccessibleName(tr("Probability of each class"))
        self.setFixedHeight(_TOTALS)
        pushes.verticalScrollBar().rangeChanged.connect(lambda: self.update())  # the bar narrows the columns

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_picture(painter, self._pushes.viewport().width(), self.height(), self._pushes.scale)

    def set_size(self, size: float) -> None:
        self._pushes.set_size(size)
        self.setFixedHeight(round(_TOTALS * size))

    def paint_picture(self, painter: QPainter, width: float, height: float, size: float = 1) -> None:
        painter.save()
        painter.scale(size, size)
        self._paint(painter, int(width / size))
        painter.restore()

    def _paint(self, painter: QPainter, width: int) -> None:
        working, colours = self._pushes.working, theme.current()
        if working is None:
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        verdict = working.verdict
        for column, cell in self._pushes.cells(QRect(theme.GAP, 0, width - 2 * theme.GAP, 20)):
            share, wins = float(verdict.probabilities[column]), column == verdict.winner
            ink = colours.text if wins else colours.secondary
            write(painter, cell, working.classifier.classes[column], ink, strong=wins)
            figure = cell.translated(0, 20).adjusted(0, 0, 0, 8)
            if verdict.impossible[column]:
                write(painter, figure, tr("impossible"), colours.danger, strong=True, size=theme.TITLE)
            else:
                shown = (
                    share
                    if verdict.impossible.sum() == len(verdict.scores) - 1
                    else min(max(share, 1e-9), 1 - 1e-9)
                )
                write(painter, figure, percent(shown), ink, strong=True, size=theme.TITLE)
            _bar(painter, QRectF(cell.left(), 52, cell.width(), 6), colours.hairline)
            _bar(painter, QRectF(cell.left(), 52, cell.width() * share, 6), self._pushes.inks[column])
