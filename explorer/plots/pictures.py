"""Pictures as PNG, SVG and PDF. Each is painted afresh, so its labels are placed for its own size."""

import io
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QFont, QFontInfo, QImage, QPageSize, QPainter, QPdfWriter

from explorer.core.language import tr
from explorer.core.progress import Progress, Steps
from explorer.core.settings import choices
from explorer.plots import theme
from explorer.plots.heatmap_painter import HeatmapFrame, Window, paint_heatmap
from explorer.plots.map_painter import MapPainter
from explorer.plots.viewport import Viewport
from explorer.storage.atomic import atomic_write
from explorer.workspace.grids import Grid
from explorer.workspace.scene import Scene
from explorer.workspace.state import Camera, Model

T = TypeVar("T")
Draw = Callable[[QPainter, float, float, float], object]
"""Paints from the origin, given a width, a height and the scale of its type."""

_DPI = 96
# Qt's fonts belong to the thread that first drew with them, so one lasting thread paints every picture.
_studio = ThreadPoolExecutor(1, thread_name_prefix="picture")


class Paper(NamedTuple):
    width: int
    height: int
    """In the screen's units, 96 to an inch."""
    density: float
    """A PNG's pixels to a unit."""
    size: float
    """The scale of type and dots."""
    heading: int
    """The room for a title. A figure in print has a caption instead."""

    @property
    def content(self) -> QRectF:
        return QRectF(0, self.heading, self.width, self.height - self.heading)


SLIDE = Paper(1280, 720, 2, 1.1, 56)
PRINT = Paper(864, 648, 300 / _DPI, 1, 0)


@dataclass(frozen=True)
class Picture:
    paper: Paper
    parts: Sequence[tuple[QRectF, Draw]]
    colours: theme.Theme
    title: str = ""
    subtitle: str = ""

    def paint(self, painter: QPainter) -> None:
        paper = self.paper
        painter.fillRect(QRectF(0, 0, paper.width, paper.height), theme.colour(self.colours.canvas))
        for box, draw in self.parts:
            painter.save()
            painter.translate(box.topLeft())
            painter.setClipRect(QRectF(0, 0, box.width(), box.height()))
            draw(painter, box.width(), box.height(), paper.size)
            painter.restore()
        if paper.heading:
            self._write_heading(painter)

    def _write_heading(self, painter: QPainter) -> None:
        margin, scale = self.paper.heading / 2, self.paper.heading / SLIDE.heading
        x = margin
        for text, font, ink in (
            (self.title, theme.font(22 * scale, QFont.Weight.Bold), self.colours.text),
            (self.subtitle, theme.font(theme.HEADING * scale), self.colours.secondary),
        ):
            painter.setFont(font)
            painter.setPen(theme.colour(ink))
            room = int(self.paper.width - margin - x)
            text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
            painter.drawText(QPointF(x, 42 * scale), text)
            x += painter.fontMetrics().horizontalAdvance(text) + 16 * scale


def heading(model: Model) -> tuple[str, str]:
    """A title, and a line on what is shown."""
    run = model.run
    words = tr("{count:,} different words", count=len(run.embedding.words)) if run.embedding else ""
    if run.imported:
        return model.title, words
    subset = run.recipe.subset.title if run.recipe.subset else ""
    method = tr(choices("method")[run.settings.method])
    return model.name or run.recipe.source.name, " · ".join(filter(None, [subset, words, method]))


def map_part(scene: Scene, camera: Camera | None, colours: theme.Theme) -> Draw:
    return lambda painter, width, height, size: MapPainter(colours, size).paint(
        painter, scene, Viewport.of(scene, camera, width, height, size)
    )


def heatmap_part(
    grid: Grid, window: Window | None, marked: list[tuple[int, int]], colours: theme.Theme
) -> Draw:
    def draw(painter: QPainter, width: float, height: float, size: float) -> None:
        scaled = window._replace(cell=window.cell * size) if window else None
        frame = HeatmapFrame(grid, scaled, width, height, size)
        paint_heatmap(painter, frame, [frame.tile(2)], colours, marked)

    return draw


def in_studio(work: Callable[[], T], fraction: float = 0.5) -> Steps[T]:
    working = _studio.submit(work)
    while not wait([working], timeout=0.03).done:
        yield Progress(fraction)
    return working.result()


def as_image(picture: Picture) -> QImage:
    paper = picture.paper
    image = QImage(
        round(paper.width * paper.density), round(paper.height * paper.density), QImage.Format.Format_RGB32
    )
    with QPainter(image) as painter:
        painter.scale(paper.density, paper.density)
        picture.paint(painter)
    return image


def for_pillow(image: QImage) -> Any:
    """Pillow's encoders let the window's thread run meanwhile, which Qt's do not."""
    from PIL import Image

    return Image.frombytes("RGB", (image.width(), image.height()), image.constBits(), "raw", "BGRX")


def _as_png(picture: Picture) -> bytes:
    encoded, dpi = io.BytesIO(), _DPI * picture.paper.density
    for_pillow(as_image(picture)).save(encoded, "png", dpi=(dpi, dpi), compress_level=4)
    return encoded.getvalue()


def _as_svg(picture: Picture) -> bytes:
    from PySide6.QtSvg import QSvgGenerator

    buffer, paper = QBuffer(), picture.paper
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # The default, SVG Tiny, cannot clip.
    svg.setOutputDevice(buffer)
    svg.setResolution(_DPI)
    svg.setSize(QSize(paper.width, paper.height))
    svg.setViewBox(QRectF(0, 0, paper.width, paper.height))
    svg.setTitle(picture.title)
    svg.setDescription(picture.subtitle)
    with QPainter(svg) as painter:
        picture.paint(painter)
    text = bytes(buffer.data().data()).translate(
        None, bytes({*range(32)} - {9, 10, 13})
    )  # XML forbids these.
    # Another computer may lack this one's font, and would fall back on a serif.
    family = escape(f"'{QFontInfo(theme.font(theme.TEXT)).family()}', sans-serif", quote=False)
    return re.sub(rb'(?<= font-family=")[^"<]*(?=")', lambda _: family.encode(), text)


def _as_pdf(picture: Picture) -> bytes:
    buffer, paper = QBuffer(), picture.paper
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    pdf = QPdfWriter(buffer)
    pdf.setResolution(_DPI)
    inches = QSizeF(paper.width / _DPI, paper.height / _DPI)
    pdf.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
    pdf.setPageMargins(QMarginsF())
    pdf.setTitle(picture.title)
    pdf.setCreator("Embedding Explorer")
    with QPainter(pdf) as painter:
        picture.paint(painter)
    return bytes(buffer.data().data())


FORMATS: dict[str, Callable[[Picture], bytes]] = {".png": _as_png, ".svg": _as_svg, ".pdf": _as_pdf}


def write_picture(path: Path, picture: Picture, suffix: str) -> Steps[None]:
    encoded = yield from in_studio(lambda: FORMATS[suffix](picture))
    with atomic_write(path) as file:
        file.write(encoded)
