import pytest


@pytest.fixture
def pipe(tmp_path, monkeypatch):
    """Call it with the bytes that standard input is to hold."""
    path = tmp_path / "standard input"
    with path.open("w+") as file:
        monkeypatch.setattr("sys.stdin", file)
        yield path.write_bytes
