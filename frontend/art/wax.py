"""The seal: poured wax, pressed with five fluted fans. Gilt is laid over them by score."""

import numpy as np
from PIL import Image
from relief import Plane, bump, facing, grid, noise, picture, ramp, tones
from scipy.ndimage import gaussian_filter, shift

SHAPE = (560, 560)
# As fractions of the picture's width. seal.js and torn_page/seal.py gild between the same two.
FAN_INNER, FAN_OUTER = 0.125, 0.295
LIGHT, GLINT = (-0.55, -0.7, 0.75), (-0.32, -0.42, 1.0)


def _impression() -> tuple[Plane, Plane, Plane]:
    """The height of the wax, where there is wax, and where the fans are."""
    x, y = grid(SHAPE)
    radius = np.hypot(x - 280, y - 280) / 560
    angle = np.arctan2(x - 280, 280 - y)
    spread = 0.43 + 0.011 * np.sin(3 * angle + 1) + 0.008 * np.sin(5 * angle + 4)
    spread += 0.005 * np.sin(8 * angle) + 0.03 * bump(angle - 2.3, 0.2)
    spread += 0.018 * bump(angle + 1.9, 0.3)

    # What the die pushed aside stands round it in a rolled lip.
    roll = np.clip((radius - 0.335) / (spread - 0.335), 0, 1)
    lip = np.clip(np.sin(np.pi * roll**0.85), 0, 1) ** 0.6 * (spread - 0.335) * 235
    height = lip * (1 + 0.075 * noise(SHAPE, 150, 41, 4)) + 5 * ramp(roll, 1, 0.3)

    off_axis = (angle + np.pi / 5) % (2 * np.pi / 5) - np.pi / 5
    from_spoke = (np.pi / 5 - np.abs(off_axis)) * radius
    flutes = np.abs(np.cos(off_axis * 12.5))
    from_rim = FAN_OUTER - 0.012 * (1 - flutes) - radius
    inside = np.minimum(np.minimum(from_spoke - 0.007, from_rim), radius - FAN_INNER)
    height += ramp(inside, -0.002, 0.012) * (3.5 + 17 * radius * flutes**0.8)
    beads = np.hypot(radius - 0.315, ((angle * 30 / np.pi) % 1 - 0.5) * np.pi / 30 * radius)
    height += 4.5 * ramp(beads, 0.013, 0) + 4 * bump(radius - 0.11, 0.007)
    height = gaussian_filter(height, 1.3) + 0.06 * noise(SHAPE, 16, 42, 2)
    return height, ramp(radius - spread, 0.002, -0.002), ramp(inside, 0, 0.004)


def _light(height: Plane) -> Plane:
    hollows = np.clip(gaussian_filter(height, 9) - height, 0, None)
    shadow = gaussian_filter(np.clip(shift(height, (10, 8), order=1) - height - 5, 0, 9), 4)
    return facing(height, LIGHT) * np.exp(-0.09 * hollows - 0.085 * shadow)


def wax(*shades: str) -> Image.Image:
    height, body, _ = _impression()
    rgb = tones(_light(height) * 0.92 + 0.025 * noise(SHAPE, 110, 43), *shades)
    glint = facing(height, GLINT)
    rgb += (0.5 * glint**110 + 0.1 * glint**22)[..., None] * np.array([1, 0.9, 0.8])
    shadow = 0.55 * gaussian_filter(shift(body, (8, 5), order=0), 6)
    alpha = body + shadow * (1 - body)
    return picture(rgb * (body / np.maximum(alpha, 1e-3))[..., None], alpha)


def gilt() -> Image.Image:
    height, _, fans = _impression()
    shine = _light(height) ** 1.3 + 0.3 * facing(height, GLINT) ** 30
    shine += 0.035 * noise(SHAPE, 5, 44)
    return picture(tones(shine, "#4a2606", "#a8691a", "#e0ac3f", "#fff0b0"), fans)
