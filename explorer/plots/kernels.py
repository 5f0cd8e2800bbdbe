"""The loops behind a frame: dots, label placement, picking and heatmap pooling."""

from functools import cache

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.jit import kernel

Affine = tuple[float, float, float, float]
_RED_BLUE, _ALPHA_GREEN = np.uint32(0x00FF00FF), np.uint32(0xFF00FF00)


@kernel
def draw_dots(
    pixels: Ints,
    points: Floats,
    order: Ints,
    affine: Affine,
    sizes: Floats,
    radii: tuple[float, float],
    inks: Ints,
) -> None:
    """Anti-aliased discs on premultiplied ARGB, the first in `order` on top. Alpha is an ink's opacity."""
    height, width = pixels.shape
    scale_x, scale_y, origin_x, origin_y = affine
    half = np.float32(0.5)
    for word in order[::-1]:
        x = np.float32(points[word, 0] * scale_x + origin_x) - half
        y = np.float32(points[word, 1] * scale_y + origin_y) - half
        reach = np.float32(radii[0] + radii[1] * sizes[word] * sizes[word]) + half
        if not (-reach < x < width + reach and -reach < y < height + reach):
            continue
        ink, opacity = inks[word] | np.uint32(0xFF000000), np.float32(inks[word] >> 24)
        red_blue, alpha_green = ink & _RED_BLUE, ink >> 8 & _RED_BLUE
        for row in range(max(int(y - reach + 1), 0), min(int(y + reach) + 1, height)):
            dy = np.float32(row) - y
            for column in range(max(int(x - reach + 1), 0), min(int(x + reach) + 1, width)):
                dx = np.float32(column) - x
                cover = min(max(reach - np.sqrt(dx * dx + dy * dy), np.float32(0)), np.float32(1))
                new, old = np.uint32(cover * opacity), pixels[np.uint64(row), np.uint64(column)]
                kept = np.uint32(256 - new)
                low = (red_blue * new + (old & _RED_BLUE) * kept) >> 8 & _RED_BLUE
                high = (alpha_green * new + (old >> 8 & _RED_BLUE) * kept) & _ALPHA_GREEN
                pixels[np.uint64(row), np.uint64(column)] = low | high


@kernel
def in_view(
    points: Floats, order: Ints, affine: Affine, width: float, height: float, cell: float
) -> tuple[Ints, int]:
    """The first few words of `order` in each cell of the view, and how many words are in view in all."""
    scale_x, scale_y, origin_x, origin_y = affine
    taken = np.zeros((int(height / cell) + 1, int(width / cell) + 1), np.int32)
    chosen = np.empty(3 * taken.size + 200, np.int64)
    count = total = 0
    for word in order:
        x, y = points[word, 0] * scale_x + origin_x, points[word, 1] * scale_y + origin_y
        if 0 <= x < width and 0 <= y < height:
            row, column = int(y / cell), int(x / cell)
            total += 1
            # A word far down the order gets no label just for having empty ground beside it.
            if total <= 200 or (taken[row, column] < 3 and total <= 7 * taken.size):
                taken[row, column] += 1
                chosen[count] = word
                count += 1
    return chosen[:count], total


@kernel
def place_labels(
    wishes: Floats, offsets: Floats, blocked: Floats, width: float, height: float
) -> tuple[Ints, Floats]:
    """Gives each label, in order, its first free spot. Returns the spot (-1: none) and the box.

    A wish is (x, y, width, height, distance from the dot, elbow room, spots to try, spot held last frame).
    An offset is (side across, side down, further across, further down), the last two in label heights.
    """
    spots, boxes = np.full(len(wishes), -1), np.zeros((len(wishes), 4))
    taken = np.empty((len(wishes) + len(blocked), 4))
    count = len(blocked)
    for box in range(count):
        for edge in range(4):
            taken[box, edge] = blocked[box, edge]
    for label in range(len(wishes)):
        x, y, w, h, distance, room, tries, held = wishes[label]
        for attempt in range(-1 if held >= 0 else 0, int(tries)):
            spot = int(held) if attempt < 0 else attempt
            left = x - w / 2 + offsets[spot, 0] * (w / 2 + distance) + offsets[spot, 2] * h
            top = y - h / 2 + offsets[spot, 1] * (h / 2 + distance - 2) + offsets[spot, 3] * h
            # A label that is already showing may slide off the edge, and needs less room than a newcomer.
            free = attempt < 0 or (left >= 0 and top >= 0 and left + w <= width and top + h <= height)
            clear = room / 4 if attempt < 0 else room
            for box in range(count if free else 0):
                across = left - 1.6 * clear < taken[box, 2] and taken[box, 0] < left + w + 1.6 * clear
                if across and top - clear < taken[box, 3] and taken[box, 1] < top + h + clear:
                    free = False
                    break
            if free:
                for edge, value in enumerate((left, top, left + w, top + h)):
                    taken[count, edge] = boxes[label, edge] = value
                spots[label] = spot
                count += 1
                break
    return spots, boxes


@kernel
def closest(points: Floats, order: Ints, affine: Affine, x: float, y: float, within: float) -> int:
    scale_x, scale_y, origin_x, origin_y = affine
    found, least = -1, within * within
    for word in order:
        distance = (points[word, 0] * scale_x + origin_x - x) ** 2 + (
            points[word, 1] * scale_y + origin_y - y
        ) ** 2
        if distance < least:
            found, least = word, distance
    return found


@kernel
def pool_cells(cells: tuple[Ints, Ints, Floats], rows: Ints, column_pixels: Ints, pooled: Floats) -> None:
    """Each pixel's largest value and number of cells, from CSR. A column out of view has pixel -1."""
    row_starts, columns, values = cells
    for place in range(len(rows)):
        line = pooled[place * len(pooled) // len(rows)]
        for cell in range(np.uint64(row_starts[rows[place]]), np.uint64(row_starts[rows[place] + 1])):
            pixel = column_pixels[np.uint64(columns[cell])]
            if pixel >= 0:
                line[np.uint64(pixel), 0] = max(line[np.uint64(pixel), 0], values[cell])
                line[np.uint64(pixel), 1] += 1


@cache
def warm() -> None:
    """Loads or compiles the kernels. A job calls this before it hands the window anything to draw."""
    points, order, affine = np.zeros((1, 2), np.float32), np.zeros(1, np.int64), (1.0, 1.0, 0.0, 0.0)
    values, numbers = np.zeros(1, np.float32), np.zeros(2, np.int32)
    draw_dots(np.zeros((2, 2), np.uint32), points, order, affine, values, (1.0, 1.0), np.zeros(1, np.uint32))
    in_view(points, order, affine, 1.0, 1.0, 1.0)
    place_labels(np.zeros((1, 8)), np.zeros((1, 4)), np.zeros((1, 4)), 1.0, 1.0)
    closest(points, order, affine, 0.0, 0.0, 1.0)
    pool_cells((numbers, numbers, values), order, numbers, np.zeros((2, 2, 2), np.float32))
