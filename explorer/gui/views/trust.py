"""“Can I trust these neighbours?”: the offer, and a list whose bars give way to the answer."""

from collections import Counter
from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QPainter, QPen

from explorer.analysis.neighbours import Scored
from explorer.core.language import tr
from explorer.gui import kit
from explorer.gui.lists import RIGHT, Row, ScoreList, shown, write
from explorer.gui.views.view import View
from explorer.pipeline.resampling import RESAMPLES
from explorer.plots import theme
from explorer.workspace.workspace import Workspace

_STEP = 13  # pixels from dot to dot


class NeighbourList(ScoreList):
    """Once the model has been checked, a row also has a dot for each resample that agrees."""

    def __init__(self, picked: Callable[[str], object]) -> None:
        super().__init__(tr("Nearest words"), tr("cosine"), picked, full=1)
        self.content.tip = self._tip

    def show_neighbours(self, nearest: Sequence[Scored], stays: Counter[str] | None) -> None:
        header = (tr("word"), tr("cosine"), tr("times in the top ten, of {count}", count=RESAMPLES))
        self.content.header = header[: 2 if stays is None else 3]
        self.show_rows(nearest if stays is None else [(word, score, stays[word]) for word, score in nearest])

    @staticmethod
    def _tip(row: Row, column: int) -> str:
        if len(row) < 3:
            return shown(row[column])
        return tr(
            "“{word}” stayed in the top ten in {times} of {count} resamples.",
            word=row[0],
            times=row[2],
            count=RESAMPLES,
        )

    def paint_row(self, painter: QPainter, box: QRect, row: int, hovered: bool) -> None:
        if len(self.rows[row]) < 3:
            super().paint_row(painter, box, row, hovered)
            return
        colours, (word, score, times) = theme.current(), self.rows[row]
        start = box.left() + int(box.width() * 0.47)
        room = box.adjusted(0, 0, start - box.right() - 4, 0)
        write(painter, room, word, colours.text if 2 * times > RESAMPLES else colours.secondary)
        if hovered:
            write(painter, box, tr("why?"), colours.accent, RIGHT, strong=True)
        else:
            write(painter, box, shown(score), colours.secondary, RIGHT, size=theme.SMALL)
        for dot in range(RESAMPLES):
            painter.setPen(QPen(theme.colour(colours.accent if dot < times else colours.outline), 1.2))
            painter.setBrush(theme.colour(colours.accent) if dot < times else Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QPointF(start + 5 + dot * _STEP, box.center().y() + 1.5), 3.6, 3.6)


class TrustNote(View):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        tip = tr(
            "Train {count} more times on random resamples of the text, and see which neighbours stay.",
            count=RESAMPLES,
        )
        self.offer = kit.button(
            tr("Can I trust these neighbours?"), workspace.comparing.check_neighbours, tip, "link"
        )
        self.note = kit.label(kind="small", wrap=True)
        kit.column(kit.row(self.offer, None), self.note, gap=0, margins=(theme.GAP, 0, theme.GAP, 0), on=self)

    def show_state(self, applies: bool, marked: bool) -> None:
        comparing = self.workspace.comparing
        checking = comparing.is_checking_neighbours
        self.setVisible(applies and comparing.can_check_neighbours)
        self.offer.setVisible(not (marked or checking))
        self.note.setVisible(marked or checking)
        self.note.setText(
            tr("Dots: how often it stayed in the top ten, in {count} resamples of the text.", count=RESAMPLES)
            if marked
            else tr("Retraining on {count} resamples of the text…", count=RESAMPLES)
        )
