"""How well the classifier does on unseen documents, where it goes wrong, and what it relies on."""

from PySide6.QtWidgets import QStackedWidget

from explorer.analysis.classifier import Classifier, telling_words
from explorer.analysis.naive_bayes import cautions
from explorer.core.arrays import Ints
from explorer.core.language import tr, tr_count
from explorer.gui import dialogs, kit
from explorer.gui.lists import Row, Table
from explorer.gui.views.classified_sheet import ClassifiedSheet
from explorer.gui.views.document_lists import DocumentList
from explorer.gui.views.view import View
from explorer.gui.widgets import Chips, OneLine
from explorer.plots import theme
from explorer.plots.heatmap import Heatmap
from explorer.plots.heatmap_painter import Window, overview
from explorer.workspace.document_grids import commonest_mistake, confusion_grid
from explorer.workspace.state import Change, Focus
from explorer.workspace.workspace import Workspace


class ClassifierPage(View):
    watches = Change.DOCUMENTS

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.accuracy, self.baseline = kit.label(kind="display"), kit.label(kind="display")
        tiles = (
            (
                self.accuracy,
                tr("right on unseen documents (mean of 5 tests)"),
                tr("The mean accuracy over five held-out folds."),
            ),
            (self.baseline, tr("by guessing the commonest"), tr("The accuracy to beat (baseline).")),
        )
        scores = kit.box(
            kit.row(
                *(kit.column(figure, kit.label(title, "small"), gap=0) for figure, title, _ in tiles), gap=24
            )
        )
        for figure, title, tip in tiles:
            kit.describe(figure, title, tip)
        colour = kit.button(
            tr("Colour the map"), self._colour_map, tr("Colour each word by the class that it favours.")
        )
        classify = kit.button(
            tr("Classify a file…"), self._classify, tr("Get a verdict on each document of another file.")
        )

        self.confusion = Heatmap()
        self.confusion.clicked.connect(self._clicked)
        self.confusion.hovered.connect(self._hovered)
        self.classes = Table(tr("Classes"), (tr("class"), tr("documents"), tr("precision"), tr("recall")))
        self.classes.fix_widths({1: 88, 2: 76, 3: 60})
        self.classes.content.tip = _class_tip
        self.classes.chosen.connect(lambda row: self._clicked(row, row))
        self._telling_title = OneLine(kind="strong")
        self.telling = Chips(lambda word: workspace.select(Focus("word", (word,))))
        self.true_class = kit.combo(
            tr("True class"), {}, lambda row: self._clicked(row, -1), tr("List documents of this class.")
        )
        self.verdict = kit.combo(
            tr("Verdict"),
            {},
            lambda column: self._clicked(-1, column),
            tr("List documents given this verdict."),
        )
        for box in (self.true_class, self.verdict):
            box.setSizeAdjustPolicy(box.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.cell_title = OneLine(kind="strong")
        self.documents = DocumentList(tr("Documents in the cell"), self._read)
        self.caption = kit.label(kind="small", wrap=True)
        self.caption.setFixedHeight(34)
        names = {
            "classifier-scores": scores,
            "confusion-matrix": self.confusion,
            "class-scores": self.classes,
        }
        names |= {"telling-words": self.telling, "cell-documents": self.documents}
        for name, widget in (names | {"colour-by-class": colour, "classify-file": classify}).items():
            widget.setObjectName(name)

        left = kit.column(self.confusion, kit.row(self.classes, margins=(6, 0, 0, 0)), gap=0)
        cell = kit.row(self.true_class, kit.label(tr("judged"), "secondary"), self.verdict)
        cell.setStretch(0, 1)
        cell.setStretch(2, 1)
        right = kit.column(
            self._telling_title,
            self.telling,
            8,
            self.cell_title,
            cell,
            self.documents,
            gap=6,
            margins=(0, 6, 0, 0),
        )
        right.setStretchFactor(self.documents, 1)
        body = kit.row(left, right, gap=20)
        body.setStretch(0, 1)
        body.setStretch(1, 1)
        report = kit.column(
            kit.row(12, scores, None, colour, classify),
            body,
            kit.row(self.caption, margins=(12, 0, 0, 0)),
            margins=(4, 8, 16, 4),
        )
        report.setStretch(1, 1)
        self.sheet = ClassifiedSheet(workspace)
        self._stack = QStackedWidget()
        self._stack.addWidget(kit.box(report))
        self._stack.addWidget(self.sheet)
        kit.column(self._stack, on=self)
        self._classifier: Classifier | None = None
        self._cell = (-1, -1)

    def refresh(self, changes: Change) -> None:
        classifying = self.workspace.classifying
        classifier, cell = classifying.classifier, classifying.view.cell
        self._stack.setCurrentIndex(int(classifying.classified is not None))
        if classifier is None:
            return

        def look() -> tuple[tuple[int, int], Ints, list[tuple[str, float]]]:
            exists = cell and all(0 <= each < len(classifier.classes) for each in cell)
            chosen = cell if cell and exists else commonest_mistake(classifier)
            return chosen, classifier.documents_in(*chosen), telling_words(classifier, chosen[0], 12)

        self.ask(look, lambda found: self._show(classifier, *found))

    def _show(
        self, classifier: Classifier, cell: tuple[int, int], members: Ints, telling: list[tuple[str, float]]
    ) -> None:
        if (classifier, cell) == (self._classifier, self._cell):
            return
        if classifier is not self._classifier:
            self._show_scores(classifier)
        self._classifier, self._cell = classifier, cell
        self.confusion.marked = [cell]
        frame = self.confusion.frame
        if self.confusion.part and frame and not (cell[0] in frame.rows and cell[1] in frame.columns):
            corner = (cell[0] - len(frame.rows) // 2, cell[1] - len(frame.columns) // 2)
            self.confusion.show_part(Window(*corner, frame.window.cell))
        self.confusion.update()
        self.classes.selectRow(cell[0])
        kit.choose(self.true_class, cell[0])
        kit.choose(self.verdict, cell[1])
        name = classifier.classes[cell[0]]
        self._telling_title.setText(
            tr("Words that point to “{name}”", name=name)
            if telling
            else tr("No word points to “{name}”", name=name)
        )
        self.telling.show_words(())
        tips = [
            tr("{times:,.1f} times likelier here than in the other classes.", times=times)
            for _, times in telling
        ]
        self.telling.show_words((word for word, _ in telling), tips)
        if cell[0] == cell[1]:
            title = tr_count("1 document judged rightly", "{n:,} documents judged rightly", len(members))
        else:
            title = tr(
                "{count:,} of the {wrong:,} judged wrongly",
                count=len(members),
                wrong=int(classifier.confusion.sum() - classifier.confusion.trace()),
            )
        if documents := self.workspace.classifying.documents:
            self.documents.show_documents(documents, members)
        else:
            self.documents.show_rows(())
            title = tr("{count} (saved without the text)", count=title)
        self.cell_title.setText(title)
        self._hovered(-1, -1)

    def _show_scores(self, classifier: Classifier) -> None:
        self.accuracy.setText(f"{classifier.accuracy:.1%}")
        self.baseline.setText(f"{classifier.baseline:.1%}")
        grid, count = confusion_grid(classifier), len(classifier.classes)
        self.confusion.show_grid(grid, overview(grid))
        self.confusion.show_part(None if count <= 12 else Window(0, 0, 16))
        figures = (classifier.class_sizes, classifier.precision, classifier.recall)
        self.classes.show_rows(
            list(zip(classifier.classes, *(each.tolist() for each in figures), strict=True))
        )
        self.classes.setFixedHeight(
            self.classes.horizontalHeader().sizeHint().height() + min(count, 4) * theme.ROW + 13 * (count > 4)
        )
        for box in (self.true_class, self.verdict):
            kit.fill_combo(box, {number: name[:60] for number, name in enumerate(classifier.classes)})

    def _clicked(self, row: int, column: int) -> None:
        """-1 keeps the row or the column as it is."""
        cell = (row if row >= 0 else self._cell[0], column if column >= 0 else self._cell[1])
        self.workspace.classifying.change(cell=cell)

    def _hovered(self, row: int, column: int) -> None:
        classifier, inside = self._classifier, row >= 0 and column >= 0
        kit.set_kind(self.caption, "" if inside else "small")
        if classifier and inside:
            self.caption.setText(
                tr(
                    "Of the {total:,} documents in “{name}”, judged “{verdict}”: {count:,}.",
                    total=classifier.class_sizes[row],
                    name=classifier.classes[row][:60],
                    verdict=classifier.classes[column][:60],
                    count=classifier.confusion[row, column],
                )
            )
        elif classifier:
            usual = tr(
                "Each document was judged by a classifier that had not seen it. Click a cell to list them."
            )
            self.caption.setText(" ".join([usual, *cautions(classifier)]))

    def _read(self, document: int) -> None:
        self.workspace.classifying.change(document=document)
        self.workspace.show_tab("documents", "bag")

    def _colour_map(self) -> None:
        self.workspace.map.change(colour_by="class")
        self.workspace.show_tab("map")

    def _classify(self) -> None:
        if paths := dialogs.ask_for_files(self, tr("Classify a file")):
            self.workspace.classifying.classify_files(paths)


def _class_tip(row: Row, column: int) -> str:
    tips = {
        2: tr(
            "Of the documents judged “{name}”, {share:.1%} truly are (precision).", name=row[0], share=row[2]
        ),
        3: tr("Of the documents in “{name}”, {share:.1%} were found (recall).", name=row[0], share=row[3]),
    }
    return tips.get(column, str(row[0]))
