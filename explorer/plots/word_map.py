"""The map as a widget: pan, zoom, hover, click and lasso, with points that glide to new places."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QEasingCurve, QEvent, QPoint, QPointF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from explorer.analysis.layout import carried_over
from explorer.analysis.projections import inside_polygon
from explorer.core.arrays import Floats
from explorer.core.language import tr
from explorer.plots import kernels, theme
from explorer.plots.canvas import Canvas
from explorer.plots.map_painter import MapPainter
from explorer.plots.viewport import Viewport
from explorer.workspace.scene import Scene
from explorer.workspace.state import Camera

_GLIDING_FILM = 15_000  # With more words, training needs the time that frames in between would take.
_GLIDING_WORDS = 30_000  # when the vocabulary changes, rarer words just appear


class WordMap(Canvas):
    clicked = Signal(str, bool)
    """The word, or "" for empty ground, and whether Shift or Ctrl was held."""
    lassoed = Signal(list)
    menu_wanted = Signal(str, QPoint)
    camera_moved = Signal(object)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAccessibleName(tr("Word map"))
        self.painter = MapPainter(theme.current())
        self.scene: Scene | None = None
        self.camera: Camera | None = None
        self.lasso_mode = False
        self._hovered = -1
        self._streaming = False
        self._lasso: list[QPointF] = []
        self._glide_from: Floats | None = None
        self._glide = self._animation(lambda _: self.update(), self._arrive)
        self._flight = self._animation(self._fly, self._land)
        self._route: tuple[Camera, Camera, Camera | None] | None = None

    def _animation(self, step: Callable[[float], object], end: Callable[[], object]) -> QVariantAnimation:
        animation = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        animation.valueChanged.connect(step)
        animation.finished.connect(end)
        return animation

    @property
    def viewport(self) -> Viewport:
        assert self.scene is not None
        return Viewport.of(self.scene, self.camera, self.width(), self.height(), self.painter.size)

    @property
    def is_still(self) -> bool:
        return self._glide_from is None and self._route is None and self.painter.is_complete

    def set_size(self, size: float) -> None:
        """Scales type and dots, for a projector."""
        self.painter = MapPainter(theme.current(), size)
        self.update()

    def show_scene(self, scene: Scene | None, camera: Camera | None = None, streaming: bool = False) -> None:
        """`streaming` says that another scene follows at once, so the glide is short and even."""
        before, self._hovered = self.scene, -1
        cuts = streaming and scene and scene.kind == "film" and len(scene.points) > _GLIDING_FILM
        moved = before and scene and not cuts and not _same_places(before, scene)
        if before and scene and moved:
            on_screen = self.viewport.to_pixels(self._points_now())
            if before.embedding.words is not scene.embedding.words:
                on_screen = carried_over(
                    scene.embedding.words[:_GLIDING_WORDS], before.embedding, on_screen, np.nan
                )
                self.painter.labeller.forget()
        self.scene = scene
        if self._route is None or moved:
            self._flight.stop()
            self._route, self.camera = None, camera
        if scene and moved:
            start = scene.points.copy()
            earlier = self.viewport.to_map(on_screen)
            np.copyto(start[: len(earlier)], earlier, where=~np.isnan(earlier), casting="same_kind")
            self._glide.stop()
            self._glide_from = start
            self._glide.setDuration(110 if streaming else 550)
            self._glide.setEasingCurve(
                QEasingCurve.Type.Linear if streaming else QEasingCurve.Type.InOutCubic
            )
            self._glide.setCurrentTime(0)
            self._glide.start()
        elif scene is None or cuts:
            self._glide.stop()
            self._glide_from = None
        elif self._glide_from is not None:  # A word may have joined in mid-glide.
            np.copyto(self._glide_from, scene.points, where=np.isnan(self._glide_from))
        if not streaming:
            self.painter.labeller.forget()
        self._streaming = streaming
        self.update()

    def fly_to(self, camera: Camera | None) -> None:
        if self.scene is None:
            return
        home = Viewport.of(self.scene, None, self.width(), self.height()).camera
        self._flight.stop()
        self._route = (self.camera or home, camera or home, camera)
        self._flight.setDuration(600)
        self._flight.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._flight.start()
        self.camera_moved.emit(camera)

    def camera_on(self, words: Sequence[int], centred: bool = False) -> Camera | None:
        """A view that holds these words, close enough for their surroundings to be read.

        `centred` goes closer, to the first word, and gives up on the few that lie furthest from it.
        """
        if self.scene is None:
            return None
        points = self.scene.points[list(words)]
        points = points[~np.isnan(points[:, 0])]
        if not len(points):
            return self.camera
        if centred:
            distances = np.linalg.norm(points - points[0], axis=1)
            points = points[distances <= 1.5 * np.percentile(distances, 70)]
        low, high = np.percentile(points, [2, 98] if len(points) > 50 else [0, 100], axis=0)
        home = Viewport.of(self.scene, None, self.width(), self.height())
        span = np.abs((high - low) * home.affine[:2]) + 1e-6
        closest = np.sqrt(min(len(self.scene.label_order), 30_000) / (150 if centred else 500))
        zoom = float(min(closest, *(0.75 * np.array([self.width(), self.height()]) / span)))
        if zoom <= 1.15:
            return None
        # Near an edge of the map, the view stops short rather than fill with empty ground.
        corners = np.reshape(self.scene.bounds, (2, 2))
        inset = 0.3 * (corners[1] - corners[0]) / zoom
        x, y = np.clip((low + high) / 2, corners[0] + inset, corners[1] - inset).tolist()
        return Camera(x, y, zoom)

    def _fly(self, share: float) -> None:
        if self._route:
            start, end, _ = self._route
            # Far-apart close-ups are joined by a hop, so that the viewer keeps their bearings.
            hop = (
                1
                + np.sin(np.pi * share)
                * np.hypot(end.x - start.x, end.y - start.y)
                * (min(start.zoom, end.zoom) - 1)
                / 4
            )
            zoom = float(start.zoom ** (1 - share) * end.zoom**share / hop)
            self.camera = Camera(
                start.x + share * (end.x - start.x), start.y + share * (end.y - start.y), zoom
            )
            self.update()

    def _land(self) -> None:
        if self._route:
            self.camera, self._route = self._route[2], None
        self.painter.labeller.forget()
        self.update()

    def _arrive(self) -> None:
        self._glide_from = None
        if not self._streaming:
            self.painter.labeller.forget()
        self.update()

    def _points_now(self) -> Floats:
        assert self.scene is not None
        if self._glide_from is None:
            return self.scene.points
        return self._glide_from + np.float32(self._glide.currentValue()) * (
            self.scene.points - self._glide_from
        )

    def _move_camera(self, camera: Camera) -> None:
        self._flight.stop()
        self._route, self.camera, self._hovered = None, camera, -1
        self.camera_moved.emit(camera)
        self.update()

    def pan(self, across: float, down: float) -> None:
        if self.scene:
            view = self.viewport
            x, y = view.to_map(np.array([view.width / 2 - across, view.height / 2 - down])).tolist()
            self._move_camera(Camera(x, y, view.camera.zoom))

    def zoom(self, factor: float, around: QPointF | None = None) -> None:
        if self.scene:
            view = self.viewport
            now = view.camera
            x, y = view.to_map(np.array([around.x(), around.y()])).tolist() if around else (now.x, now.y)
            factor = min(max(now.zoom * factor, 0.4), 2000) / now.zoom
            self.painter.labeller.forget()
            self._move_camera(Camera(x + (now.x - x) / factor, y + (now.y - y) / factor, now.zoom * factor))

    def fit(self) -> None:
        self.fly_to(None)

    def word_at(self, at: QPointF) -> int:
        if self.scene is None:
            return -1
        x, y = at.x(), at.y()
        for label in self.painter.labels:
            left, top, right, bottom = label.box
            if 0 <= label.word < len(self.scene.points) and left <= x <= right and top <= y <= bottom:
                return label.word
        return kernels.closest(self._points_now(), self.scene.label_order, self.viewport.affine, x, y, 10.0)

    def _spelling(self, word: int) -> str:
        return self.scene.embedding.words[word] if self.scene and word >= 0 else ""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.scene is None:
                painter.fillRect(self.rect(), theme.colour(self.painter.colours.canvas))
                return
            view, points = self.viewport, self._points_now()
            self.painter.paint(
                painter, self.scene, view, None if self._glide_from is None else points, live=True
            )
            if self._hovered >= 0:
                self.painter.draw_hover(
                    painter, self._spelling(self._hovered), view.to_pixels(points[self._hovered]), view
                )
            if self._lasso:
                painter.setPen(QPen(theme.colour(self.painter.colours.accent), 1.5, Qt.PenStyle.DashLine))
                painter.setBrush(theme.colour(self.painter.colours.accent, 0.08))
                painter.drawPolygon(QPolygonF(self._lasso))
        if not self.painter.is_complete:
            self.update()

    def hover(self, at: QPointF) -> None:
        word = self.word_at(at)
        resting = Qt.CursorShape.CrossCursor if self.lasso_mode else Qt.CursorShape.ArrowCursor
        self.setCursor(Qt.CursorShape.PointingHandCursor if word >= 0 and not self.lasso_mode else resting)
        if word != self._hovered:
            self._hovered = word
            self.update()

    def drag(self, event: QMouseEvent, start: QPointF) -> None:
        if self._lasso or self.lasso_mode or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._lasso += [start, event.position()][bool(self._lasso) :]
            self.update()
        else:
            super().drag(event, start)

    def drop(self) -> None:
        outline, self._lasso = np.array([(at.x(), at.y()) for at in self._lasso]), []
        if self.scene and len(outline) > 2:
            order = self.scene.label_order
            inside = order[inside_polygon(self.scene.points[order], self.viewport.to_map(outline))]
            self.lassoed.emit([self.scene.embedding.words[word] for word in inside.tolist()])
        self.update()

    def click(self, event: QMouseEvent) -> None:
        adding = bool(
            event.modifiers() & (Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier)
        )
        self.clicked.emit(self._spelling(self.word_at(event.position())), adding)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_wanted.emit(self._spelling(self.word_at(QPointF(event.pos()))), event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.scene:
            middle = (self.width() / 2, self.height() / 2, 1e4)
            word = kernels.closest(self.scene.points, self.scene.label_order, self.viewport.affine, *middle)
            self.clicked.emit(self._spelling(word), False)
        else:
            super().keyPressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = -1
        self.update()


def _same_places(one: Scene, other: Scene) -> bool:
    if one.embedding.words is not other.embedding.words or one.kind != other.kind:
        return False
    return not (np.abs(one.points - other.points) > 0).any()
