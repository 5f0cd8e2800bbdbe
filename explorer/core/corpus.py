"""Text as flat arrays of word numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from explorer.core.arrays import Ints


@dataclass(frozen=True, eq=False)
class Tokens:
    """Every word of the text, in order. Word numbers follow first appearance."""

    words: Sequence[str]
    counts: Ints
    """int64, per word."""
    ids: Ints
    """int32, per token."""
    offsets: Ints
    """uint32, per token: where it starts in `Documents.data`."""
    sentence_starts: Ints
    """int64 positions in `ids`, one more than there are sentences. No sentence spans two documents."""
    document_starts: Ints
    """int64 positions in `ids`, one more than there are documents."""

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}


@dataclass(frozen=True, eq=False)
class Corpus:
    """The tokens that the vocabulary keeps. Word numbers follow frequency, the commonest first."""

    words: Sequence[str]
    counts: Ints
    """int64, per word."""
    ids: Ints
    """int32, per kept token."""
    sentence_starts: Ints
    """int64 positions in `ids`, for the same sentences as in `Tokens`; some may now be empty."""
    token_numbers: Ints
    """Per word, its number in `Tokens.words`. Sorting by it gives the order of first appearance."""

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}
