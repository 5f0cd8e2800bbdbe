"""The form that divides a text in two by what is known of its documents."""

from PySide6.QtWidgets import QGridLayout, QWidget

from explorer.core.documents import Documents
from explorer.core.language import tr, tr_count
from explorer.gui import kit
from explorer.gui.views.sheet import Sheet
from explorer.pipeline.recipe import Subset
from explorer.text.splits import Column, columns_to_split_by
from explorer.workspace import shelf
from explorer.workspace.state import Change
from explorer.workspace.workspace import Workspace

_THE_REST = ""  # no group is blank


class SplitSheet(Sheet):
    watches = Change.MODEL

    def __init__(self, workspace: Workspace, window: QWidget) -> None:
        super().__init__(workspace, window, tr("Split the text in two"))
        self._documents: Documents | None = None
        self._columns: dict[str, Column] = {}
        self.column = kit.combo(
            tr("Split by"),
            {},
            self._show_column,
            tr("What is known of each document, such as its year or folder."),
        )
        self.cut = kit.field(tr("Second part starts at"), entered=self._send)
        self.cut.setToolTip(kit.as_tip(tr("Documents before this value make the first part.")))
        self.cut.textChanged.connect(lambda: self._preview())
        self.one = kit.combo(
            tr("First part"), {}, self._show_others, tr("The documents for the first model.")
        )
        self.other = kit.combo(
            tr("Second part"), {}, self._preview, tr("The documents for the second model.")
        )
        grid, self._labels = QGridLayout(), {}
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(1, 1)
        for place, control in enumerate((self.column, self.cut, self.one, self.other)):
            self._labels[control] = kit.label(control.accessibleName(), "secondary")
            control.setFixedWidth(240)
            grid.addWidget(self._labels[control], place, 0)
            grid.addWidget(control, place, 2)
        self._form = kit.box(grid)
        self._form.hide()
        self.summary = kit.label(tr("Looking through the documents…"), wrap=True)
        self.go = kit.button(
            tr("Train and compare"),
            self._send,
            tr("Make a model of each part with the present settings."),
            "primary",
        )
        self.go.setEnabled(False)
        lead = kit.label(
            tr("Each part gets a model of its own, so you can see which words they use differently."),
            "secondary",
            True,
        )
        buttons = kit.row(None, kit.button(tr("Cancel"), self.close), self.go)
        kit.column(lead, self._form, self.summary, None, buttons, gap=16, margins=16, on=self)
        self.resize(440, 300)

    def refresh(self, changes: Change) -> None:
        documents = self.workspace.run.documents if self.workspace.run else None
        if documents is None or self._documents not in (None, documents):
            self.close()
        elif not self._columns:
            self._documents = documents
            self.ask(columns_to_split_by(documents), self._show_columns)

    def _show_columns(self, columns: list[Column]) -> None:
        self._columns = {column.name: column for column in columns}
        self._form.setVisible(bool(columns))
        if not columns:
            self.summary.setText(
                tr(
                    "Nothing divides these documents. Put them in subfolders, or open a table "
                    "with a column such as a year or a label."
                )
            )
            return
        kit.fill_combo(self.column, {name: name for name in self._columns})
        self._show_column(columns[0].name)
        self.column.setFocus()

    def _show_column(self, name: str) -> None:
        column = self._columns[name]
        for control in (self.cut, self.one, self.other):
            for part in (control, self._labels[control]):
                part.setVisible((control is self.cut) != (column.kind == "groups"))
        if column.kind == "groups":
            kit.fill_combo(self.one, {value: value for value in column.sizes})
            self.other.clear()
            self._show_others(self.one.currentData())
        else:
            self.cut.setText(column.usual_cut())
            self._preview()

    def _show_others(self, first: str) -> None:
        before = self.other.currentData()
        others = {value: value for value in self._columns[self.column.currentData()].sizes if value != first}
        if len(others) > 1:
            others[_THE_REST] = tr("All the others")
        kit.fill_combo(self.other, others, before if before in others else None)
        self._preview()

    def _halves(self) -> tuple[Subset, Subset] | None:
        column = self._columns[self.column.currentData()]
        if column.kind == "groups":
            return shelf.halves_by_group(column, self.one.currentData(), self.other.currentData())
        return shelf.halves_around(column, self.cut.text().strip())

    def _preview(self, _: object = None) -> None:
        column, halves = self._columns[self.column.currentData()], self._halves()
        self.go.setEnabled(halves is not None)
        if halves is None or self._documents is None:
            values = list(column.sizes)
            self.summary.setText(
                tr("Type a value after {low} and up to {high}.", low=values[0], high=values[-1])
            )
            return
        lines = [
            tr_count(
                "{title}: 1 document, {share:.0%} of the text",
                "{title}: {n:,} documents, {share:.0%} of the text",
                sum(column.documents[value] for value in half.values),
                title=half.title,
                share=sum(column.sizes[value] for value in half.values) / len(self._documents.data),
            )
            for half in halves
        ]
        self.summary.setText("\n".join(lines))

    def _send(self) -> None:
        if self.go.isEnabled() and (halves := self._halves()):
            shelf.split(self.workspace, halves)
            self.close()
