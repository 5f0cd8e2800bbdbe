"""Giving a talk: saved views as slides, presentation mode, and the audience's games."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from explorer.analysis.atlas import Atlas
from explorer.core.language import tr
from explorer.core.progress import at_once
from explorer.workspace.games import Round, draw_round
from explorer.workspace.state import Change, Focus, MapView, Model, Notice, SavedView
from explorer.workspace.workspace import Workspace


@dataclass
class Game:
    name: str
    model: Model | None
    round: Round | None = None
    is_revealed: bool = False
    guess: str = ""
    """Empty if the answer was shown without one."""
    right: int = 0
    guesses: int = 0
    played: set[str] = field(default_factory=set)


def region_focus(atlas: Atlas, region: int) -> Focus:
    words = tuple(atlas.embedding.words[number] for number in atlas.members(region).tolist())
    return Focus("group", words, region=region) if words else Focus()  # The regions may just have changed.


class Talk:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.is_presenting = False
        self.place = -1
        """Among the slides; -1 before the first."""
        self.game: Game | None = None
        self.random = np.random.default_rng()

    @property
    def is_on_stage(self) -> bool:
        return self.is_presenting or self.game is not None

    def notice(self) -> None:
        """A game ends when the user turns to another model or tab."""
        workspace = self.workspace
        if self.game and (self.game.model is not workspace.model or workspace.tab != "map"):
            self.play(None)
        if self.is_presenting and self.workspace.draft is None:
            self.present(False)

    def present(self, is_presenting: bool) -> None:
        self.is_presenting, self.place = is_presenting, -1
        self.workspace.tell(None)
        self.workspace.changed(Change.TALK | Change.MAP)

    def save_view(self) -> None:
        workspace, focus = self.workspace, self.workspace.focus
        if focus.region is not None and workspace.model:
            name = workspace.model.region_name(focus.region)
        else:
            name = str(focus.expression) if focus.kind == "sum" else ", ".join(focus.words[:4])
        name = name or tr("View {number}", number=len(workspace.saved_views) + 1)
        workspace.set_saved_views((*workspace.saved_views, SavedView(name, "", focus, workspace.map.view)))

    def reword_view(self, place: int, name: str, caption: str) -> None:
        views = list(self.workspace.saved_views)
        views[place] = replace(views[place], name=name.strip() or views[place].name, caption=caption.strip())
        self.workspace.set_saved_views(tuple(views))

    def move_view(self, place: int, to: int) -> None:
        views = list(self.workspace.saved_views)
        views.insert(to, views.pop(place))
        self.workspace.set_saved_views(tuple(views))

    def delete_view(self, place: int) -> None:
        workspace, views = self.workspace, self.workspace.saved_views

        def put_back() -> None:
            workspace.set_saved_views(
                (*workspace.saved_views[:place], views[place], *workspace.saved_views[place:])
            )

        workspace.set_saved_views(views[:place] + views[place + 1 :])
        workspace.tell(
            Notice(tr("Deleted the view “{name}”.", name=views[place].name), "", False, tr("Undo"), put_back)
        )

    @property
    def slide_count(self) -> int:
        """With no saved views, the map's regions are the slides."""
        atlas = self.workspace.atlas
        return len(self.workspace.saved_views) or (
            len(atlas.regions.coarse.names) if atlas and atlas.regions else 0
        )

    @property
    def slide(self) -> SavedView | None:
        workspace, model = self.workspace, self.workspace.model
        if not 0 <= self.place < self.slide_count or model is None:
            return None
        if workspace.saved_views or model.atlas is None:
            return workspace.saved_views[self.place]
        focus = region_focus(model.atlas, self.place)
        return SavedView(model.region_name(self.place), ", ".join(focus.words[:8]), focus, MapView())

    def show_slide(self, place: int) -> None:
        workspace, self.place = self.workspace, place
        slide = self.slide
        workspace.tell(None)
        workspace.show_tab("map")
        workspace.select(slide.focus if slide else Focus())
        if slide and not workspace.saved_views:
            workspace.map.fly_to(slide.focus.words)
        else:
            workspace.map.restore(slide.map if slide else replace(workspace.map.view, camera=None))
        workspace.changed(Change.TALK)

    def advance(self, step: int) -> None:
        """What a clicker does: the next or last slide, or in a game the answer and then a new round."""
        if self.game is None:
            self.show_slide(max(-1, min(self.place + step, self.slide_count - 1)))
        elif step > 0 and self.game.is_revealed:
            self.new_round()
        elif step > 0:
            self.reveal()

    def play(self, name: str | None) -> None:
        self.workspace.jobs.stop("game")
        self.game = Game(name, self.workspace.model) if name else None
        self.place = -1  # The map has left the slide.
        if name:
            self.workspace.show_tab("map")
        self.workspace.select(Focus())
        self.workspace.changed(Change.TALK | Change.MAP)
        self.new_round()

    def new_round(self) -> None:
        workspace, game, embedding = self.workspace, self.game, self.workspace.embedding
        if game is None or embedding is None:
            return

        def drawn(new: Round) -> None:
            game.round, game.is_revealed, game.guess = new, False, ""
            game.played |= {new.word, *new.options}
            workspace.tell(None)
            workspace.select(Focus())
            workspace.map.restore(replace(workspace.map.view, camera=None))
            workspace.changed(Change.TALK)

        def failed(error: BaseException) -> None:
            self.play(None)
            workspace.report(error)

        drawing = at_once(partial(draw_round, game.name, embedding, frozenset(game.played), self.random))
        workspace.jobs.start("game", drawing, drawn, failed=failed)

    def reveal(self, guess: str = "") -> None:
        game = self.game
        if game is None or game.round is None or game.is_revealed:
            return
        game.is_revealed, game.guess = True, guess
        game.guesses += bool(guess)
        game.right += guess == game.round.answer
        word, answer = game.round.word, game.round.answer
        self.workspace.select(Focus("pair", (word, answer)) if word else Focus("odd", game.round.options))
        self.workspace.map.fly_to(self.workspace.focus.words)
        self.workspace.changed(Change.TALK)
