"""Background work. Each job has a thread, and a mailbox that holds only its newest news.

Jobs run in named lanes, one to a lane. A job that has been replaced has no route to the screen.
"""

import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from explorer.core.progress import Progress, Steps

Handler = Callable[[Any], object]


class Job:
    def __init__(
        self, steps: Steps[Any], done: Handler, snapshot: Handler | None, failed: Handler, title: str
    ) -> None:
        self.title = title
        """What the progress strip calls it. A job with no title is too short to show."""
        self.progress = Progress(0)
        self._handlers = (done, snapshot, failed)
        self._snapshots: deque[Any] = deque(maxlen=1)
        self._outcome: tuple[Handler, Any] | None = None
        self._recent: deque[tuple[float, float]] = deque(maxlen=40)
        self._stopped = False
        self.thread = threading.Thread(target=self._work, args=(steps,), name="job", daemon=True)
        self.thread.start()

    def _work(self, steps: Steps[Any]) -> None:
        done, _, failed = self._handlers
        try:
            while not self._stopped:
                progress = next(steps)
                self.progress = Progress(progress.fraction, stage=progress.stage)
                if progress.snapshot is not None:
                    self._snapshots.append(progress.snapshot)
            steps.close()
        except StopIteration as end:
            self._outcome = (done, end.value)
        except Exception as error:
            self._outcome = (failed, error)

    def stop(self) -> None:
        self._stopped = True

    def seconds_left(self) -> float | None:
        """At the pace of the last few seconds; None until there is one."""
        now, fraction = time.monotonic(), self.progress.fraction
        if not self._recent or now - self._recent[-1][0] > 0.1:
            self._recent.append((now, fraction))
        then, earlier = self._recent[0]
        return (
            (1 - fraction) * (now - then) / (fraction - earlier)
            if now - then > 0.7 and fraction > earlier
            else None
        )


class Jobs:
    def __init__(self, failed: Handler, wake: Callable[[], None]) -> None:
        self._lanes: dict[str, Job] = {}
        self._leaving: list[Job] = []
        self._failed = failed
        self._wake = wake

    def start(
        self,
        lane: str,
        steps: Steps[Any],
        done: Handler,
        snapshot: Handler | None = None,
        failed: Handler | None = None,
        title: str = "",
    ) -> None:
        """The handlers are called from `deliver`, so on the thread that owns the workspace."""
        self.stop(lane)
        self._lanes[lane] = Job(steps, done, snapshot, failed or self._failed, title)
        self._wake()

    def stop(self, lane: str) -> None:
        if job := self._lanes.pop(lane, None):
            job.stop()
            self._leaving = [old for old in (*self._leaving, job) if old.thread.is_alive()]

    def get(self, lane: str) -> Job | None:
        return self._lanes.get(lane)

    def shown(self) -> dict[str, Job]:
        """The jobs that have a title, by lane."""
        return {lane: job for lane, job in self._lanes.items() if job.title}

    def __bool__(self) -> bool:
        return bool(self._lanes)

    def deliver(self) -> None:
        for lane, job in list(self._lanes.items()):
            if self._lanes.get(lane) is not job:  # An earlier handler has replaced it.
                continue
            outcome, on_snapshot = job._outcome, job._handlers[1]
            if outcome:
                del self._lanes[lane]
                outcome[0](outcome[1])
            elif job._snapshots and on_snapshot:
                on_snapshot(job._snapshots.pop())

    def close(self, patience: float) -> bool:
        """Stops everything. Returns whether every thread ended within `patience` seconds."""
        for lane in list(self._lanes):
            self.stop(lane)
        deadline = time.monotonic() + patience
        for job in self._leaving:
            job.thread.join(max(0, deadline - time.monotonic()))
        return not any(job.thread.is_alive() for job in self._leaving)
