"""A sheet with the model's scores on the test files that the user picked."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from explorer.analysis.evaluation import Score, evaluate
from explorer.core.embedding import Embedding
from explorer.core.language import tr
from explorer.core.progress import Steps
from explorer.gui import kit
from explorer.gui.lists import Table
from explorer.gui.views.sheet import Sheet
from explorer.gui.views.view import workspace_of
from explorer.workspace.state import Change


class ScoreSheet(Sheet):
    """It follows the model, so that methods and settings can be compared while it is open."""

    watches = Change.MODEL

    def __init__(self, parent: QWidget, paths: list[Path]) -> None:
        super().__init__(workspace_of(parent), parent.window(), tr("Scores"))
        self._paths = paths
        self.title = kit.label(kind="heading", wrap=True)
        self.table = Table(tr("Scores"), (tr("test"), tr("measure"), tr("score"), tr("covered")))
        self.table.fix_widths({1: 150, 2: 80, 3: 180})
        note = tr(
            "Questions with an unknown word are left out, so a score means little when few are covered."
        )
        kit.column(self.title, self.table, kit.label(note, "small", True), margins=16, on=self)
        self.resize(700, 380)
        self.show()

    def refresh(self, changes: Change) -> None:
        model = self.workspace.model
        self.table.show_rows([])
        self.title.setText(tr("Scoring…"))
        if model and model.run.embedding and not self.workspace.is_making:
            self.ask(
                _scores(model.run.embedding, self._paths),
                lambda scores: self._show(model.title, scores),
                failed=self._refused,
            )

    def _refused(self, error: BaseException) -> None:
        self.workspace.report(error)
        self.close()

    def _show(self, title: str, scores: list[Score]) -> None:
        def row(name: str, measure: str, value: float | None, covered: int, total: int) -> tuple[str, ...]:
            coverage = tr(
                "{covered:,} of {total:,} ({share:.0%})", covered=covered, total=total, share=covered / total
            )
            return name, measure, "–" if value is None else f"{value:.3f}", coverage

        rows = []
        for score in scores:
            measure = tr("Spearman correlation") if score.kind == "similarity" else tr("right answers")
            rows.append(row(score.name, measure, score.value, score.covered, score.total))
            rows += [
                row(f"    {part.name}", "", part.value, part.covered, part.total) for part in score.sections
            ]
        self.title.setText(title)
        self.table.show_rows(rows)


def _scores(embedding: Embedding, paths: list[Path]) -> Steps[list[Score]]:
    scores = []
    for path in paths:
        scores.append((yield from evaluate(embedding, path)))
    return scores
