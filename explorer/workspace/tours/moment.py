"""What a tour's facts are worked out from, and what they look like."""

from dataclasses import dataclass
from typing import Any

from explorer.analysis.atlas import Atlas
from explorer.analysis.classifier import Classifier
from explorer.pipeline.recipe import Run
from explorer.workspace.classifying import DocumentsView
from explorer.workspace.state import Focus

Facts = dict[str, Any]
"""By the name of the gap. A string is a word, and a tuple is a list of words."""


@dataclass(frozen=True, eq=False)
class Moment:
    """What is on screen."""

    run: Run
    atlas: Atlas | None
    focus: Focus
    pair: tuple[str, ...]
    given: dict[str, Any]
    classifier: Classifier | None
    documents: DocumentsView
