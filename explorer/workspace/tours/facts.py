"""What the tours cite. Each function fills a step's gaps, or gives None if it has nothing to say."""

from collections.abc import Callable, Sequence

import numpy as np

from explorer.analysis.contexts import why_near
from explorer.analysis.neighbours import best, nearest_by_rows, nearest_to_word
from explorer.analysis.ratios import probability_ratios
from explorer.core.embedding import unit_rows
from explorer.methods import glove
from explorer.pipeline.recipe import Run, needed
from explorer.workspace.talk import region_focus
from explorer.workspace.tours import document_facts, exhibits
from explorer.workspace.tours.moment import Facts, Moment


def _words(scored: Sequence[tuple[str, float]]) -> tuple[str, ...]:
    return tuple(word for word, _ in scored)


def _cosine(run: Run, words: Sequence[str]) -> float:
    embedding = needed(run.embedding)
    one, other = unit_rows(embedding.vectors[[embedding.index[word] for word in words]])
    return float(one @ other)


def _text(now: Moment) -> Facts:
    run = now.run
    words = len(needed(run.corpus).words)
    return vars(run.settings) | {
        "tokens": len(needed(run.tokens).ids),
        "words": words,
        "cells": words**2,
        "empty": 1 - needed(run.ppmi).matrix.nnz / words**2,
    }


def _word(now: Moment) -> Facts | None:
    if now.focus.kind != "word":
        return None
    embedding, word = needed(now.run.embedding), now.focus.words[0]
    found = nearest_to_word(embedding, embedding.index[word], 3)
    by_counts = nearest_by_rows(embedding.words, needed(now.run.counts).matrix, embedding.index[word], 3)
    if not found:
        return None
    facts = {"word": word, "nearest": _words(found), "first": found[0].word, "cosine": found[0].score}
    return _text(now) | facts | {"by_counts": _words(by_counts)}


def _region(now: Moment) -> Facts | None:
    if now.focus.region is None or now.atlas is None or now.atlas.regions is None:
        return None
    names = now.atlas.regions.coarse.names
    if now.focus != region_focus(now.atlas, now.focus.region):  # The map has been divided anew.
        return None
    name = names[now.focus.region]
    # Those most like the name: the region's commonest words are often only its verbs.
    named = name.split(" · ")
    others = [word for word in now.focus.words if word not in named]
    members = tuple(sorted(others, key=lambda word: -_cosine(now.run, (named[0], word)))[:3])
    return {"regions": len(names), "name": name, "size": len(now.focus.words), "members": members}


def _why(now: Moment) -> Facts | None:
    if now.focus.kind != "pair":
        return None
    run, corpus, (one, other) = now.run, needed(now.run.corpus), now.focus.words
    matrices = needed(run.counts).matrix, needed(run.ppmi).matrix
    shared = why_near(corpus.words, *matrices, corpus.index[one], corpus.index[other], 3).shared
    facts = {"one": one, "other": other, "shared": _words(shared), "cosine": _cosine(run, (one, other))}
    return facts if shared else None


def _sum(now: Moment) -> Facts | None:
    found = now.focus.expression.answers(needed(now.run.embedding), 1) if now.focus.kind == "sum" else []
    if not found:
        return None
    return _text(now) | {"sum": str(now.focus.expression), "answer": found[0].word, "cosine": found[0].score}


def _alike_rows(now: Moment) -> Facts:
    """The two words whose rows of counts are most alike."""
    corpus, counts = needed(now.run.corpus), needed(now.run.counts).matrix
    order = np.argsort(corpus.token_numbers)
    units = unit_rows(counts.toarray()[order])
    cosines = np.round(units @ units.T, 6) - 2 * np.eye(len(order))
    places = np.unravel_index(cosines.argmax(), cosines.shape)
    pair = [corpus.words[order[place]] for place in places]
    facts = {"one": pair[0], "other": pair[1], "row_cosine": float(cosines[places])}
    return _text(now) | facts | {"cosine": _cosine(now.run, pair)}


def _meetings(now: Moment) -> Facts:
    common, telling = exhibits.meetings(now.given)
    return now.given | {
        "common_chance": exhibits.by_chance(common),
        "telling_chance": exhibits.by_chance(telling),
        "common_pmi": common.pmi,
        "telling_pmi": telling.pmi,
    }


