import threading

import pytest

from explorer.core.language import set_language
from tests.driver import Driver


@pytest.fixture
def driver(qtbot, caplog):
    """The real window. A test fails if it logs an unexpected error or leaves a job's thread behind."""
    made = Driver(language="en")
    made.workspace.playback.set_speed(0.0)
    yield made
    made.close()
    set_language("en")
    made.wait(lambda: not any(thread.name == "job" for thread in threading.enumerate()), 60)
    assert not [record for record in caplog.get_records("call") if record.levelname == "ERROR"]
