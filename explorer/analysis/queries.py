"""What people type: words, patterns and word arithmetic."""

import fnmatch
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from explorer.analysis.neighbours import Scored, nearest
from explorer.core.arrays import Floats
from explorer.core.corpus import Tokens
from explorer.core.embedding import Embedding, unit_rows
from explorer.core.errors import ExplorerError
from explorer.core.language import tr, tr_count
from explorer.core.settings import Settings
from explorer.text.words import normalise, split_words

_PIECE = re.compile(r'"([^"]+)"|“([^”]+)”|([+−–]|-(?=[\s"“]|$))|([^\s+−–"“”]+)|(\S)')


class UnknownWord(ExplorerError):
    def __init__(self, message: str, hint: str, similar: Sequence[str], count: int) -> None:
        super().__init__(message, hint)
        self.similar = similar
        self.count = count
        """How often it occurs, if it was left out for being rare; otherwise 0."""


@dataclass(frozen=True)
class Expression:
    added: tuple[str, ...]
    taken: tuple[str, ...] = ()

    @property
    def words(self) -> tuple[str, ...]:
        return self.added + self.taken

    def __str__(self) -> str:
        def quoted(word: str) -> str:
            return f'"{word}"' if re.search(r"[\s+−–]|^-", word) else word

        first, *others = map(quoted, self.added)
        return " ".join(
            [first, *(f"− {quoted(word)}" for word in self.taken), *(f"+ {word}" for word in others)]
        )

    def vector(self, embedding: Embedding) -> Floats:
        units = unit_rows(embedding.vectors[[embedding.index[word] for word in self.words]])
        return units[: len(self.added)].sum(axis=0) - units[len(self.added) :].sum(axis=0)

    def answers(self, embedding: Embedding, top: int) -> list[Scored]:
        """The words nearest to the sum, leaving out those that it is made of."""
        return nearest(embedding, self.vector(embedding), top, [embedding.index[word] for word in self.words])