def _strongest(now: Moment, name: str) -> tuple[Facts, int, int]:
    grid = exhibits.matrix(now.run, name)
    values = np.array(
        [[grid.value(row, column) for column in range(len(grid.columns))] for row in range(len(grid.rows))]
    )
    row, column = map(int, np.unravel_index(values.argmax(), values.shape))
    facts = {"one": grid.row_name(row), "other": grid.column_name(column), "value": values[row, column]}
    return _text(now) | facts, int(grid.rows[row]), int(grid.columns[column])


def _strongest_ppmi(now: Moment) -> Facts:
    facts, row, column = _strongest(now, "ppmi")
    return facts | needed(now.run.ppmi).terms(row, column)._asdict()


def _commonest_pair(now: Moment) -> Facts:
    facts, row, _ = _strongest(now, "counts")
    total = float(needed(now.run.counts).row_sums[row])
    return facts | {"total": total, "probability": facts["value"] / total}


def _rebuilt(now: Moment) -> Facts:
    rebuilt = exhibits.rebuilt(now.run, now.given["dimensions"])
    return _text(now) | {"kept": rebuilt.dimensions, "share": rebuilt.share}


def _guess(now: Moment) -> Facts | None:
    if now.run.trained is None:
        return None
    words, spot = needed(now.run.corpus).words, exhibits.Spot.at(now.run, now.given["position"])
    probabilities = exhibits.guessed(now.run, spot)
    return {
        "word": words[spot.word],
        "context": tuple(words[number] for number in spot.context),
        "chance": float(probabilities[spot.word]),
        "likeliest": _words(best(words, probabilities, len(spot.context))),
    }


def _example(now: Moment) -> Facts | None:
    example, words = now.run.film and now.run.film.example, needed(now.run.corpus).words
    if not example:
        return None
    return _text(now) | {
        "inputs": tuple(words[number] for number in example.inputs),
        "targets": tuple(words[number] for number in example.targets),
        "chance": float(example.probabilities[example.targets[0]]),
        "loss": example.loss,
        "rate": example.learning_rate,
    }


def _training(now: Moment) -> Facts | None:
    film = now.run.film
    if film is None or not len(film.losses):
        return None
    pair = (
        {"one": now.pair[0], "other": now.pair[1], "cosine": _cosine(now.run, now.pair)} if now.pair else {}
    )
    return _text(now) | pair | {"epoch": film.frames[-1].epoch}


def _ratios(now: Moment) -> Facts | None:
    corpus, (one, other) = needed(now.run.corpus), now.pair
    rows = probability_ratios(
        corpus.words, needed(now.run.counts).matrix, corpus.index[one], corpus.index[other]
    )
    ratios = {word: first / second for word, first, second in rows if first and second}
    facts = {"one": one, "other": other, "for_one": rows[0][0], "for_other": rows[-1][0]}
    even = min(ratios, key=lambda word: abs(np.log(ratios[word])), default=None)
    return facts | {"even": even, "ratio": ratios[even]} if even else None


def _weighting(now: Moment) -> Facts:
    x_max, counts = now.run.settings.x_max, needed(now.run.counts).matrix
    once = float(glove.weight(np.array(1.0), x_max))
    return {"x_max": x_max, "once": once, "power": glove.POWER, "filled": counts.nnz}


def _fit(now: Moment) -> Facts | None:
    fit = now.run.film.fit if now.run.film else None
    if fit is None:
        return None
    return {
        "miss": float(np.abs(fit[:, 0] - fit[:, 1]).mean()),
        "epoch": needed(now.run.film).frames[-1].epoch,
    }


FACTS: dict[str, Callable[[Moment], Facts | None]] = {
    "text": _text,
    "word": _word,
    "region": _region,
    "why": _why,
    "sum": _sum,
    "alike rows": _alike_rows,
    "meetings": _meetings,
    "strongest ppmi": _strongest_ppmi,
    "commonest pair": _commonest_pair,
    "rebuilt": _rebuilt,
    "guess": _guess,
    "example": _example,
    "training": _training,
    "ratios": _ratios,
    "weighting": _weighting,
    "fit": _fit,
    "sentences": document_facts.sentences,
    "averaged": document_facts.averaged,
    "classifier": document_facts.classifier,
    "verdict": document_facts.verdict,
    "zero": document_facts.zero,
}
