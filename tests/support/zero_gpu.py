"""ZeroGPU without a GPU: the real `spaces` library and its forked workers, and our own scheduler.

python tests/support/zero_gpu.py app.py
"""

import runpy
import sys

from fastapi import FastAPI
from fastapi.responses import JSONResponse

SPENT = "a-visitor-with-no-quota"


class Scheduler:
    """The routes of ZeroGPU's device API that `spaces` calls."""

    def __init__(self):
        self.calls, self.workers = [], set()
        self.app = FastAPI()
        self.app.post("/startup-report")(lambda: None)
        self.app.post("/release")(lambda: None)
        self.app.post("/allow")(self._allow)
        self.app.post("/schedule")(self._schedule)

    def _allow(self, pid: int):
        self.workers.add(pid)

    def _schedule(self, durationSeconds: int, token: str | None = None):  # noqa: N803
        self.calls.append((token, durationSeconds))
        if token == SPENT:
            return JSONResponse({"left": 5, "wait": 3600}, 429)
        return {"idle": True, "nvidiaIndex": 0, "nvidiaUUID": "none", "allowToken": "allowed"}


if __name__ == "__main__":
    # Where it cannot import torch, `spaces` leaves CUDA alone, and does all the rest.
    sys.modules["torch"] = None
    import spaces.utils

    del sys.modules["torch"]
    spaces.utils.self_cgroup_device_path = lambda: "/"
    sys.path[0] = "."
    runpy.run_path(sys.argv[1], run_name="__main__")
