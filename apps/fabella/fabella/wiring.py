"""Fabella on the models that the environment names."""

from app_kit.endpoint import Endpoint
from fabella.engine import Fabella


def open_fabella() -> Fabella:
    return Fabella(drafter=Endpoint("FABELLA_DRAFTER"), judge=Endpoint("FABELLA_JUDGE"))
