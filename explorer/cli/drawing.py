"""Pictures of the map without a window or a display."""

import os
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from PySide6.QtCore import QCoreApplication
from PySide6.QtGui import QFontDatabase, QGuiApplication

from explorer.analysis.atlas import draw_atlas
from explorer.core.errors import ExplorerError
from explorer.core.progress import Steps, showing
from explorer.pipeline.recipe import needed
from explorer.plots import animation, pictures, theme
from explorer.plots.web_map import write_web_map
from explorer.workspace.scene import compose
from explorer.workspace.snapshot import Snapshot


@cache
def _application() -> QCoreApplication:
    """Windows and macOS need no display for their own platforms, and only those find the system's fonts."""
    if sys.platform not in ("win32", "darwin"):
        os.environ.update(QT_QPA_PLATFORM="offscreen", QT_QPA_PLATFORMTHEME="")
    application = QGuiApplication.instance() or QGuiApplication(sys.argv[:1])
    if not QFontDatabase.families():
        hint = "On Debian or Ubuntu: sudo apt-get install fonts-noto-core fonts-noto-cjk"
        raise ExplorerError("This computer has no fonts, so a picture would have no labels.", hint)
    return application


def draw(saved: Snapshot, path: Path) -> Steps[None]:
    request, suffix = saved.request(), path.suffix.lower()
    title, subtitle = pictures.heading(saved.model)
    if suffix == ".html":
        return (yield from write_web_map(path, request, title, subtitle))
    _application()
    if suffix in animation.SUFFIXES:
        return (yield from animation.write_film(path, request, title, theme.LIGHT, suffix))
    if request.view.isolated:
        embedding = needed(request.run.embedding)
        members = np.array(
            [embedding.index[word] for word in request.view.isolated if word in embedding.index], int
        )
        island = yield from showing(draw_atlas(embedding, members), lambda _: None)
        request = replace(request, atlas=island, region_names={})
    paper = pictures.SLIDE if suffix == ".png" else pictures.PRINT
    parts = [(paper.content, pictures.map_part(compose(request), request.view.camera, theme.LIGHT))]
    yield from pictures.write_picture(
        path, pictures.Picture(paper, parts, theme.LIGHT, title, subtitle), suffix
    )
