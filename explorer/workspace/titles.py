"""Short titles for several models, which say only what tells them apart."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from explorer.core.language import tr
from explorer.core.settings import Settings, choices
from explorer.pipeline.recipe import Run
from explorer.workspace.state import Model


def titles(models: Sequence[Model]) -> list[str]:
    runs = [model.run for model in models]
    plain = [model.name or " · ".join(_parts(model.run, runs)) for model in models]
    seen, numbered = Counter[str](), []
    for title in plain:
        seen[title] += 1
        numbered.append(
            tr("{title} ({number})", title=title, number=seen[title]) if seen[title] > 1 else title
        )
    return numbered


def method_term(method: str) -> str:
    return _term(tr(choices("method")[method]))


def _parts(run: Run, runs: Sequence[Run]) -> list[str]:
    recipe = run.recipe
    if run.imported:
        return [recipe.source.name]
    same_text = [other for other in runs if other.recipe.source.name == recipe.source.name]
    parts = [recipe.source.name] if len(same_text) < len(runs) and not recipe.subset else []
    if recipe.subset:
        parts.append(recipe.subset.title)
    elif not parts and any(other.recipe.subset for other in same_text):
        parts.append(tr("Whole text"))
    if not parts or len({other.settings.method for other in runs if not other.imported}) > 1:
        parts.append(method_term(run.settings.method))
    peers = [
        other
        for other in same_text
        if (other.recipe.subset, other.settings.method) == (recipe.subset, run.settings.method)
    ]
    # Automatic values that merely followed from a chosen one would bury it.
    chosen = {name for other in peers for name in other.recipe.settings.model_fields_set}
    for name in Settings.model_fields:
        if name in chosen and len({getattr(other.settings, name) for other in peers}) > 1:
            parts.append(_setting(name, getattr(run.settings, name)))
    if run.embedding and run.embedding.partial:
        parts.append(tr("unfinished"))
    return parts


def _setting(name: str, value: Any) -> str:
    if isinstance(value, bool):
        shown = tr("on") if value else tr("off")
    elif isinstance(value, tuple):
        shown = f"{len(value):,}" if name != "text_columns" else ", ".join(value)
    elif isinstance(value, str):
        shown = tr(choices(name).get(value, value))
    else:
        shown = f"{value:,}" if isinstance(value, int) else f"{value:g}"
    title = _term(tr(Settings.model_fields[name].title or name))
    return tr("{setting}: {value}", setting=title, value=shown or tr("automatic"))


def _term(title: str) -> str:
    """The "window" of "How far to look (window)"."""
    found = re.search(r"\((.+)\)$", title)
    return found[1] if found else title
