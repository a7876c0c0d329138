"""Keeps an idle model from slowing the others in its process.

A thread that has run a model keeps its team of OpenMP threads. While the teams outnumber the CPUs,
GNU's OpenMP sleeps between operations, which costs the brain a quarter of its speed.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ctypes import CDLL

_OMP_PAUSE_SOFT = 1


@contextmanager
def releasing_openmp_threads() -> Iterator[None]:
    """Ends this thread's team after the block. The next one takes under a millisecond to start."""
    try:
        yield
    finally:
        # Not every process has loaded GNU's OpenMP, and not every system has it.
        with suppress(OSError, AttributeError):
            CDLL("libgomp.so.1", os.RTLD_NOLOAD).omp_pause_resource_all(_OMP_PAUSE_SOFT)
