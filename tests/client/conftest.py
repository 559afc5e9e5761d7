from types import SimpleNamespace

import pytest


@pytest.fixture
def no_pauses(monkeypatch):
    """boto3 tries again at once."""
    monkeypatch.setattr("botocore.endpoint.time", SimpleNamespace(sleep=lambda seconds: None))
