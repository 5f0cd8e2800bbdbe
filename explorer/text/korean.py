"""Korean stems. Kiwi reads each sentence, and its stems replace the Hangul tokens; all other tokens stay."""

import re
import unicodedata
from concurrent.futures import ThreadPoolExecutor, wait
from importlib.util import find_spec
from itertools import pairwise
from threading import Lock

import numpy as np

from explorer.core.arrays import Bools, Ints
from explorer.core.corpus import Tokens
from explorer.core.documents import Documents
from explorer.core.errors import ExplorerError
from explorer.core.jit import kernel
from explorer.core.language import tr
from explorer.core.parallel import balanced_spans, spans
from explorer.core.progress import Progress, Steps, finish, part
from explorer.core.settings import Settings
from explorer.text.korean_cache import Stems, cache_key, has_stems, load_stems, save_stems
from explorer.text.korean_process import borrowed_analyser
from explorer.text.tokenise import tokenise

_HANGUL = re.compile("[가-힣]")
_LETTER = re.compile(r"[^\W\d_]")
_LONGEST_SENTENCE = 500  # words
_BATCH_BYTES = 1 << 17
_one_query = Lock()  # a second query waits for the first rather than starting another Kiwi


def available() -> bool:
    return find_spec("kiwipiepy") is not None


def looks_korean(documents: Documents) -> bool:
    """Judged from short stretches all through the text. A syllable stands for two or three Latin letters."""
    starts = range(0, len(documents.data), max(512, len(documents.data) // 64))
    text = unicodedata.normalize("NFC", " ".join(documents.between(start, start + 512) for start in starts))
    return 5 * len(_HANGUL.findall(text)) > len(_LETTER.findall(text))


def is_cached(documents: Documents, tokens: Tokens, settings: Settings) -> bool:
    """Whether `stem` would end without running Kiwi."""
    return available() and has_stems(cache_key(documents.data, _cuts(documents, tokens)))


def stem(documents: Documents, tokens: Tokens, settings: Settings) -> Steps[Tokens]:
    """`tokens` are the "words" tokenizer's, and so already follow `settings` on case and punctuation."""
    _require_kiwi()
    cuts = _cuts(documents, tokens)
    key = cache_key(documents.data, cuts)
    yield Progress(0)
    stems = load_stems(key)
    if stems is None:
        stems = yield from part(_analyse(documents, cuts), 0, 0.99)
        save_stems(key, stems)
    return (yield from part(_with_stems(tokens, stems), 0.99, 1))


def stem_text(text: str, settings: Settings) -> list[str]:
    """The words of a query or a typed sentence. Blocks for seconds if Kiwi is not yet running."""
    documents = Documents.of([text])
    plain = Settings(lowercase=settings.lowercase, punctuation=settings.punctuation)
    tokens = finish(tokenise(documents, plain))
    if any(map(_HANGUL.search, tokens.words)):
        _require_kiwi()
        with _one_query:
            stems = finish(_analyse(documents, _cuts(documents, tokens)))
        tokens = finish(_with_stems(tokens, stems))
    return [tokens.words[number] for number in tokens.ids.tolist()]


def _require_kiwi() -> None:
    if not available():
        raise ExplorerError(
            tr("Korean stems need the Kiwi analyser, which is not installed."),
            tr('Install the “korean” extra: run pip install ".[korean]" in Embedding Explorer\'s folder.'),
        )


def _cuts(documents: Documents, tokens: Tokens) -> Ints:
    """The byte offsets between which Kiwi reads: the sentences, with very long ones cut at spaces."""
    starts = tokens.sentence_starts
    cuts = [np.array([0, len(documents.data)]), tokens.offsets[starts[:-1]]]
    for sentence in np.flatnonzero(np.diff(starts) > _LONGEST_SENTENCE).tolist():
        offsets = tokens.offsets[starts[sentence] + 1 : starts[sentence + 1]]
        cuts.append(offsets[documents.data[offsets - 1] <= 32][_LONGEST_SENTENCE::_LONGEST_SENTENCE])
    return np.sort(np.concatenate(cuts))


def _analyse(documents: Documents, cuts: Ints) -> Steps[Stems]:
    numbers: dict[str, int] = {}
    ids, offsets = [np.zeros(0, np.int32)], [np.zeros(0, np.uint32)]

    def analyse_batch(first: int, last: int) -> None:
        pieces = (documents.data[start:stop] for start, stop in pairwise(cuts[first : last + 1].tolist()))
        words, places = analyser.analyse([str(piece.data, "utf-8", "surrogateescape") for piece in pieces])
        ids.append(np.array([numbers.setdefault(word, len(numbers)) for word in words], np.int32))
        offsets.append((np.array(places, np.int64) + cuts[first]).astype(np.uint32))

    # A thread does the waiting on the pipe. On Stop, the analyser is ended first, which frees that thread.
    with ThreadPoolExecutor(1, thread_name_prefix="kiwi") as waiter, borrowed_analyser() as analyser:
        for first, last in balanced_spans(cuts, _BATCH_BYTES):
            batch = waiter.submit(analyse_batch, first, last)
            while not wait([batch], timeout=0.03).done:
                yield Progress(float(cuts[first] / cuts[-1]))
            batch.result()
    return Stems(list(numbers), np.concatenate(ids), np.concatenate(offsets))


def _with_stems(tokens: Tokens, stems: Stems) -> Steps[Tokens]:
    stays = np.zeros(len(tokens.words), np.bool_)
    for start, stop in spans(len(stays), 50_000):
        stays[start:stop] = [not _HANGUL.search(word) for word in tokens.words[start:stop]]
        yield Progress(stop / len(stays))
    candidates = [*tokens.words, *stems.words]
    ids, offsets, sources, counts = _merge(
        (tokens.ids, tokens.offsets), stays, (stems.ids, stems.offsets), len(candidates)
    )

    def moved(starts: Ints) -> Ints:
        inside = starts[starts < len(tokens.ids)]
        places = np.searchsorted(offsets, tokens.offsets[inside])
        return np.append(places, np.full(len(starts) - len(inside), len(ids))).astype(np.int64)

    words = [candidates[source] for source in sources.tolist()]
    return Tokens(words, counts, ids, offsets, moved(tokens.sentence_starts), moved(tokens.document_starts))


@kernel
def _merge(
    tokens: tuple[Ints, Ints], stays: Bools, stems: tuple[Ints, Ints], candidates: int
) -> tuple[Ints, Ints, Ints, Ints]:
    """Interleaves the staying tokens and the stems by offset, and numbers the words as they appear."""
    (token_ids, token_offsets), (stem_ids, stem_offsets) = tokens, stems
    most = len(token_ids) + len(stem_ids)
    ids, offsets = np.empty(most, np.int32), np.empty(most, np.uint32)
    numbers, sources = np.full(candidates, -1, np.int32), np.empty(candidates, np.int64)
    counts = np.zeros(candidates, np.int64)
    token = stem = total = words = 0
    for _ in range(most):
        if stem == len(stem_ids) or (token < len(token_ids) and token_offsets[token] < stem_offsets[stem]):
            source, offsets[total] = int(token_ids[token]), token_offsets[token]
            token += 1
            if not stays[source]:
                continue
        else:
            source, offsets[total] = len(stays) + stem_ids[stem], stem_offsets[stem]
            stem += 1
        if numbers[source] < 0:
            numbers[source], sources[words] = words, source
            words += 1
        ids[total] = numbers[source]
        counts[numbers[source]] += 1
        total += 1
    return ids[:total].copy(), offsets[:total].copy(), sources[:words], counts[:words]
