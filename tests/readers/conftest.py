import pytest


@pytest.fixture
def saved(tmp_path):
    """Save text exactly as given, and return its path."""

    def save(text, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(text.encode())
        return path

    return save
