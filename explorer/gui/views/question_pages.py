"""The panel's pages for two words, a sum, an odd one out, and a group."""

from collections.abc import Callable
from functools import partial

from explorer.analysis.contexts import Reasons, why_near
from explorer.analysis.neighbours import Scored
from explorer.analysis.queries import odd_one_out
from explorer.core.embedding import Embedding, unit_rows
from explorer.core.language import tr, tr_count
from explorer.gui import kit
from explorer.gui.lists import ScoreList, Table
from explorer.gui.views.overview_page import rename_region
from explorer.gui.views.page import Page, inset, section
from explorer.gui.widgets import Chips, OneLine
from explorer.pipeline.recipe import Run
from explorer.workspace.state import Change, Focus
from explorer.workspace.workspace import Workspace


class PairPage(Page):
    kinds = ("pair", "cell")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        kit.set_kind(self.title, "heading")
        self.note = kit.label(kind="small", wrap=True)
        self.shared = ScoreList(tr("Company they share"), tr("contribution"), self.pick)
        self.shared.figure = "{:.1%}".format
        self.apart = [(OneLine(kind="strong"), Chips(self.pick)) for _ in range(2)]
        self._shared = section(tr("Company they share"), inset(self.note), self.shared)
        self._apart = [kit.box(inset(*parts)) for parts in self.apart]
        for part in (self._shared, *self._apart):
            self.body.addWidget(part)

    def question(
        self, run: Run, embedding: Embedding, focus: Focus, changes: Change
    ) -> Callable[[], tuple[float, Reasons | None]]:
        first, second = (embedding.index[word] for word in focus.words)
        units = unit_rows(embedding.vectors[[first, second]])

        def find() -> tuple[float, Reasons | None]:
            if run.corpus is None or run.counts is None or run.ppmi is None:
                return float(units[0] @ units[1]), None
            return float(units[0] @ units[1]), why_near(
                run.corpus.words, run.counts.matrix, run.ppmi.matrix, first, second, 8
            )

        return find

    def answer(self, found: tuple[float, Reasons | None]) -> None:
        (cosine, reasons), run = found, self.workspace.run
        self.subtitle.setText(tr("Similarity {cosine:.2f} (cosine; 1 is the most)", cosine=cosine))
        if reasons is None:
            self.note.setText(tr("These vectors came without their text, so there is no evidence to show."))
        elif not reasons.shared:
            self.note.setText(tr("None: no word is found near both more often than chance."))
        elif run and run.from_svd:
            self.note.setText(
                tr("Words often found near both, each with its share of what the two have in common.")
            )
        else:
            self.note.setText(
                tr(
                    "Words found near both. "
                    "This is evidence from the counts, not the trained model's own arithmetic."
                )
            )
        self.shared.show_rows(reasons.shares if reasons else [])
        sides = (reasons.only_first, reasons.only_second) if reasons else ([], [])
        for part, (title, chips), word, own in zip(
            self._apart, self.apart, self.workspace.focus.words, sides, strict=False
        ):
            part.setVisible(bool(own))
            title.setText(tr("Only with “{word}”", word=word))
            chips.show_words(context for context, _ in own)


class SumPage(Page):
    kinds = ("sum",)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        kit.set_kind(self.title, "heading")
        self.result = OneLine(kind="display")
        self.answers = ScoreList(tr("Nearest to the sum"), tr("cosine"), self.pick, full=1)
        self.body.addLayout(inset(self.result))
        self.body.addWidget(
            section(tr("Nearest to the sum"), self.answers, note=tr("The words that you typed are left out."))
        )

    def heading(self, focus: Focus) -> str:
        return str(focus.expression)

    def question(
        self, run: Run, embedding: Embedding, focus: Focus, changes: Change
    ) -> Callable[[], list[Scored]]:
        return partial(focus.expression.answers, embedding, 10)

    def answer(self, found: list[Scored]) -> None:
        self.subtitle.setText(
            tr("comes closest to") if found else tr("These words cancel out, or no others are left.")
        )
        self.result.setText(found[0].word if found else "")
        self.answers.show_rows(found)


