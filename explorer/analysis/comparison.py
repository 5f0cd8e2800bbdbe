"""Which words keep different company in two models.

Each model is asked only about its own vectors, so the two may differ in method and in size:

    gap = mean cosine to the word's neighbours here - mean cosine, here, to its neighbours there

Swapping one near-synonym for another opens no gap. The change is the geometric mean of the two models'
gaps, so a word needs a clear company of its own in both.
"""

from dataclasses import dataclass

import numpy as np

from explorer.analysis.neighbours import nearest_of_each
from explorer.analysis.telling import frequencies, is_slight
from explorer.core.arrays import Floats, Ints
from explorer.core.embedding import Embedding, lengths, unit_rows
from explorer.core.errors import ExplorerError
from explorer.core.language import tr, tr_count
from explorer.core.parallel import spans
from explorer.core.progress import Progress, Steps, part

FEWEST_SHARED = 5
ENOUGH_USES = 20
_MOST_SHARED = 20_000
_MOST_JUDGED = 5_000
_ENOUGH_JUDGED = 30
_COMPANY = 15  # neighbours
_HALF_TRUST = 15  # uses at which a change counts half


@dataclass(frozen=True, eq=False)
class Changes:
    """The shared words run from the best attested down. The first `len(scores)` of them are judged."""

    sides: tuple[Embedding, Embedding]
    """Each model's vectors for the same words, centred and at length 1. Counts are the lesser of the two."""
    shared: int
    """How many words the models share. Only the commonest are in `sides`."""
    scores: Floats
    company: tuple[Ints, Ints]
    """In each model, each judged word's nearest judged words."""
    fewest_uses: int
    """What a word needed in both texts to be judged; 0 where neither model has counts."""

    def ranking(self, top: int) -> Ints:
        """The most changed first, leaving out any that did not change at all."""
        order = np.argsort(-self.scores, kind="stable")[:top]
        return order[self.scores[order] > 1e-4]

    def only_near(self, word: int, side: int, top: int) -> list[str]:
        """Its nearest words on one side that are not near it on the other."""
        others = set(self.company[1 - side][word].tolist())
        own = [number for number in self.company[side][word].tolist() if number not in others]
        return [self.sides[side].words[number] for number in own[:top]]


def find_changes(first: Embedding, second: Embedding) -> Steps[Changes]:
    models = (first, second)
    numbers = yield from part(_shared(first, second), 0, 0.2)
    shared = numbers.shape[1]
    if shared < FEWEST_SHARED:
        raise _too_few(shared)
    counted = [
        model.counts[own] for model, own in zip(models, numbers, strict=True) if model.counts is not None
    ]
    uses = np.min(counted, axis=0) if counted else None
    order = np.argsort(numbers.max(axis=0) if uses is None else -uses, kind="stable")[:_MOST_SHARED]
    numbers, uses = numbers[:, order], None if uses is None else uses[order]
    words = [first.words[number] for number in numbers[0].tolist()]
    one, other = (
        Embedding(words, _centred(model.vectors[own]), uses)
        for model, own in zip(models, numbers, strict=True)
    )

    fewest = 0 if uses is None else _fewest_uses(uses)
    judged = min(len(words) if uses is None else int(np.count_nonzero(uses >= fewest)), _MOST_JUDGED)
    units, company = [_centred(side.vectors[:judged]) for side in (one, other)], []
    for side, own in enumerate(units):
        search = nearest_of_each(own, own, min(_COMPANY, max(judged // 5, 1)))
        company.append((yield from part(search, 0.2 + 0.4 * side, 0.6 + 0.4 * side))[0])
    gaps = [
        _closeness(units[side], company[side]) - _closeness(units[side], company[1 - side]) for side in (0, 1)
    ]
    scores = np.sqrt(np.maximum(gaps[0], 0) * np.maximum(gaps[1], 0))

    # Two kinds of word find new neighbours by chance alone: the rare, and those that fit any sentence.
    if uses is not None:
        scores = scores * uses[:judged] / (uses[:judged] + _HALF_TRUST)
    scores = scores * [0.3 if is_slight(word) else 1 for word in words[:judged]]
    crowd = 0.1 / np.sqrt(len(words))  # words above this share of the text are mostly function words
    scores = scores * np.minimum(1, crowd / frequencies(one)[:judged])
    for model, own in zip(models, numbers, strict=True):
        scores = scores * _distinctness(model, own[:judged]) ** 0.25
    return Changes((one, other), shared, scores, (company[0], company[1]), fewest)


def _shared(first: Embedding, second: Embedding) -> Steps[Ints]:
    """2 x words: the numbers, in each model, of the words that have a vector in both."""
    in_second = np.empty(len(first.words), np.int64)
    for start, stop in spans(len(in_second), 20_000):
        in_second[start:stop] = [second.index.get(word, -1) for word in first.words[start:stop]]
        yield Progress(stop / len(in_second))
    in_first = np.flatnonzero((in_second >= 0) & first.usable & second.usable[in_second])
    return np.stack([in_first, in_second[in_first]])


def _too_few(shared: int) -> ExplorerError:
    hint = tr("Only shared words can be compared. Choose models of the same language, read in the same way.")
    if not shared:
        return ExplorerError(tr("These two models have no words in common."), hint)
    return ExplorerError(
        tr_count("These two models share only 1 word.", "These two models share only {n:,} words.", shared),
        hint,
    )


def _fewest_uses(uses: Ints) -> int:
    """Lower than usual in a text so small that hardly a word would pass."""
    return next(
        (least for least in (ENOUGH_USES, 10, 5, 3, 2) if np.count_nonzero(uses >= least) >= _ENOUGH_JUDGED),
        1,
    )


def _centred(vectors: Floats) -> Floats:
    """Every method gives all its vectors a common lean, which says nothing of any one word."""
    units = unit_rows(vectors)
    return unit_rows(units - units.mean(axis=0))


def _closeness(units: Floats, company: Ints) -> Floats:
    return np.mean([np.einsum("ij,ij->i", units, units[others]) for others in company.T], axis=0)


def _distinctness(model: Embedding, numbers: Ints) -> Floats:
    """From 0 to 1: how far each vector stands from the text's average word, ranked for its frequency."""
    share = frequencies(model)
    weights = share[:_MOST_SHARED].astype(np.float32)
    common, vectors = model.vectors[:_MOST_SHARED], model.vectors[numbers]
    away = -(unit_rows(vectors) @ unit_rows(weights @ unit_rows(common)))
    length = lengths(vectors - weights @ common / weights.sum())
    trend = np.vander(np.log(share[numbers]), 3)
    total = np.zeros(len(numbers))
    for values in (away, length):
        rest = values - trend @ np.linalg.lstsq(trend, values)[0]
        total += rest / (rest.std() + 1e-9)
    # The floor keeps a complete change of company in sight, however ordinary the word.
    return 0.05 + 0.95 * np.argsort(np.argsort(total)) / (len(total) - 1)
