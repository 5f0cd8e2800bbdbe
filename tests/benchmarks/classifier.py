"""Naive Bayes: accuracy with no options set, and a whole process against CountVectorizer + MultinomialNB."""

import gzip
import subprocess
import sys

from explorer.analysis.classifier import explain
from explorer.analysis.naive_bayes import train_classifier
from explorer.core.places import RESOURCES
from explorer.core.progress import finish
from explorer.core.settings import Settings
from explorer.text.readers import read_documents
from explorer.text.tokenise import tokenise
from tests.benchmarks.report import Row, ratio_row, scratch, timed

# Both pay for importing scikit-learn. Ours also measures itself on five folds; the baseline fits once.
OURS = """
from pathlib import Path
from explorer.analysis.naive_bayes import train_classifier
from explorer.core.progress import finish
from explorer.core.settings import Settings
from explorer.text.readers import read_documents
from explorer.text.tokenise import tokenise
settings = Settings(tokenizer="spaces")
documents = finish(read_documents([Path(path)], settings))
finish(train_classifier(documents, finish(tokenise(documents, settings)), settings))
"""
BASELINE = """
import csv
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
with open(path, encoding="utf-8", newline="") as file:
    _, texts, labels = zip(*list(csv.reader(file, delimiter="\\t", quoting=csv.QUOTE_NONE))[1:])
MultinomialNB().fit(CountVectorizer(tokenizer=str.split, token_pattern=None).fit_transform(texts), labels)
"""


def trained(path, **chosen):
    settings = Settings(**chosen)
    documents = finish(read_documents([path], settings))
    return finish(train_classifier(documents, finish(tokenise(documents, settings)), settings))


def process_seconds(script, path):
    command = [sys.executable, "-c", f"path = {str(path)!r}{script}"]
    return min(timed(lambda: subprocess.run(command, check=True, cwd=RESOURCES.parent))[0] for _ in range(2))


def run(data_dir):
    for name, least in (("spam.csv", 0.975), ("ag_news_test.csv", 0.865)):
        accuracy = trained(data_dir / "labelled" / name).accuracy
        yield Row(f"Naive Bayes accuracy, {name}", f"{accuracy:.3f}", str(least), accuracy >= least)

    reviews = scratch("reviews.tsv")
    reviews.write_bytes(gzip.decompress((data_dir / "korean/nsmc-200k.tsv.gz").read_bytes()))
    classifier = trained(reviews, tokenizer="spaces")
    ours, baseline = process_seconds(OURS, reviews), process_seconds(BASELINE, reviews)
    yield ratio_row(
        "200,000 reviews to a classifier", ours, baseline, 2, f"accuracy {classifier.accuracy:.3f}"
    )

    ours, baseline = (timed(lambda s=s: exec(s, {"path": reviews}))[0] for s in (OURS, BASELINE))
    yield ratio_row("The same, with the libraries already loaded", ours, baseline, 2)

    typed = list(classifier.index)[::1000][:200]
    seconds, _ = timed(lambda: explain(classifier, typed))
    yield Row("Verdict on 200 typed words", f"{seconds * 1000:.1f} ms", "50 ms", seconds <= 0.05)
