"""Turns the text into examples for negative sampling, a short passage at a time."""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import Ints
from explorer.core.progress import Progress, Steps
from explorer.methods.training import random_bits
from explorer.methods.training_simd import inlined
from explorer.methods.training_text import MARGIN, Text, is_kept, sentence_at

GROUP = 6
"""Target words are scored this many at a time."""
AHEAD = 16
"""The kernels fetch the rows for examples up to this far ahead."""
NOISE_REUSE = 4
"""Each draw of noise words serves this many centres, far apart in the passage, while it is in the cache."""


class Examples(NamedTuple):
    """A passage after subsampling. The context of `words[n]` is the rest of `words[left[n] : right[n]]`."""

    words: Ints
    left: Ints
    right: Ints
    targets: Ints
    """For each centre word: itself, its noise words, then itself again to fill the last group."""

    @classmethod
    def room_for(cls, tokens: int, window: int, negative: int) -> "Examples":
        size = tokens + 2 * MARGIN * window + AHEAD + 1
        words, left, right = np.zeros((3, size), np.uint32)
        return cls(words, left, right, np.zeros((size, groups(negative) * GROUP), np.uint32))


def groups(negative: int) -> int:
    return negative // GROUP + 1


def noise_words(counts: Ints, fewest: int, random: np.random.Generator) -> Steps[Ints]:
    """A long shuffled list in which each word's share follows its count to the power 0.75."""
    size = max(fewest, 2**17, 16 * len(counts))
    shares = np.cumsum(counts**0.75 + 1e-30)
    ends = np.rint(shares * (size / shares[-1])).astype(np.int64)
    noise = np.repeat(np.arange(len(counts), dtype=np.uint32), np.diff(ends, prepend=0))
    # Deal the list into hands that each hold a fair sample, since one shuffle of it all would take too long.
    hands = [noise[hand :: size // 2**17].copy() for hand in range(size // 2**17)]
    for hand in hands:
        random.shuffle(hand)
        yield Progress(0)
    return np.concatenate(hands)


@inlined
def read_passage(text: Text, epoch: int, start: int, stop: int, examples: Examples) -> tuple[int, int]:
    """Fills in the words and windows of the tokens `start:stop`. Returns the range of the centre words."""
    words, left, right, _ = examples
    position, end = max(0, start - MARGIN * text.window), min(len(text.ids), stop + MARGIN * text.window)
    sentence = sentence_at(text, position)
    kept = first = last = 0
    while position < end:
        sentence += 1
        opening, closing = kept, min(end, text.sentence_starts[sentence])
        while position < closing:
            words[np.uint64(kept)] = text.ids[np.uint64(position)]
            keep = is_kept(text, epoch, position)
            kept += keep
            first += keep & (position < start)
            last += keep & (position < stop)
            position += 1
        if kept - opening == 1:
            kept, first, last = opening, min(first, opening), min(last, opening)
        # A random reach, from 1 to the whole window, makes near words count more.
        for n in range(opening, kept):
            reach = 1 + (random_bits(~text.key, epoch * len(text.ids) + start + n) * text.window >> 32)
            left[np.uint64(n)], right[np.uint64(n)] = max(opening, n - reach), min(kept, n + reach + 1)
    return first, last


@inlined
def draw_targets(examples: Examples, first: int, stop: int, noise: Ints, negative: int, chance: int) -> None:
    """Fills in the targets from a stretch of `noise` that the random number `chance` picks."""
    needed = ((stop - first) // NOISE_REUSE + 1) * negative
    start = at = chance % (len(noise) - needed)
    for centre in range(first, stop):
        targets = examples.targets[np.uint64(centre)]
        for place in range(len(targets)):
            drawn = 0 < place <= negative
            targets[place] = noise[np.uint64(at + place - 1)] if drawn else examples.words[np.uint64(centre)]
        at = at + negative if at + negative < start + needed else start
