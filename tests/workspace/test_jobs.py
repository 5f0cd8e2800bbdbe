import threading

from explorer.core.progress import Progress
from explorer.workspace.jobs import Jobs


def counting(up_to, reached, release):
    for number in range(1, up_to + 1):
        yield Progress(number / up_to, number)
    reached.set()
    release.wait(10)
    return "result"


def test_only_the_newest_snapshot_is_delivered_and_a_replaced_job_is_never_heard():
    heard, reached, release = [], threading.Event(), threading.Event()
    jobs = Jobs(heard.append, lambda: None)
    jobs.start("lane", counting(50, reached, release), heard.append, heard.append)
    assert reached.wait(10)
    jobs.deliver()
    jobs.deliver()
    assert heard == [50]

    old = jobs.get("lane").thread
    jobs.start("lane", (1 / 0 for _ in "x"), heard.append)
    release.set()
    for thread in (old, jobs.get("lane").thread):
        thread.join(10)
    jobs.deliver()
    assert len(heard) == 2 and isinstance(heard[1], ZeroDivisionError)
    assert not jobs


def test_closing_runs_a_job_s_clean_up():
    cleaned, started = threading.Event(), threading.Event()

    def endless():
        try:
            while True:
                started.set()
                yield Progress(0)
        finally:
            cleaned.set()

    jobs = Jobs(print, lambda: None)
    jobs.start("lane", endless(), print)
    assert started.wait(10)
    assert jobs.close(patience=10) and cleaned.is_set()
