"""Rounds for an audience, drawn from the open model.

A round is familiar, since its words are common content words; solvable, since the answer wins by a wide
margin; and fair, since no two of its words look alike, which would give the answer away.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from explorer.analysis.queries import odd_one_out
from explorer.analysis.telling import telling_scores
from explorer.core.arrays import Floats
from explorer.core.embedding import Embedding, unit_rows
from explorer.core.errors import ExplorerError
from explorer.core.language import tr
from explorer.core.places import RESOURCES
from explorer.core.settings import Settings
from explorer.text.vocabulary import stop_words

MARGIN = 0.25
"""In cosine, between words that belong together and words that do not."""
_COMMON, _FAMILIAR = 5000, 500


@dataclass(frozen=True)
class Round:
    word: str
    """Whose nearest word is asked for; empty in odd one out."""
    options: tuple[str, ...]
    scores: tuple[float, ...]
    """Per option: its cosine with `word`, or its mean distance to the other options."""

    @property
    def answer(self) -> str:
        return self.options[int(np.argmax(self.scores))]


class _Pool:
    """The familiar words that have not been played, with their cosines."""

    def __init__(self, embedding: Embedding, played: Collection[str], random: np.random.Generator) -> None:
        counts = None if embedding.counts is None else embedding.counts[:_COMMON]
        common = Embedding(embedding.words[:_COMMON], embedding.vectors[:_COMMON], counts)
        awkward = (RESOURCES / "stop_words/not_for_games.txt").read_text("utf-8").split()
        unfit = stop_words(Settings(stop_list="both")).union(awkward)
        ranked = np.argsort(-telling_scores(common), kind="stable")
        familiar = [
            number
            for number in ranked[: min(_FAMILIAR, max(60, len(ranked) // 2))].tolist()
            if common.usable[number]
            and (word := common.words[number])[:1].isalpha()
            and word.lower() not in unfit
            and word not in played
        ]
        units = unit_rows(common.vectors[familiar])
        self.embedding, self.random = common, random
        self.words = [common.words[number] for number in familiar]
        self.cosines: Floats = units @ units.T

    def seeds(self, kin: int) -> list[int]:
        """The sixth of the words with the closest kin, shuffled, and then the rest."""
        if len(self.words) <= 4:
            return []
        tightest = np.argsort(-np.sort(self.cosines, axis=1)[:, -1 - kin])
        self.random.shuffle(tightest[: max(8, len(tightest) // 6)])
        return tightest.tolist()

    def extended(self, chosen: list[int], candidates: list[int], size: int) -> list[int]:
        """`chosen` with the first candidates that look like none of the others, up to `size` words."""
        chosen = list(chosen)
        for candidate in candidates:
            if len(chosen) == size:
                break
            if not any(_look_alike(self.words[candidate], self.words[other]) for other in chosen):
                chosen.append(candidate)
        return chosen

    def nearest(self, seed: int) -> list[int]:
        return np.argsort(-self.cosines[seed])[:8].tolist()

    def strangers(self, to: list[int], closeness: float) -> list[int]:
        """Shuffled: words clearly further than `closeness` from all of `to`, and in the far half."""
        cosines = self.cosines[to].max(axis=0)
        far = cosines <= min(closeness - MARGIN, float(np.median(cosines)))
        return self.random.permutation(np.flatnonzero(far)).tolist()


def _look_alike(one: str, other: str) -> bool:
    """As “farm” and “farming” do, or “일본” and “일본어”."""
    one, other = one.lower(), other.lower()
    stem = 4 if one.isascii() else 2
    return one in other or other in one or one[:stem] == other[:stem]


def _odd_round(pool: _Pool) -> Round | None:
    for seed in pool.seeds(kin=3):
        kin = pool.extended([seed], pool.nearest(seed), 3)
        closeness = min((pool.cosines[pair] for pair in combinations(kin, 2)), default=0)
        four = pool.extended(kin, pool.strangers(kin, closeness), 4)
        if len(kin) == 3 and len(four) == 4:
            options = tuple(pool.words[number] for number in pool.random.permutation(four))
            distances = dict(odd_one_out(pool.embedding, options))
            return Round("", options, tuple(distances[word] for word in options))
    return None


def _nearest_round(pool: _Pool) -> Round | None:
    for seed in pool.seeds(kin=2):
        pair = pool.extended([seed], pool.nearest(seed), 2)
        five = pool.extended(pair, pool.strangers([seed], pool.cosines[seed, pair[-1]]), 5)
        if len(pair) == 2 and len(five) == 5:
            options = pool.random.permutation(five[1:])
            words = tuple(pool.words[number] for number in options)
            return Round(pool.words[seed], words, tuple(pool.cosines[seed, options].tolist()))
    return None


GAMES: dict[str, Callable[[_Pool], Round | None]] = {"odd": _odd_round, "nearest": _nearest_round}


def draw_round(
    game: str, embedding: Embedding, played: Collection[str], random: np.random.Generator
) -> Round:
    """Words in `played` come back only when the others have run out."""
    for left_out in (played, ()):
        if found := GAMES[game](_Pool(embedding, left_out, random)):
            return found
    raise ExplorerError(
        tr("This model has too few clearly related words for a game."),
        tr("Open a longer text, or a sample such as “Everyday words”."),
    )