@dataclass(frozen=True)
class Lookup:
    """Matches typed words to a model's, by the rules that made the model's words from its text."""

    embedding: Embedding
    settings: Settings
    tokens: Tokens | None = None

    def word(self, typed: str) -> str:
        typed = typed.strip()
        word = self._spelt(typed)
        if word is None and self.tokens is not None:
            pieces = self._split(typed)
            typed = (
                pieces[0] if len(pieces) == 1 and normalise(typed, True) not in self.tokens.index else typed
            )
            word = self._spelt(typed)
        if word is None:
            raise self._unknown(typed)
        return word

    def usable_word(self, typed: str) -> str:
        word = self.word(typed)
        if not self.embedding.usable[self.embedding.index[word]]:
            raise no_vector(word)
        return word

    def words(self, typed: str) -> list[str]:
        """A list separated by commas or, where it has none, by spaces."""
        pieces = typed.split(",") if "," in typed.strip(" ,") else typed.replace(",", " ").split()
        return list(dict.fromkeys(self.word(piece) for piece in pieces if piece.strip()))

    def expression(self, typed: str) -> Expression:
        """One word, or a sum such as `paris - france + italy`."""
        if self._spelt(typed.strip()) is not None:
            return Expression((self.usable_word(typed),))
        terms: dict[bool, list[str]] = {True: [], False: []}
        adding: bool | None = None
        for quoted, curly_quoted, operator, bare, stray in _PIECE.findall(typed):
            if stray or (operator and adding is not None):
                raise _not_a_sum(typed)
            if operator:
                adding = operator == "+"
                continue
            for place, piece in enumerate(self._unhyphenated(bare) if bare else [quoted or curly_quoted]):
                if piece:
                    terms[place == 0 and adding is not False].append(self.usable_word(piece))
            adding = None
        if adding is not None or not terms[True]:
            raise _not_a_sum(typed)
        return Expression(tuple(terms[True]), tuple(terms[False]))

    def matching(self, typed: str, most: int) -> list[str]:
        """The commonest words that start with `typed`, or that fit it if it holds * or ?."""
        pattern = normalise(typed.strip(), lowercase=False).replace("[", "[[]")
        fits = re.compile(
            fnmatch.translate(pattern if is_pattern(typed) else pattern + "*"), re.IGNORECASE
        ).match
        return list(islice((word for word in self.embedding.words if fits(word)), most))

    def _spelt(self, typed: str) -> str | None:
        plain = normalise(typed, lowercase=False)
        forms = (typed, plain, plain.lower(), plain.title(), plain.upper(), plain.replace(" ", "_"))
        return next((form for form in forms if form in self.embedding.index), None)

    def _split(self, typed: str) -> list[str]:
        if self.settings.tokenizer == "korean":
            from explorer.text import korean

            if korean.available():
                return korean.stem_text(typed, self.settings)
        return split_words(typed, self.settings)

    def _unhyphenated(self, bare: str) -> list[str]:
        """A hyphen is part of a word that the model knows, and a minus sign anywhere else."""
        parts, pieces = bare.split("-")[:40], []
        while parts:
            size = next((n for n in range(len(parts), 1, -1) if self._spelt("-".join(parts[:n]))), 1)
            pieces.append("-".join(parts[:size]))
            parts = parts[size:]
        return pieces if any(pieces) else [bare]

    def _unknown(self, typed: str) -> UnknownWord:
        from rapidfuzz import distance, process

        form = normalise(typed, self.settings.lowercase)
        likeness = distance.OSA.normalized_similarity  # A swap of two letters is one slip.
        close = process.extract(form[:100], self.embedding.words, scorer=likeness, limit=5, score_cutoff=0.5)
        similar = [word for word, _, _ in close]
        hint = (
            tr("Near spellings: {words}.", words=", ".join(similar)) if similar else tr("Try another word.")
        )
        number = self.tokens.index.get(form) if self.tokens else None
        count = 0 if self.tokens is None or number is None else int(self.tokens.counts[number])
        if 0 < count < self.settings.min_count:
            message = tr_count(
                "“{word}” occurs only once.", "“{word}” occurs only {n:,} times.", count, word=form
            )
            hint = tr(
                "Words need {least:,} uses to be kept (the minimum count).", least=self.settings.min_count
            )
            return UnknownWord(message, hint, similar, count)
        if count:
            message = tr("“{word}” is left out by the stop words or by the limit on words.", word=form)
        else:
            message = tr("“{word}” is not among the words.", word=typed[:100])
        return UnknownWord(message, hint, similar, 0)


def is_pattern(typed: str) -> bool:
    return "*" in typed or "?" in typed


def no_vector(word: str) -> ExplorerError:
    return ExplorerError(
        tr("“{word}” has no neighbours and no place on the map.", word=word),
        tr("Its vector is all zeros: the model found no context for it."),
    )


def _not_a_sum(typed: str) -> ExplorerError:
    return ExplorerError(
        tr("“{text}” is not a word or a sum of words.", text=typed[:100]),
        tr("Write it like paris - france + italy, with quotes around a word that holds a space."),
    )


def odd_one_out(embedding: Embedding, words: Sequence[str]) -> list[Scored]:
    """Each word's mean Euclidean distance to the others, on unit vectors. The odd one comes first."""
    if len(words) < 3:
        raise ExplorerError(tr("Odd one out needs at least three words."), tr("Separate them with commas."))
    units = unit_rows(embedding.vectors[[embedding.index[word] for word in words]]).astype(np.float64)
    distances = np.sqrt(np.maximum(2 - 2 * units @ units.T, 0))
    means = (distances.sum(axis=1) - distances.diagonal()) / (len(words) - 1)
    return [Scored(words[place], float(means[place])) for place in np.argsort(-means, kind="stable")]
