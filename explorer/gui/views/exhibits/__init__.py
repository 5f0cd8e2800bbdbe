"""The pictures that only tours show, by the name that a step gives."""

from collections.abc import Callable

from explorer.gui.views.exhibits.exhibit import Exhibit
from explorer.gui.views.exhibits.matrices import MatrixExhibit, RebuildExhibit
from explorer.gui.views.exhibits.meetings import MeetingsExhibit
from explorer.gui.views.exhibits.sentences import GuessExhibit, WindowExhibit
from explorer.workspace.tours.tour import Tour

EXHIBITS: dict[str, Callable[[Tour], Exhibit]] = {
    "window": WindowExhibit,
    "matrix": MatrixExhibit,
    "meetings": MeetingsExhibit,
    "rebuild": RebuildExhibit,
    "guess": GuessExhibit,
}
