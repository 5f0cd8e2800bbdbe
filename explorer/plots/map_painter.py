"""Paints a map scene, on the screen or into a picture."""

import time

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QImage, QPainter, QPainterPath, QPen, QTransform

from explorer.core.arrays import Floats, Ints
from explorer.plots import guides, kernels, lettering, theme
from explorer.plots.map_labels import Label, Labeller
from explorer.plots.viewport import Viewport
from explorer.workspace.scene import Scene

_VECTOR_DOTS = 30_000  # a picture with more holds them as an image
_FRAME_BUDGET = 0.008  # seconds for making new labels; the rest follow in the next frames
_RAMP_FROM = 48  # the palest steps would vanish as dots


class MapPainter:
    def __init__(self, colours: theme.Theme, size: float = 1) -> None:
        self.colours, self.size = colours, size
        self.labeller = Labeller(colours, size)
        self.labels: list[Label] = []
        self.is_complete = True
        self.keep_clear: list[guides.Box] = []
        """Where controls lie over the map."""
        self._prepared: Scene | None = None
        self._paths: dict[int, tuple[object, QPainterPath]] = {}
        self._pixels: Ints = np.zeros((0, 0), np.uint32)

    def paint(
        self,
        painter: QPainter,
        scene: Scene,
        view: Viewport,
        points: Floats | None = None,
        live: bool = False,
    ) -> None:
        """`points` stands in for the scene's while they glide. `live` trades real text for speed."""
        moving = points is not None
        points = scene.points if points is None else points
        self._prepare(scene)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        # At 150% scaling an edge falls between pixels, and would leave a dark line.
        painter.fillRect(QRectF(-1, -1, view.width + 2, view.height + 2), theme.colour(self.colours.canvas))
        if not moving:
            self._draw_regions(painter, scene, view)
        if scene.axes:
            guides.draw_axis_lines(painter, view, self.colours)
        radii = self._radii(scene, view)
        if (
            painter.paintEngine().type() == painter.paintEngine().Type.Raster
            or len(scene.label_order) > _VECTOR_DOTS
        ):
            self._stamp_dots(painter, scene, points, view, radii)
        else:
            self._draw_dots(painter, points, view, self._dot_order[::-1], radii, scene.sizes)
        dot = radii[0] + 0.35 * radii[1]
        self._draw_marks(painter, scene, points, view, dot)
        tips, reach = (view.to_pixels(arrow[1]) for arrow in scene.arrows), 8 * self.size
        heads = [(*(tip - reach), *(tip + reach)) for tip in tips]
        boxes = [*self.keep_clear, *heads, *self._draw_guides(painter, scene, view)]
        blocked = np.array(boxes, float).reshape(-1, 4)
        deadline = time.monotonic() + (_FRAME_BUDGET if live else np.inf)
        self.labels = self.labeller.choose(scene, points, view, dot + 1, blocked, deadline)
        self._draw_labels(painter, points, view, live)

    def draw_hover(self, painter: QPainter, text: str, at: Floats, view: Viewport) -> None:
        style = self.labeller.style(theme.MAP_FEATURED, QFont.Weight.DemiBold, self.colours.canvas)
        width, height = (self.labeller.lettering.width(text, style) or 0) + 14, lettering.height(style) + 8
        x, y = at.tolist()
        self._ring(painter, x, y, 7 * self.size, self.colours.text, 1.5)
        top = y - height - 12 * self.size if y > height + 16 * self.size else y + 12 * self.size
        box = QRectF(min(max(x - width / 2, 2), view.width - width - 2), top, width, height)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(self.colours.text))
        painter.drawRoundedRect(box, theme.RADIUS, theme.RADIUS)
        lettering.write(painter, box.left() + 7, box.top() + 4, text, style._replace(halo=self.colours.text))

    def _prepare(self, scene: Scene) -> None:
        if scene is self._prepared:
            return
        colours = self.colours
        if scene.ramp:
            table = colours.ramp[np.linspace(_RAMP_FROM, 255, 256).astype(int)]
        else:
            table = np.array(
                [theme.colour(ink).rgb() for ink in (*colours.palette, colours.neutral_dot)], np.uint32
            )
        shown = len(scene.label_order)
        opacity = np.uint32(np.interp(np.log10(shown + 1), [2, 4, 5.6], [215, 135, 60]))
        opacities = (
            opacity if scene.lit is None else np.where(scene.lit, np.uint32(245), opacity // np.uint32(3))
        )
        self._inks = table[scene.colours] & np.uint32(0xFFFFFF) | opacities << np.uint32(24)
        self._dot_order = np.flatnonzero(~np.isnan(scene.points[:, 0]))
        self._paths = {
            id(lines): self._paths.get(id(lines)) or (lines, _path(lines)) for _, lines in scene.shapes
        }
        self._prepared = scene

    def _radii(self, scene: Scene, view: Viewport) -> tuple[float, float]:
        """The rarest word's, and how much the commonest adds. Dots grow as they get more room."""
        room = (
            view.width * view.height * view.camera.zoom**1.3 / max(len(scene.label_order), 1) / self.size**2
        )
        least = float(np.clip(0.46 * room**0.26, 0.55, 4.0)) * self.size
        return least, min(2.4 * least, 5.0 * self.size)

    def _draw_regions(self, painter: QPainter, scene: Scene, view: Viewport) -> None:
        strength = np.interp(view.camera.zoom, [3, 14], [1, 0]) * (1 if scene.lit is None else 0.55)
        if strength <= 0:
            return
        scale_x, scale_y, x, y = view.affine
        painter.save()
        painter.setTransform(QTransform(scale_x, 0, 0, scale_y, x, y), combine=True)
        for colour, lines in scene.shapes:
            ink = (*self.colours.palette, self.colours.neutral_dot)[colour]
            painter.fillPath(self._paths[id(lines)][1], theme.colour(ink, 0.14 * strength))
        painter.restore()

    def _stamp_dots(
        self, painter: QPainter, scene: Scene, points: Floats, view: Viewport, radii: tuple[float, float]
    ) -> None:
        ratio = max(painter.deviceTransform().m11(), 1.0)
        shape = (round(view.height * ratio), round(view.width * ratio))
        if self._pixels.shape != shape:
            self._pixels = np.empty(shape, np.uint32)
        self._pixels.fill(0)
        a, b, c, d = (ratio * value for value in view.affine)
        scaled = (ratio * radii[0], ratio * radii[1])
        kernels.draw_dots(
            self._pixels, points, self._dot_order, (a, b, c, d), scene.sizes, scaled, self._inks
        )
        image = QImage(self._pixels.data, shape[1], shape[0], QImage.Format.Format_ARGB32_Premultiplied)
        painter.drawImage(QRectF(0, 0, shape[1] / ratio, shape[0] / ratio), image)

    def _draw_dots(
        self,
        painter: QPainter,
        points: Floats,
        view: Viewport,
        words: Ints,
        radii: tuple[float, float],
        sizes: Floats,
    ) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        words = words[np.argsort(self._inks[words], kind="stable")]  # few changes of brush make a small file
        brush = None
        for (x, y), ink, size in zip(
            view.to_pixels(points[words]).tolist(),
            self._inks[words].tolist(),
            sizes[words].tolist(),
            strict=True,
        ):
            if -10 < x < view.width + 10 and -10 < y < view.height + 10:
                if ink != brush:
                    painter.setBrush(theme.colour(ink, (ink >> 24) / 255))
                    brush = ink
                radius = radii[0] + radii[1] * size**2
                painter.drawEllipse(QPointF(x, y), radius, radius)

    def _draw_marks(
        self, painter: QPainter, scene: Scene, points: Floats, view: Viewport, dot: float
    ) -> None:
        colours, size = self.colours, self.size
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for trail in scene.trails:
            painter.setPen(QPen(theme.colour(colours.accent, 0.55), 1.6 * size, j=Qt.PenJoinStyle.RoundJoin))
            painter.drawPolyline(guides.polygon(view.to_pixels(trail[~np.isnan(trail[:, 0])])))
        painter.setPen(QPen(theme.colour(colours.accent, 0.6), 1.3 * size))
        for ends in scene.links:
            painter.drawLine(QLineF(*view.to_pixels(points[list(ends)]).ravel()))
        arrows = [view.to_pixels(arrow) for arrow in scene.arrows]
        if len(arrows) == 2 and not np.allclose(arrows[0][1], arrows[1][0]):
            painter.setPen(QPen(theme.colour(colours.secondary, 0.6), 1.2 * size, Qt.PenStyle.DashLine))
            painter.drawLines([QLineF(*arrows[0][end], *arrows[1][end]) for end in (0, 1)])
            if len(scene.ringed) > 3:  # from where the step ends to the word that is nearest
                painter.setPen(QPen(theme.colour(colours.accent), 1.6 * size, Qt.PenStyle.DotLine))
                painter.drawLine(QLineF(*arrows[1][1], *view.to_pixels(points[scene.ringed[-1]])))
        for arrow in arrows:
            guides.draw_arrow(painter, arrow, QPen(theme.colour(colours.accent), 2.2 * size), dot + 7 * size)
        if scene.featured:
            self._draw_dots(
                painter, points, view, np.array(scene.featured), (max(dot, 3.2 * size), 0), scene.sizes
            )
        for words, ink, gap in ((scene.pinned, colours.text, 2.5), (scene.ringed, colours.accent, 5)):
            for x, y in view.to_pixels(points[list(words)]).tolist():
                self._ring(painter, x, y, max(dot, 3 * size) + gap * size, ink, 0.5 + gap / 3)

    def _ring(self, painter: QPainter, x: float, y: float, radius: float, ink: str, width: float) -> None:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(theme.colour(ink), width * self.size))
        painter.drawEllipse(QPointF(x, y), radius, radius)

    def _draw_guides(self, painter: QPainter, scene: Scene, view: Viewport) -> list[guides.Box]:
        boxes = []
        for text, style, box in (
            guides.axis_titles(scene.axes, view, self.colours, self.size) if scene.axes else ()
        ):
            lettering.write(painter, box[0], box[1], text, style)
            boxes.append(box)
        x, y = (56 if scene.axes else 16) * self.size, view.height - (32 if scene.axes else 8) * self.size
        if scene.ramp:
            ramp = self.colours.ramp[_RAMP_FROM:]
            boxes.append(guides.draw_ramp_key(painter, x, y, scene.ramp, ramp, self.colours, self.size))
        elif scene.key:
            boxes.append(guides.draw_colour_key(painter, x, y, scene.key, self.colours, self.size))
        return boxes

    def _draw_labels(self, painter: QPainter, points: Floats, view: Viewport, live: bool) -> None:
        painter.setPen(QPen(theme.colour(self.colours.secondary, 0.5), 0.8))
        for label in self.labels:
            if label.is_far and not label.is_faded:
                at = view.to_pixels(points[label.word])
                painter.drawLine(QLineF(*at, *np.clip(at, label.box[:2], label.box[2:])))
        self.is_complete = self.labeller.is_complete
        ratio, deadline = painter.deviceTransform().m11(), time.monotonic() + _FRAME_BUDGET
        for faded in (True, False):
            painter.setOpacity(0.5 if faded else 1)
            for label in self.labels:
                if label.is_faded != faded:
                    continue
                place = (painter, label.box[0], label.box[1], label.text, label.style)
                if live:
                    self.is_complete &= self.labeller.lettering.stamp(
                        *place, ratio, time.monotonic() < deadline
                    )
                else:
                    lettering.write(*place)


def _path(lines: tuple[Floats, ...]) -> QPainterPath:
    path = QPainterPath()
    for line in lines:
        path.addPolygon(guides.polygon(line))
    return path
