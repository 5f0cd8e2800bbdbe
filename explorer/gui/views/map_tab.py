"""The Map tab: the word map, the ways to arrange and colour it, and a line on how to read it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtWidgets import QMenu, QStackedWidget

from explorer.core.language import tr, tr_count
from explorer.gui import kit, questions
from explorer.gui.fonts import check_script
from explorer.gui.views.film_bar import FilmBar
from explorer.gui.views.view import View
from explorer.gui.widgets import EmptyState, Segments
from explorer.plots import kernels
from explorer.plots.word_map import WordMap
from explorer.workspace.scene import Scene, compose, map_mode
from explorer.workspace.state import Change, Focus
from explorer.workspace.workspace import Workspace


class MapTab(View):
    watches = Change.MODEL | Change.VECTORS | Change.ATLAS | Change.FOCUS | Change.MAP | Change.DOCUMENTS

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.map, self.empty = WordMap(), EmptyState()
        self.map.clicked.connect(self._clicked)
        self.map.lassoed.connect(self._lassoed)
        self.map.menu_wanted.connect(self._open_menu)
        self.map.camera_moved.connect(workspace.map.note_camera)
        self.modes = Segments(
            {
                "clusters": (tr("Clusters"), tr("Keep each word close to its nearest words (t-SNE).")),
                "svd": (tr("SVD plot"), tr("Plot two of the strongest dimensions against each other.")),
                "axes": (tr("Meaning axes"), tr("Arrange the words between opposites that you choose.")),
            },
            self._set_mode,
        )
        self.components = [
            kit.number_box(name, 1, 2, self._set_components)
            for name in (tr("Dimension across"), tr("Dimension up"))
        ]
        self._components = kit.box(kit.row(*self.components, gap=4))
        self.show_all = kit.button(
            tr("Show all words"), self._show_all, tr("Undo isolating, filtering and hiding."), "link"
        )
        self.finish = kit.button(
            tr("Finish the layout"),
            partial(workspace.map.ensure_layout, True),
            tr("Finish the layout that was stopped."),
            "link",
        )
        self.lasso = kit.button(
            tr("Lasso"),
            self._toggle_lasso,
            tr("Draw around words to select them. Holding Shift does the same."),
            "icon",
            "selection-plus",
        )
        self.lasso.setCheckable(True)
        tools = (
            self.lasso,
            kit.menu_button(
                tr("Colours"), self._fill_colours, tr("Choose what the colours mean."), "icon", "palette"
            ),
            kit.button(tr("Zoom out"), partial(self.map.zoom, 1 / 1.5), kind="icon", symbol="minus"),
            kit.button(tr("Zoom in"), partial(self.map.zoom, 1.5), kind="icon", symbol="plus"),
            kit.button(tr("See the whole map"), self.map.fit, kind="icon", symbol="corners-out"),
        )
        bar = kit.row(
            self.modes,
            self._components,
            None,
            self.finish,
            self.show_all,
            kit.row(*tools, gap=0),
            margins=(16, 8, 8, 6),
        )
        self.controls = kit.box(bar)
        self.caption = kit.label(kind="small", wrap=True)
        self.caption.setContentsMargins(16, 6, 16, 6)
        self.film_bar = FilmBar(workspace)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.empty)
        self._stack.addWidget(self.map)
        kit.column(self.controls, self._stack, self.caption, self.film_bar, gap=0, on=self).setStretch(1, 1)

    def _set_components(self, _: int) -> None:
        self.workspace.map.change(components=tuple(box.value() - 1 for box in self.components))

    def refresh(self, changes: Change) -> None:
        request, view = self.workspace.map.request(), self.workspace.map.view
        self.controls.setEnabled(request is not None)
        self.show_all.setVisible(bool(view.isolated or view.only_regions or view.hidden))
        if request is None or request.run.embedding is None:
            self.empty.say(tr("Making the map"), tr("It appears here as soon as there are word vectors."))
            self._stack.setCurrentWidget(self.empty)
            self.map.show_scene(None)
            for part in (self.caption, self._components, self.finish):
                part.hide()
            return
        embedding = request.run.embedding
        self.modes.choose(None if request.focus.kind == "sum" else map_mode(view, embedding))
        for spin, component in zip(self.components, view.components, strict=True):
            with QSignalBlocker(spin):
                spin.setMaximum(max(2, embedding.vectors.shape[1]))
                spin.setValue(component + 1)
        if Change.MODEL in changes:
            check_script(self.workspace, embedding.words[:200])
        self.ask(lambda: (kernels.warm(), compose(request))[1], self._show)

    def _show(self, scene: Scene) -> None:
        workspace, before = self.workspace, self.map.scene
        mapping, jobs = workspace.map, workspace.jobs
        restoring, mapping.is_restoring = mapping.is_restoring, False
        same_kind = before is not None and before.kind == scene.kind
        if before and not same_kind and "sum" in (before.kind, scene.kind) and not restoring:
            mapping.note_camera(None)
        moving = bool(
            jobs.get("layout")
            or jobs.get("island")
            or workspace.playback.is_training
            or workspace.playback.embedding
        )
        self._stack.setCurrentWidget(self.map)
        self.map.show_scene(
            scene, self.map.camera if restoring and same_kind else mapping.view.camera, moving and same_kind
        )
        if restoring and same_kind:
            self.map.fly_to(mapping.view.camera)
        if mapping.destination:
            index = scene.embedding.index
            goal = [index[word] for word in mapping.destination if word in index]
            self.map.fly_to(
                self.map.camera_on(goal + [other for _, other in scene.links], centred=len(goal) == 1)
            )
            mapping.destination = ()
        self._components.setVisible(scene.kind == "svd" and map_mode(mapping.view, scene.embedding) == "svd")
        is_narrowed = self.show_all.isVisible()
        left_out = 0 if moving or is_narrowed else len(scene.points) - len(scene.label_order)
        is_unplaced = mapping.atlas is None and not (moving or workspace.is_making)
        is_cut_short = scene.kind == "clusters" and left_out > np.count_nonzero(~scene.embedding.usable)
        self.finish.setVisible(bool(is_cut_short or is_unplaced))
        caption = _caption(scene, left_out, bool(is_cut_short))
        self.caption.setText(f"{_narrowed(scene, workspace.focus)} {caption}" if is_narrowed else caption)
        self.caption.show()

    def _set_mode(self, mode: str) -> None:
        if self.workspace.focus.kind == "sum":
            self.workspace.select(Focus())
        if mode == "axes":
            questions.axes_form(self.modes)
            self.notify(Change.MAP)
        else:
            self.workspace.map.change(mode=mode)

    def _show_all(self) -> None:
        self.workspace.map.change(isolated=(), only_regions=(), hidden=())

    def _toggle_lasso(self) -> None:
        self.map.lasso_mode = self.lasso.isChecked()

    def _fill_colours(self, menu: QMenu) -> None:
        mapping = self.workspace.map
        options = {"region": tr("Colour by region"), "frequency": tr("Colour by frequency")}
        if self.workspace.classifying.classifier:
            options["class"] = tr("Colour by the class that each word favours")
        for name, title in options.items():
            kit.add_item(menu, title, partial(mapping.change, colour_by=name), mapping.view.colour_by == name)

    def _clicked(self, word: str, adding: bool) -> None:
        focus = self.workspace.focus
        if adding and word and focus.kind in ("word", "pair", "odd") and word not in focus.words:
            self.workspace.select(Focus("pair" if focus.kind == "word" else "odd", (*focus.words, word)))
        else:
            self.workspace.select(Focus("word", (word,)) if word else Focus())

    def _lassoed(self, words: list[str]) -> None:
        self.lasso.setChecked(False)
        self._toggle_lasso()
        self.workspace.select(Focus("group", tuple(words)) if words else Focus())

    def _open_menu(self, word: str, at: QPoint) -> None:
        menu, mapping = QMenu(self), self.workspace.map
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if word:
            kit.add_item(
                menu,
                tr("Pin “{word}”", word=word),
                partial(mapping.toggle, "pinned", word),
                word in mapping.view.pinned,
            )
            kit.add_item(menu, tr("Hide “{word}”", word=word), partial(mapping.toggle, "hidden", word))
            if self.workspace.focus.kind == "word" and word not in self.workspace.focus.words:
                kit.add_item(menu, tr("Why is it near?"), partial(self._clicked, word, True))
        kit.add_item(menu, tr("See the whole map"), self.map.fit)
        menu.popup(at)


def _narrowed(scene: Scene, focus: Focus) -> str:
    index, counts = scene.embedding.index, {"shown": len(scene.label_order), "total": len(scene.points)}
    for word in focus.every_word[:3]:
        if word in index and np.isnan(scene.points[index[word], 0]):
            return tr("“{word}” is not among the {shown:,} of {total:,} words shown.", word=word, **counts)
    return tr("{shown:,} of {total:,} words are shown.", **counts)


def _caption(scene: Scene, left_out: int, unfinished: bool) -> str:
    sentences = [
        {
            "clusters": tr("Words used in similar ways lie close together; bigger dots are commoner."),
            "film": tr("Words drift towards those that they have learnt to resemble."),
            "svd": tr("Two of each word's numbers, plotted against each other."),
            "axes": tr("A word leans towards the end that it is more like."),
            "sum": tr(
                "The same step, taken from another word. The ringed answer is the nearest in all dimensions."
            ),
        }[scene.kind]
    ]
    if scene.kind == "film" and len(scene.points) > 1.1 * len(scene.label_order):
        sentences.append(tr("The film shows the {count:,} commonest.", count=len(scene.label_order)))
    elif unfinished:
        sentences.append(tr("The layout was stopped with {count:,} words still to place.", count=left_out))
    elif left_out and scene.kind in ("clusters", "svd"):
        sentences.append(
            tr_count(
                "1 word has no context, so no place.", "{n:,} words have no context, so no place.", left_out
            )
        )
    if scene.faithfulness is not None and len(scene.label_order) > 30:
        sentences.append(
            tr(
                "This flat view keeps {share:.0%} of each word's ten true neighbours beside it.",
                share=scene.faithfulness,
            )
        )
    return " ".join(sentences)
