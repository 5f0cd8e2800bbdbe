"""Starts and ends the application."""

import gc
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import NoReturn

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from explorer.core.places import state_folder
from explorer.core.progress import Progress, Steps
from explorer.gui import projects, teaching
from explorer.gui.locale import apply_language
from explorer.gui.style import apply_theme
from explorer.gui.tabs import TABS
from explorer.gui.window import Window
from explorer.pipeline.recipe import needed, sample_recipe
from explorer.pipeline.runner import run_recipe
from explorer.plots import kernels
from explorer.storage import preferences
from explorer.workspace import opening
from explorer.workspace.workspace import Workspace


def start(language: str | None = None) -> Window:
    """Shows the window. The application must exist."""
    # A worker that is busy in Python gives way within this time, which each call into Qt may have to wait.
    sys.setswitchinterval(0.0002)
    saved = preferences.load()
    QApplication.setStyle("Fusion")
    apply_language(language or saved.language)
    apply_theme(saved.theme)
    window = Window(Workspace())
    window.show()
    return window


def run(paths: Sequence[Path], language: str | None = None, tour: str | None = None) -> NoReturn:
    app = QApplication(sys.argv[:1])
    app.setApplicationName("Embedding Explorer")
    log = RotatingFileHandler(
        state_folder() / "errors.log", maxBytes=1 << 20, backupCount=1, encoding="utf-8", delay=True
    )
    logging.basicConfig(handlers=[log], format="%(asctime)s %(message)s")
    window = start(language)
    workspace = window.workspace
    prepare(app, window)
    sys.excepthook = lambda kind, error, trace: workspace.report(error)
    if paths:
        opening.open_paths(workspace, paths)
    recovery = projects.guard(window)
    if tour:
        teaching.start_tour(window, tour)
    code = app.exec()
    if code == 0:
        recovery.close()
    # A job may be deep in a compiler or a library, and nothing that it could still do is wanted.
    logging.shutdown()
    os._exit(code)


def prepare(app: QApplication, window: Window) -> None:
    """Uses the moment in which the user is still choosing a text."""

    def get_ready() -> None:
        window.build_desk()  # Beside a busy worker, this would take twice as long.
        window.own_workspace.jobs.start("warm", _warm_up(), lambda _: gc.freeze())

    _collect_garbage_here(app)
    QTimer.singleShot(50, window, get_ready)


def _collect_garbage_here(app: QApplication) -> None:
    """Python may otherwise collect a Qt object on a worker thread, which Qt forbids."""
    gc.freeze()
    gc.disable()

    def collect() -> None:
        young, middle, old = gc.get_count()
        if young > 700:
            gc.collect(0 if middle < 10 else 1 if old < 3 else 2)

    timer = QTimer(app, interval=200)
    timer.timeout.connect(collect)
    timer.start()


def _warm_up() -> Steps[None]:
    """Loads the kernels and libraries that the first map needs."""
    from explorer.analysis.atlas import draw_atlas

    run = yield from run_recipe(sample_recipe("topics"))
    kernels.warm()
    yield from draw_atlas(needed(run.embedding))
    for tab in TABS.values():
        tab.view_class()
        yield Progress(0)
    import_module("rapidfuzz")
