"""Saving and opening a project of the 14M-word corpus in the real window. Each has a process of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.benchmarks.report import Row, mixed_14m, scratch
from tests.benchmarks.window import ROOT, Pauses, has_map, report


def run(data_dir):
    for name in ("saving", "reopening"):
        program = [sys.executable, "-m", "tests.benchmarks.projects", name, str(data_dir)]
        printed = subprocess.run(program, stdout=subprocess.PIPE, text=True, cwd=ROOT, check=True).stdout
        for job, value, unit, target in map(json.loads, printed.splitlines()):
            shown = f"{value:,.0f}" if unit == "ms" else f"{value:.2f}"
            yield Row(
                job, f"{shown} {unit}", f"{target} {unit}" if target else "", value <= (target or value)
            )


def saving(driver, data_dir):
    from explorer.gui.picturing import picture_of
    from explorer.plots import pictures, web_map

    workspace, path = driver.workspace, scratch("mixed-14m.explorer")
    driver.drop(mixed_14m(data_dir))
    driver.rest()
    pauses = Pauses()
    workspace.project.save(path)
    seconds = driver.settle()
    report(f"Save a project of 14M words ({path.stat().st_size / 1e6:.0f} MB)", seconds, "s", None)
    pauses.report("saving it")

    pauses = Pauses()
    for suffix in pictures.FORMATS:
        path, picture = scratch(f"map{suffix}"), picture_of(driver.tab, pictures.SLIDE, "Map", "")
        workspace.save_file(path, pictures.write_picture(path, picture, suffix))
        report(f"Save its map as {suffix}", driver.settle(), "s", None)
    path = scratch("map.html")
    workspace.save_file(path, web_map.write_web_map(path, workspace.map.request(), "Map", ""))
    report("Save its map as .html", driver.settle(), "s", None)
    pauses.report("exporting its map")
    assert not workspace.notice.is_error


def reopening(driver, data_dir):
    pauses = Pauses()
    driver.drop(scratch("mixed-14m.explorer"))
    report("Open that project, until the map shows", driver.wait(lambda: has_map(driver)), "s", 3)
    report("Then, until its counts and PPMI are back", driver.settle(), "s", None)
    pauses.report("opening it")
    assert driver.workspace.run.ppmi


if __name__ == "__main__":
    from PySide6.QtWidgets import QApplication

    from explorer.gui import app
    from tests.driver import Driver

    application = QApplication([])
    driver = Driver()
    app.collect_garbage_here(application)
    driver.workspace.jobs.start("warm", app.warm_up(), lambda _: app.gc.freeze())
    driver.settle()
    {"saving": saving, "reopening": reopening}[sys.argv[1]](driver, Path(sys.argv[2]))
    os._exit(0)
