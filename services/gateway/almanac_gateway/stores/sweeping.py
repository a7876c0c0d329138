"""Clears what has expired off the disk, whether or not anyone is using the store."""

import logging
import time
from collections.abc import Callable
from threading import Thread
from weakref import WeakMethod

from almanac_contracts.errors import UnavailableError

logger = logging.getLogger(__name__)


def keep_sweeping(sweep: Callable[[], None], seconds: float) -> None:
    """Calls a store's method at intervals, for as long as the store is in use."""
    method = WeakMethod(sweep)

    def sweep_once() -> bool:
        if alive := method():
            try:
                alive()
            except UnavailableError as error:
                # Requests report the outage, and the next sweep tries again.
                logger.debug("What has expired was not cleared. %s", error)
        return alive is not None

    def loop() -> None:
        while sweep_once():
            time.sleep(seconds)

    Thread(target=loop, name="sweep", daemon=True).start()
