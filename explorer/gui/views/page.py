"""What the panel's pages share."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QBoxLayout, QFrame

from explorer.analysis.queries import no_vector
from explorer.core.embedding import Embedding
from explorer.core.language import tr
from explorer.gui import kit
from explorer.gui.views.view import View
from explorer.gui.widgets import OneLine
from explorer.pipeline.recipe import Run
from explorer.plots import theme
from explorer.workspace.state import Change, Focus
from explorer.workspace.workspace import Workspace

MARGINS = (theme.GAP, 12, theme.GAP, 12)


def inset(*items: kit.Item, gap: int = 4) -> QBoxLayout:
    """Lines text up with the rows of the lists, which have their own padding."""
    return kit.column(*items, gap=gap, margins=(theme.GAP, 0, theme.GAP, 0))


def section(title: str, *items: kit.Item, note: str = "") -> QFrame:
    heading = inset(
        kit.label(title, "strong"), *([kit.label(note, "small", wrap=True)] if note else []), gap=0
    )
    return kit.box(kit.column(heading, *items, gap=4))


class Page(View):
    """A page about the selected words. It shows its body only when the model has them all."""

    watches = Change.FOCUS | Change.MODEL | Change.VECTORS
    kinds: tuple[str, ...] = ()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.title, self.subtitle = OneLine(kind="title"), kit.label(kind="secondary", wrap=True)
        self.tools = kit.row(gap=0)
        close = kit.button(
            tr("Clear the selection"), lambda: workspace.select(Focus()), kind="icon", symbol="x"
        )
        self.body = kit.column(gap=16)
        self._body = kit.box(self.body)
        head = kit.row(self.title, self.tools, close, gap=0, margins=(theme.GAP, 0, 0, 0))
        self._column = kit.column(
            head, inset(self.subtitle), 12, self._body, None, gap=0, margins=MARGINS, on=self
        )

    def fill_height(self) -> None:
        """For a body that scrolls by itself."""
        self._column.setStretchFactor(self._body, 1000)

    def pick(self, word: str) -> None:
        self.workspace.select(Focus("word", (word,)))
        self.workspace.map.fly_to((word,))

    def heading(self, focus: Focus) -> str:
        return " · ".join(focus.words)

    def question(self, run: Run, embedding: Embedding, focus: Focus, changes: Change) -> Callable[[], Any]:
        """What to work out in the background."""
        raise NotImplementedError

    def answer(self, found: Any) -> None:
        raise NotImplementedError

    def refresh(self, changes: Change) -> None:
        run, embedding, focus = self.workspace.run, self.workspace.embedding, self.workspace.focus
        if focus.kind not in self.kinds:
            return
        problem = self._problem(embedding, focus)

        def show(found: Any) -> None:
            if self.workspace.focus != focus:  # The page was hidden meanwhile, so nothing cancelled its job.
                return
            self.title.setText(self.heading(focus))
            self._body.setVisible(not problem)
            if problem:
                self.subtitle.setText(problem)
            else:
                self.answer(found)

        if problem or run is None or embedding is None:
            show(None)
        else:
            self.ask(self.question(run, embedding, focus, changes), show)

    def _problem(self, embedding: Embedding | None, focus: Focus) -> str:
        if embedding is None:
            return tr("The vectors are on their way.")
        for word in () if focus.kind == "group" else focus.every_word:
            if word not in embedding.index and self.workspace.playback.embedding:
                return tr("“{word}” is too rare to be in the film.", word=word)
            if word not in embedding.index:
                return tr("“{word}” is not among the words.", word=word)
            if not embedding.vectors[embedding.index[word]].any():
                return str(no_vector(word))
        return ""
