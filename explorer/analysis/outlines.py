"""The shape and colour of each region: it owns the ground where its own words are the densest."""

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.progress import Progress, Steps

COLOURS = 9
_GRID = 220


def outlines_and_colours(
    places: Floats, region_of: Ints, count: int
) -> Steps[tuple[tuple[tuple[Floats, ...], ...], Ints]]:
    from contourpy import contour_generator

    blur = float(np.clip(1.15 / len(places) ** 0.35, 0.04, 0.16))  # in map units
    low, high = places.min(axis=0) - 4 * blur, places.max(axis=0) + 4 * blur
    cell = (high - low) / _GRID
    cells = ((places - low) / cell).astype(int)
    densities = np.zeros((count, _GRID, _GRID), np.float32)
    np.add.at(densities, (region_of, cells[:, 1], cells[:, 0]), 1)
    apart = np.subtract.outer(np.arange(_GRID), np.arange(_GRID))
    across, up = (np.exp(-np.minimum((apart * side / blur) ** 2 / 2, 20)).astype(np.float32) for side in cell)
    densities = up @ densities @ across  # a Gaussian blur, in which a lone word peaks at 1
    yield Progress(0.8)
    owner, strongest = densities.argmax(axis=0), densities.max(axis=0)
    runner_up = np.where(np.arange(count)[:, None, None] == owner, 0, densities).max(axis=0)
    shore = max(0.13 * np.median(strongest[cells[:, 1], cells[:, 0]]), 0.4)

    x, y = (low[axis] + cell[axis] * (np.arange(_GRID) + 0.5) for axis in range(2))
    outlines = []
    for region, density in enumerate(densities):
        rival = np.where(owner == region, runner_up, strongest)
        # The factor leaves a narrow channel between neighbours, and the hypotenuse rounds the corners.
        lines = contour_generator(x, y, density - np.hypot(1.17 * rival, shore)).lines(0)
        outlines.append(tuple(np.asarray(line, np.float32) for line in lines if len(line) > 14))
        yield Progress(0.9)
    return tuple(outlines), _colours(densities)


def _colours(densities: Floats) -> Ints:
    """Touching regions differ, and those that share a colour lie as far apart as they can."""
    count = len(densities)
    flat = densities.reshape(count, -1)
    mass = np.maximum(flat.sum(axis=1), 1e-9)
    contact = flat @ flat.T / np.sqrt(np.outer(mass, mass))
    centres = flat @ np.indices(densities.shape[1:], np.float32).reshape(2, -1).T / mass[:, None]
    nearness = 1 / (1 + np.square(centres[:, None] - centres[None]).sum(axis=2))
    clash = nearness + 1e4 * contact
    colours = np.full(count, -1)
    for _ in range(3):
        for region in range(count):
            colours[region] = -1
            colours[region] = np.argmin([clash[region, colours == colour].sum() for colour in range(COLOURS)])
    return colours
