from tests.gateway.conftest import laptop, prebuilt, wheel  # noqa: F401
