"""What the bag-of-words tour cites."""

import numpy as np

from explorer.text.bag_of_words import compare_sentences
from explorer.workspace.tours.moment import Facts, Moment
from explorer.workspace.typed_text import Working, typed_words, work_out


def sentences(now: Moment) -> Facts | None:
    first, second = now.documents.sentences
    pair = compare_sentences(
        typed_words(first, now.run.settings), typed_words(second, now.run.settings), now.run.embedding
    )
    if pair.cosine is None:
        return None
    return {
        "first": first[:60],
        "second": second[:60],
        "words": len(pair.words),
        "shared": int(pair.vectors.all(axis=0).sum()),
        "cosine": pair.cosine,
        "averaged": pair.averaged_cosine,
    }


def averaged(now: Moment) -> Facts | None:
    facts = sentences(now)
    return facts if facts and facts["averaged"] is not None else None


def classifier(now: Moment) -> Facts | None:
    if now.classifier is None:
        return None
    return {
        "documents": len(now.classifier.labels),
        "words": len(now.classifier.words),
        "classes": tuple(now.classifier.classes),
        "accuracy": now.classifier.accuracy,
        "baseline": now.classifier.baseline,
        "folds": len(now.classifier.fold_accuracies),
    }


def _working(now: Moment) -> Working | None:
    if now.classifier is None:
        return None
    return work_out(now.classifier, now.documents.text, now.run.settings, now.documents.alpha)


def verdict(now: Moment) -> Facts | None:
    working = _working(now)
    if working is None or working.verdict.winner is None or not working.verdict.known.any():
        return None
    found, winner = working.verdict, working.verdict.winner
    return {
        "winner": working.classifier.classes[winner],
        "chance": float(found.probabilities[winner]),
        "strongest": found.words[int(found.pushes[:, winner].argmax())],
        "alpha": working.alpha,
        "words": len(working.classifier.words),
    }


def zero(now: Moment) -> Facts | None:
    """Of the class that the fewest words rule out."""
    working = _working(now)
    if working is None or not working.verdict.impossible.any():
        return None
    wiped = np.flatnonzero(working.verdict.impossible)
    loser = int(wiped[np.isinf(working.verdict.log_likelihoods[:, wiped]).sum(axis=0).argmin()])
    return {
        "loser": working.classifier.classes[loser],
        "culprit": working.culprit(loser),
        "wiped": len(wiped),
        "count": len(working.classifier.classes),
        "class_words": int(working.classifier.class_words[loser]),
    }
