"""The inside of the tree, and the knothole that looks out on the night."""

import numpy as np
from PIL import Image
from relief import bump, colour, facing, grid, mix, noise, picture, ramp, tones
from scipy.ndimage import gaussian_filter, map_coordinates


def hollow() -> Image.Image:
    shape = height, width = 1200, 1920
    x, y = grid(shape)
    across, down = x / width * 2 - 1, y / height

    # The grain rises from the floor and closes overhead like a vault.
    span = 0.42 + 0.62 * np.sqrt(down + 0.01) + 0.25 * ramp(down, 0.55, 1) ** 2
    grain = across / span * width / 2 + 16 * noise(shape, 420, 1, 4, tall=1.5)

    def along(size: float, seed: int, rough: float, tall: float) -> np.ndarray:
        field = noise(shape, size, seed, rough, tall)
        return map_coordinates(field, [y, grain], order=1, mode="grid-wrap")

    ribs = np.tanh(np.abs(along(260, 2, 4, 12)) * 1.3)
    splits = np.tanh(np.abs(along(60, 3, 3, 16)) * 2)
    relief = 26 * ribs + 4.5 * splits + 0.7 * along(14, 4, 2, 14)
    candle = bump(np.hypot(across - 0.86, (down - 0.56) * 1.05), 0.5)
    spill = bump(np.hypot(across + 0.72, (down - 0.7) * 1.1), 0.46)
    lit = (0.13 + 0.8 * candle + 0.42 * spill) * (0.3 + 0.7 * ribs) * (0.62 + 0.38 * splits)
    lit *= 0.25 + facing(relief, (0.7, 0.35, 0.6))
    moon = bump(np.hypot(across + 0.85, down - 0.2), 0.36) * facing(relief, (-0.9, -0.3, 0.25))
    wood = ("#070405", "#2c170d", "#5c3115", "#93541f", "#d08e3f")
    wall = tones(lit, *wood) + colour("#0e2233") * (moon * ribs)[..., None]

    # The floor is the tree's own heartwood, rings and all.
    radius = np.hypot(across / 1.5, (down - 1.06) / 0.33) + 0.004 * noise(shape, 260, 5, 3)
    rings = np.sin(radius * 210 + 3 * np.sin(radius * 47)) * 0.07
    worn = 0.85 + rings + 0.06 * noise(shape, 90, 6, 1.3, tall=0.12)
    floor = tones((0.16 + 0.72 * candle + 0.5 * spill) * worn * ramp(radius, 1.06, 0.82), *wood)
    wall *= (0.35 + 0.65 * ramp(radius, 0.98, 1.25))[..., None]
    return picture(mix(wall, floor, ramp(radius, 1.005, 0.995)))


def knothole() -> Image.Image:
    shape = 760, 600
    x, y = grid(shape)
    radius = np.hypot((x - 300) / (178 + (y - 380) * 0.06), (y - 380) / 256)
    radius += 0.022 * noise(shape, 260, 11, 4)

    from_moon = np.hypot(x - 338, y - 286)
    night = 0.12 + y / 1900 + 0.5 * bump(from_moon, 150)
    sky = tones(night, "#060c1c", "#12294a", "#2f5a7c", "#86adb8")
    stars = np.random.default_rng(12).random(shape) > 0.9993
    sky += (gaussian_filter(stars.astype(np.float32), 0.9) * 4 * ramp(y, 520, 250))[..., None]
    seas = tones(0.62 + 0.2 * noise(shape, 60, 13, 2.4), "#b4bfba", "#e9ead2", "#fffbe6")
    sky = mix(sky, seas, ramp(from_moon, 57, 54))
    for rank, shade in enumerate(("#27496a", "#16304b", "#0a1828")):
        firs = x / (24 + 13 * rank) + 0.3 * rank
        tops = 415 + 48 * rank + 26 * np.sin(np.floor(firs) * 12.9 + rank)
        boughs = (y % (9 + 3 * rank)) * 0.9
        skyline = tops + np.abs(firs % 1 - 0.5) * (130 + 50 * rank) - boughs
        sky = mix(sky, colour(shade), ramp(y - skyline, -2, 2))

    turn = np.arctan2(y - 380, x - 300) / np.pi * 380
    bark = map_coordinates(noise(shape, 34, 14, 2, 7), [turn, radius * 300], mode="grid-wrap")
    lip = 46 * np.sqrt(np.clip(1 - ((radius - 1.17) / 0.2) ** 2, 0.02, 1)) + 2.2 * bark
    lit = facing(lip, (0.6, 0.6, 0.5)) ** 1.5 * ramp(radius, 1.42, 1.15) * (0.8 + 0.1 * bark)
    rim = tones(lit, "#080505", "#26150c", "#4f2c15")
    rim += colour("#35566e") * (ramp(radius, 1.1, 0.98) * (0.6 + 0.2 * bark))[..., None]
    return picture(mix(sky, rim, ramp(radius, 0.995, 1.005)), ramp(radius, 1.46, 1.26))
