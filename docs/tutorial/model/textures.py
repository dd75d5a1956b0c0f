"""Stone that tiles, from a fixed seed."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Field: TypeAlias = NDArray[np.float64]
SIDE = 512


@dataclass
class Stone:
    color: Image.Image
    normals: Image.Image
    # Across one repeat.
    metres: float


def noise(dice: np.random.Generator, roughness: float) -> Field:
    """With a deviation of 1. A lower `roughness` has more fine grain."""
    frequency = np.hypot(*np.meshgrid(np.fft.fftfreq(SIDE), np.fft.fftfreq(SIDE))) + 2 / SIDE
    shaped = np.fft.ifft2(np.fft.fft2(dice.normal(size=(SIDE, SIDE))) / frequency**roughness).real
    return np.asarray((shaped - shaped.mean()) / shaped.std())


def blocks(
    seed: int, metres: float, counts: tuple[int, int], colors: Field, *, bonded: bool, relief: float
) -> Stone:
    """A bonded pattern shifts each course, and takes its first colour. Any other is a chequer of two."""
    dice = np.random.default_rng(seed)
    u, v = np.meshgrid(*(np.arange(SIDE) * count / SIDE for count in counts))
    row = v.astype(int)
    u = (u + bonded * (row % 2 / 2 + dice.uniform(-0.2, 0.2, counts[1])[row])) % counts[0]
    column = u.astype(int)
    to_joint = np.minimum(
        (0.5 - abs(u % 1 - 0.5)) * metres / counts[0], (0.5 - abs(v % 1 - 0.5)) * metres / counts[1]
    )
    face = np.clip((to_joint + 0.003 * relief * noise(dice, 1.2)) / (0.008 + 0.012 * relief), 0, 1)

    shade = dice.normal(1, 0.07, (*counts, 1)) * dice.normal(1, 0.012, (*counts, 3))
    grain = 1 + 0.045 * noise(dice, 1.1)
    base = colors[(column + row) % len(colors)]
    color = base * shade[column, row] * (grain * (0.66 + 0.34 * face))[..., None]

    height = 0.003 * face + relief * (0.006 * face + 0.0022 * noise(dice, 1.5))
    slope = [(np.roll(height, -1, axis) - np.roll(height, 1, axis)) * SIDE / metres / 2 for axis in (1, 0)]
    normals = np.stack([-slope[0], slope[1], np.ones_like(height)], -1)
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
    return Stone(picture(color), picture(normals / 2 + 0.5), metres)


def picture(values: Field) -> Image.Image:
    return Image.fromarray((np.clip(values, 0, 1) * 255).round().astype(np.uint8))


def ashlar() -> Stone:
    return blocks(1, 3.0, (4, 8), np.array([[0.73, 0.71, 0.66]]), bonded=True, relief=1.0)


def paving() -> Stone:
    colors = np.array([[0.68, 0.66, 0.62], [0.36, 0.33, 0.32]])
    return blocks(2, 4.5, (6, 6), colors, bonded=False, relief=0.12)
