"""Triangle meshes of walls, arches, boxes and turned things. Lengths are metres, and y is up."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

Point = tuple[float, float, float]
Flat = tuple[float, float]
# From along a wall, up it and into it, to the world.
Placing = Callable[[float, float, float], Point]
SMOOTH_COSINE = 0.9


@dataclass
class Part:
    """What one material covers of one mesh. A vertex is a position, a normal and a UV."""

    vertices: dict[tuple[float, ...], int] = field(default_factory=dict)
    indices: list[int] = field(default_factory=list)

    def quad(
        self, corners: Sequence[Point], uvs: Sequence[Flat], normals: Sequence[Point] | None = None
    ) -> None:
        """Its front sees the corners anticlockwise. UVs are in metres."""
        a, b, c, d = np.array(corners)
        facing = np.cross(c - a, d - b)
        if np.linalg.norm(facing) < 1e-9:
            return
        numbers = []
        for corner, normal, uv in zip(corners, normals or [facing] * 4, uvs, strict=True):
            unit = np.array(normal) / np.linalg.norm(normal)
            vertex = tuple(round(float(x), 4) + 0.0 for x in (*corner, *unit, uv[0], -uv[1]))
            numbers.append(self.vertices.setdefault(vertex, len(self.vertices)))
        for triangle in ((0, 1, 2), (0, 2, 3)):
            if len({corners[index] for index in triangle}) == 3:
                self.indices += [numbers[index] for index in triangle]

    def box(self, low: Point, high: Point) -> None:
        for axis in range(3):
            across, up = (axis + 1) % 3, (axis + 2) % 3
            for side, turn in ((high, 1), (low, -1)):
                corners = []
                for u, v in ((low, low), (high, low), (high, high), (low, high))[::turn]:
                    point = {axis: side[axis], across: u[across], up: v[up]}
                    corners.append((point[0], point[1], point[2]))
                self.quad(corners, [((z, y), (x, z), (x, y))[axis] for x, y, z in corners])

    def lathe(self, profile: Sequence[Flat], at: Point = (0, 0, 0), sides: int = 16) -> None:
        """Turns radii and heights about y. A profile that rises faces outward."""
        girth = max(radius for radius, _ in profile)
        slopes = [np.array([y1 - y0, r0 - r1]) for (r0, y0), (r1, y1) in pairwise(profile)]
        slopes = [slope / np.linalg.norm(slope) for slope in slopes]

        def normal(band: int, end: int, angle: float) -> Point:
            """Bands that meet at a shallow angle are smoothed."""
            other = slopes[min(max(band + 2 * end - 1, 0), len(slopes) - 1)]
            out, up = slopes[band] + other * (slopes[band] @ other > SMOOTH_COSINE)
            return out * math.sin(angle), up, out * math.cos(angle)

        for band, rings in enumerate(pairwise(profile)):
            for side in range(sides):
                a, b = (math.tau * step / sides for step in (side, side + 1))
                ends = [(t, end, *rings[end]) for t, end in ((a, 0), (b, 0), (b, 1), (a, 1))]
                self.quad(
                    [(at[0] + r * math.sin(t), at[1] + y, at[2] + r * math.cos(t)) for t, _, r, y in ends],
                    [(t * girth, y + r) for t, _, r, y in ends],
                    [normal(band, end, t) for t, end, _, _ in ends],
                )

    def sweep(self, place: Placing, path: Sequence[Flat], profile: Sequence[Flat]) -> None:
        """Draws a profile along a path on a wall. Its points are left of the path, and into the wall."""
        points = np.array(path)
        along = np.gradient(points, axis=0)
        left = np.stack([-along[:, 1], along[:, 0]], 1) / np.linalg.norm(along, axis=1)[:, None]
        run = np.cumsum(np.linalg.norm(np.diff(points, axis=0, prepend=points[:1]), axis=1))
        for step in range(len(path) - 1):
            for near, far in pairwise(profile):
                ends = ((step, near), (step + 1, near), (step + 1, far), (step, far))
                corners = []
                for index, (out, depth) in ends:
                    s, y = points[index] + left[index] * out
                    corners.append(place(s, y, depth))
                self.quad(corners, [(out + depth, run[index]) for index, (out, depth) in ends])


@dataclass
class Opening:
    """A hole in a wall: at each place along it, the heights of its sill and of its head."""

    places: list[float]
    sills: list[float]
    heads: list[float]

    @classmethod
    def arched(cls, middle: float, width: float, sill: float, spring: float) -> "Opening":
        arch = pointed_arch(width, spring)
        return cls([middle + s for s, _ in arch], [sill] * len(arch), [y for _, y in arch])

    def outline(self) -> list[Flat]:
        """Up one jamb, over the head, and down the other."""
        head = list(zip(self.places, self.heads, strict=True))
        return [(self.places[0], self.sills[0]), *head, (self.places[-1], self.sills[-1])]


def pointed_arch(width: float, spring: float, steps: int = 8) -> list[Flat]:
    """From left to right, about 0."""
    radius = 0.7 * width
    apex = math.acos(1 - width / 2 / radius)
    angles = [apex * step / steps for step in range(steps + 1)]
    half = [(radius * (1 - math.cos(t)) - width / 2, spring + radius * math.sin(t)) for t in angles]
    return half + [(-s, y) for s, y in half[-2::-1]]


def wall(
    part: Part, place: Placing, places: Sequence[float], height: float, thick: float, hole: Opening | None
) -> None:
    """Upright strips between `places`. They share their corners, so that no crack shows."""
    hole = hole or Opening([], [], [])
    gaps = dict(zip(hole.places, zip(hole.sills, hole.heads, strict=True), strict=True))
    levels = sorted({0.0, height, *hole.sills[:1], *hole.heads[:1]})
    beside = [s for s in places if not gaps or not hole.places[0] <= s <= hole.places[-1]]
    for a, b in pairwise(sorted([*beside, *gaps])):
        if a in gaps and b in gaps:
            spans = [((0.0, 0.0), (gaps[a][0], gaps[b][0])), ((gaps[a][1], gaps[b][1]), (height, height))]
        else:
            spans = [((low, low), (high, high)) for low, high in pairwise(levels)]
        for low, high in spans:
            face = [(a, low[0]), (b, low[1]), (b, high[1]), (a, high[0])]
            part.quad([place(s, y, 0) for s, y in face], face)
            part.quad([place(s, y, thick) for s, y in face[::-1]], face[::-1])
    if gaps:
        rim = [*hole.outline(), (hole.places[0], hole.sills[0])]
        for (s0, y0), (s1, y1) in pairwise(rim):
            ends = [(s0, y0, 0.0), (s0, y0, thick), (s1, y1, thick), (s1, y1, 0.0)]
            part.quad([place(*end) for end in ends], [(depth, y + s - rim[0][0]) for s, y, depth in ends])
