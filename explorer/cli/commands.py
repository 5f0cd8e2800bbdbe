"""The subcommands. Each runs the same steps as the window, and only those that its output needs."""

import sys
from argparse import Namespace
from collections.abc import Callable

import numpy as np

from explorer.cli.classify import classify
from explorer.cli.inputs import open_model, run_text, text_recipe, text_run
from explorer.cli.outputs import FILMS, check_films, check_outputs, write_outputs
from explorer.cli.terminal import perform
from explorer.pipeline.recipe import needed
from explorer.text.vocabulary import stop_words
from explorer.workspace.snapshot import Snapshot
from explorer.workspace.state import Model


def words(arguments: Namespace) -> None:
    run = text_run(arguments, until="tokens")
    tokens, stopped = needed(run.tokens), stop_words(run.settings)
    order = np.argsort(-tokens.counts, kind="stable")
    rows = (
        (tokens.words[number], count)
        for number, count in zip(order.tolist(), tokens.counts[order].tolist(), strict=True)
    )
    sys.stdout.writelines(
        f"{word}\t{count}\n" for word, count in rows if count and word.lower() not in stopped
    )


def train(arguments: Namespace) -> None:
    check_outputs(arguments.outputs, arguments.paths)
    recipe = text_recipe(arguments)
    trains = recipe.settings.method != "svd"
    check_films(arguments.outputs, trains)
    shows_film = any(path.suffix.lower() in (*FILMS, ".explorer") for path in arguments.outputs)
    run = run_text(recipe, "embedding", filmed=trains and shows_film)
    write_outputs(Snapshot([Model(run)]), arguments.outputs)
    if run.trained and run.trained.diverged:
        sys.exit(1)


def query(arguments: Namespace) -> None:
    run = open_model(arguments).model.run
    expression = run.lookup.expression(" ".join(arguments.expression))
    for word, cosine in expression.answers(needed(run.embedding), arguments.top):
        print(f"{word}\t{cosine:.4f}")


def evaluate(arguments: Namespace) -> None:
    from explorer.analysis import evaluation

    embedding = needed(open_model(arguments).model.run.embedding)
    for path in arguments.files:
        score = perform(evaluation.evaluate(embedding, path), "Score")
        measure = "spearman" if score.kind == "similarity" else "accuracy"
        rows = [(score.name, score.value, score.covered, score.total)]
        rows += [
            (f"{score.name}: {part.name}", part.value, part.covered, part.total) for part in score.sections
        ]
        for name, value, covered, total in rows:
            print(
                f"{name}\t{measure}\t{'n/a' if value is None else f'{value:.4f}'}\t{covered}/{total} covered"
            )


def export(arguments: Namespace) -> None:
    check_outputs(arguments.outputs, [arguments.model])
    saved = open_model(arguments)
    check_films(arguments.outputs, saved.model.run.film is not None)
    write_outputs(saved, arguments.outputs)


COMMANDS: dict[str, Callable[[Namespace], None]] = {
    "words": words,
    "train": train,
    "query": query,
    "evaluate": evaluate,
    "export": export,
    "classify": classify,
}
