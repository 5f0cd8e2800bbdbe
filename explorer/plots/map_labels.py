"""Chooses the map's labels: the selection first, then region names, then as many words as have room."""

import time
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QFont

from explorer.core.arrays import Floats
from explorer.plots import kernels, lettering, theme
from explorer.plots.lettering import Lettering, Style
from explorer.plots.viewport import Viewport
from explorer.workspace.scene import Scene

_BESIDE = [(0, -1, 0, 0), (1, 0, 0, 0), (0, 1, 0, 0), (-1, 0, 0, 0)]
_FURTHER = [
    (across, down, across * ring * 0.9, down * ring)
    for ring in (0.3, 1.2, 2.3, 3.4, 4.5)
    for across, down in ((1, -1), (-1, 1), (-1, -1), (1, 1), (0, -1), (0, 1), (1, 0), (-1, 0))
]
_WORD_SPOTS = np.array(_BESIDE + _FURTHER, float)
_NAME_SPOTS = np.array(
    [(0, 0, x, y) for x in (0, 1.2, -1.2, 2.4, -2.4) for y in (0, -0.6, 0.6, -1.2, 1.2)], float
)
_FEW = 40  # With so few words, no label may cover a dot.
_DISTRICTS_FROM, _NAMES_UNTIL = 2.1, 7.0  # zoom


class Label(NamedTuple):
    word: int
    """-1 for a region's name."""
    text: str
    style: Style
    box: tuple[float, float, float, float]
    """Left, top, right, bottom."""
    is_far: bool
    """It needs a line to its dot."""
    is_faded: bool


