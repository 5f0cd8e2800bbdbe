"""One word: its nearest words, its usual company, and its uses in the text."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from explorer.analysis.contexts import strongest_contexts
from explorer.analysis.neighbours import Scored, nearest_by_rows, nearest_to_word
from explorer.core.embedding import Embedding
from explorer.core.language import tr, tr_count
from explorer.gui import kit
from explorer.gui.views.page import Page, inset, section
from explorer.gui.views.sentences import Sentences
from explorer.gui.views.trust import NeighbourList, TrustNote
from explorer.gui.widgets import Chips, Segments
from explorer.pipeline.recipe import Run
from explorer.pipeline.resampling import times_near
from explorer.workspace.scene import NEIGHBOURS
from explorer.workspace.state import Change, Focus
from explorer.workspace.titles import titles
from explorer.workspace.workspace import Workspace

Found = tuple[list[Scored], list[Scored] | None, Counter[str] | None]
"""Neighbours, contexts, and how often each neighbour stayed in the resamples."""


class WordPage(Page):
    watches = Page.watches | Change.MAP | Change.MODELS | Change.COMPARISON
    kinds = ("word",)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._toggles = {
            "pinned": kit.button(
                tr("Pin"),
                partial(self._toggle, "pinned"),
                tr("Keep this word labelled on the map."),
                "icon",
                "push-pin",
            ),
            "hidden": kit.button(
                tr("Hide"),
                partial(self._toggle, "hidden"),
                tr("Hide this word from the map."),
                "icon",
                "eye-slash",
            ),
        }
        for toggle in self._toggles.values():
            toggle.setCheckable(True)
            self.tools.addWidget(toggle)
        self._basis, self._checking = "vectors", False
        self.basis = Segments(
            {
                "counts": (
                    tr("Counts"),
                    tr("Compare raw counts, where very common words drown out the rest."),
                ),
                "ppmi": (tr("PPMI"), tr("Compare counts weighed by how surprising they are.")),
                "vectors": (tr("Vectors"), tr("Compare the finished word vectors.")),
            },
            self._set_basis,
        )
        self.nearest = NeighbourList(self.pick)
        self.trust = TrustNote(workspace)
        self.nearest.offers_why = True
        self.nearest.explain.connect(self._explain)
        self.nearest.extend_menu = self._neighbour_menu
        self.contexts = Chips(lambda word: workspace.select(Focus("cell", (workspace.focus.words[0], word))))
        self._company = section(tr("Often found with"), inset(self.contexts))
        self.sentences = Sentences(workspace, tr("In the text"), with_reading=True)
        self.body.addWidget(section(tr("Nearest words"), inset(self.basis), self.nearest, self.trust))
        self.body.addWidget(self._company)
        self.body.addWidget(self.sentences)

    def notify(self, changes: Change = Change.NOTHING) -> None:
        # Of all that comparing does, such as moving its slider, only the check of neighbours matters here.
        was_checking, self._checking = self._checking, self.workspace.comparing.is_checking_neighbours
        changes &= ~Change.COMPARISON
        super().notify(changes if self._checking == was_checking else changes | Change.COMPARISON)

    def _toggle(self, listed_in: str) -> None:
        self.workspace.map.toggle(listed_in, self.workspace.focus.words[0])

    def _set_basis(self, basis: str) -> None:
        self._basis = basis
        self.notify(Change.MODEL)

    def _explain(self, other: str) -> None:
        self.workspace.select(Focus("pair", (self.workspace.focus.words[0], other)))

    def _neighbour_menu(self, menu: QMenu, row: int) -> None:
        kit.add_item(menu, tr("Why is it near?"), partial(self._explain, self.nearest.rows[row][0]))

    def question(self, run: Run, embedding: Embedding, focus: Focus, changes: Change) -> Callable[[], Found]:
        word, counts, ppmi = focus.words[0], run.counts, run.ppmi
        number, basis = embedding.index[word], self._basis if ppmi else "vectors"
        words = run.corpus.words if run.corpus else embedding.words
        self.sentences.show_uses(run, word)

        resamples = self.workspace.comparing.resamples_of(embedding) if basis == "vectors" else ()

        def find() -> Found:
            stays = times_near(resamples, word, NEIGHBOURS) if resamples else None
            if counts is None or ppmi is None:
                return nearest_to_word(embedding, number, NEIGHBOURS), None, stays
            contexts = strongest_contexts(words, counts.matrix, ppmi.matrix, number, 8)
            if basis == "vectors":
                return nearest_to_word(embedding, number, NEIGHBOURS), contexts, stays
            matrix = (counts if basis == "counts" else ppmi).matrix
            return nearest_by_rows(words, matrix, number, NEIGHBOURS), contexts, None

        uses = int(embedding.counts[number]) if embedding.counts is not None else 0
        rank = tr("number {rank:,} of {total:,}", rank=number + 1, total=len(words))
        self._uses = tr_count("1 use", "{n:,} uses", uses) if uses else rank
        models = self.workspace.models
        if len(models) > 1 and self.workspace.model in models:
            self._uses += f" · {titles(models)[models.index(self.workspace.model)]}"
        return find

    def answer(self, found: Found) -> None:
        nearest, contexts, stays = found
        self.subtitle.setText(self._uses)
        self.nearest.show_neighbours(nearest, stays)
        self.trust.show_state(contexts is None or self._basis == "vectors", stays is not None)
        self.basis.choose(self._basis)
        self.basis.setVisible(contexts is not None)
        self._company.setVisible(bool(contexts))
        tips = [tr("PPMI {value:.2f}. Click for the sentences.", value=value) for _, value in contexts or ()]
        self.contexts.show_words([word for word, _ in contexts or ()], tips)
        for listed_in, toggle in self._toggles.items():
            toggle.setChecked(self.title.text() in getattr(self.workspace.map.view, listed_in))
