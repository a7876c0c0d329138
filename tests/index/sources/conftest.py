import pytest

from almanac_index.sources import read_source


@pytest.fixture
def read(tmp_path):
    """Saves text or bytes under a file name, and reads that as a source."""

    def read(name, content, **options):
        file = tmp_path / name
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_source(str(file), **options)

    return read
