"""Every colour, size and spacing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtGui import QColor, QFont, QGuiApplication

from explorer.core.arrays import Ints

GAP = 8
RADIUS = 7
ROW = 26
TEXT, SMALL, HEADING, TITLE, DISPLAY = 13, 12, 15, 20, 30
MAP_LABEL, MAP_FEATURED, MAP_REGION = 12, 14, 14
SIDEBAR, PANEL = 236, 272


@dataclass(frozen=True)
class Theme:
    name: str
    canvas: str
    panel: str
    sunken: str
    text: str
    secondary: str
    hairline: str
    outline: str
    accent: str
    on_accent: str
    accent_soft: str
    danger: str
    danger_soft: str
    neutral_dot: str
    palette: tuple[str, ...]
    """For regions and classes. Hue and lightness both vary, for readers who do not see every hue."""
    inks: tuple[str, ...]
    """The palette at a contrast that text needs."""
    ramp_stops: tuple[tuple[float, float, float], ...]
    """OKLCh, evenly spaced in lightness, from “little” to “much”."""

    @cached_property
    def ramp(self) -> Ints:
        return _gradient(self.ramp_stops, 256)

    @cached_property
    def two_sided_ramp(self) -> Ints:
        """Orange for below zero, blue for above."""
        (middle, _, _), (end, _, _) = self.ramp_stops[0], self.ramp_stops[-2]
        arms = [_gradient(((middle, 0, hue), (end, 0.13, hue)), 128) for hue in (50, 260)]
        return np.concatenate([arms[0][::-1], arms[1]])


LIGHT = Theme(
    "light",
    canvas="#FBFAF7",
    panel="#FFFFFF",
    sunken="#F2F1EC",
    text="#1F2430",
    secondary="#5B6270",
    hairline="#E4E2DC",
    outline="#CFCDC6",
    accent="#3B5BDB",
    on_accent="#FFFFFF",
    accent_soft="#E9EDFC",
    danger="#B3261E",
    danger_soft="#FCEDEB",
    neutral_dot="#7C88A8",
    palette=(
        "#3D6FD8",
        "#EE9A1C",
        "#12A08B",
        "#DD5A8E",
        "#8A62D4",
        "#E0603A",
        "#7FA62A",
        "#35AEDC",
        "#A8804F",
    ),
    inks=("#2850AE", "#8F5600", "#076B5D", "#A82B5E", "#6238B0", "#AB3814", "#4B660C", "#0B6688", "#745228"),
    ramp_stops=(
        (0.965, 0.02, 110),
        (0.81, 0.10, 165),
        (0.65, 0.11, 215),
        (0.49, 0.15, 258),
        (0.33, 0.13, 292),
    ),
)
DARK = Theme(
    "dark",
    canvas="#14171E",
    panel="#1B1F28",
    sunken="#262B36",
    text="#E9EBF0",
    secondary="#A5ACBB",
    hairline="#2C313D",
    outline="#434A5A",
    accent="#8CA4FF",
    on_accent="#10131A",
    accent_soft="#252E4D",
    danger="#FF9D94",
    danger_soft="#3A2123",
    neutral_dot="#8995B5",
    palette=(
        "#5F8DF0",
        "#F2AB3C",
        "#2DBFA8",
        "#EE7BA8",
        "#A583EA",
        "#F07C58",
        "#9CC244",
        "#55C3EC",
        "#C49E6C",
    ),
    inks=("#9DB9FA", "#F8CB80", "#76DCCB", "#F7AAC8", "#C9B3F7", "#F9AE95", "#C2DE82", "#9BDCF5", "#E0C49E"),
    ramp_stops=(
        (0.25, 0.03, 275),
        (0.42, 0.12, 268),
        (0.59, 0.11, 225),
        (0.76, 0.13, 170),
        (0.93, 0.14, 108),
    ),
)

_current = LIGHT


def current() -> Theme:
    return _current


def use(theme: Theme) -> None:
    global _current
    _current = theme


def font(pixels: float, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    """The system's interface font."""
    chosen = QFont(QGuiApplication.font())
    chosen.setPixelSize(round(pixels))
    chosen.setWeight(weight)
    return chosen


def colour(name: str | int, opacity: float = 1) -> QColor:
    made = QColor(name)
    made.setAlphaF(opacity)
    return made


def _gradient(stops: tuple[tuple[float, float, float], ...], steps: int) -> Ints:
    """Opaque 0xAARRGGBB values, evenly spaced in Ottosson's OKLab and so evenly spaced to the eye."""
    along, known = np.linspace(0, 1, steps), np.linspace(0, 1, len(stops))
    lightness, chroma, hue = (np.interp(along, known, values) for values in zip(*stops, strict=True))
    lab = np.stack([lightness, chroma * np.cos(np.radians(hue)), chroma * np.sin(np.radians(hue))])
    cones = (np.array([[1, 0.3963, 0.2158], [1, -0.1056, -0.0639], [1, -0.0895, -1.2915]]) @ lab) ** 3
    to_rgb = np.array([[4.0767, -3.3077, 0.2310], [-1.2684, 2.6098, -0.3413], [-0.0042, -0.7034, 1.7076]])
    linear = np.clip(to_rgb @ cones, 0, 1)
    encoded = np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)
    red, green, blue = np.rint(255 * encoded).astype(np.uint32)
    return (0xFF000000 | red << 16 | green << 8 | blue).astype(np.uint32)
