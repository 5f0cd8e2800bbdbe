"""The softmax network laid open: what its picture shows of an example, and the commands that step on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.analysis.projections import principal_axes
from explorer.core.arrays import Floats, Ints
from explorer.core.corpus import Corpus
from explorer.core.language import tr
from explorer.core.training import Example
from explorer.pipeline.recipe import Recipe
from explorer.workspace.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Anatomy:
    """Arrays have a row per word of the corpus."""

    words: Sequence[str]
    appearance: Ints
    example: Example
    one_hot: Ints
    """The sum of the inputs' one-hot vectors."""
    changes: tuple[Floats, Floats]
    """What this example added to W1 and to W2."""
    places: tuple[Floats, Floats]
    """On the small map, before and after."""

    def rows(self, room: int) -> Ints:
        """In order of first appearance. Where not all fit: the example's own words, then the likeliest."""
        claim = self.example.probabilities.copy()
        claim[[*self.example.inputs, *self.example.targets]] += 1
        shown = np.argsort(-claim, kind="stable")[:room]
        return shown[np.argsort(self.appearance[shown])]

    def spelt(self, numbers: Sequence[int]) -> str:
        return ", ".join(f"“{self.words[number]}”" for number in numbers)

    @property
    def task(self) -> str:
        given, wanted = self.spelt(self.example.inputs), self.spelt(self.example.targets)
        return tr("Given {given}, guess {wanted}", given=given, wanted=wanted)

    @property
    def loss_formula(self) -> str:
        chances = self.example.probabilities[list(self.example.targets)]
        terms = " − ".join(f"ln {chance:.3g}" for chance in chances[:4]) + " − …" * (len(chances) > 4)
        return tr("How wrong (loss): −{terms} = {loss:.3f}", terms=terms, loss=self.example.loss)


def dissect(corpus: Corpus, example: Example) -> Anatomy:
    before, after = example.before, example.after
    dimensions = before.input.shape[1]
    axes = principal_axes(before.input)[:, :2] if dimensions > 2 else np.eye(dimensions, 2)
    return Anatomy(
        corpus.words,
        corpus.token_numbers,
        example,
        np.bincount(example.inputs, minlength=len(corpus.words)),
        (after.input - before.input, after.output - before.output),
        (before.input @ axes, after.input @ axes),
    )


def open_network(workspace: Workspace, recipe: Recipe) -> None:
    workspace.make(recipe, paused=True)
    workspace.show_tab("training", "network")


def next_example(workspace: Workspace) -> None:
    """After the last example comes the first of a new training."""
    if workspace.playback.is_training:
        workspace.playback.step(one_example=True)
    elif not workspace.is_making:
        workspace.train_again(paused=True)


def run_or_pause(workspace: Workspace) -> None:
    if workspace.playback.is_training:
        workspace.playback.play_or_pause()
    elif not workspace.is_making:
        workspace.train_again()
