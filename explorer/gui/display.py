"""Checks that a window can open before Qt tries, since Qt aborts with a misleading hint when it cannot."""

import ctypes
import os
import sys

from explorer.core.errors import ExplorerError
from explorer.core.language import tr
from explorer.core.places import RESOURCES


def check_libraries() -> None:
    """Raises if Linux lacks a library that Qt needs, naming the Debian packages."""
    if sys.platform != "linux":
        return
    uses_x11 = (
        os.environ.get("QT_QPA_PLATFORM", "xcb").startswith("xcb") and "WAYLAND_DISPLAY" not in os.environ
    )
    lines = (RESOURCES / "linux-libraries.txt").read_text("utf-8").splitlines()
    wanted = [line.split() for line in lines if not line.startswith("#")]
    missing = [
        package
        for library, package in wanted
        if (uses_x11 or ("x11" not in library and "xcb" not in library)) and not _loads(library)
    ]
    if missing:
        command = "sudo apt-get install " + " ".join(missing)
        hint = tr("On Debian or Ubuntu, run: {command}", command=command)
        raise ExplorerError(tr("Qt needs system libraries that are not installed."), hint)


def check_display() -> None:
    if sys.platform == "linux" and not any(
        os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    ):
        raise ExplorerError(
            tr("There is no display, so the window cannot open."),
            tr("The command line works without one: see embedding-explorer --help."),
        )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
