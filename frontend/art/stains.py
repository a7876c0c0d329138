"""What a verdict leaves on the page: red ink that bleeds, or gold that blooms."""

import numpy as np
from PIL import Image
from relief import bump, grid, noise, picture, ramp, tones

SHAPE = (460, 900)


def bleed() -> Image.Image:
    x, y = grid(SHAPE)
    fibres = 0.016 * noise(SHAPE, 9, 51, 1.4)
    pool = np.hypot((x - 450) / 345, (y - 230) / 150) + 0.06 * noise(SHAPE, 240, 52, 2.1)

    # Each wetting dries with a dark tide line, and wicks a little way into the fibres.
    ink = 0.17 * ramp(pool + 3 * fibres, 1.24, 0.9)
    for reach, strength in ((1.0, 0.26), (0.92, 0.34), (0.85, 1.5)):
        edge = pool + fibres + 0.035 * noise(SHAPE, 110, int(reach * 100), 2) - reach
        ink += ramp(edge, 0.012, -0.035 * strength**2 - 0.01) * strength + 0.15 * bump(edge, 0.014)

    for left, length, width in ((290, 408, 5), (352, 388, 3.5), (548, 424, 5.5), (622, 392, 4)):
        off = x - left + 2.5 * np.sin(y / 41 + left)
        girth = width * (0.75 + 2.6 * ramp(y, 375, 290) + 0.75 * bump(y - length + 6, 16))
        run = np.hypot(off, np.clip(y - length + 6, 0, None)) - girth + 24 * fibres
        drip = 1.9 * ramp(run, 1.2, -2.5) + 0.14 * ramp(run + 90 * fibres, 9, 0)
        ink = np.maximum(ink, drip * ramp(y, 270, 320))

    chance = np.random.default_rng(53)
    for turn, far, size in chance.random((26, 3)):
        reach = 1 + far * 0.22
        drop = np.hypot(
            x - 450 - 345 * reach * np.cos(turn * 6.3), y - 230 - 165 * reach * np.sin(turn * 6.3)
        )
        ink += 1.3 * ramp(drop + 30 * fibres - 9 * size**3, 2.2, 0)

    ink *= 1 + 0.11 * noise(SHAPE, 120, 54, 1.6)
    rgb = tones(ink / 2.6, "#c2452f", "#a01f1a", "#7a1012", "#56090e")
    return picture(rgb, 1 - np.exp(-1.75 * ink))


def bloom() -> Image.Image:
    x, y = grid(SHAPE)
    pool = np.hypot((x - 450) / 350, (y - 230) / 132) + 0.055 * noise(SHAPE, 200, 61, 2.2)
    brush = noise(SHAPE, 130, 62, 1.3, tall=0.1)
    leaf = ramp(pool + 0.05 * brush, 0.93, 0.91)
    flecks = ramp(noise(SHAPE, 17, 63, 2.6) - 4.2 * (pool - 0.9), 1.25, 1.45)
    sheen = 0.3 * bump(x - 400 + (y - 230) * 0.9, 170) + 0.14 * bump(x - 690 + (y - 230) * 0.9, 50)
    crinkle = 0.035 * noise(SHAPE, 22, 64, 1.3) + 0.03 * brush
    shine = 0.52 + sheen + crinkle - 0.24 * ramp(pool, 0.6, 1)
    rgb = tones(shine, "#8a5a12", "#c8921f", "#e8bb45", "#f8de84", "#fff6cf")
    glow = 0.34 * ramp(pool, 1.3, 0.7) * ramp(np.abs(x - 450), 450, 380)
    return picture(rgb, np.maximum(np.maximum(leaf, flecks), glow))
