"""Beside the map on stage: the answer to what was called out, or why there is none."""

from functools import partial
from typing import NamedTuple

from explorer.analysis.contexts import why_near
from explorer.analysis.neighbours import nearest_to_word
from explorer.analysis.queries import odd_one_out
from explorer.core.embedding import Embedding, unit_rows
from explorer.core.language import tr
from explorer.gui import kit
from explorer.gui.large import Bar, Bars, score_bars
from explorer.gui.views.view import View
from explorer.pipeline.recipe import Run
from explorer.workspace.state import Change, Focus
from explorer.workspace.talk import Talk

_ROWS = 8


class Answer(NamedTuple):
    question: str
    result: str
    note: str
    bars: list[Bar]


class StageAnswer(View):
    watches = Change.FOCUS | Change.MODEL | Change.VECTORS | Change.NOTICE | Change.TALK
    may_hide_itself = True

    def __init__(self, talk: Talk) -> None:
        super().__init__(talk.workspace)
        self._talk = talk
        kit.set_kind(self, "panel")
        self.question, self.result = (
            kit.label(kind="heading", wrap=True),
            kit.label(kind="display", wrap=True),
        )
        self.note, self.bars = kit.label(kind="secondary", wrap=True), Bars(tr("Answers"))
        self.action = kit.button("", self._act, kind="primary")
        kit.column(self.question, self.result, self.note, self.bars, self.action, None, margins=24, on=self)
        self.hide()

    def _act(self) -> None:
        if (notice := self.workspace.notice) and notice.act:
            notice.act()

    def refresh(self, changes: Change) -> None:
        workspace = self.workspace
        run, embedding, focus, notice = workspace.run, workspace.embedding, workspace.focus, workspace.notice
        self.action.setVisible(bool(notice and notice.act))
        if self._talk.game or not self._talk.is_presenting:
            self.hide()
        elif notice:
            self.action.setText(kit.as_caption(notice.action))
            kit.describe(self.action, notice.action)
            self._show(Answer(notice.message, "", notice.hint, []))
        elif run and embedding and focus.kind not in ("none", "group") and _knows(embedding, focus):
            self.ask(partial(_answer, run, embedding, focus), self._show)
        else:
            self.hide()

    def _show(self, answer: Answer) -> None:
        for label, text in zip((self.question, self.result, self.note), answer[:3], strict=True):
            label.setText(text)
            label.setVisible(bool(text))
        kit.set_kind(self.result, "display" if len(answer.result.encode()) <= 12 else "title")
        self.bars.show_bars(answer.bars)
        self.show()


def _knows(embedding: Embedding, focus: Focus) -> bool:
    return all(word in embedding.index for word in focus.every_word)


def _answer(run: Run, embedding: Embedding, focus: Focus) -> Answer:
    if focus.kind == "odd":
        distances = odd_one_out(embedding, focus.words)
        return Answer(
            tr("Odd one out"), distances[0].word, tr("Mean distance to the others"), score_bars(distances, 2)
        )
    if focus.kind in ("pair", "cell"):
        first, second = (embedding.index[word] for word in focus.words)
        units, shared = unit_rows(embedding.vectors[[first, second]]), []
        if run.corpus and run.counts and run.ppmi:
            shared = why_near(
                run.corpus.words, run.counts.matrix, run.ppmi.matrix, first, second, _ROWS
            ).shared
        bars = [Bar(word, score / shared[0].score, "") for word, score in shared]
        alike = tr("{cosine:.2f} alike", cosine=units[0] @ units[1])
        return Answer(" · ".join(focus.words), alike, tr("Company they share") * bool(bars), bars)
    if focus.kind == "word":
        # The same call as the side panel's, so that the two can never differ in a rounding or a tie.
        found = nearest_to_word(embedding, embedding.index[focus.words[0]], _ROWS)
        return Answer("", focus.words[0], tr("Nearest words"), score_bars(found))
    found = focus.expression.answers(embedding, _ROWS)
    if not found:
        return Answer(str(focus.expression), "", tr("These words cancel out, or no others are left."), [])
    note = tr("The words that you typed are left out.")
    return Answer(f"{focus.expression} ≈", found[0].word, note, score_bars(found[:5]))
