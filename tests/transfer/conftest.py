import json

import pytest


@pytest.fixture
def saved(tmp_path):
    """Writes text or bytes as they are, and a list as JSON Lines. The name says nothing of the format."""

    def save(content, name="data"):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        (path := tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save
