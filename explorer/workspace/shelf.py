"""Commands on the list of models: rename, remove, and add several at once."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from explorer.core.language import tr
from explorer.core.progress import showing
from explorer.pipeline.film import Watch
from explorer.pipeline.methods import METHODS
from explorer.pipeline.recipe import Recipe, Run, Subset
from explorer.pipeline.runner import run_recipe
from explorer.text.splits import Column
from explorer.workspace.comparing import BATCH
from explorer.workspace.state import Change, Model
from explorer.workspace.titles import method_term

if TYPE_CHECKING:
    from explorer.workspace.workspace import Workspace


def can_train_more(workspace: "Workspace") -> bool:
    run = workspace.run
    return bool(run and run.documents and run.embedding) and not workspace.is_making


def can_split(workspace: "Workspace") -> bool:
    documents = workspace.run.documents if workspace.run else None
    return can_train_more(workspace) and documents is not None and len(documents) > 1


def show(workspace: "Workspace", model: Model) -> None:
    """Choosing the model that is on screen must not stop its training."""
    if model is not workspace.model:
        workspace.switch_to(model)


def compare_with(workspace: "Workspace", model: Model) -> None:
    if workspace.model and model in workspace.models:
        workspace.comparing.choose(workspace.models.index(workspace.model), workspace.models.index(model))
        workspace.show_tab("compare")


def keep(workspace: "Workspace", model: Model, kept: bool = True) -> None:
    model.kept, model.leaves_with_text = kept, False
    workspace.changed(Change.MODELS)


def rename(workspace: "Workspace", model: Model, name: str) -> None:
    """A model worth a name is worth keeping. No name brings back the automatic title."""
    model.name = name.strip()
    if model.name:
        keep(workspace, model)
    workspace.changed(Change.MODELS)


def remove(workspace: "Workspace", model: Model) -> None:
    others = [other for other in workspace.models if other is not model]
    if not others or len(others) == len(workspace.models):
        return
    if model is workspace.model:
        workspace.switch_to(others[max(workspace.models.index(model) - 1, 0)])
    workspace.models = others
    workspace.changed(Change.MODELS)


def use_whole_text(workspace: "Workspace") -> None:
    if workspace.draft:
        whole = replace(workspace.draft, subset=None)
        if model := _made_by(workspace, whole):
            workspace.switch_to(model)
        else:
            workspace.make(whole)


def train_all_methods(workspace: "Workspace") -> None:
    """With the settings of the model on screen, which stays there."""
    if workspace.run and can_train_more(workspace):
        recipe = workspace.run.recipe
        methods = sorted(METHODS, key=lambda method: method != recipe.settings.method)
        _train(workspace, [(recipe.change(method=method), method_term(method)) for method in methods])


def halves_around(column: Column, cut: str) -> tuple[Subset, Subset] | None:
    """None unless there are documents on both sides."""
    before, after = column.around(cut) or ((), ())
    if not (before and after):
        return None
    if column.is_time:
        names = tr("Before {time}", time=cut), tr("From {time} on", time=cut)
    else:
        names = (
            tr("{column} < {number}", column=column.name, number=cut),
            tr("{column} ≥ {number}", column=column.name, number=cut),
        )
    return Subset(column.name, before, names[0]), Subset(column.name, after, names[1])


def halves_by_group(column: Column, one: str, other: str = "") -> tuple[Subset, Subset]:
    """With no `other`, against all the other groups."""

    def title(value: str) -> str:
        says_enough = any(map(str.isalpha, value)) and value.lower() not in ("yes", "no", "true", "false")
        return value if says_enough else tr("{column} = {value}", column=column.name, value=value)

    rest = (other,) if other else tuple(value for value in column.sizes if value != one)
    second = title(other) if other else tr("All but {group}", group=title(one))
    return Subset(column.name, (one,), title(one)), Subset(column.name, rest, second)


def split(workspace: "Workspace", halves: tuple[Subset, Subset]) -> None:
    """Trains a model on each half, and compares them."""
    if workspace.run and workspace.run.documents:
        _train(workspace, [(replace(workspace.run.recipe, subset=half), half.title) for half in halves])
        workspace.show_tab("compare")


def _train(workspace: "Workspace", wanted: Sequence[tuple[Recipe, str]], made: Sequence[Model] = ()) -> None:
    """A job for each model in turn, so that Stop keeps the finished ones. The first two are compared."""
    if made and not made[-1].kept:
        made[-1].kept = made[-1].leaves_with_text = True
    workspace.changed(Change.MODELS)
    if len(made) == 2 and all(model in workspace.models for model in made):
        workspace.comparing.choose(*map(workspace.models.index, made))
    if len(made) == len(wanted):
        return
    recipe, name = wanted[len(made)]
    if existing := _made_by(workspace, recipe):
        _train(workspace, wanted, [*made, existing])
        return

    def add(run: Run) -> None:
        model = Model(run)
        workspace.models = [*workspace.models, model]
        _train(workspace, wanted, [*made, model])

    title = tr("Training {number} of {total}: {name}", number=len(made) + 1, total=len(wanted), name=name)
    # The watch brings the counts and the film, which the other tabs show.
    steps = showing(run_recipe(recipe, workspace.cache, watch=Watch()), lambda _: None)
    workspace.comparing.batch_source, workspace.comparing.awaits_pair = recipe.source, len(made) < 2
    workspace.comparing.start(BATCH, steps, add, title)


def _made_by(workspace: "Workspace", recipe: Recipe) -> Model | None:
    def essence(recipe: Recipe) -> object:
        return recipe.source, recipe.subset, recipe.settings.chosen() | {"method": recipe.settings.method}

    for model in workspace.models:
        run = model.run
        if (
            essence(run.recipe) == essence(recipe)
            and run.embedding
            and not (run.embedding.partial or run.preview)
        ):
            return model
    return None