class Labeller:
    def __init__(self, colours: theme.Theme, size: float) -> None:
        self.lettering = Lettering()
        self.is_complete = True
        """False when the last call ran out of time before it had measured every candidate."""
        self._colours, self._size = colours, size
        self._held: dict[int, int] = {}

    def forget(self) -> None:
        """Labels keep their spots from frame to frame, so that none flickers, until this is called."""
        self._held = {}

    def style(self, pixels: float, weight: QFont.Weight, ink: str) -> Style:
        return Style(round(pixels * self._size), weight, ink, self._colours.canvas)

    def choose(
        self, scene: Scene, points: Floats, view: Viewport, dot: float, blocked: Floats, deadline: float
    ) -> list[Label]:
        colours, size = self._colours, self._size
        extent = (float(view.width), float(view.height))
        candidates, in_view = kernels.in_view(points, scene.label_order, view.affine, *extent, 44.0 * size)
        crowding = in_view * size**2 / (view.width * view.height / 4000)  # about 1 when all could just fit
        self.is_complete = True
        labels: list[Label] = []
        held, self._held = self._held, {}
        selected: set[int] = set()  # the keys of the selected region's names

        def place(
            words: list[int], texts: list[str], styles: list[Style], at: Floats, spots: Floats, *how: float
        ) -> None:
            widths = []
            for text, style in zip(texts, styles, strict=True):
                widths.append(
                    self.lettering.width(text, style, False) or self._measure(text, style, deadline)
                )
            wishes = np.zeros((len(texts), 8))
            wishes[:, :2], wishes[:, 2], wishes[:, 4:7] = view.to_pixels(at), widths, how
            wishes[:, 3] = lettering.height(styles[0])
            wishes[:, 7] = [held.get(word, -1) for word in words]
            wishes[wishes[:, 2] == 0, 6:] = (0, -1)
            taken = np.array([*blocked, *(label.box for label in labels)], float).reshape(-1, 4)
            chosen, boxes = kernels.place_labels(wishes, spots, taken, *extent)
            for place in np.flatnonzero(chosen >= 0).tolist():
                word, spot = words[place], int(chosen[place])
                self._held[word] = spot
                faded = scene.lit is not None and not (scene.lit[word] if word >= 0 else word in selected)
                far = word >= 0 and spot >= len(_BESIDE)
                labels.append(
                    Label(max(word, -1), texts[place], styles[place], tuple(boxes[place]), far, faded)
                )

        def place_words(words: list[int], style: Style, *how: float) -> None:
            if words:
                texts = [_legible(scene.embedding.words[word]) for word in words]
                place(words, texts, [style] * len(words), points[words], _WORD_SPOTS, *how)

        visible = self._visible(list(dict.fromkeys(scene.featured)), points, view)
        ringed = [word for word in visible if word in scene.ringed]
        ring = dot + 5 * size
        rings = view.to_pixels(points[ringed])
        blocked = np.concatenate([blocked, np.hstack([rings - ring + 3, rings + ring - 3])])
        if len(scene.label_order) <= _FEW:
            dots = view.to_pixels(points[scene.label_order])
            blocked = np.concatenate([blocked, np.hstack([dots - dot / 3, dots + dot / 3])])
        strong = self.style(theme.MAP_FEATURED + 2, QFont.Weight.Bold, colours.text)
        place_words(ringed, strong, ring + 1, 0, len(_WORD_SPOTS))
        featured = self.style(theme.MAP_FEATURED, QFont.Weight.DemiBold, colours.text)
        place_words([word for word in visible if word not in ringed], featured, dot, 1, len(_WORD_SPOTS))

        if beyond := [(start, end) for start, end in scene.links if start in visible and end not in visible]:
            words = [end for _, end in beyond]
            exits = _exits(points[[start for start, _ in beyond]], points[words], view, 14 * size)
            texts = [scene.embedding.words[word] for word in words]
            place(words, texts, [featured] * len(words), exits, _WORD_SPOTS, 3, 1, len(_WORD_SPOTS))

        zoom = view.camera.zoom
        if scene.places and zoom < _NAMES_UNTIL and crowding > 0.35:
            level = int(zoom >= _DISTRICTS_FROM)
            centres = np.array([(place.x, place.y) for place in scene.places[level]]).reshape(-1, 2)
            if numbers := self._visible(list(range(len(centres))), centres, view):
                named = [scene.places[level][number] for number in numbers]
                inks = [(*colours.inks, colours.text)[place.colour] for place in named]
                styles = [self.style(theme.MAP_REGION, QFont.Weight.Bold, ink) for ink in inks]
                keys = [-1 - level - 2 * number for number in numbers]
                selected.update(key for key, each in zip(keys, named, strict=True) if each.is_selected)
                place(
                    keys,
                    [p.name for p in named],
                    styles,
                    centres[numbers],
                    _NAME_SPOTS,
                    0,
                    2 * size,
                    len(_NAME_SPOTS),
                )

        said = (
            {part for label in labels if label.word < 0 for part in label.text.split(" · ")}
            if crowding > 3
            else ()
        )
        still_there = [word for word in held if 0 <= word < len(points) and word not in self._held]
        others = dict.fromkeys(self._visible(still_there, points, view) + candidates.tolist())
        words = [
            word for word in others if word not in self._held and scene.embedding.words[word] not in said
        ]
        sparse = crowding < 0.35
        plain = self.style(theme.MAP_LABEL + 2 * sparse, QFont.Weight.Normal, colours.text)
        room = float(np.clip(2.2 * np.log2(max(crowding, 1e-3)) - 1, 0, 7)) * size
        place_words(words, plain, dot * 0.8, room, len(_WORD_SPOTS) if sparse else 4 if crowding < 6 else 1)
        return labels

    def _measure(self, text: str, style: Style, deadline: float) -> float:
        self.is_complete = self.is_complete and time.monotonic() < deadline
        return self.lettering.width(text, style, self.is_complete) or 0

    @staticmethod
    def _visible(words: list[int], points: Floats, view: Viewport) -> list[int]:
        at = view.to_pixels(points[words])
        inside = ((at >= 0) & (at < (view.width, view.height))).all(axis=1)
        return [words[place] for place in np.flatnonzero(inside)]


def _legible(word: str) -> str:
    """A lone full stop would pass for a speck."""
    return f"“{word}”" if word in (".", ",", "'", ":", ";", "-") else word


def _exits(starts: Floats, ends: Floats, view: Viewport, inset: float) -> Floats:
    """Where lines leave the view, which is where a neighbour beyond its edge is named."""
    start, step = view.to_pixels(starts), view.to_pixels(ends) - view.to_pixels(starts)
    edges = np.where(step > 0, (view.width - inset, view.height - inset), inset)
    share = (np.abs(edges - start) / np.maximum(np.abs(step), 1e-9)).min(axis=1, keepdims=True)
    return starts + share * (ends - starts)
