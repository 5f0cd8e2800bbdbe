"""Each thread's own copies of the commonest words' rows.

Every window holds some of these words, so cores that shared their rows would spend half their time waiting
for each other. A thread borrows the rows for one task, a few milliseconds, and then hands in its changes.
"""

from explorer.core.arrays import Floats, Ints
from explorer.methods.training_simd import LANES, add_to, inlined, load, store, total, zeros_for

COMMON_WORDS = 256


@inlined
def borrow(matrix: Floats, common: int, own: int) -> None:
    """Copies the first `common` rows twice from row `own` on: to work on, and to see what has changed."""
    for word in range(common):
        for d in range(0, matrix.shape[1], LANES):
            values = load(matrix, word, d)
            store(matrix, own + word, d, values)
            store(matrix, own + common + word, d, values)


@inlined
def redirect(words: Ints, common: int, own: int) -> None:
    for n in range(len(words)):
        words[n] += own if words[n] < common else 0


@inlined
def hand_in(matrix: Floats, common: int, own: int) -> None:
    """Adds this thread's changes, less what others have changed the same way, which would overshoot."""
    for word in range(common):
        size = overlap = zeros_for(word)
        for d in range(0, matrix.shape[1], LANES):
            borrowed = load(matrix, own + common + word, d)
            change = load(matrix, own + word, d) - borrowed
            size += change * change
            overlap += change * (load(matrix, word, d) - borrowed)
        share = 1 - min(1.0, max(0.0, total(overlap) / (total(size) + 1e-30)))
        for d in range(0, matrix.shape[1], LANES):
            add_to(
                matrix, word, d, share * (load(matrix, own + word, d) - load(matrix, own + common + word, d))
            )
