"""The table of tabs. Each is imported and built when it is first shown."""

from importlib import import_module
from typing import NamedTuple

from explorer.core.language import mark
from explorer.gui.views.view import View
from explorer.workspace.workspace import Workspace


class Tab(NamedTuple):
    title: str
    module: str
    view: str

    def view_class(self) -> type[View]:
        return getattr(import_module(f"explorer.gui.views.{self.module}"), self.view)

    def build(self, workspace: Workspace) -> View:
        return self.view_class()(workspace)


TABS = {
    "map": Tab(mark("Map"), "map_tab", "MapTab"),
    "matrices": Tab(mark("Matrices"), "matrices_tab", "MatricesTab"),
    "training": Tab(mark("Training"), "training_tab", "TrainingTab"),
    "documents": Tab(mark("Documents"), "documents_tab", "DocumentsTab"),
    "compare": Tab(mark("Compare"), "compare_tab", "CompareTab"),
}
