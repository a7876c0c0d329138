"""Fabella on the models that the environment names."""

from app_kit.endpoint import Endpoint
from fabella.engine import Fabella
from fabella.judge import Judge


def open_fabella() -> Fabella:
    reader = Endpoint("FABELLA_READER", usual="entailment")
    judge = Judge(Endpoint("FABELLA_JUDGE"), reader, Endpoint("FABELLA_EMBEDDING"))
    return Fabella(Endpoint("FABELLA_DRAFTER"), judge)
