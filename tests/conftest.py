import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, shared_cache, monkeypatch):
    """An empty profile for each test. Only the cache is shared, to keep the suite quick."""
    folder = tmp_path_factory.mktemp("home")
    (folder / "cache").symlink_to(shared_cache, target_is_directory=True)
    monkeypatch.setenv("SKETCHSTUDIO_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("SKETCHSTUDIO_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("SKETCHSTUDIO_DATA does not name the folder of real data")
    return Path(folder)
