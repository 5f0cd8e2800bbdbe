"""Which words are kept: the minimum count, the cap and the stop words."""

import re
from pathlib import Path

import numpy as np

from explorer.core.arrays import Ints
from explorer.core.corpus import Corpus, Tokens
from explorer.core.errors import ExplorerError
from explorer.core.jit import kernel
from explorer.core.language import tr, tr_count
from explorer.core.parallel import spans
from explorer.core.places import RESOURCES
from explorer.core.progress import Progress, Steps
from explorer.core.settings import Settings
from explorer.text.readers.short_text import read_short_text
from explorer.text.words import normalise

_BUILT_IN = {"none": (), "english": ("english",), "korean": ("korean",), "both": ("english", "korean")}


def stop_words(settings: Settings) -> frozenset[str]:
    """In lower case, whatever the text's case."""
    files = (Path(RESOURCES, "stop_words", f"{name}.txt") for name in _BUILT_IN[settings.stop_list])
    listed = [*settings.stop_words, *(word for file in files for word in file.read_text("utf-8").split())]
    return frozenset(normalise(word, lowercase=True).strip() for word in listed)


def read_stop_words(path: Path) -> list[str]:
    """The words of a file, separated by line breaks, spaces, commas or semicolons."""
    return re.findall(r'[^\s,;"]+', read_short_text(path))


def build_corpus(tokens: Tokens, settings: Settings) -> Steps[Corpus]:
    """The text without the words that are left out. The words around them close up."""
    frequent = np.flatnonzero(tokens.counts >= settings.min_count)
    kept = frequent[np.argsort(-tokens.counts[frequent], kind="stable")]
    if stopped := stop_words(settings):
        kept = kept[: settings.max_words + 4 * len(stopped)]
        kept = kept[np.array([tokens.words[number].lower() not in stopped for number in kept.tolist()], bool)]
    kept = kept[: settings.max_words]
    if len(kept) < 2:
        raise _too_few_words(tokens, len(frequent), settings)
    # Ties go by spelling. In order of appearance, the words used once would spell out the text.
    spelling = np.empty(len(kept), "S8")
    for start, stop in spans(len(kept), 50_000):
        spelling[start:stop] = [tokens.words[number].encode() for number in kept[start:stop].tolist()]
        yield Progress(0)
    return (yield from corpus_of(tokens, kept[np.lexsort((spelling.view(">u8"), -tokens.counts[kept]))]))


def corpus_of(tokens: Tokens, kept: Ints) -> Steps[Corpus]:
    """The text with only these of its words, numbered in this order."""
    renumbered = np.full(len(tokens.words), -1, np.int32)
    renumbered[kept] = np.arange(len(kept))
    counts = tokens.counts[kept]
    ids = np.empty(counts.sum() + 1, np.int32)
    sentence_starts = np.full_like(tokens.sentence_starts, len(ids) - 1)
    state = (0, 0)
    for start, stop in spans(len(tokens.ids), 1 << 23):
        state = _close_up(
            tokens.ids, tokens.sentence_starts, renumbered, start, stop, state, ids, sentence_starts
        )
        yield Progress(stop / len(tokens.ids))
    if np.diff(sentence_starts).max() < 2:
        raise ExplorerError(
            tr("No two words share a sentence, so no word has any company."),
            tr("This looks like a list of single words. A map needs running text."),
        )
    return Corpus([tokens.words[number] for number in kept.tolist()], counts, ids[:-1], sentence_starts, kept)


def _too_few_words(tokens: Tokens, frequent: int, settings: Settings) -> ExplorerError:
    if len(tokens.words) < 2:
        message = tr_count("The text has only one word.", "The text has no words.", len(tokens.words))
        return ExplorerError(message, tr("A map needs at least two different words. Try a longer text."))
    if frequent < 2:
        return ExplorerError(
            tr("Fewer than two words occur {count:,} times or more.", count=settings.min_count),
            tr(
                "Lower “Fewest uses” (the minimum count) to {count:,} or less.",
                count=np.sort(tokens.counts)[-2],
            ),
        )
    return ExplorerError(tr("The stop words leave fewer than two words."), tr("Use a shorter stop list."))


@kernel
def _close_up(
    ids: Ints,
    sentence_starts: Ints,
    renumbered: Ints,
    start: int,
    stop: int,
    state: tuple[int, int],
    new_ids: Ints,
    new_starts: Ints,
) -> tuple[int, int]:
    written, sentence = state
    for position in range(start, stop):
        while sentence_starts[sentence] == position:
            new_starts[sentence] = written
            sentence += 1
        new_ids[written] = renumbered[ids[position]]
        written += new_ids[written] >= 0  # a word that is left out is overwritten by the next
    return written, sentence
