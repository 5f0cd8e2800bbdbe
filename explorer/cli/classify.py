"""`classify`: the held-out scores of a Naive Bayes classifier, and its verdicts on new documents."""

import sys
from argparse import Namespace
from collections.abc import Sequence

from explorer.analysis.classifier import Classifier, telling_words
from explorer.analysis.naive_bayes import cautions, train_classifier
from explorer.cli.inputs import text_run
from explorer.cli.outputs import check_outputs
from explorer.cli.terminal import perform
from explorer.core.errors import ExplorerError
from explorer.pipeline.recipe import needed
from explorer.storage import tables
from explorer.workspace.predictions import classify_files


def classify(arguments: Namespace) -> None:
    _check(arguments)
    run = text_run(arguments, until="tokens")
    classifier = perform(train_classifier(needed(run.documents), needed(run.tokens), run.settings), "Learn")
    _note([f"The labels come from “{classifier.label_column}”.", *cautions(classifier)])
    classified = None
    if arguments.predict:
        classified = perform(classify_files(classifier, [arguments.predict], run), "Classify")
        _note(classified.notes)
    _report(classifier)
    if classified and arguments.output:
        perform(tables.write_csv(arguments.output, classified.header, classified.rows), "Write")
    elif classified:
        print("\nprediction\tprobability\ttext")
        for text, verdict, probability, *_ in classified.rows:
            print(f"{_one_line(verdict)}\t{probability:.4f}\t{_one_line(text)[:200]}")


def _check(arguments: Namespace) -> None:
    """Before the work, so that a slip of the keyboard costs no waiting and no data."""
    if arguments.predict and not arguments.predict.exists():
        raise ExplorerError(f"“{arguments.predict}” does not exist.")
    if output := arguments.output:
        if not arguments.predict:
            raise ExplorerError(f"There are no predictions to write to “{output}”.", "Add --predict PATH.")
        if output.suffix.lower() != ".csv":
            raise ExplorerError(f"“{output}” is not a .csv file.", "Predictions are written as CSV.")
        check_outputs([output], [*arguments.paths, arguments.predict])


def _report(classifier: Classifier) -> None:
    print(f"accuracy {classifier.accuracy:.3f}")
    print(f"baseline {classifier.baseline:.3f} (always guessing the commonest class)")
    print("\nclass\tprecision\trecall\tdocuments\ttelling words")
    figures = zip(
        classifier.classes, classifier.precision, classifier.recall, classifier.class_sizes, strict=True
    )
    for number, (name, precision, recall, size) in enumerate(figures):
        words = " ".join(word for word, _ in telling_words(classifier, number, 5))
        print(f"{_one_line(name)}\t{precision:.3f}\t{recall:.3f}\t{size}\t{words}")


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _note(notes: Sequence[str]) -> None:
    sys.stderr.writelines(f"note: {note}\n" for note in notes)
