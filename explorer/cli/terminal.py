"""Progress and notes, on standard error."""

import sys
from typing import TypeVar

from explorer.core.progress import Progress, Steps, finish, relay
from explorer.pipeline.notes import notes_on
from explorer.pipeline.recipe import Run

T = TypeVar("T")


def perform(steps: Steps[T], title: str = "") -> T:
    """Runs the steps, with a progress bar if someone is watching."""
    if not sys.stderr.isatty():
        return finish(steps)
    from tqdm import tqdm

    with tqdm(
        total=1.0,
        leave=False,
        delay=0.3,
        bar_format="{desc:12} {bar:30} {percentage:3.0f}%  {remaining} left",
    ) as bar:

        def show(progress: Progress) -> Progress:
            bar.set_description_str(progress.stage or title, refresh=False)
            bar.update(min(progress.fraction, 1) - bar.n)
            return progress

        return finish(relay(steps, show))


def print_notes(run: Run) -> None:
    for note in notes_on(run):
        print(f"note: {note.message} {note.hint}".strip(), file=sys.stderr)
