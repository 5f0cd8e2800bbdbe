"""What the user feels. Each scenario runs the real window in a process of its own, on the current display."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.report import Row, clustered_400k, mixed_14m, scratch

ROOT = Path(__file__).parents[2]
SCENARIOS = ("start", "speeches", "twenty_thousand", "training", "imported", "many_files", "korean")


def run(data_dir):
    for name in SCENARIOS:
        yield from scenario(__name__, name, data_dir)
    with TemporaryDirectory() as empty:
        yield from scenario(__name__, "first_ever", data_dir, NUMBA_CACHE_DIR=empty)


def printed_by(module, name, path, *more, **environment):
    program = [sys.executable, "-m", module, name, str(path), str(time.time()), *more]
    done = subprocess.run(program, stdout=subprocess.PIPE, cwd=ROOT, env=os.environ | environment, check=True)
    return map(json.loads, done.stdout.splitlines())


def scenario(module, name, data_dir, **environment):
    for job, value, unit, target, *least in printed_by(module, name, data_dir, **environment):
        shown = f"{value:,.0f}" if unit == "ms" else f"{value:.2f}"
        met = target is None or (value >= target if least else value <= target)
        yield Row(job, f"{shown} {unit}", f"{target} {unit}" if target else "", met)


def report(*row):
    print(json.dumps(row), flush=True)


class Pauses:
    """The longest gap between the ticks of a 2 ms timer."""

    def __init__(self):
        from PySide6.QtCore import Qt, QTimer

        self.longest, self._last = 0.0, time.perf_counter()
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    def _tick(self):
        now = time.perf_counter()
        self.longest, self._last = max(self.longest, now - self._last), now

    def report(self, during):
        report(f"Longest pause, {during}", 1000 * self.longest, "ms", 100)


def has_map(driver):
    return driver.window.desk and "map" in driver.window.desk.tabs and driver.map.scene is not None


def frame_time(driver):
    """The median of the slower of panning and zooming."""
    from statistics import median

    from tests.benchmarks.report import timed

    def frames(move):
        return median(timed(lambda: (move(step), driver.map.repaint()))[0] for step in range(60))

    return 1000 * max(
        frames(lambda step: driver.map.pan(3 - 6 * (step > 29), 1)), frames(lambda _: driver.map.zoom(1.03))
    )


def answer_time(driver, words):
    from statistics import median

    times = []
    for word in words:
        start = time.perf_counter()
        driver.enter(driver.window.top_bar.search.field, word)
        driver.wait(
            lambda: (
                driver.workspace.focus.words == (word,)
                and getattr(driver.page, "title", None)
                and driver.page.title.text() == word
            )
        )
        times.append(time.perf_counter() - start)
        driver.rest()
    return 1000 * median(times)


def stop_time(driver):
    job, start = driver.workspace.jobs.get("model"), time.perf_counter()
    driver.click(driver.window.status.stop)
    driver.wait(lambda: not job.thread.is_alive())
    return 1000 * (time.perf_counter() - start)


def start(driver, data_dir):
    driver.window.repaint()
    report("Start to a usable window", time.time() - float(sys.argv[3]), "s", 1.5)


def speeches(driver, data_dir):
    driver.pause(1)  # about as long as it takes to find the card
    pauses = Pauses()
    driver.click(driver.window.welcome.cards["speeches"])
    first = driver.wait(lambda: has_map(driver))
    report("Click on the 2M-word sample to a first picture", first, "s", 2)
    report(
        "… to a settled, named map",
        first + driver.wait(lambda: driver.map.scene.places and driver.map.is_still),
        "s",
        6,
    )
    pauses.report("opening it")
    pauses = Pauses()
    for tab in ("matrices", "training", "documents", "compare"):
        driver.show_tab(tab)
    pauses.report("visiting every tab")


def first_ever(driver, data_dir):
    from PySide6.QtWidgets import QLabel

    driver.pause(1)
    pauses, labels = Pauses(), driver.window.status.findChildren(QLabel)
    driver.click(driver.window.welcome.cards["speeches"])
    seconds = driver.wait(lambda: any(each.isVisible() and "Preparing" in each.text() for each in labels))
    seconds += driver.wait(lambda: has_map(driver) and driver.map.scene.places)
    report("First-ever click on that sample to a named map, while it says “Preparing”", seconds, "s", None)
    pauses.report("compiling kernels")


def twenty_thousand(driver, data_dir):
    from explorer.workspace import opening

    driver.settle()
    pauses = Pauses()
    opening.open_paths(driver.workspace, [mixed_14m(data_dir)], min_count=1)
    driver.rest()
    report(
        "Answer to a query, 100,000 words",
        answer_time(driver, ["river", "music", "wheat", "king", "ship"]),
        "ms",
        50,
    )
    pauses.report("counting and mapping 14M words")
    driver.workspace.update(max_words=20_000)
    driver.search("")
    driver.map.fit()
    driver.rest()
    report("A frame of panning or zooming, 20,000 words", frame_time(driver), "ms", 16)
    driver.workspace.update(window=9)
    driver.pause(0.7)
    report("Stop while counting", stop_time(driver), "ms", 250)


def training(driver, data_dir):
    from explorer.workspace import opening

    workspace, path = driver.workspace, mixed_14m(data_dir)
    opening.open_paths(workspace, [path])
    driver.rest()
    for method in ("skipgram", "cbow", "glove"):
        pauses = Pauses()
        workspace.update(method=method, epochs=50)
        driver.wait(lambda: workspace.playback.is_training and driver.map.scene.kind == "film")
        driver.pause(0.5)
        seen, began, epoch = set(), time.perf_counter(), workspace.run.film.frames[-1].epoch
        driver.wait(
            lambda: seen.add(driver.map.scene.points[:9].tobytes()) or time.perf_counter() - began > 5
        )
        watched = 5 / (workspace.run.film.frames[-1].epoch - epoch)
        report(
            f"Map updates while training on 14M words, {method}", len(seen) / 5, "a second", 10, "at least"
        )
        pauses.report(f"training {method}")
        report(f"Stop while training, {method}", stop_time(driver), "ms", 250)
        driver.rest()
        report(f"Cost of watching, {method}", 100 * (1 - _seconds_an_epoch(workspace) / watched), "%", 25)


def _seconds_an_epoch(workspace):
    """Of the same training with nobody watching."""
    from explorer.pipeline.runner import run_recipe

    marks = []
    for progress in run_recipe(workspace.draft, workspace.cache):
        marks += [(time.perf_counter(), progress.fraction)] * (
            progress.stage == "Train" and bool(marks or progress.fraction > 0.08)
        )
        if marks and marks[-1][0] - marks[0][0] > 4:
            break
    return (marks[-1][0] - marks[0][0]) / (marks[-1][1] - marks[0][1]) / 50


def imported(driver, data_dir):
    path = clustered_400k()
    driver.settle()
    pauses = Pauses()
    driver.drop(path)
    first = driver.wait(lambda: has_map(driver) and driver.map.scene.kind == "clusters")
    report("400,000 × 50 vectors to a first map", first, "s", 10)
    driver.rest()
    assert len(driver.map.scene.label_order) == 400_000
    pauses.report("opening them")
    report("A frame of panning or zooming, 400,000 words", frame_time(driver), "ms", 33)


def many_files(driver, data_dir):
    folder, large = scratch("5000-files"), scratch("100-mb.txt")
    if not large.exists():
        text = mixed_14m(data_dir).read_text("utf-8")
        folder.mkdir(exist_ok=True)
        for number in range(5000):
            (folder / f"{number}.txt").write_text(text[number * 2000 : (number + 1) * 2000], "utf-8")
        large.write_text((text * 2)[: 10**8], "utf-8")
    driver.settle()
    for name, path in (("5,000 files", folder), ("a 100 MB file", large)):
        driver.drop(path)
        driver.pause(0.15)
        report(f"Stop while reading {name}", stop_time(driver), "ms", 250)
        pauses = Pauses()
        driver.drop(path)
        driver.rest()
        pauses.report(f"opening {name}")


def korean(driver, data_dir):
    driver.settle()
    path, pauses = data_dir / "korean/petitions.txt.gz", Pauses()
    driver.drop(path)
    report(
        "1M words of Korean to a first map",
        driver.wait(lambda: has_map(driver) and driver.map.scene.kind == "clusters"),
        "s",
        6,
    )
    driver.settle(400)
    pauses.report("finding Korean stems")
    driver.drop(path)
    report("… opened again, to the settled map of stems", driver.settle(), "s", 6)


def play(scenarios):
    """Starts the app as `app.run` does, and plays the scenario that the command line names."""
    from PySide6.QtWidgets import QApplication

    from explorer.gui import app
    from tests.driver import Driver

    application = QApplication([])
    opened = Driver(size=(1440, 880), language="en")
    app.prepare(application, opened.window)
    if sys.argv[1] != "start":
        opened.pause(0.1)
    scenarios[sys.argv[1]](opened, Path(sys.argv[2]))
    os._exit(0)


if __name__ == "__main__":
    play(globals())
