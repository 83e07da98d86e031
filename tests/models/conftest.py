import pytest

from sketchstudio.models import neural_net


@pytest.fixture(autouse=True)
def _short_training(monkeypatch):
    """These few, easy sketches need only a part of the steps that a real study does."""
    monkeypatch.setattr(neural_net, "_LEAST_STEPS", 30)
