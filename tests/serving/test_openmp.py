import subprocess
import sys

_COUNT_THREADS = """
import psutil, torch
from almanac_serving.openmp import releasing_openmp_threads
from tests.support.processes import wait_until

threads = psutil.Process().num_threads
torch.set_num_threads(3)
before = threads()
for _ in range(2):
    with releasing_openmp_threads():
        print(int(torch.ones(1_000_000).sum()), threads() - before)
    wait_until(lambda: threads() == before)
"""
_WITHOUT_A_MODEL = """
from almanac_serving.openmp import releasing_openmp_threads

with releasing_openmp_threads():
    pass
print("libgomp" in open("/proc/self/maps").read())
"""


def output_of(script):
    # In a new process, since the tests themselves run on one thread.
    return subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()


def test_a_team_ends_with_its_block_and_the_next_block_has_a_whole_one():
    assert output_of(_COUNT_THREADS) == ["1000000 2", "1000000 2"]


def test_a_process_with_no_model_loads_no_openmp():
    assert output_of(_WITHOUT_A_MODEL) == ["False"]
