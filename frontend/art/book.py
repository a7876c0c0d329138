"""Paper, and the open book that is made of it."""

import numpy as np
from PIL import Image
from relief import Plane, Shape, bump, colour, facing, grid, mix, noise, picture, ramp, tones

LEAVES = 13


def _paper(shape: Shape, age: Plane | float) -> Plane:
    clouds = 0.022 * noise(shape, 300, 21, 1.6) + 0.012 * noise(shape, 4, 22, 1)
    foxing = ramp(noise(shape, 46, 23, 2.2), 2.6, 4.4) * 0.22
    tooth = facing(0.07 * noise(shape, 7, 24, 2) + 0.8 * noise(shape, 170, 25, 3), (1, -1, 1.4))
    shade = 0.12 + clouds + foxing + age + (0.7 - tooth) * 0.3
    return tones(shade, "#f8eed3", "#e6d0a0", "#c9a467", "#96683a", "#4a2c17")


def paper() -> Image.Image:
    return picture(_paper((640, 640), 0))


def _cover(out: Plane, y: Plane) -> tuple[Plane, Plane]:
    """Tooled leather with brass corners. `out` is the distance from the spine."""
    shape = out.shape
    side, end = 996 - out, np.minimum(y - 26, 1354 - y + 9 * bump(out, 70) - 9)
    inside = 16 - np.hypot(np.clip(16 - side, 0, None), np.clip(16 - end, 0, None))
    edge = np.minimum(side, end)
    relief = 7 * ramp(edge, 0, 12) + 0.4 * noise(shape, 8, 26) - 1.5 * bump(edge - 17, 2)
    scuffs = 0.07 * noise(shape, 90, 27, 1.4)
    leather = tones(facing(relief, (0.6, -0.5, 0.7)) + scuffs, "#120506", "#35100f", "#6a281b")
    leather = mix(leather, colour("#b98a3e"), bump(edge - 17, 1.3) * (0.6 + 3 * scuffs))

    reach = side + end + 7 * np.cos((side - end) / 9)
    plate = ramp(reach, 150, 146)
    boss = relief * 0.5 + 4 * plate - 2 * bump(reach - 132, 3)
    boss += 5 * bump(np.hypot(side - 20, end - 20), 8)
    shine = facing(boss, (0.6, -0.5, 0.7)) ** 2 + scuffs
    brass = tones(shine, "#2a1707", "#7c5620", "#c79a45", "#fbe7a6")
    return mix(leather, brass, plate), ramp(inside, 0, 2)


def book() -> Image.Image:
    shape = 1360, 2000
    x, y = grid(shape)
    out = np.abs(x - 999.5)
    rgb, alpha = _cover(out, y)
    arch = 40 * (1 - np.exp(-out / 95)) - 20 * out / 930
    gutter = 0.5 * np.exp(-out / 9) + 0.36 * np.exp(-out / 62) - 0.05 * bump(out - 260, 170)

    def depth_inside(leaf: int) -> Plane:
        """The distance from the edge of a leaf. Leaf 0 lies on top, and arches most."""
        sunk = leaf / LEAVES
        deckle = noise((2, 2000), 130, 30 + leaf, 1.25)
        lift = arch * (1 - 0.8 * sunk)
        side = 922 + 42 * sunk + 1.2 * deckle[0, : shape[0], None] - out
        top = y - (44 + 12 * sunk - lift + 0.8 * deckle[1])
        bottom = 1306 + 20 * sunk - lift + 0.9 * deckle[0] - y
        return np.minimum(side, np.minimum(top, bottom))

    rgb *= (1 - 0.75 * ramp(depth_inside(LEAVES), -14, 2))[..., None]
    edges = _paper(shape, 0.33 + gutter)
    for leaf in range(LEAVES, 0, -1):
        inside = depth_inside(leaf)
        shade = (1 - 0.016 * leaf - 0.05 * (leaf % 3)) * (1 - 0.3 * ramp(inside, 1, 4))
        rgb = mix(rgb, edges * shade[..., None], ramp(inside, -0.8, 0.8))
        alpha = np.maximum(alpha, ramp(inside, -0.8, 0.8))

    inside = depth_inside(0)
    margin = np.clip(inside, 0, None)
    handled = (0.17 * np.exp(-margin / 70) + 0.16 * np.exp(-margin / 9)) * (
        1 + 0.25 * noise(shape, 200, 28, 1.7)
    )
    rgb = mix(rgb, _paper(shape, gutter + handled), ramp(inside, -0.8, 0.8))
    return picture(rgb, np.maximum(alpha, ramp(inside, -0.8, 0.8)))
