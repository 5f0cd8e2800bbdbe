"""t-SNE (van der Maaten and Hinton 2008): neighbours attract, and every pair repels.

Above a few thousand words the repulsion is computed on a grid, as a convolution (Linderman et al. 2019).
"""

from functools import lru_cache

import numpy as np
import scipy

from explorer.core.arrays import Floats, Ints
from explorer.core.jit import fast_kernel

_EXACT_UP_TO = 2500
_CELL = 0.5
_LONGEST_STEP = 2.0


def neighbour_count(words: int) -> int:
    """15 for a large map. A small one can afford more, which keeps related groups side by side."""
    return min(int(np.clip(50_000 / words, 15, 45)), max(words // 4, 4), words - 1)


def usual_radius(words: int) -> float:
    """About the root-mean-square radius at which a map of this many words settles."""
    return min(0.72 * words**0.5, 2.75 * words**0.31)


class Descent:
    """Gradient descent with momentum and per-coordinate gains. The neighbours may change between steps."""

    def __init__(self, points: Floats) -> None:
        self._xy = np.array(points.T, np.float32, order="C")
        self._velocity = np.zeros_like(self._xy)
        self._gains = np.ones_like(self._xy)

    @property
    def points(self) -> Floats:
        return self._xy.T.copy()

    def set_neighbours(self, numbers: Ints, cosines: Floats) -> None:
        self._numbers = numbers
        self._affinities = _affinities(cosines, min(0.8 * numbers.shape[1], 8 + numbers.shape[1] / 4))

    def step(self, exaggeration: float = 1.0, momentum: float = 0.8, longest: float = _LONGEST_STEP) -> None:
        words = self._xy.shape[1]
        force, total = _exact_repulsion(self._xy) if words <= _EXACT_UP_TO else _grid_repulsion(self._xy)
        force *= words / total
        _attract(self._xy, self._numbers, self._affinities, exaggeration / 2, force)
        # Without a pull to the middle, small separate groups drift off and leave the picture empty.
        force -= self._xy * (0.6 / words**1.05)
        _move(self._xy, self._velocity, self._gains, force, 1 / max(exaggeration, 1), momentum, longest)


@fast_kernel
def _affinities(cosines: Floats, perplexity: float) -> Floats:
    """P(j | i): a softmax over each row, as sharp as gives it the wanted perplexity."""
    affinities = np.empty_like(cosines)
    for word in range(len(cosines)):
        low, high = -2.0, 9.0  # bounds on the log of the sharpness
        for _ in range(10):
            sharpness = np.exp((low + high) / 2)
            total = spread = 0.0
            for rank in range(cosines.shape[1]):
                gap = sharpness * (cosines[word, 0] - cosines[word, rank])
                affinities[word, rank] = np.exp(np.float32(-min(gap, 30)))
                total += affinities[word, rank]
                spread += affinities[word, rank] * gap
            if np.log(total) + spread / total > np.log(perplexity):
                low = (low + high) / 2
            else:
                high = (low + high) / 2
        for rank in range(cosines.shape[1]):
            affinities[word, rank] /= total
    return affinities


@fast_kernel
def _attract(xy: Floats, numbers: Ints, affinities: Floats, strength: float, force: Floats) -> None:
    x, y, force_x, force_y = xy[0], xy[1], force[0], force[1]
    one, scale = np.float32(1), np.float32(strength)
    for word in range(len(numbers)):
        sum_x = sum_y = np.float32(0)
        for rank in range(numbers.shape[1]):
            other = np.uint64(numbers[word, rank])
            dx, dy = x[other] - x[word], y[other] - y[word]
            pull = scale * affinities[word, rank] / (one + dx * dx + dy * dy)
            sum_x += pull * dx
            sum_y += pull * dy
            force_x[other] -= pull * dx
            force_y[other] -= pull * dy
        force_x[word] += sum_x
        force_y[word] += sum_y


@fast_kernel
def _exact_repulsion(xy: Floats) -> tuple[Floats, float]:
    """With w = 1 / (1 + d²): each word's sum of w² times its offset from the others, and the sum of all w."""
    x, y = xy[0], xy[1]
    force, total, one = np.empty_like(xy), 0.0, np.float32(1)
    for word in range(len(x)):
        sum_x = sum_y = sum_w = np.float32(0)
        for other in range(len(x)):
            dx, dy = x[word] - x[other], y[word] - y[other]
            w = one / (one + dx * dx + dy * dy)
            sum_w += w
            sum_x += w * w * dx
            sum_y += w * w * dy
        force[0, word], force[1, word] = sum_x, sum_y
        total += float(sum_w) - 1
    return force, max(total, 1e-6)


def _grid_repulsion(xy: Floats) -> tuple[Floats, float]:
    corner = xy.min(axis=1, keepdims=True)
    extent = float((xy - corner).max())
    # A young map is tiny, and needs finer cells. Few distinct sizes mean few kernels to transform.
    cell = _CELL * 2.0 ** np.clip(np.ceil(np.log2(extent / 24 + 1e-6)), -6, 0) * (1 + extent // 250)
    cells = scipy.fft.next_fast_len(16 * (int(extent / cell + 2) // 16 + 1), real=True)
    places = (xy - corner) / np.float32(cell)
    # The padding is all zeros on the way in and unwanted on the way out, so those rows are skipped.
    spectrum = scipy.fft.fft(scipy.fft.rfft(_deposit(places, cells), 2 * cells, axis=1), 2 * cells, axis=0)
    closeness, push = _kernel_spectra(cells, cell)
    total = _energy(spectrum, closeness) - xy.shape[1]
    field = scipy.fft.irfft(scipy.fft.ifft(push * spectrum, axis=1, overwrite_x=True)[:, :cells], axis=2)
    return _gather(field, places), total


@lru_cache(maxsize=3)
def _kernel_spectra(cells: int, cell: float) -> tuple[Floats, Floats]:
    offsets = (scipy.fft.fftfreq(2 * cells) * 2 * cells * cell).astype(np.float32)
    dx, dy = offsets[:, None], offsets[None, :]
    w = 1 / (1 + dx**2 + dy**2)
    closeness = scipy.fft.rfft2(w).real / (2 * cells) ** 2
    closeness[:, 1:-1] *= 2  # for the half of the spectrum that a real transform leaves out
    return closeness, scipy.fft.rfft2(np.stack([w * w * dx, w * w * dy]))


@fast_kernel
def _energy(spectrum: Floats, closeness: Floats) -> float:
    """The sum of w over all pairs, by Parseval's theorem."""
    total = 0.0
    for row in range(spectrum.shape[0]):
        for column in range(spectrum.shape[1]):
            value = spectrum[row, column]
            total += closeness[row, column] * (value.real * value.real + value.imag * value.imag)
    return total


@fast_kernel
def _deposit(places: Floats, cells: int) -> Floats:
    density = np.zeros((cells, cells), np.float32)
    for word in range(places.shape[1]):
        i, j = int(places[0, word]), int(places[1, word])
        u, v = places[0, word] - i, places[1, word] - j
        density[i, j] += (1 - u) * (1 - v)
        density[i, j + 1] += (1 - u) * v
        density[i + 1, j] += u * (1 - v)
        density[i + 1, j + 1] += u * v
    return density


@fast_kernel
def _gather(field: Floats, places: Floats) -> Floats:
    force = np.empty_like(places)
    for word in range(places.shape[1]):
        i, j = int(places[0, word]), int(places[1, word])
        u, v = places[0, word] - i, places[1, word] - j
        for axis in range(2):
            near = (1 - v) * field[axis, i, j] + v * field[axis, i, j + 1]
            far = (1 - v) * field[axis, i + 1, j] + v * field[axis, i + 1, j + 1]
            force[axis, word] = (1 - u) * near + u * far
    return force


@fast_kernel
def _move(
    xy: Floats, velocity: Floats, gains: Floats, force: Floats, rate: float, momentum: float, longest: float
) -> None:
    for axis in range(2):
        for word in range(xy.shape[1]):
            steady = force[axis, word] * velocity[axis, word] > 0
            gain = gains[axis, word] + 0.2 if steady else max(gains[axis, word] * 0.8, 0.01)
            speed = momentum * velocity[axis, word] + rate * gain * force[axis, word]
            gains[axis, word], velocity[axis, word] = gain, min(max(speed, -longest), longest)
            xy[axis, word] += velocity[axis, word]
