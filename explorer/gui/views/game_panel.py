"""Beside the map on stage: a game's question, its four options, and then the model's numbers."""

from functools import partial

from explorer.core.language import mark, tr
from explorer.gui import kit
from explorer.gui.large import Bars, score_bars
from explorer.gui.views.view import View
from explorer.workspace.state import Change
from explorer.workspace.talk import Game, Talk

TITLES = {"odd": mark("Odd one out"), "nearest": mark("Guess the nearest word")}


class GamePanel(View):
    watches = Change.TALK
    may_hide_itself = True

    def __init__(self, talk: Talk) -> None:
        super().__init__(talk.workspace)
        self._talk = talk
        kit.set_kind(self, "panel")
        self.question, self.verdict = kit.label(kind="title", wrap=True), kit.label(kind="heading", wrap=True)
        self.options = [kit.button("", partial(self.guess, place), kind="option") for place in range(4)]
        self.measure, self.bars = kit.label(kind="small", wrap=True), Bars(tr("Answers"))
        self.score = kit.label(kind="secondary")
        self.go_on = kit.button(
            tr("Go on"), partial(talk.advance, 1), tr("Show the answer, and then a new round."), "primary"
        )
        self.end = kit.button(tr("End the game"), partial(talk.play, None), kind="icon", symbol="x")
        kit.column(
            kit.row(self.score, None, self.end),
            self.question,
            8,
            *self.options,
            self.verdict,
            self.bars,
            self.measure,
            None,
            self.go_on,
            margins=(24, 12, 24, 16),
            on=self,
        )
        self.hide()

    def guess(self, place: int) -> None:
        if (game := self._talk.game) and game.round:
            self._talk.reveal(game.round.options[place])

    def refresh(self, changes: Change) -> None:
        game = self._talk.game
        self.setVisible(bool(game and game.round))
        if game is None or game.round is None:
            return
        word, options = game.round.word, game.round.options
        self.question.setText(
            tr("Which is nearest to “{word}”?", word=word) if word else tr("Which word does not belong?")
        )
        for number, (button, option) in enumerate(zip(self.options, options, strict=True), 1):
            button.setText(kit.as_caption(f"{number}    {option}"))
            kit.describe(button, option, tr("Click, or press {number}.", number=number))
            button.setVisible(not game.is_revealed)
        for part in (self.verdict, self.bars, self.measure):
            part.setVisible(game.is_revealed)
        self.verdict.setText(_verdict(game, game.round.answer))
        self.bars.show_bars(score_bars(list(zip(options, game.round.scores, strict=True)), 1 if word else 2))
        self.measure.setText(
            tr("How alike the two words are (cosine); 1 is the most.")
            if word
            else tr("Mean distance to the others, from 0 (the same) to 2 (opposite).")
        )
        self.go_on.setText(tr("Next round") if game.is_revealed else tr("Show the answer"))
        score = tr("Score: {right} of {guesses}", right=game.right, guesses=game.guesses)
        self.score.setText(score if game.guesses else tr(TITLES[game.name]))


def _verdict(game: Game, answer: str) -> str:
    if game.guess == answer:
        return tr("Yes! The model picks “{answer}” too.", answer=answer)
    if game.guess:
        return tr("You said “{guess}”. The model picks “{answer}”.", guess=game.guess, answer=answer)
    return tr("The model picks “{answer}”.", answer=answer)
