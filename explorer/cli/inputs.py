"""From a subcommand's arguments to a run or a model."""

from argparse import Namespace
from typing import Any

from explorer.cli.terminal import perform, print_notes
from explorer.core.errors import ExplorerError
from explorer.core.settings import Settings
from explorer.pipeline.film import Watch
from explorer.pipeline.recipe import Recipe, Run, paths_source, sample_recipe
from explorer.pipeline.runner import run_recipe
from explorer.text.readers.vectors import is_vector_file
from explorer.text.samples import SAMPLES
from explorer.text.vocabulary import read_stop_words
from explorer.workspace.project import is_project
from explorer.workspace.snapshot import Snapshot, load
from explorer.workspace.state import Model


def text_run(arguments: Namespace, until: str) -> Run:
    return run_text(text_recipe(arguments), until)


def text_recipe(arguments: Namespace) -> Recipe:
    if bool(arguments.paths) == bool(arguments.sample):
        raise ExplorerError("Give either files or folders of text, or --sample NAME.")
    if arguments.sample and arguments.sample not in SAMPLES:
        raise ExplorerError(
            f"There is no sample called “{arguments.sample}”.", f"Choose one of: {', '.join(SAMPLES)}."
        )
    if project := next(filter(is_project, arguments.paths), None):
        raise ExplorerError(f"“{project}” is a project, not text.", "Use query, evaluate or export.")
    if arguments.paths and is_vector_file(arguments.paths):
        raise ExplorerError(
            f"“{arguments.paths[0]}” holds word vectors, not text.", "Use query, evaluate or export."
        )
    recipe = sample_recipe(arguments.sample) if arguments.sample else Recipe(paths_source(arguments.paths))
    stopped = {"stop_words": tuple(read_stop_words(arguments.stop_file))} if arguments.stop_file else {}
    return recipe.change(**_given(arguments), **stopped)


def run_text(recipe: Recipe, until: str, filmed: bool = False) -> Run:
    run = perform(run_recipe(recipe, until=until, watch=Watch() if filmed else None))
    print_notes(run)
    return run


def open_model(arguments: Namespace) -> Snapshot:
    path = arguments.model
    if is_project(path):
        return perform(load(path), "Read")
    if path.exists() and not is_vector_file([path]):
        raise ExplorerError(
            f"“{path}” is not a project or a vector file.", "To make one from text, use train."
        )
    run = perform(run_recipe(Recipe(paths_source([path])).change(**_given(arguments))))
    print_notes(run)
    return Snapshot([Model(run)])


def _given(arguments: Namespace) -> dict[str, Any]:
    return {
        name: value
        for name, value in vars(arguments).items()
        if name in Settings.model_fields and value is not None
    }
