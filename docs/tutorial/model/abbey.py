"""Writes the tutorial's level, abbey.glb: a vaulted hall and a round chapel. Needs NumPy and Pillow."""

import math
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import textures
from glb import Glb
from shapes import Opening, Part, Placing, Point, pointed_arch, wall

# Metres. The hall runs from z = 0 toward -z.
HALF_WIDTH, BAY, BAYS = 4.5, 4.5, 5
SPRING, EAVES, THICK = 6.0, 12.3, 0.6
LENGTH = BAY * BAYS
CHAPEL_RADIUS, CHAPEL_HEIGHT = 4.0, 6.6
DOOR_WIDTH = 3.4
# The chapel's wall meets the hall's at the jambs of the door.
CHAPEL_Z = -LENGTH - THICK - math.sqrt(CHAPEL_RADIUS**2 - (DOOR_WIDTH / 2) ** 2)
MOULDING = [(0.0, 0.0), (0.0, -0.08), (0.16, -0.14), (0.3, -0.08), (0.3, 0.0)]

glb = Glb()
STONE, PAVING = glb.stone(textures.ashlar(), 0.85), glb.stone(textures.paving(), 0.22)
DRESSED, PLASTER = glb.plain((0.5, 0.47, 0.41), 0.7), glb.plain((0.58, 0.57, 0.54), 0.9)
OAK, IRON = glb.plain((0.16, 0.075, 0.03), 0.45), glb.plain((0.03, 0.03, 0.03), 0.5)
BRASS, CLOTH = glb.plain((0.9, 0.62, 0.25), 0.25, 1), glb.plain((0.26, 0.018, 0.02), 0.95)
WAX, FLAME = glb.plain((0.85, 0.76, 0.55), 0.5), glb.plain((0, 0, 0), 1, glow=(40, 18, 4))
GLASS = [glb.plain((0, 0, 0), 0.3, glow=it) for it in ((0.1, 0.35, 1.6), (1.5, 0.1, 0.08), (1.8, 1, 0.15))]


def facing(origin: Point, degrees: float) -> Placing:
    """A flat wall. At 0 degrees it faces +z."""
    sine, cosine = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    return lambda s, y, depth: (
        origin[0] + s * cosine - depth * sine,
        origin[1] + y,
        origin[2] - s * sine - depth * cosine,
    )


def bay() -> int:
    """About z = 0, with a window in the wall at -x."""
    parts: dict[int, Part] = defaultdict(Part)
    west, east = facing((-HALF_WIDTH, 0, 0), 90), facing((HALF_WIDTH, 0, 0), -90)
    window, ends = Opening.arched(0, 1.6, 2.4, 5.6), [-BAY / 2, BAY / 2]
    wall(parts[STONE], west, ends, EAVES, THICK, window)
    wall(parts[STONE], east, ends, EAVES, THICK, None)
    for side in (west, east):
        parts[DRESSED].sweep(side, window.outline(), MOULDING)
        parts[DRESSED].sweep(side, [(ends[0], 2.1), (ends[1], 2.1)], MOULDING)
    x = -HALF_WIDTH - THICK / 2
    parts[DRESSED].box((x - 0.1, 2.4, -0.11), (x + 0.1, 6.7, 0.11))
    for y in (3.5, 4.55, 5.6):
        parts[IRON].box((x - 0.03, y - 0.05, -1), (x + 0.03, y + 0.05, 1))

    vault = pointed_arch(2 * HALF_WIDTH, SPRING + 1.4, 12)
    vault = [(x, SPRING + 1.4 + (y - SPRING - 1.4) * 0.75) for x, y in vault]
    for (x0, y0), (x1, y1) in pairwise(vault):
        corners = [(x0, y0, ends[0]), (x1, y1, ends[0]), (x1, y1, ends[1]), (x0, y0, ends[1])]
        parts[PLASTER].quad(corners, [(0, 0)] * 4)
    parts[PAVING].box((-HALF_WIDTH - THICK, -0.4, ends[0]), (HALF_WIDTH + THICK, 0, ends[1]))
    parts[STONE].box((-HALF_WIDTH - 0.9, EAVES, ends[0]), (HALF_WIDTH + 0.9, EAVES + 0.4, ends[1]))

    folds = [(HALF_WIDTH - 0.12 + 0.04 * math.sin(step * 1.3), step / 10 - 0.6) for step in range(13)]
    for (x0, z0), (x1, z1) in pairwise(folds):
        hem = [(x0, 2.7 + abs(z0) / 2, z0), (x1, 2.7 + abs(z1) / 2, z1)]
        parts[CLOTH].quad([*hem, (x1, 5.7, z1), (x0, 5.7, z0)], [(0, 0)] * 4)
    parts[BRASS].box((HALF_WIDTH - 0.2, 5.68, -0.75), (HALF_WIDTH - 0.05, 5.76, 0.75))
    return glb.mesh(parts)


