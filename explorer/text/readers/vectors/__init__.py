"""Vectors trained elsewhere: word2vec text and binary, GloVe, fastText `.vec`, and the Projector's pair."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.embedding import Embedding
from explorer.core.errors import ExplorerError
from explorer.core.language import tr, tr_count
from explorer.core.parallel import spans
from explorer.core.progress import Progress, Steps, part
from explorer.core.settings import Settings
from explorer.text.readers import limits
from explorer.text.readers.decoding import check_encodings, decoder_for
from explorer.text.readers.pacing import paced
from explorer.text.readers.source import shown_name
from explorer.text.readers.vectors.finding import VectorFile, find_vectors
from explorer.text.readers.vectors.rows import blocks_of
from explorer.text.readers.vectors.words import decode_words, metadata_words

MOST_ROWS = 1_000_000
MOST_NUMBERS = 300_000_000
"""Vector files list the commonest words first, so a larger one is opened only up to these limits."""
_MOST_UNUSED_BYTES = 1 << 26
_LARGEST_NUMBER = 1e17  # Lengths of vectors must still fit a float32.
_EXAMPLES = 3


def is_vector_file(paths: Sequence[Path]) -> bool:
    """Looks only at how the files begin. What cannot be opened is left for `read_documents` to explain."""
    try:
        with ExitStack() as opened:
            return find_vectors(paths, opened) is not None
    except ExplorerError:
        return False


def read_vectors(paths: Sequence[Path], settings: Settings) -> Steps[tuple[Embedding, list[str]]]:
    """The vectors, and notes in plain words on everything that was left out or guessed."""
    return paced(_read(paths, settings))


def _read(paths: Sequence[Path], settings: Settings) -> Steps[tuple[Embedding, list[str]]]:
    check_encodings(settings)
    notes: list[str] = []
    with ExitStack() as opened:
        file = _readable(find_vectors(paths, opened), paths)
        name = file.source.name
        if file.passed_over:
            notes.append(
                tr("Only “{name}” was opened, not {others}.", name=name, others=_some(file.passed_over))
            )
        with limits.plain_failures(name):
            spellings, vectors, whole = yield from part(_load(file, notes), 0, 0.9)
            decoder = decoder_for((file.words or file.source).name, settings)
            if file.words:
                words = yield from metadata_words(file.words, decoder, len(vectors), whole)
            else:
                words = yield from decode_words(spellings, decoder)
            if decoder.unsure:
                guess = tr(
                    "The encoding {encoding} is an unsure guess. If some words look wrong, choose another.",
                    encoding=decoder.encoding,
                )
                notes.append(guess)
            embedding = yield from part(_sound_rows(words, vectors, notes), 0.9, 1)
    if not embedding.words:
        raise ExplorerError(tr("“{name}” has no usable vectors in it.", name=name), " ".join(notes))
    return embedding, notes


def _readable(file: VectorFile | None, paths: Sequence[Path]) -> VectorFile:
    if file is None:
        name = shown_name(", ".join(path.name for path in paths[:_EXAMPLES]))
        hint = tr("Open a word2vec, GloVe or fastText .vec file, or the Embedding Projector's two TSV files.")
        raise ExplorerError(tr("“{name}” is not a file of word vectors.", name=name), hint)
    name = file.source.name
    if file.layout.kind == "model":
        message = tr("“{name}” is a whole fastText model.", name=name)
        raise ExplorerError(message, tr("Open the .vec file that comes with it."))
    if file.layout.kind == "tensor" and not file.words:
        message = tr("“{name}” has numbers but no words.", name=name)
        raise ExplorerError(message, tr("Open it together with its metadata file, which lists the words."))
    return file


def _load(file: VectorFile, notes: list[str]) -> Steps[tuple[list[bytes], Floats, bool]]:
    """Every row as it stands, and whether the end of the file was reached."""
    dimensions, declared = file.layout.dimensions, file.layout.declared_rows
    most = min(MOST_ROWS, MOST_NUMBERS // dimensions)
    words: list[bytes] = []
    numbers, taken, whole = bytearray(), 0, True
    for (spellings, vectors), size in blocks_of(file):
        room = most - len(words)
        words += spellings[:room]
        numbers += vectors[:room].tobytes()
        taken += size
        if len(spellings) > room:
            notes.append(tr("Only the first {count:,} words were opened.", count=most))
            whole = False
            break
        if taken > _MOST_UNUSED_BYTES + 16 * len(numbers):
            raise ExplorerError(tr("“{name}” is not a file of word vectors.", name=file.source.name))
        yield Progress(
            len(words) / min(declared, most) if declared else taken / max(file.source.size, taken, 1)
        )
    if whole and declared not in (None, len(words)):
        note = tr(
            "The file announces {declared:,} words but holds {found:,}.", declared=declared, found=len(words)
        )
        notes.append(note)
    return words, np.frombuffer(numbers, np.float32).reshape(-1, dimensions), whole


def _sound_rows(words: list[str], vectors: Floats, notes: list[str]) -> Steps[Embedding]:
    """Drops rows that are broken or repeat a word, closing the gaps in place."""
    kept: dict[str, None] = {}
    broken, repeated, zero = [], [], []
    for start, stop in spans(len(words), min(5000, 1_000_000 // vectors.shape[1])):
        largest = np.abs(vectors[start:stop]).max(axis=1).tolist()
        rows = []
        for row, word, size in zip(range(start, stop), words[start:stop], largest, strict=True):
            if not word or not size < _LARGEST_NUMBER:
                broken.append(word)
            elif word in kept:
                repeated.append(word)
            else:
                kept[word] = None
                rows.append(row)
                if size == 0:
                    zero.append(word)
        if len(kept) < stop:
            vectors[len(kept) - len(rows) : len(kept)] = vectors[rows]
        yield Progress(stop / len(words))
    if repeated:
        notes.append(
            tr_count(
                "{n:,} row repeats an earlier word, whose first vector was kept: {words}.",
                "{n:,} rows repeat an earlier word, whose first vector was kept: {words}.",
                len(repeated),
                words=_some(repeated),
            )
        )
    if zero:
        notes.append(
            tr_count(
                "{n:,} word has only zeros, so it has no neighbours: {words}.",
                "{n:,} words have only zeros, so they have no neighbours: {words}.",
                len(zero),
                words=_some(zero),
            )
        )
    if broken:
        notes.append(
            tr_count(
                "{n:,} row was left out, as a value is missing or not a number (NaN): {words}.",
                "{n:,} rows were left out, as a value is missing or not a number (NaN): {words}.",
                len(broken),
                words=_some(broken),
            )
        )
    return Embedding(list(kept), vectors[: len(kept)])


def _some(words: Sequence[str]) -> str:
    return ", ".join(f"“{word[:60]}”" for word in dict.fromkeys(words[:_EXAMPLES])) + (
        "…" if len(words) > _EXAMPLES else ""
    )
