"""The drawer under the tabs: the sentences behind a cell, or two words' sentences side by side."""

from functools import partial

import numpy as np

from explorer.analysis.contexts import why_near
from explorer.core.arrays import Ints
from explorer.core.language import tr
from explorer.gui import kit
from explorer.gui.views.sentences import Sentences
from explorer.gui.views.view import View
from explorer.pipeline.recipe import Run, needed
from explorer.text import concordance
from explorer.workspace.state import Change
from explorer.workspace.workspace import Workspace


class Evidence(View):
    watches = Change.FOCUS | Change.MODEL
    may_hide_itself = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        kit.set_kind(self, "strip")
        self.sides = (Sentences(workspace), Sentences(workspace))
        kit.row(*self.sides, gap=16, margins=(8, 4, 8, 6), on=self)
        self.setSizePolicy(self.sizePolicy().horizontalPolicy(), self.sizePolicy().Policy.Maximum)
        self.hide()

    def refresh(self, changes: Change) -> None:
        run, focus = self.workspace.run, self.workspace.focus
        corpus = run.corpus if run and run.ppmi else None
        known = (
            corpus is not None
            and focus.kind in ("pair", "cell")
            and all(word in corpus.index for word in focus.words)
        )
        self.setVisible(known)
        if run is None or corpus is None or not known:
            return
        numbers = [corpus.index[word] for word in focus.words]
        self.sides[1].setVisible(focus.kind == "pair")
        if focus.kind == "cell":
            self.sides[0].title.setText(
                tr("Where “{word}” was counted with “{context}”", word=focus.words[0], context=focus.words[1])
            )
            find = partial(
                concordance.uses_together, needed(run.tokens), corpus, needed(run.counts), *numbers
            )
            self.sides[0].show_found(run, (run.counts, focus), find)
            return
        for side, word, own, other in zip(self.sides, focus.words, numbers, numbers[::-1], strict=True):
            side.title.setText(tr("“{word}” in the text", word=word))
            side.show_found(run, (run.ppmi, focus), partial(_telling_uses, run, own, other))


def _telling_uses(run: Run, word: int, other: int) -> Ints:
    """All its uses, led by one for each of the contexts that the two words share most."""
    tokens, corpus, counts = needed(run.tokens), needed(run.corpus), needed(run.counts)
    shared = why_near(corpus.words, counts.matrix, needed(run.ppmi).matrix, word, other, 5).shared
    leading = [
        concordance.uses_together(tokens, corpus, counts, word, corpus.index[context])[:1]
        for context, _ in shared
    ]
    positions = np.concatenate([*leading, concordance.uses(tokens, corpus.words[word])])
    return positions[np.sort(np.unique(positions, return_index=True)[1])]
