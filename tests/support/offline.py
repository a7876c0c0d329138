"""Runs a Python child with outbound connections blocked, and fails if it tried one."""

from contextlib import contextmanager

_SITE = """
import sys

def refuse(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in (None, "localhost", "127.0.0.1", "::1", b"localhost", b"127.0.0.1"):
        with open({attempts!r}, "a") as attempts:
            print(event, host, file=attempts)
        raise OSError("Outbound connections are blocked.")

sys.addaudithook(refuse)
"""
# A proxy on loopback would carry a request out unseen.
_NO_PROXIES = {
    name: ""
    for scheme in ("http", "https", "all")
    for name in (f"{scheme}_proxy", f"{scheme.upper()}_PROXY")
}


@contextmanager
def no_outbound_connections(folder):
    """Yields the child's extra environment."""
    site, attempts = folder / "offline", folder / "offline" / "attempts"
    site.mkdir()
    attempts.touch()
    (site / "sitecustomize.py").write_text(_SITE.format(attempts=str(attempts)))
    yield _NO_PROXIES | {"PYTHONPATH": site}
    assert attempts.read_text() == ""
