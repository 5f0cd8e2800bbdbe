"""Lists of documents, and the colours of classes."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from explorer.analysis.classifier import Classifier
from explorer.core.arrays import Floats, Ints
from explorer.core.documents import Documents
from explorer.core.language import tr
from explorer.gui.lists import RIGHT, PaintedList, write
from explorer.plots import theme
from explorer.storage.tables import LazyRows
from explorer.workspace.document_grids import DocumentNames


def class_colours(classifier: Classifier) -> list[str]:
    """Per class, as on the map: those with the most words get the palette, and the rest are grey."""
    colours = theme.current()
    ranks = np.argsort(np.argsort(-classifier.class_words, kind="stable")).tolist()
    return [colours.palette[rank] if rank < len(colours.palette) else colours.neutral_dot for rank in ranks]


class DocumentList(PaintedList):
    """Documents by number and name, perhaps with a cosine. A row is made only when it is looked at."""

    def __init__(self, name: str, picked: Callable[[int], object]) -> None:
        super().__init__(name, (tr("number"), tr("document")), fitted=False)
        self.verticalHeader().setDefaultSectionSize(theme.ROW - 2)
        self.content.tip = lambda row, _: row[1]
        self.chosen.connect(lambda row: picked(self.rows[row][0] - 1))

    def show_documents(self, documents: Documents, numbers: Ints, cosines: Floats | None = None) -> None:
        names, scores = DocumentNames(documents), [] if cosines is None else [cosines]

        def row(place: int) -> tuple[object, ...]:
            return int(numbers[place]) + 1, names[numbers[place]], *(float(each[place]) for each in scores)

        header = (tr("number"), tr("document"), tr("cosine"))
        self.show_rows(LazyRows(len(numbers), row), header[: 2 + len(scores)])

    def paint_row(self, painter: QPainter, box: QRect, row: int, hovered: bool) -> None:
        colours, (_, name, *cosine) = theme.current(), self.rows[row]
        write(painter, box.adjusted(0, 0, -36 * len(cosine), 0), name[:120], colours.text)
        if cosine:
            write(painter, box, f"{cosine[0]:.2f}", colours.secondary, RIGHT, size=theme.SMALL)
