import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.register_profile("deep", deadline=None, max_examples=600, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data_dir(request):
    folder = request.config.getoption("--data-dir")
    if folder is None:
        pytest.skip("needs third-party data: pass --data-dir")
    return folder.resolve()


@pytest.fixture(scope="session")
def inputs():
    return Path(__file__).parent / "inputs"


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """Keeps tests away from the user's preferences and caches."""
    monkeypatch.setenv("EMBEDDING_EXPLORER_HOME", str(tmp_path_factory.mktemp("home")))
