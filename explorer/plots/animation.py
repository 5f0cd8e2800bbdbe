"""The training film as an animated GIF or WebP."""

import io
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QPainter

from explorer.core.language import tr
from explorer.core.progress import Progress, Steps
from explorer.pipeline.recipe import needed
from explorer.plots import pictures, theme
from explorer.plots.map_painter import MapPainter
from explorer.plots.viewport import Viewport
from explorer.storage.atomic import atomic_write
from explorer.workspace.scene import Request, Scene, compose
from explorer.workspace.state import Focus, MapView

_PAPER = pictures.Paper(960, 540, 1, 1, 44)
_FIRST, _EACH, _LAST = 600, 80, 2500  # milliseconds
SUFFIXES = (".gif", ".webp")


def write_film(path: Path, request: Request, title: str, colours: theme.Theme, suffix: str) -> Steps[None]:
    frames, view = needed(request.run.film).frames, request.view
    request = replace(
        request,
        view=MapView("clusters", colour_by=view.colour_by, pinned=view.pinned, hidden=view.hidden),
        focus=request.focus if request.focus.kind in ("word", "pair") else Focus(),
        moment=None,
    )
    map_painter = MapPainter(colours, _PAPER.size)  # One for all frames, so that labels hold their spots.

    def draw(scene: Scene, painter: QPainter, width: float, height: float, size: float) -> None:
        map_painter.paint(painter, scene, Viewport.of(scene, None, width, height, size))

    def still(number: int) -> Any:
        scene = compose(replace(request, frames=frames[: number + 1]))
        moment = tr(
            "pass {done:.1f} of {total:,}", done=frames[number].epoch, total=request.run.settings.epochs
        )
        parts = [(_PAPER.content, partial(draw, scene))]
        return pictures.for_pillow(pictures.as_image(pictures.Picture(_PAPER, parts, colours, title, moment)))

    stills = []
    for number in range(len(frames)):
        stills.append((yield from pictures.in_studio(partial(still, number), 0.7 * number / len(frames))))
        yield Progress(0.7 * (number + 1) / len(frames))
    encoded = yield from pictures.in_studio(partial(_encoded, stills, suffix), 0.85)
    with atomic_write(path) as file:
        file.write(encoded)


def _encoded(stills: list[Any], suffix: str) -> bytes:
    from PIL import Image

    options: dict[str, Any] = {"quality": 80, "method": 1}
    if suffix == ".gif":
        # One palette for the whole film, or the background and the dots would shimmer.
        palette = stills[-1].quantize(255, Image.Quantize.FASTOCTREE)
        stills = [still.quantize(palette=palette, dither=Image.Dither.NONE) for still in stills]
        options = {"optimize": False}
    durations = [_FIRST, *[_EACH] * (len(stills) - 2), _LAST][-len(stills) :]
    encoded = io.BytesIO()
    stills[0].save(
        encoded, suffix[1:], save_all=True, append_images=stills[1:], duration=durations, loop=0, **options
    )
    return encoded.getvalue()
