"""conda-forge's llama-server, which `scripts/install-test-tools` installs."""

from pathlib import Path

from tests.support.processes import Process, answers, free_port

LLAMA_SERVER = Path(__file__).parents[2] / ".cache" / "tools" / "bin" / "llama-server"


class LlamaServer(Process):
    def __init__(self, gguf, folder, *options):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        small = ["--ctx-size", 2048, "--threads", 1, "--parallel", 1]
        argv = [LLAMA_SERVER, "--model", gguf, "--port", port, *small, *options]
        super().__init__(argv, log=folder / f"llama-server-{port}.log")

    def start(self):
        super().start()
        self.wait_until(lambda: answers(f"{self.url}/health"))
