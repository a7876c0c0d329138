"""The alien on the model that the environment names."""

from app_kit.endpoint import Endpoint
from first_contact.alien import Alien

ROLE = "FIRST_CONTACT_BRAIN"


def open_alien() -> Alien:
    return Alien(Endpoint(ROLE))
