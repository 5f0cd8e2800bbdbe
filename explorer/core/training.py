"""What the trained methods hand out while they run and when they end."""

from dataclasses import dataclass

from explorer.core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Weights:
    """A model's parameters, float32. Both matrices are words x dimensions."""

    input: Floats
    """W1 in word2vec, w in GloVe."""
    output: Floats
    """W2 in word2vec, w~ in GloVe."""
    input_bias: Floats | None = None
    output_bias: Floats | None = None


@dataclass(frozen=True, eq=False)
class Example:
    """One example's way through the softmax network, as the trainer computed it."""

    inputs: tuple[int, ...]
    targets: tuple[int, ...]
    hidden: Floats
    probabilities: Floats
    loss: float
    learning_rate: float
    before: Weights
    after: Weights


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """A trainer's snapshot. `weights` are its live arrays: copy what you need before resuming it."""

    weights: Weights
    loss: float
    """The mean per prediction (GloVe: per cell) since the checkpoint before."""
    epoch: float
    """Passes over the text so far."""
    example: Example | None = None
    """The latest example, from the full-softmax trainers."""


@dataclass(frozen=True, eq=False)
class Trained:
    weights: Weights
    diverged: bool = False
    """The numbers blew up, so training stopped early; `weights` are the last sound ones."""


@dataclass
class Pace:
    """The one thing that a viewer can change in a running trainer. It never changes the result."""

    one_example: bool = False
    """A full-softmax trainer yields after every example while this is set."""
