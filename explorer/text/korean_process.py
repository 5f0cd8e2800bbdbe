"""Starts, asks and ends the Kiwi process. One is kept waiting, because starting takes seconds."""

import atexit
import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock

from explorer.core.errors import ExplorerError
from explorer.core.language import tr
from explorer.core.parallel import CORES


class Analyser:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("korean_worker.py")), str(CORES)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

    def analyse(self, sentences: list[str]) -> tuple[list[str], list[int]]:
        """The Hangul stems, and their byte offsets in the joined sentences. Blocks."""
        assert self.process.stdin and self.process.stdout
        try:
            self.process.stdin.write(json.dumps(sentences).encode() + b"\n")
            self.process.stdin.flush()
            stems, offsets = json.loads(self.process.stdout.readline())
        except (OSError, ValueError):
            raise ExplorerError(
                tr("The Korean analyser (Kiwi) stopped unexpectedly."),
                tr("It may have run out of memory. Try again, or set “Split into” to “Words”."),
            ) from None
        return stems, offsets

    def end(self) -> None:
        self.process.kill()
        with suppress(OSError):
            self.process.__exit__(None, None, None)  # closes the pipes and collects the process


_waiting: list[Analyser] = []
_lock = Lock()


@contextmanager
def borrowed_analyser() -> Iterator[Analyser]:
    """An analyser for one caller alone. It is ended if the caller fails or is stopped."""
    with _lock:
        analyser = _waiting.pop() if _waiting else None
    if analyser is not None and analyser.process.poll() is not None:
        analyser.end()
        analyser = None
    analyser = analyser or Analyser()
    try:
        yield analyser
    except BaseException:
        analyser.end()
        raise
    with _lock:
        _waiting.append(analyser)
    end_waiting(keep=1)


@atexit.register
def end_waiting(keep: int = 0) -> None:
    """Frees the memory of analysers that are not at work."""
    with _lock:
        while len(_waiting) > keep:
            _waiting.pop().end()
