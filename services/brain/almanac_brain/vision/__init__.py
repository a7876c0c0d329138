"""The vision role: a second brain, which answers the chats that hold an image."""

from almanac_contracts.models import Brain
from almanac_serving.settings import Settings


def open_vision(settings: Settings) -> Brain:
    if settings.vision_url:
        from almanac_brain.client import HttpBrain

        return HttpBrain(settings.vision_url, key=settings.service_key, name="vision")
    from almanac_brain.vision.local import LocalVision

    return LocalVision(settings)
