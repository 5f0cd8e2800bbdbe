"""The heatmaps in words: how to read each, and one cell's formula with its own numbers."""

from explorer.core.language import tr
from explorer.pipeline.recipe import Run
from explorer.workspace.grids import MOST_COMPARED, Grid
from explorer.workspace.state import MatrixView


def caption(run: Run, view: MatrixView) -> str:
    if view.shown == "spectrum":
        if run.spectrum is None:
            return ""
        kept = run.spectrum.left.shape[1]
        share = float((run.spectrum.values[:kept] ** 2).sum() / run.spectrum.energy)
        return tr(
            "Each dimension adds less than the one before. "
            "The {kept:,} in use keep {share:.0%} of the matrix.",
            kept=kept,
            share=share,
        )
    text = {
        "steps": tr(
            "Each row is one word: first counted, then weighed by surprise, then compressed to a few numbers."
        ),
        "counts": tr("A cell says how often the column's word stood near the row's word."),
        "ppmi": tr("A cell is strong when two words meet more often than chance would have it."),
        "vectors": tr(
            "A row is a word's vector. No single column has a meaning; alike words have alike rows."
        ),
        "similarity": tr(
            "A strong cell joins two alike words, so groups show as squares. Up to {most:,} words.",
            most=MOST_COMPARED,
        ),
    }[view.shown]
    adjusted = run.counts and (
        run.settings.subsample or (run.settings.weighting != "flat" and run.settings.window > 1)
    )
    if adjusted and view.shown == "counts":
        text += " " + tr("Distant and very common words count for less.")
    return f"{text} {tr('Scroll to zoom; point at a cell for its numbers.')}"


def cell_reading(run: Run, grid: Grid, row: int, column: int) -> str:
    word, other, value = grid.row_name(row), grid.column_name(column), grid.value(row, column)
    if grid.name == "vectors":
        return tr("Number {place} of “{word}” is {value:.4f}.", place=other, word=word, value=value)
    if grid.name == "similarity" or run.ppmi is None:
        return tr("“{word}” and “{other}” have a cosine of {value:.3f}.", word=word, other=other, value=value)
    terms = run.ppmi.terms(int(grid.rows[row]), int(grid.columns[column]))
    if not terms.together:
        return tr(
            "“{word}” was never counted with “{other}”, so the count and the PPMI are 0.",
            word=word,
            other=other,
        )
    together, total, own, context = (f"{number:,.2f}".rstrip("0").rstrip(".") for number in terms)
    ppmi = float(run.ppmi.matrix[grid.rows[row], grid.columns[column]])
    meaning = tr("together × all pairs ÷ (pairs of “{word}” × pairs of “{other}”)", word=word, other=other)
    if run.settings.smoothing < 1:
        meaning = tr("{formula}, the last smoothed", formula=meaning)
    shift = f" − log₂ {run.ppmi.shift:g}" if run.ppmi.shift > 1 else ""
    formula = f"PMI = log₂({together} × {total} ÷ ({own} × {context})) = {terms.pmi:.3f}"
    return f"{formula}      PPMI = max(0, PMI{shift}) = {ppmi:.3f}\n{meaning}"
