"""The map as one HTML file that needs no network. It holds words and their neighbours, and no sentence."""

import json
from dataclasses import replace
from html import escape
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from explorer.analysis.neighbours import nearest_of_each
from explorer.core.arrays import Floats, Ints
from explorer.core.embedding import unit_rows
from explorer.core.language import language, tr
from explorer.core.parallel import spans
from explorer.core.places import RESOURCES
from explorer.core.progress import Progress, Steps, part
from explorer.plots import theme
from explorer.storage.atomic import atomic_write
from explorer.workspace.scene import NEIGHBOURS, Request, Scene, compose
from explorer.workspace.state import Focus, MapView

MOST_WORDS = 20_000


def write_web_map(path: Path, request: Request, title: str, subtitle: str) -> Steps[None]:
    view = MapView("clusters", pinned=request.view.pinned, hidden=request.view.hidden)
    scene = compose(replace(request, view=view, focus=Focus(), frames=(), moment=None))
    commonest = np.sort(scene.label_order)[:MOST_WORDS]
    in_order = scene.label_order[np.isin(scene.label_order, commonest)]
    shown = np.array(list(dict.fromkeys([*scene.pinned, *in_order.tolist()])), np.int64)
    units = unit_rows(scene.embedding.vectors[shown])
    top = max(min(NEIGHBOURS, len(shown) - 1), 0)
    nearest, cosines = yield from part(nearest_of_each(units, units, max(top, 1)), 0, 0.8)
    rows = []
    for start, stop in spans(len(shown), 2000):
        piece = slice(start, stop)
        rows.append(_as_script(_rows(scene, shown[piece], nearest[piece, :top], cosines[piece, :top]))[1:-1])
        yield Progress(0.8 + 0.2 * stop / len(shown))

    note = tr("Words used in similar ways lie close together. Drag, scroll, and click a word.")
    if len(commonest) < len(scene.label_order):
        note += " " + tr("This page holds the {count:,} commonest words.", count=len(commonest))
    texts = {
        "title": title,
        "subtitle": subtitle,
        "note": note,
        "search": tr("Find a word"),
        "nearest": tr("Nearest words"),
        "unknown": tr("That word is not on this map."),
        "zoom_in": tr("Zoom in"),
        "zoom_out": tr("Zoom out"),
        "whole": tr("See the whole map"),
        "map": tr("Word map"),
        "language": language(),
    }
    folder = RESOURCES / "web_map"
    page = Template((folder / "page.html").read_text("utf-8")).substitute(
        {name: escape(text) for name, text in texts.items()},
        light=_as_css(theme.LIGHT),
        dark=_as_css(theme.DARK),
        words=f"[{','.join(rows)}]",
        land=_as_script(_land(scene)),
        script=(folder / "map.js").read_text("utf-8"),
    )
    with atomic_write(path) as file:
        file.write(page.encode("utf-8", "replace"))


def _rounded(values: Any, digits: int) -> Any:
    return np.round(np.asarray(values, np.float64), digits).tolist()


def _rows(scene: Scene, numbers: Ints, nearest: Ints, cosines: Floats) -> list[Any]:
    """Word, x, y, size, colour, neighbours, and their cosines in hundredths."""
    words = [scene.embedding.words[number] for number in numbers.tolist()]
    hundredths = np.rint(100 * cosines).astype(int).tolist()
    places, sizes = _rounded(scene.points[numbers].T, 4), _rounded(scene.sizes[numbers], 2)
    return list(
        zip(words, *places, sizes, scene.colours[numbers].tolist(), nearest.tolist(), hundredths, strict=True)
    )


def _land(scene: Scene) -> dict[str, Any]:
    return {
        "bounds": scene.bounds,
        "pinned": len(scene.pinned),
        "shapes": [(colour, [_rounded(line, 3) for line in lines]) for colour, lines in scene.shapes],
        "places": [
            [(each.name, *_rounded(each[1:3], 3), each.colour) for each in level] for level in scene.places
        ],
    }


def _as_script(value: Any) -> str:
    """JSON without “<”, so that no word can end the script element."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _as_css(colours: theme.Theme) -> str:
    plain = {name: value for name, value in vars(colours).items() if str(value).startswith("#")}
    lists = {"palette": (*colours.palette, colours.neutral_dot), "inks": (*colours.inks, colours.text)}
    values = plain | {name: " ".join(inks) for name, inks in lists.items()}
    return "".join(f"--{name}:{value};" for name, value in values.items())
