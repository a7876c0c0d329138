"""Pictures, as a chat holds them."""

import base64
from io import BytesIO
from typing import Literal

from PIL import Image, ImageDraw
from pydantic import BaseModel


class Shape(BaseModel):
    colour: Literal["green", "red", "blue"]


def as_url(image, kind="PNG", **options):
    saved = BytesIO()
    image.save(saved, kind, **options)
    return encoded(saved.getvalue())


def encoded(data):
    return f"data:image/jpeg;base64,{base64.b64encode(data).decode()}"


def circle(colour):
    image = Image.new("RGB", (200, 200), "white")
    ImageDraw.Draw(image).ellipse((30, 30, 170, 170), colour)
    return as_url(image)


def about(*urls, question="What colour is the circle?"):
    parts = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
    return [{"role": "user", "content": [*parts, {"type": "text", "text": question}]}]