class OddPage(Page):
    kinds = ("odd",)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        kit.set_kind(self.title, "heading")
        self.result = OneLine(kind="display")
        self.distances = ScoreList(tr("Mean distance to the others"), tr("mean distance"), self.pick)
        note = tr("From 0 (the same) to 2 (opposite).")
        self.body.addLayout(inset(self.result))
        self.body.addWidget(section(tr("Mean distance to the others"), self.distances, note=note))

    def heading(self, focus: Focus) -> str:
        return tr("Odd one out")

    def question(
        self, run: Run, embedding: Embedding, focus: Focus, changes: Change
    ) -> Callable[[], list[Scored]]:
        return partial(odd_one_out, embedding, focus.words)

    def answer(self, found: list[Scored]) -> None:
        self.subtitle.setText(tr("The furthest from the rest is"))
        self.result.setText(found[0].word)
        self.distances.show_rows(found)


class GroupPage(Page):
    watches = Change.FOCUS | Change.MODEL | Change.ATLAS
    kinds = ("group",)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        kit.set_kind(self.title, "heading")
        self.isolate = kit.button(
            tr("Isolate"), self._isolate, tr("Lay out only these words, afresh. No score changes.")
        )
        self.to_heatmap = kit.button(
            tr("Heatmap"), self._to_heatmap, tr("Compare these words in the matrices.")
        )
        self.only = kit.button(
            tr("Show only this region"), self._filter, tr("Hide the other regions."), "link"
        )
        self.rename = kit.button(
            tr("Rename…"), self._rename, tr("Give this region your own name."), "icon", "pencil-simple"
        )
        self.tools.addWidget(self.rename)
        self.members = Table(tr("Selected words"), (tr("word"), tr("uses")))
        self.members.setMinimumHeight(240)
        self.members.chosen.connect(lambda row: self.pick(self.members.rows[row][0]))
        self.body.addLayout(inset(kit.row(self.isolate, self.to_heatmap), self.only))
        self.body.addWidget(self.members)
        self.fill_height()

    @property
    def _region(self) -> int | None:
        """The region that was chosen, as long as the map still has it."""
        focus, atlas = self.workspace.focus, self.workspace.atlas
        if focus.region is None or atlas is None or atlas.regions is None:
            return None
        first = atlas.embedding.index.get(focus.words[0], -1)
        of_word = atlas.regions.coarse.of_word
        same = of_word[first] == focus.region and (of_word == focus.region).sum() == len(focus.words)
        return focus.region if same else None

    def heading(self, focus: Focus) -> str:
        model, region = self.workspace.model, self._region
        return tr("Selected words") if model is None or region is None else model.region_name(region)

    def question(
        self, run: Run, embedding: Embedding, focus: Focus, changes: Change
    ) -> Callable[[], list[tuple[str, int | str]]]:
        counts, index = embedding.counts, embedding.index
        return lambda: [
            (word, "" if counts is None else int(counts[index[word]]))
            for word in focus.words
            if word in index
        ]

    def answer(self, found: list[tuple[str, int | str]]) -> None:
        self.subtitle.setText(tr_count("1 word", "{n:,} words", len(found)))
        self.members.show_rows(found)
        for control in (self.only, self.rename):
            control.setVisible(self._region is not None)

    def _isolate(self) -> None:
        self.workspace.map.change(isolated=self.workspace.focus.words, only_regions=())
        self.workspace.select(Focus())
        self.workspace.show_tab("map")

    def _to_heatmap(self) -> None:
        self.workspace.show_matrices(shown="similarity", rows="typed", words=self.workspace.focus.words)
        self.workspace.show_tab("matrices")

    def _filter(self) -> None:
        self.workspace.map.change(only_regions=(self._region,), isolated=())

    def _rename(self) -> None:
        if self._region is not None:
            rename_region(self.title, self.workspace, self._region)
