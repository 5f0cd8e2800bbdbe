"""The panel when nothing is selected: words to try, and the map's regions."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRect, QSignalBlocker, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QMenu, QWidget

from explorer.core.language import tr
from explorer.gui import kit, lists
from explorer.gui.views.page import MARGINS, inset, section
from explorer.gui.views.view import View
from explorer.gui.widgets import Chips, PopupForm
from explorer.plots import theme
from explorer.workspace import searching
from explorer.workspace.state import Change
from explorer.workspace.talk import region_focus
from explorer.workspace.workspace import Workspace


class RegionList(lists.PaintedList):
    def __init__(self) -> None:
        super().__init__(tr("Regions"), (tr("region"), tr("words"), tr("members")))
        self.colours: list[int] = []
        self.only: tuple[int, ...] = ()
        self.verticalHeader().setDefaultSectionSize(42)
        self.content.tip = lambda row, _: row[2]

    def paint_row(self, painter: QPainter, box: QRect, row: int, hovered: bool) -> None:
        colours, (name, size, members) = theme.current(), self.rows[row]
        painter.setOpacity(0.4 if self.only and row not in self.only else 1)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(colours.palette[self.colours[row]]))
        painter.drawEllipse(QPointF(box.left() + 5, box.top() + 13.5), 5, 5)
        top, bottom = box.adjusted(18, 3, 0, -19), box.adjusted(18, 21, 0, -3)
        lists.write(painter, top.adjusted(0, 0, -44, 0), name, colours.text)
        lists.write(painter, top, f"{size:,}", colours.secondary, lists.RIGHT, size=theme.SMALL)
        lists.write(painter, bottom, members, colours.secondary, size=theme.SMALL)


class OverviewPage(View):
    watches = Change.MODEL | Change.ATLAS | Change.MAP

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.suggestions = Chips(partial(searching.search, workspace))
        self._try = section(
            tr("Try a word"), inset(self.suggestions), note=tr("Or click any word on the map.")
        )
        self.regions = RegionList()
        self.regions.chosen.connect(self._visit)
        self.regions.extend_menu = self._region_menu
        self.count = kit.number_box(
            tr("Number of regions"),
            1,
            60,
            workspace.map.set_region_count,
            tr("How many regions the map is divided into."),
        )
        heading = inset(kit.row(kit.label(tr("Regions"), "strong"), None, self.count))
        self._regions = kit.box(kit.column(heading, self.regions, gap=4))
        self._listed: object = None
        kit.column(self._try, self._regions, None, gap=16, margins=MARGINS, on=self)

    def refresh(self, changes: Change) -> None:
        model, atlas = self.workspace.model, self.workspace.atlas
        embedding = model.run.embedding if model else None
        self._try.setVisible(embedding is not None)
        if model and embedding:
            words = list(model.run.recipe.source.suggestions)
            if not words and atlas and atlas.regions:
                words = [name.split(" · ")[0] for name in atlas.regions.coarse.names[:6]]
            self.suggestions.show_words(words)
        is_whole_map = not self.workspace.map.view.isolated  # Isolated words have regions of their own.
        self._regions.setVisible(bool(atlas and atlas.regions and is_whole_map))
        self.regions.only = self.workspace.map.view.only_regions
        self.regions.viewport().update()
        if (
            model
            and atlas
            and atlas.regions
            and self._listed != (listed := (atlas, dict(model.region_names)))
        ):
            self._listed = listed
            self.ask(
                partial(atlas.region_rows, model.region_names),
                partial(self._list, atlas.regions.colours),
                "regions",
            )

    def _list(self, colours: np.ndarray, rows: list[tuple[str, int, str]]) -> None:
        self.regions.colours = colours.tolist()
        self.regions.show_rows(rows)
        with QSignalBlocker(self.count):
            self.count.setValue(len(rows))

    def _visit(self, region: int) -> None:
        if atlas := self.workspace.atlas:
            self.workspace.select(region_focus(atlas, region))
            self.workspace.map.fly_to(self.workspace.focus.words)

    def _region_menu(self, menu: QMenu, region: int) -> None:
        mapping, only = self.workspace.map, self.workspace.map.view.only_regions
        kit.add_item(menu, tr("Rename…"), partial(rename_region, self.count, self.workspace, region))
        toggled = tuple(sorted({*only} ^ {region}))
        title = tr("Show on the map") if only else tr("Show only this region")
        kit.add_item(
            menu, title, partial(mapping.change, only_regions=toggled), region in only if only else None
        )


def rename_region(anchor: QWidget, workspace: Workspace, region: int) -> None:
    name = workspace.model.region_name(region) if workspace.model else ""
    PopupForm(
        anchor,
        tr("Rename this region"),
        [(tr("Name"), name)],
        tr("Rename"),
        partial(workspace.map.rename_region, region),
    )
