"""The left column: the text, the method and its settings, and the list of models."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QRadioButton

from explorer.core.language import mark, tr, tr_count
from explorer.core.settings import Settings, choices
from explorer.gui import kit
from explorer.gui.views.form import SettingsForm
from explorer.gui.views.model_list import ModelList
from explorer.gui.views.view import View
from explorer.gui.widgets import OneLine
from explorer.pipeline.methods import METHODS
from explorer.pipeline.recipe import Run
from explorer.plots import theme
from explorer.workspace import shelf
from explorer.workspace.state import Change
from explorer.workspace.workspace import Workspace

_FIRST = ("window", "dimensions", "min_count")
_WORDS = ("preset", "stop_list", "max_words", "lowercase", "punctuation")
_METHOD = (
    "epochs",
    "learning_rate",
    "negative",
    "x_max",
    "vectors",
    "weighting",
    "subsample",
    "smoothing",
    "shift",
)
_MORE = (*_WORDS, *_METHOD, "power", "refinements", "seed", "repeatable")
_METHOD_TIPS = {
    "svd": mark(
        "Count which words stand near each other, then compress the table. Quick, and good on small texts."
    ),
    "skipgram": mark("Train a small network to guess a word's neighbours. Often the best vectors."),
    "cbow": mark("Train a small network to guess a word from its neighbours. Quicker than skip-gram."),
    "glove": mark("Train vectors whose dot products match the logs of the counts."),
}


def _applies(name: str, settings: Settings) -> bool:
    reads = METHODS[settings.method].reads
    return name in _WORDS or name in reads or (name == "repeatable" and "threads" in reads)


def size_in_words(run: Run) -> str:
    parts = []
    if run.recipe.subset and run.tokens:
        sizes = np.diff(run.tokens.document_starts)
        parts.append(tr("{count:,} of {total:,} documents", count=np.count_nonzero(sizes), total=len(sizes)))
    elif run.documents and len(run.documents) > len(run.documents.files):
        parts.append(tr_count("1 document", "{n:,} documents", len(run.documents)))
    elif run.documents and len(run.documents.files) > 1:
        parts.append(tr("{count:,} files", count=len(run.documents.files)))
    if run.tokens:
        parts.append(tr("{count:,} words", count=len(run.tokens.ids)))
    lines = [" · ".join(parts)] if parts and not run.recipe.subset else parts
    if run.imported and run.embedding:
        lines.append(
            tr(
                "{words:,} vectors of {size:,} numbers",
                words=len(run.embedding.words),
                size=run.embedding.vectors.shape[1],
            )
        )
    elif run.corpus:
        lines.append(tr("{count:,} different words kept", count=len(run.corpus.words)))
    return "\n".join(lines)


class Sidebar(View):
    watches = Change.DRAFT | Change.MODEL

    def __init__(self, workspace: Workspace, show_text_sheet: Callable[[], None]) -> None:
        super().__init__(workspace)
        kit.set_kind(self, "panel")
        self.setMinimumWidth(theme.SIDEBAR)
        self.name, self.summary = OneLine(kind="heading"), kit.label(kind="secondary", wrap=True)
        details = kit.button(
            tr("Your text…"),
            show_text_sheet,
            tr("See the files, how they were read, and every word."),
            "link",
        )
        self.part = OneLine(kind="strong")
        self.whole_text = kit.button(
            tr("Use all of it"),
            partial(shelf.use_whole_text, workspace),
            tr("Go back from this part to the whole text."),
            "link",
        )
        self.models = ModelList(workspace)
        self.methods = {}
        for method, title in choices("method").items():
            radio = self.methods[method] = QRadioButton(tr(title))
            kit.describe(radio, tr(title), tr(_METHOD_TIPS[method]))
            radio.clicked.connect(partial(self._choose_method, method))
        self.form, self.more_form = SettingsForm(workspace, _FIRST), SettingsForm(workspace, _MORE, _applies)
        self.more = kit.button(
            tr("More settings"), self._toggle_more, tr("Show or hide the other settings."), "link"
        )
        self.more_form.hide()
        methods = kit.column(kit.label(tr("Method"), "strong"), 4, *self.methods.values(), gap=0)
        # The methods' titles may run into the margin, which they need once there is a scroll bar.
        forms = kit.column(self.form, self.more, self.more_form, margins=(0, 0, theme.GAP, 0))
        self._settings = kit.box(kit.column(methods, 4, forms))
        self.update_button = kit.button(
            tr("Update"), workspace.update, tr("Make the vectors with these settings."), "primary"
        )
        self._footer = kit.box(kit.column(self.update_button, margins=(16, 8, 16, 8)), "strip")
        text = kit.column(
            self.name, self.part, self.summary, kit.row(details, self.whole_text, None, gap=12), gap=2
        )
        upper = kit.column(text, self._settings, gap=16, margins=(theme.GAP, 0, 0, 0))
        content = kit.column(upper, self.models, None, margins=(theme.GAP, 12, 4, 12))
        kit.column(kit.scrolling(kit.box(content)), self._footer, gap=0, on=self)

    def _choose_method(self, method: str, *_: object) -> None:
        if self.workspace.draft and self.workspace.draft.settings.method != method:
            self.workspace.update(method=method)

    def _toggle_more(self) -> None:
        self.more_form.setVisible(self.more_form.isHidden())
        self.more.setText(tr("More settings") if self.more_form.isHidden() else tr("Fewer settings"))

    def refresh(self, changes: Change) -> None:
        draft, run = self.workspace.draft, self.workspace.run
        if draft is None:
            return
        run = run if run and run.recipe.source is draft.source else None
        self.name.setText(draft.source.name)
        subset = (run.recipe if run else draft).subset
        self.part.setText(subset.title if subset else "")
        self.part.setVisible(subset is not None)
        self.whole_text.setVisible(subset is not None and run is not None and run.documents is not None)
        self.summary.setText(size_in_words(run) if run else tr("Reading…"))
        self._settings.setVisible(not (run and run.imported))
        self.methods[draft.settings.method].setChecked(True)
        self._footer.setVisible(self.workspace.awaits_update)
