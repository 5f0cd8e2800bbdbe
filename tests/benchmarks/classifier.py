"""Naive Bayes: accuracy with no options set, and a whole process against CountVectorizer + MultinomialNB."""

import gzip
import subprocess
import sys
import time
from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from explorer.analysis.naive_bayes import train_classifier
from explorer.core.places import RESOURCES
from explorer.core.progress import finish
from explorer.core.settings import Settings
from explorer.text.readers import read_documents
from explorer.text.tokenise import tokenise
from explorer.workspace import opening
from tests.benchmarks.report import Row, ratio_row, scratch, timed
from tests.driver import Driver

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
        "200,000 reviews to a classifier, whole process",
        ours,
        baseline,
        2,
        f"accuracy {classifier.accuracy:.3f}",
    )

    ours, baseline = (
        min(timed(lambda s=s: exec(s, {"path": reviews}))[0] for _ in range(3)) for s in (OURS, BASELINE)
    )
    yield ratio_row("The same, with the libraries already loaded", ours, baseline, 2)

    yield from in_the_window(reviews)


def in_the_window(reviews):
    application = QApplication.instance() or QApplication([])
    driver = Driver(language="en")
    workspace, ticks = driver.workspace, []
    opening.open_paths(workspace, [reviews], tokenizer="spaces", max_words=2000)
    driver.rest()
    timer = QTimer(application, interval=2)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    for name in ("classifier", "verdict", "bag"):
        workspace.show_tab("documents", name)
        driver.settle()
    timer.stop()
    yield milliseconds("Longest pause while the Documents tab fills", np.diff(ticks), 100)

    page = driver.tab.page
    driver.click("All")

    def scroll(step):
        page.heatmap.pan(0, -80_000)
        page.every.verticalScrollBar().setValue(5000 * step)
        page.repaint()

    yield milliseconds(
        "Scrolling 200,000 documents, slowest frame", [timed(partial(scroll, n))[0] for n in range(40)], 33
    )

    workspace.show_tab("documents", "verdict")
    driver.settle()
    typed = driver.tab.page

    def press(letter):
        typed.editor.insertPlainText(letter)
        driver.wait(lambda: typed.pushes.working.text == typed.editor.toPlainText())
        typed.repaint()

    waits = [timed(partial(press, letter))[0] for letter in "정말 재미있는 영화지만 결말은 조금 아쉽다"]
    yield milliseconds("From a keystroke to its verdict, slowest", waits, 50)
    driver.close()


def milliseconds(name, seconds, most):
    return Row(name, f"{max(seconds) * 1000:.0f} ms", f"{most} ms", max(seconds) * 1000 <= most)
