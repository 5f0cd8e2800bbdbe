"""The bag of words as a heatmap, beside one document and those most like it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QStackedWidget

from explorer.core.language import tr
from explorer.gui import kit
from explorer.gui.views.document_lists import DocumentList
from explorer.gui.views.view import View
from explorer.gui.widgets import EmptyState, OneLine, Segments
from explorer.plots import kernels
from explorer.plots.heatmap import Heatmap
from explorer.plots.heatmap_painter import Tile, Window, overview
from explorer.text.bag_of_words import WEIGHTINGS, similar_documents
from explorer.workspace.document_grids import DocumentTable
from explorer.workspace.state import Change, Focus
from explorer.workspace.workspace import Workspace

_READ_BYTES = 20_000


class BagPage(View):
    watches = Change.DOCUMENTS

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        change = workspace.classifying.change
        self.weighting = kit.combo(
            tr("Weighting"),
            {name: tr(title) for name, title in WEIGHTINGS.items()},
            lambda name: change(weighting=name),
            tr("What a cell holds."),
        )
        self.stop_words = QCheckBox(tr("No stop words"))
        kit.describe(self.stop_words, tr("No stop words"), tr("Leave out everyday words such as “the”."))
        self.stop_words.clicked.connect(lambda on: change(without_stop_words=on))
        self.heatmap, self.empty = Heatmap(), EmptyState()
        self.heatmap.hovered.connect(self._hovered)
        self.heatmap.clicked.connect(self._clicked)
        self._picture = QStackedWidget()
        self._picture.addWidget(self.heatmap)
        self._picture.addWidget(self.empty)
        zoom = kit.row(
            kit.button(tr("Zoom out"), partial(self.heatmap.zoom, 1 / 1.5), kind="icon", symbol="minus"),
            kit.button(tr("Zoom in"), partial(self.heatmap.zoom, 1.5), kind="icon", symbol="plus"),
            kit.button(tr("See the whole matrix"), self.heatmap.fit, kind="icon", symbol="corners-out"),
            gap=0,
        )

        self.number = kit.number_box(
            tr("Document number"),
            1,
            1,
            lambda number: change(document=number - 1),
            tr("Which document to read."),
        )
        self.number.setGroupSeparatorShown(True)
        self._kind, self.source = kit.label(kind="strong"), OneLine(kind="small")
        self.reader = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.reader.setAccessibleName(tr("The chosen document"))
        self.heaviest = OneLine(kind="small")
        self.similar = DocumentList(tr("Most alike"), lambda number: change(document=number))
        self.every = DocumentList(tr("All documents"), lambda number: change(document=number))
        self._none_alike = kit.label(tr("No other document shares a word with this one."), "secondary", True)
        self.listed = Segments(
            {
                "similar": (
                    tr("Most alike"),
                    tr("The documents whose rows are nearest to this one's (cosine)."),
                ),
                "every": (tr("All"), tr("Every document, in order.")),
            },
            self._list,
        )
        self._lists = QStackedWidget()
        self._lists.addWidget(kit.box(kit.column(self._none_alike, self.similar)))
        self._lists.addWidget(self.every)
        self._list("similar")
        self.caption = kit.label(kind="small", wrap=True)
        self.caption.setFixedHeight(36)
        names = {
            "bag-heatmap": self.heatmap,
            "bag-weighting": self.weighting,
            "bag-stop-words": self.stop_words,
        }
        for name, widget in (names | {"bag-reader": self.reader, "bag-similar": self._lists}).items():
            widget.setObjectName(name)

        side = kit.column(
            kit.row(self._kind, self.number, self.source),
            self.reader,
            self.heaviest,
            self.listed,
            self._lists,
        )
        side.setStretch(1, 2)
        side.setStretch(4, 3)
        left = kit.column(kit.row(12, self.weighting, self.stop_words, None, zoom), self._picture, gap=4)
        body = kit.row(left, kit.box(side), margins=(4, 8, 16, 0))
        body.setStretch(0, 5)
        body.setStretch(1, 3)
        kit.column(body, kit.row(self.caption, margins=(16, 0, 16, 4)), gap=2, on=self).setStretch(0, 1)
        self._table: DocumentTable | None = None
        self._read: object = None

    def _list(self, which: str) -> None:
        self.listed.choose(which)
        self._lists.setCurrentIndex(int(which == "every"))

    def refresh(self, changes: Change) -> None:
        view, table = self.workspace.classifying.view, self.workspace.classifying.counting.result
        kit.choose(self.weighting, view.weighting)
        self.stop_words.setChecked(view.without_stop_words)
        if table is None:
            return
        document = min(max(view.document, 0), len(table.documents) - 1)
        is_new = table is not self._table
        if not is_new and self._read == document:
            return

        def look() -> tuple[Tile | None, list[tuple[int, float]]]:
            kernels.warm()
            tile = overview(table.grid) if is_new and table.bag.words else None
            return tile, similar_documents(table.bag, document, 20)

        self.ask(look, lambda found: self._show(table, document, *found))

    def _show(
        self, table: DocumentTable, document: int, tile: Tile | None, alike: list[tuple[int, float]]
    ) -> None:
        before, self._table, self._read = self._table, table, document
        documents = table.documents
        if (
            before is None
            or before.documents.data is not documents.data
            or len(before.documents) != len(documents)
        ):
            self.every.show_documents(documents, np.arange(len(documents)))
            self.heatmap.show_part(Window(0, 0, 30 if len(table.bag.words) <= 100 else 18))
        if tile:
            self.heatmap.show_grid(table.grid, tile)
        self._picture.setCurrentWidget(self.heatmap if table.bag.words else self.empty)
        if not table.bag.words:
            back = partial(self.workspace.classifying.change, without_stop_words=False)
            self.empty.say(tr("Every word is a stop word"), ways={tr("Keep the stop words"): back})
        self.heatmap.marked = [(document, -1)]
        self.heatmap.reveal(document)
        self.heatmap.update()
        self.every.marked = document
        self.every.scrollTo(self.every.model().index(document, 0))
        self.every.viewport().update()

        with QSignalBlocker(self.number):
            self.number.setMaximum(len(documents))
            self.number.setValue(document + 1)
        self._kind.setText(tr("Sentence") if table.by_sentence else tr("Document"))
        labels = documents.metadata.get(
            self.workspace.classifying.view.label_column or documents.label_column
        )
        self.source.setText(
            " · ".join(filter(None, [labels[document] if labels else "", documents.file_of(document).name]))
        )
        cut = documents.starts[document + 1] - documents.starts[document] > _READ_BYTES + 1
        self.reader.setPlainText(documents.text(document, _READ_BYTES).strip() + " …" * bool(cut))
        self.heaviest.setText(table.heaviest(document, 12))
        numbers, cosines = np.array(alike).reshape(-1, 2).T
        self.similar.show_documents(documents, numbers.astype(np.int64), cosines)
        self._none_alike.setVisible(not alike)
        self._hovered(-1, -1)

    def _hovered(self, row: int, column: int) -> None:
        inside = row >= 0 and column >= 0
        kit.set_kind(self.caption, "" if inside else "small")
        if self._table and inside:
            self.caption.setText(self._table.reading(row, column))
        elif self._table and self._table.by_sentence:
            self.caption.setText(tr("This text is one document, so each row is one of its sentences."))
        else:
            self.caption.setText(
                tr("Each row is a document, without its word order. Click to read it; drag to see more.")
            )

    def _clicked(self, row: int, column: int) -> None:
        if row >= 0:
            self.workspace.classifying.change(document=row)
        elif column >= 0 and self._table:
            self.workspace.select(Focus("word", (self._table.grid.column_name(column),)))
