"""The Compare tab: one map that slides between two models, the words that changed, and the evidence."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSizePolicy, QStackedWidget

from explorer.analysis.comparison import ENOUGH_USES
from explorer.analysis.neighbours import Scored, nearest_to_word
from explorer.core.embedding import Embedding
from explorer.core.errors import ExplorerError
from explorer.core.language import tr
from explorer.gui import dialogs, kit
from explorer.gui.views.compare_parts import ShiftList, Side
from explorer.gui.views.model_list import ask_how_to_split
from explorer.gui.views.page import inset
from explorer.gui.views.view import View
from explorer.gui.widgets import EmptyState
from explorer.pipeline.recipe import Run
from explorer.plots import kernels
from explorer.plots.word_map import WordMap
from explorer.workspace import shelf
from explorer.workspace.comparing import COMPARE
from explorer.workspace.morph import Comparison
from explorer.workspace.scene import NEIGHBOURS
from explorer.workspace.state import Change, Focus
from explorer.workspace.titles import titles
from explorer.workspace.workspace import Workspace

_NOTCHES = 100


class CompareTab(View):
    watches = Change.COMPARISON | Change.MODELS | Change.MODEL | Change.FOCUS | Change.DRAFT

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        comparing = workspace.comparing
        self._shown: tuple[Comparison, Focus] | None = None
        self._near: list[list[str]] = []
        self._blend = 0.0
        self._listed: list[str] = []
        self.pickers = [
            kit.combo(name, {}, partial(comparing.choose_side, side), tip)
            for side, (name, tip) in enumerate(
                (
                    (tr("First model"), tr("The model at the left end of the slider.")),
                    (tr("Second model"), tr("The model at the right end of the slider.")),
                )
            )
        ]
        for picker in self.pickers:
            picker.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.slider = kit.slider(
            tr("Morph"),
            0,
            _NOTCHES,
            lambda notch: comparing.set_blend(notch / _NOTCHES),
            tr("Slide to turn the first model's map into the second's."),
        )
        self.slider.setSingleStep(_NOTCHES // 10)
        self.slider.setPageStep(_NOTCHES)
        bar = kit.row(self.pickers[0], self.slider, self.pickers[1], gap=12, margins=(16, 8, 16, 4))
        for place in range(3):
            bar.setStretch(place, 1)
        self.controls = kit.box(bar)

        self.map, self.empty = WordMap(), EmptyState()
        self.map.clicked.connect(lambda word, _: self._pick(word))
        self.map.lassoed.connect(
            lambda words: workspace.select(Focus("group", tuple(words)) if words else Focus())
        )
        self.whole_map = kit.button(tr("See the whole map"), self.map.fit, kind="icon", symbol="corners-out")
        self.whole_map.hide()
        self.map.camera_moved.connect(lambda camera: self.whole_map.setVisible(camera is not None))
        kit.column(None, kit.row(None, self.whole_map), margins=4, on=self.map)
        self.shifts = ShiftList(self._pick)
        self.guard = kit.label(kind="small", wrap=True)
        heading = inset(kit.label(tr("Changed most"), "strong"), self.guard, gap=0)
        ranking = kit.box(kit.column(heading, self.shifts, gap=4))
        ranking.setFixedWidth(248)
        self.caption = kit.label(kind="small", wrap=True)
        self.caption.setContentsMargins(16, 2, 16, 6)
        self.sides = (Side(workspace, self._pick), Side(workspace, self._pick))
        self.drawer = kit.box(kit.row(*self.sides, gap=8, margins=(8, 2, 8, 4)), "strip")
        for side in self.sides:
            side.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        upper = kit.row(self.map, ranking, gap=0, margins=(0, 4, 8, 0))
        body = kit.column(upper, self.caption, self.drawer, gap=0)
        body.setStretch(0, 1)
        self._body, self._stack = kit.box(body), QStackedWidget()
        self._stack.addWidget(self.empty)
        self._stack.addWidget(self._body)
        kit.column(self.controls, self._stack, gap=0, on=self).setStretch(1, 1)

    def _pick(self, word: str) -> None:
        self.workspace.select(Focus("word", (word,)) if word else Focus())

    def refresh(self, changes: Change) -> None:
        comparing, focus = self.workspace.comparing, self.workspace.focus
        pair, outcome = comparing.pair, comparing.outcome
        self._show_controls()
        if pair is None or not isinstance(outcome, Comparison):
            self._shown = None
            self._explain_absence()
            self._stack.setCurrentWidget(self.empty)
            self.map.show_scene(None)
            self.whole_map.hide()
            return
        for side, title in zip(self.sides, titles(pair), strict=True):
            side.title.setText(title)
        if self._shown != (outcome, focus):
            runs = [model.run for model in pair]
            self.ask(
                lambda: (kernels.warm(), [_nearest(run.embedding, focus) for run in runs])[1],
                partial(self._show, outcome, focus, runs),
            )
        elif self._blend != comparing.choice.blend:
            self._draw(outcome, focus)

    def _show_controls(self) -> None:
        comparing, listed = self.workspace.comparing, titles(self.workspace.models)
        self.controls.setVisible(comparing.pair is not None and not comparing.awaits_pair)
        for picker, place in zip(
            self.pickers, (comparing.choice.first, comparing.choice.second), strict=True
        ):
            if listed != self._listed:
                kit.fill_combo(picker, dict(enumerate(listed)))
            kit.choose(picker, place)
        self._listed = listed
        self.slider.setEnabled(isinstance(comparing.outcome, Comparison))
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(comparing.choice.blend * _NOTCHES))

    def _explain_absence(self) -> None:
        workspace, comparing = self.workspace, self.workspace.comparing
        if comparing.is_waiting or (workspace.is_making and comparing.pair is None):
            self.empty.say(
                tr("Training"), tr("The comparison appears here as soon as both models are ready.")
            )
        elif isinstance(comparing.outcome, ExplorerError):
            self.empty.say(comparing.outcome.message, comparing.outcome.hint, self._ways_on())
        elif workspace.jobs.get(COMPARE):
            self.empty.say(tr("Comparing"), tr("Lining up the two maps, and finding the words that changed."))
        elif comparing.pair:
            self.empty.say(
                tr("The comparison was stopped"), "", {tr("Compare again"): comparing.compare_again}
            )
        elif workspace.model and workspace.model.kept:
            detail = tr(
                "This model is kept. Change a setting or the method, or open another text or vector file."
            )
            self.empty.say(tr("One more model is needed"), detail, self._ways_on())
        else:
            detail = tr(
                "See which words keep different company in two parts of a text, under two methods, or in two "
                "texts. To compare with another text or setting, keep this model first."
            )
            self.empty.say(tr("Set two models side by side"), detail, self._ways_on())

    def _ways_on(self) -> dict[str, Callable[[], object]]:
        workspace, ways = self.workspace, dict[str, Callable[[], object]]()
        if shelf.can_split(workspace):
            ways[tr("Split the text in two…")] = partial(ask_how_to_split, self)
        if shelf.can_train_more(workspace):
            ways[tr("Train all four methods")] = partial(shelf.train_all_methods, workspace)
        if workspace.model and not workspace.model.kept:
            ways[tr("Keep this model")] = workspace.keep
        elif not ways:
            ways[tr("Open files…")] = partial(dialogs.open_files, self)
        return ways

    def _show(
        self, comparison: Comparison, focus: Focus, runs: list[Run], nearest: list[list[Scored]]
    ) -> None:
        if self._shown is None or self._shown[0] is not comparison:
            self.shifts.show_rows(comparison.shifts)
            self.shifts.scrollToTop()
            self.guard.setText(_guard(comparison, any(run.imported for run in runs)))
            self.map.show_scene(None)
            self.whole_map.hide()
        self._shown, self._near = (comparison, focus), [[other for other, _ in side] for side in nearest]
        word, shared = focus.words[0] if focus.kind == "word" else "", set(self._near[0]) & set(self._near[1])
        self.drawer.setVisible(bool(word))
        for side, run, own in zip(self.sides if word else (), runs, nearest, strict=False):
            side.show_word(run, word, own, shared)
        self.caption.setText(_caption(comparison, word, len(shared) if all(nearest) else None))
        self._stack.setCurrentWidget(self._body)
        self._draw(comparison, focus)
        self.shifts.mark(word)

    def _draw(self, comparison: Comparison, focus: Focus) -> None:
        before, self._blend = self._blend, self.workspace.comparing.choice.blend
        scene = comparison.scene(self._blend, focus.every_word, self._near)
        self.map.show_scene(scene, self.map.camera, streaming=0 < abs(self._blend - before) < 0.5)


def _nearest(embedding: Embedding | None, focus: Focus) -> list[Scored]:
    if embedding is None or focus.kind != "word" or focus.words[0] not in embedding.index:
        return []
    return nearest_to_word(embedding, embedding.index[focus.words[0]], NEIGHBOURS)


def _guard(comparison: Comparison, any_imported: bool) -> str:
    changes = comparison.changes
    if not comparison.shifts:
        return tr("Every word keeps the same company in both models.")
    if changes.fewest_uses >= ENOUGH_USES and any_imported:
        return tr("Words with {uses} or more uses in the text", uses=changes.fewest_uses)
    if changes.fewest_uses >= ENOUGH_USES:
        return tr("Words with {uses} or more uses in each", uses=changes.fewest_uses)
    if changes.fewest_uses:
        return tr("There is so little text that chance explains much of this.")
    return tr("The {count:,} commonest shared words", count=len(changes.scores))


def _caption(comparison: Comparison, word: str, overlap: int | None) -> str:
    if word and overlap is not None:
        return (
            tr(
                "The models agree on {count} of the nearest words to “{word}”, highlighted below.",
                count=overlap,
                word=word,
            )
            if overlap
            else tr("The models agree on none of the nearest words to “{word}”.", word=word)
        )
    return tr(
        "Drag the slider: words that travel far have changed company. "
        "The map holds the {judged:,} commonest of {shared:,} shared words.",
        judged=len(comparison.changes.scores),
        shared=comparison.changes.shared,
    )
