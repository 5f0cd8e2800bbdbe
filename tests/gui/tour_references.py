"""What each kind of step should cite: worked out afresh in numpy, or read off the screen."""

import itertools
from collections import Counter

import numpy as np


def cosines(matrix, vector):
    return matrix @ vector / np.maximum(np.linalg.norm(matrix, axis=1) * np.linalg.norm(vector), 1e-30)


class References:
    def __init__(self, window):
        self.window, self.tour, self.workspace = window, window.tour, window.workspace
        self.run = self.workspace.run
        self.words, self.index = self.run.corpus.words, self.run.corpus.index
        self.vectors = self.run.embedding.vectors.astype(float)

    def of(self, cites):
        run, size = self.run, len(self.words)
        sizes = {"tokens": run.tokens.counts.sum(), "words": size, "cells": size**2}
        sizes |= {"dimensions": self.vectors.shape[1], "empty": 1 - run.ppmi.matrix.count_nonzero() / size**2}
        settings = {name: getattr(run.settings, name) for name in ("window", "epochs", "negative", "x_max")}
        return sizes | settings | getattr(self, cites.replace(" ", "_"))()

    def cosine(self, one, other):
        return cosines(self.vectors, self.vectors[self.index[one]])[self.index[other]]

    def ranked(self, scores, without=()):
        return tuple(
            word for n in np.argsort(-scores, kind="stable") if (word := self.words[n]) not in without
        )

    def small_counts(self):
        """Words in order of appearance, and their counts in a window of 1."""
        text = self.tour.texts[self.tour.step.text].lines.lower().replace(".", " .")
        words = list(dict.fromkeys(text.split()))
        counts = np.zeros((len(words), len(words)))
        for line in map(str.split, text.splitlines()):
            for left, right in itertools.pairwise(line):
                counts[words.index(left), words.index(right)] += 1
        return words, counts + counts.T

    def small_ppmi(self):
        _, counts = self.small_counts()
        return np.log2(np.maximum(counts * counts.sum() / np.outer(counts.sum(1), counts.sum(1)), 1))

    def text(self):
        return {}

    def word(self):
        (word,), counts = self.workspace.focus.words, self.run.counts.matrix
        nearest = self.ranked(cosines(self.vectors, self.vectors[self.index[word]]), [word])[:3]
        assert nearest == tuple(row[0] for row in self.window.desk.panel.page.nearest.rows[:3])
        lengths = np.sqrt(counts.multiply(counts).sum(axis=1)) + 1e-30
        by_counts = self.ranked(counts @ counts[[self.index[word]]].toarray()[0] / lengths, [word])[:3]
        assert word == self.tour.step.search
        facts = {"word": word, "nearest": nearest, "first": nearest[0], "by_counts": by_counts}
        return facts | {"cosine": self.cosine(word, nearest[0])}

    def region(self):
        page, regions = self.window.desk.panel.page, self.workspace.atlas.regions.coarse
        listed, name = [row[0] for row in page.members.rows], page.title.text()
        assert self.tour.step.region_of in listed
        named = name.split(" · ")
        others = (word for word in listed if word not in named)
        members = tuple(sorted(others, key=lambda word: -self.cosine(named[0], word))[:3])
        return {"regions": regions.of_word.max() + 1, "name": name, "size": len(listed), "members": members}

    def why(self):
        one, other = self.tour.step.search.split(", ")
        rows = self.run.ppmi.matrix[[self.index[one], self.index[other]]].toarray()
        shared = self.ranked(rows[0] * rows[1])[:3]
        return {"one": one, "other": other, "shared": shared, "cosine": self.cosine(one, other)}

    def sum(self):
        words = self.tour.step.search.split()[::2]
        b, a, c = (vector / np.linalg.norm(vector) for vector in self.vectors[[self.index[w] for w in words]])
        scores = cosines(self.vectors, b - a + c)
        answer = self.ranked(scores, words)[0]
        assert answer == self.window.desk.panel.page.result.text()
        return {"sum": "{} − {} + {}".format(*words), "answer": answer, "cosine": scores[self.index[answer]]}

    def alike_rows(self):
        words, counts = self.small_counts()
        pairs = {
            (i, j): cosines(counts, counts[i])[j] for i in range(len(words)) for j in range(i + 1, len(words))
        }
        i, j = max(pairs, key=lambda pair: round(pairs[pair], 6))
        return {
            "one": words[i],
            "other": words[j],
            "row_cosine": pairs[i, j],
            "cosine": self.cosine(words[i], words[j]),
        }

    def meetings(self):
        given, facts = self.tour.given, {}
        for name in ("common", "telling"):
            facts[f"{name}_chance"] = given["word_count"] * given[f"{name}_count"] / given["total"]
            facts[f"{name}_pmi"] = np.log2(given[f"with_{name}"] / facts[f"{name}_chance"])
        return given | facts

    def strongest_ppmi(self):
        (words, counts), ppmi = self.small_counts(), self.small_ppmi()
        i, j = np.unravel_index(ppmi.argmax(), ppmi.shape)
        terms = {
            "together": counts[i, j],
            "total": counts.sum(),
            "word": counts[i].sum(),
            "context": counts[j].sum(),
        }
        return {"one": words[i], "other": words[j], "value": ppmi.max(), "empty": (ppmi == 0).mean()} | terms

    def commonest_pair(self):
        words, counts = self.small_counts()
        i, j = np.unravel_index(counts.argmax(), counts.shape)
        facts = {"one": words[i], "other": words[j], "value": counts.max(), "total": counts[i].sum()}
        return facts | {"probability": counts.max() / counts[i].sum()}

    def rebuilt(self):
        squares, kept = (
            np.linalg.svd(self.small_ppmi())[1] ** 2,
            self.window.guide.exhibit().dimensions.value(),
        )
        return {"kept": kept, "share": squares[:kept].sum() / squares.sum()}

    def guess(self):
        left, word, right, _ = self.tour.texts[self.tour.step.text].lines.splitlines()[0].split()
        inputs, weights = (
            (left, right) if self.run.settings.method == "cbow" else (word,),
            self.run.trained.weights,
        )
        scores = np.exp(weights.output @ weights.input[[self.index[each] for each in inputs]].mean(axis=0))
        chance = scores[self.index[word]] / scores.sum()
        return {
            "word": word,
            "context": (left, right),
            "chance": chance,
            "likeliest": self.ranked(scores)[:2],
        }

    def example(self):
        example = self.window.desk.tabs["training"].pages["network"].picture.anatomy.example
        scores = np.exp(example.before.output @ example.before.input[list(example.inputs)].mean(axis=0))
        chances = (scores / scores.sum())[list(example.targets)]
        inputs, targets = (tuple(self.words[n] for n in side) for side in (example.inputs, example.targets))
        assert len(inputs + targets) == 3
        facts = {"inputs": inputs, "targets": targets, "chance": chances[0], "loss": -np.log(chances).sum()}
        return facts | {"rate": example.learning_rate}

    def training(self):
        one, other = self.tour.step.pair
        assert self.cosine(one, other) > 0.9  # The step says that they grow alike.
        return {
            "one": one,
            "other": other,
            "cosine": self.cosine(one, other),
            "epoch": self.run.settings.epochs,
        }

    def ratios(self):
        one, other = self.tour.step.pair
        first, second = (
            row / row.sum() for row in self.run.counts.matrix[[self.index[one], self.index[other]]].toarray()
        )
        listed = [row[0] for row in self.window.desk.tabs["training"].pages["glove"].ratios.rows]
        ratios = {
            word: (first[self.index[word]] + 1e-12) / (second[self.index[word]] + 1e-12) for word in listed
        }
        even = min(ratios, key=lambda word: abs(np.log(ratios[word])))
        assert ratios[listed[0]] > 10 and ratios[listed[-1]] < 0.1 and 0.7 < ratios[even] < 1.4
        facts = {"one": one, "other": other, "for_one": listed[0], "for_other": listed[-1]}
        return facts | {"even": even, "ratio": ratios[even]}

    def weighting(self):
        return {"once": (1 / self.run.settings.x_max) ** 0.75, "power": 0.75}

    def fit(self):
        return {"miss": np.abs(np.diff(self.run.film.fit)).mean(), "epoch": self.run.settings.epochs}

    def sentences(self):
        first, second = self.tour.step.documents.sentences
        bags = Counter(first.split()), Counter(second.split())
        counts = np.array([[bag[word] for word in bags[0] | bags[1]] for bag in bags])
        facts = {"first": first, "second": second, "words": counts.shape[1], "shared": len(bags[0] & bags[1])}
        return facts | {"cosine": cosines(counts, counts[0])[1]}

    def averaged(self):
        return self.sentences() | {"averaged": self.cosine(*self.tour.step.documents.sentences)}

    def bags(self):
        documents = self.run.documents
        bags = {label: Counter() for label in sorted(documents.metadata["label"])}
        for number, label in enumerate(documents.metadata["label"]):
            bags[label].update(documents.text(number).lower().rstrip(".").split())
        return bags, len(set().union(*bags.values()))

    def classifier(self):
        (bags, words), trained = self.bags(), self.workspace.classifying.classifier
        right = [(trained.labels == trained.predictions)[trained.folds == fold].mean() for fold in range(5)]
        facts = {"documents": len(self.run.documents), "words": words, "classes": tuple(bags), "folds": 5}
        return facts | {"accuracy": np.mean(right), "baseline": 1 / len(bags)}

    def verdict(self):
        (bags, words), typed = self.bags(), self.tour.step.documents.text.split()
        chances = np.array(
            [[(bag[word] + 1) / (bag.total() + words) for word in typed] for bag in bags.values()]
        )
        scores = chances.prod(axis=1)  # The classes are equally large.
        winner = scores.argmax()
        strongest = typed[(chances[winner] / chances[1 - winner]).argmax()]
        facts = {"winner": list(bags)[winner], "chance": scores.max() / scores.sum(), "strongest": strongest}
        return facts | {"alpha": 1, "words": words}

    def zero(self):
        (bags, _), typed = self.bags(), self.tour.step.documents.text.split()
        unseen = {label: [word for word in typed if not bag[word]] for label, bag in bags.items()}
        loser = min(unseen, key=lambda label: len(unseen[label]))
        facts = {"loser": loser, "culprit": unseen[loser][0], "class_words": bags[loser].total()}
        return facts | {"wiped": sum(map(bool, unseen.values())), "count": len(bags)}
