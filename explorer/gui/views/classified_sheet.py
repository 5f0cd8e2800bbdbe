"""The verdicts on a file of new documents."""

from functools import partial

from explorer.analysis.classifier import LAPLACE
from explorer.core.language import tr, tr_count
from explorer.gui import dialogs, kit
from explorer.gui.lists import Row, Table
from explorer.gui.views.view import View
from explorer.gui.widgets import OneLine
from explorer.storage.tables import LazyRows
from explorer.workspace.document_grids import DocumentNames
from explorer.workspace.predictions import Classified
from explorer.workspace.state import Change
from explorer.workspace.workspace import Workspace


class ClassifiedSheet(View):
    watches = Change.DOCUMENTS

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.title, self.caption = OneLine(kind="heading"), kit.label(kind="small", wrap=True)
        leave = partial(workspace.classifying.show_classified, None)
        back = kit.button(tr("Back to the scores"), leave, kind="icon", symbol="arrow-left")
        export = kit.button(
            tr("Export as CSV…"),
            self._export,
            tr("Save each verdict with every class's probability."),
            "primary",
        )
        self.table = Table(tr("Predictions"), (tr("document"), tr("verdict"), tr("probability")))
        self.table.setObjectName("predictions")
        self.table.fix_widths({1: 140, 2: 96})
        self.table.chosen.connect(self._explain)
        kit.column(
            kit.row(back, self.title, export), self.table, self.caption, margins=(16, 12, 16, 8), on=self
        )
        self._classified: Classified | None = None

    def refresh(self, changes: Change) -> None:
        classified = self.workspace.classifying.classified
        if classified is None or classified is self._classified:
            return
        self._classified, names, found = (
            classified,
            DocumentNames(classified.documents),
            classified.predictions,
        )

        def row(document: int) -> Row:
            winner = found.winners[document]
            return names[document], classified.classes[winner], float(found.probabilities[document, winner])

        self.table.show_rows(LazyRows(len(names), row))
        self.title.setText(
            tr_count(
                "1 document in “{name}”", "{n:,} documents in “{name}”", len(names), name=classified.name
            )
        )
        self.caption.setText(" ".join([tr("Click a row to see how its words decided."), *classified.notes]))

    def _explain(self, document: int) -> None:
        if self._classified:
            self.workspace.classifying.change(text=self._classified.documents.text(document), alpha=LAPLACE)
            self.workspace.show_tab("documents", "verdict")

    def _export(self) -> None:
        if classified := self._classified:
            name = tr("{name} predictions", name=classified.name)
            dialogs.save_table(self, name, classified.header, classified.rows)
