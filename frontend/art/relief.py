"""Noise, light and paint: what every picture is made with."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor
from scipy import fft

Plane = NDArray[np.float32]
Shape = tuple[int, int]


def grid(shape: Shape) -> tuple[Plane, Plane]:
    y, x = np.indices(shape, dtype=np.float32)
    return x, y


def noise(shape: Shape, size: float, seed: int, rough: float = 2, tall: float = 1) -> Plane:
    """Seamless noise of unit spread. Its largest features are about `size` pixels wide."""
    white = np.random.default_rng(seed).standard_normal(shape, dtype=np.float32)
    frequency = np.hypot(fft.fftfreq(shape[0])[:, None] * tall, fft.rfftfreq(shape[1]))
    field = fft.irfft2(fft.rfft2(white) * (1 + (frequency * size) ** 2) ** (-rough / 2), shape)
    return ((field - field.mean()) / field.std()).astype(np.float32)


def ramp(value: Plane, start: float, end: float) -> Plane:
    """Rises smoothly from 0 at `start` to 1 at `end`."""
    t = np.clip((value - start) / (end - start), 0, 1)
    return t * t * (3 - 2 * t)


def bump(value: Plane, width: float) -> Plane:
    return np.exp(-((value / width) ** 2))


def facing(height: Plane, light: tuple[float, float, float]) -> Plane:
    """How squarely each point of a height map faces the light, from 0 to 1."""
    down, across = np.gradient(height)
    x, y, z = np.array(light, dtype=np.float32) / np.linalg.norm(light)
    return np.clip((z - across * x - down * y) / np.sqrt(1 + across**2 + down**2), 0, 1)


def colour(name: str) -> Plane:
    return np.array(ImageColor.getrgb(name), dtype=np.float32) / 255


def tones(value: Plane, *names: str) -> Plane:
    """Maps 0..1 onto evenly spaced colours."""
    stops = np.linspace(0, 1, len(names))
    channels = np.array([colour(name) for name in names]).T
    return np.dstack([np.interp(value, stops, channel) for channel in channels]).astype(np.float32)


def mix(under: Plane, over: Plane, amount: Plane) -> Plane:
    return under + (over - under) * amount[..., None]


def picture(rgb: Plane, alpha: Plane | None = None) -> Image.Image:
    planes = rgb if alpha is None else np.dstack([rgb, alpha])
    return Image.fromarray((np.clip(planes, 0, 1) * 255).round().astype(np.uint8))
