"""Between map units and pixels."""

from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats
from explorer.workspace.scene import Scene
from explorer.workspace.state import Camera

_MOST_STRETCH = 1.75  # A layout is round and a screen is wide. Distance on a t-SNE map has no unit to spoil.


@dataclass(frozen=True)
class Viewport:
    width: float
    height: float
    scale_x: float
    scale_y: float
    """Negative, since pixels count downwards."""
    camera: Camera

    @classmethod
    def of(
        cls, scene: Scene, camera: Camera | None, width: float, height: float, size: float = 1
    ) -> "Viewport":
        left, bottom, right, top = scene.bounds
        margin_x, margin_y = (56, 44) if scene.axes else (28, 16)
        fit_x = max(width - 2 * margin_x * size, 10) / (right - left)
        fit_y = max(height - 2 * margin_y * size, 10) / (top - bottom)
        if scene.kind in ("clusters", "film", "sum"):
            fit_x, fit_y = min(fit_x, fit_y * _MOST_STRETCH), min(fit_y, fit_x * _MOST_STRETCH)
        camera = camera or Camera((left + right) / 2, (bottom + top) / 2, 1)
        return cls(width, height, fit_x * camera.zoom, -fit_y * camera.zoom, camera)

    @property
    def affine(self) -> tuple[float, float, float, float]:
        """Scale across, scale up, and the pixel at which the origin lies."""
        origin_x = self.width / 2 - self.camera.x * self.scale_x
        return (self.scale_x, self.scale_y, origin_x, self.height / 2 - self.camera.y * self.scale_y)

    def to_pixels(self, points: Floats) -> Floats:
        return points * np.array(self.affine[:2]) + self.affine[2:]

    def to_map(self, pixels: Floats) -> Floats:
        return (pixels - self.affine[2:]) / np.array(self.affine[:2])
