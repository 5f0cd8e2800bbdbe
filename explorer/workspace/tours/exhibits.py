"""The numbers behind the tours' own pictures. Each comes from the function that the models themselves use."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.language import tr
from explorer.core.progress import finish
from explorer.methods import softmax, svd
from explorer.methods.ppmi import Terms
from explorer.pipeline.recipe import Run, needed
from explorer.text.cooccurrence import count_pairs
from explorer.workspace.grids import Grid, grids
from explorer.workspace.state import MatrixView

_HEADROOM = 1.6  # keeps the cells pale enough for the outline round a marked one to show


def matrix(run: Run, name: str) -> Grid:
    """The counts, the PPMI, or each row of the counts as probabilities."""
    if name != "probabilities":
        grid = grids(run, None, MatrixView("ppmi" if name == "ppmi" else "counts"))[0]
        return replace(grid, top=_HEADROOM * grid.top)
    counts = needed(run.counts)
    shares = counts.matrix.toarray() / np.maximum(counts.row_sums, 1e-12)[:, None]
    title, ends = tr("Probability of the column's word, given the row's"), (tr("never"), tr("always"))
    return replace(
        matrix(run, "counts"), name=name, title=title, matrix=shares, scale="linear", top=_HEADROOM, ends=ends
    )


def neighbours_by_position(run: Run) -> Floats:
    """Positions x positions: the count matrix of the same text, were each of its words a different one."""
    corpus = needed(run.corpus)
    places = np.arange(len(corpus.ids), dtype=np.int32)
    words = [corpus.words[number] for number in corpus.ids]
    apart = replace(
        corpus, words=words, counts=np.ones(len(places), np.int64), ids=places, token_numbers=places
    )
    return finish(count_pairs(apart, run.settings)).matrix.toarray()


@dataclass(frozen=True, eq=False)
class Spot:
    """One word of the text, with its window."""

    position: int
    around: Ints
    """Positions."""
    ids: Ints
    """The whole text."""

    @classmethod
    def at(cls, run: Run, position: int) -> "Spot":
        ids = needed(run.corpus).ids
        position = min(position, len(ids) - 1)
        return cls(position, np.flatnonzero(neighbours_by_position(run)[position]), ids)

    @property
    def word(self) -> int:
        return int(self.ids[self.position])

    @property
    def context(self) -> list[int]:
        return self.ids[self.around].tolist()


def counted_so_far(run: Run, position: int) -> Grid:
    corpus = needed(run.corpus)
    one_hot = np.eye(len(corpus.words))[corpus.ids]
    counts = one_hot[: position + 1].T @ neighbours_by_position(run)[: position + 1] @ one_hot
    return replace(matrix(run, "counts"), matrix=counts)


def meetings(given: Mapping[str, Any]) -> tuple[Terms, Terms]:
    """A word with a common neighbour, and with a telling one."""
    total, word = given["total"], given["word_count"]
    return (
        Terms(given["with_common"], total, word, given["common_count"]),
        Terms(given["with_telling"], total, word, given["telling_count"]),
    )


def by_chance(terms: Terms) -> float:
    return terms.word * terms.context / terms.total


@dataclass(frozen=True, eq=False)
class Rebuilt:
    original: Grid
    copy: Grid
    dimensions: int
    most: int
    share: float
    """Of the matrix's sum of squares."""


def rebuilt(run: Run, dimensions: int) -> Rebuilt:
    ppmi, original = needed(run.ppmi).matrix.toarray(), matrix(run, "ppmi")
    left, values = svd.exact(ppmi, np.argsort(needed(run.corpus).token_numbers))
    kept = min(dimensions, len(values))
    # Adding 0 turns the -0.0 that rounding leaves into 0.
    copy = np.round(left[:, :kept] @ left[:, :kept].T @ ppmi, 3) + 0
    title = tr("Rebuilt from {kept} of {most} dimensions", kept=kept, most=len(values))
    share = float((values[:kept] ** 2).sum() / (values**2).sum())
    return Rebuilt(original, replace(original, title=title, matrix=copy), kept, len(values), share)


def guessed(run: Run, spot: Spot) -> Floats:
    """The trained network's probability for each word: one example at a learning rate of 0."""
    weights, words = needed(run.trained).weights, len(needed(run.corpus).words)
    example = np.array([[spot.word, *spot.context]], np.int32)
    hidden, probabilities = np.empty(weights.input.shape[1], np.float32), np.empty(words, np.float32)
    softmax.learn(
        weights.input.copy(),
        weights.output.copy(),
        np.ones(words, bool),
        run.settings.method == "cbow",
        example,
        np.array([example.size], np.int32),
        np.zeros(1, np.float32),
        hidden,
        probabilities,
    )
    return probabilities