def rib() -> int:
    """An arch across the hall, on two clustered piers."""
    parts: dict[int, Part] = defaultdict(Part)
    section = [(0.4, 0.3), (-0.2, 0.3), (-0.26, 0.16), (-0.45, 0.1), (-0.52, 0.0)]
    section = section + [(out, -depth) for out, depth in section[-2::-1]]
    parts[STONE].sweep(facing((0, 0, 0), 0), pointed_arch(2 * HALF_WIDTH - 0.1, SPRING - 0.1, 12), section)
    shaft = [(1.5, 0), (1.5, 0.45), (1.25, 0.55), (1.35, 0.63), (1, 0.75), (1, 5.2), (1.25, 5.26)]
    shaft += [(1.05, 5.34), (1.25, 5.6), (1.7, 5.8), (1.7, SPRING), (0, SPRING)]
    for side in (-1, 1):
        for out, z, radius in ((0.3, 0.0, 0.24), (0.08, -0.33, 0.14), (0.08, 0.33, 0.14)):
            profile = [(radius * share, y) for share, y in shaft]
            parts[DRESSED].lathe(profile, (side * (HALF_WIDTH - out), 0, z), 12)
    return glb.mesh(parts)


def gables() -> int:
    parts: dict[int, Part] = defaultdict(Part)
    north, ends = facing((0, 0, -LENGTH), 0), [-HALF_WIDTH - THICK, HALF_WIDTH + THICK]
    door = Opening.arched(0, DOOR_WIDTH, 0, 3.2)
    wall(parts[STONE], north, ends, EAVES, THICK, door)
    wall(parts[STONE], facing((0, 0, 0), 180), ends, EAVES, THICK, None)
    parts[DRESSED].sweep(north, door.outline(), [(1.6 * out, 1.6 * depth) for out, depth in MOULDING])

    def on_rose(radius: float, turns: float) -> tuple[float, float]:
        return radius * math.sin(math.tau * turns), 8.4 + radius * math.cos(math.tau * turns)

    for ring, (inner, outer) in enumerate(pairwise((0.0, 0.4, 1.05, 1.55))):
        width = 1.0 if outer > 1.5 else 0.3
        rim = [on_rose(outer, step / 24) for step in range(25)]
        parts[DRESSED].sweep(north, rim, [(width * out, depth) for out, depth in MOULDING])
        for step in range(24):
            glass = GLASS[2 if ring == 0 else (step // 2 + ring) % 2 * ring % 3]
            pane = [(inner, step), (inner, step + 1), (outer, step + 1), (outer, step)]
            parts[glass].quad([north(*on_rose(r, at / 24), -0.02) for r, at in pane], [(0, 0)] * 4)
    for step in range(12):
        spoke = [on_rose(radius, step / 12) for radius in (0.4, 1.55)]
        parts[DRESSED].sweep(north, spoke, [(0.3 * out - 0.045, depth) for out, depth in MOULDING])
    parts[CLOTH].box((-0.8, 0, -LENGTH + 1), (0.8, 0.015, -1))
    return glb.mesh(parts)


def chapel() -> int:
    """About its own centre, with a font."""
    parts: dict[int, Part] = defaultdict(Part)

    def round_wall(s: float, y: float, depth: float) -> Point:
        radius, angle = CHAPEL_RADIUS + depth, s / CHAPEL_RADIUS
        return radius * math.sin(angle), y, -radius * math.cos(angle)

    reach = (math.pi - math.asin(DOOR_WIDTH / 2 / CHAPEL_RADIUS)) * CHAPEL_RADIUS
    places = [reach * step / 16 for step in range(-16, 17)]
    wall(parts[STONE], round_wall, places, CHAPEL_HEIGHT, THICK, None)
    for niche in range(-3, 4):
        parts[DRESSED].sweep(round_wall, Opening.arched(2.7 * niche, 1.5, 0, 3.4).outline(), MOULDING)
    low, high = (-4.8, -4.8), (4.8, -LENGTH - CHAPEL_Z)
    parts[PAVING].box((low[0], -0.4, low[1]), (high[0], 0, high[1]))
    parts[PLASTER].box((low[0], CHAPEL_HEIGHT, low[1]), (high[0], CHAPEL_HEIGHT + 0.4, high[1] - THICK))
    font = [(1.5, 0), (1.5, 0.15), (1.1, 0.15), (1.1, 0.3), (0.4, 0.3), (0.25, 0.5), (0.25, 0.85)]
    parts[DRESSED].lathe([*font, (0.7, 1.1), (0.85, 1.4), (0.72, 1.4), (0, 1.25)], sides=24)
    ball = [(0.4 * math.sin(math.pi * step / 16), -0.4 * math.cos(math.pi * step / 16)) for step in range(17)]
    parts[BRASS].lathe(ball, (0, 1.68, 0), 24)
    return glb.mesh(parts)


def bench() -> int:
    oak = Part()
    oak.box((-1.1, 0.42, -0.22), (1.1, 0.48, 0.2))
    oak.box((-1.1, 0.66, 0.19), (1.1, 0.9, 0.24))
    for x in (-1.1, 1.1):
        oak.box((x - 0.04, 0, -0.25), (x + 0.04, 0.62, 0.1))
        oak.box((x - 0.04, 0, 0.1), (x + 0.04, 0.97, 0.28))
    return glb.mesh({OAK: oak})


def candles() -> int:
    """A stand whose flames are 1.9 m up."""
    parts: dict[int, Part] = defaultdict(Part)
    stand = [(0.26, 0), (0.22, 0.05), (0.04, 0.16), (0.025, 0.7), (0.07, 0.76), (0.025, 0.82)]
    parts[BRASS].lathe([*stand, (0.025, 1.4), (0.3, 1.52), (0.3, 1.55), (0, 1.55)], sides=12)
    for step in range(6):
        x, z = (0.22 * turn(math.tau * step / 6) for turn in (math.sin, math.cos))
        top = 1.74 + 0.05 * (step % 3)
        parts[WAX].lathe([(0.028, 1.55), (0.028, top), (0, top)], (x, 0, z), 6)
        parts[FLAME].lathe([(0, 0), (0.018, 0.03), (0, 0.1)], (x, top, z), 5)
    return glb.mesh(parts)


def main() -> None:
    one_bay, one_rib, one_bench, one_stand = bay(), rib(), bench(), candles()
    for number in range(BAYS):
        glb.place("bay", one_bay, (0, 0, -BAY * (number + 0.5)))
    for number in range(BAYS + 1):
        glb.place("rib", one_rib, (0, 0, -BAY * number))
    glb.place("gables", gables())
    glb.place("chapel", chapel(), (0, 0, CHAPEL_Z))
    for side in (-1, 1):
        for row in range(5):
            glb.place("bench", one_bench, (2.25 * side, 0, -9.5 - 1.7 * row))
        for z in (-7.0, -20.5):
            glb.place("candles", one_stand, (3.0 * side, 0, z), cast_shadows=False, bake=False)
    glb.save(Path(__file__).parent.parent / "abbey.glb")


if __name__ == "__main__":
    main()
