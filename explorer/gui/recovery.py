"""A copy of unsaved work, offered back after a crash.

Each running copy of the program has its own folder, which only the user can read, and holds a lock on it.
A folder whose lock can be taken belonged to a program that died.
"""

import logging
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from explorer.core.language import tr
from explorer.core.places import state_folder
from explorer.workspace.state import Notice
from explorer.workspace.workspace import Workspace

_log = logging.getLogger(__name__)
_EVERY = 15_000  # milliseconds
_KEPT_FOR = 7 * 24 * 3600  # seconds after it was first offered
_LANE = "recovery"


class _Folder:
    def __init__(self, path: Path) -> None:
        self.path, self.work = path, path / "unsaved work.explorer"
        self.offered = path / "offered"
        self._lock = QLockFile(f"{path}.lock")
        self._lock.setStaleLockTime(0)  # Only its owner's death frees it, however long that takes.
        self.is_held = self._lock.tryLock(0)

    @property
    def is_expired(self) -> bool:
        return self.offered.exists() and time.time() - self.offered.stat().st_mtime > _KEPT_FOR

    def release(self) -> None:
        self._lock.unlock()

    def remove(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)
        self.release()


class Recovery(QObject):
    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self._own: _Folder | None = None
        self._copied: object = None
        self._found = _left_behind()
        self._timer = QTimer(self, interval=_EVERY)
        self._timer.timeout.connect(self.keep_up)
        self._timer.start()
        workspace.project.recoverable = self._found is not None
        if self._found and not self._found.offered.exists():
            with suppress(OSError):
                self._found.offered.touch()
            message = tr("Embedding Explorer closed unexpectedly, with unsaved work.")
            hint = tr("You can restore it here, or from the File menu within a week.")
            workspace.tell(Notice(message, hint, action=tr("Restore"), act=self.restore))

    def keep_up(self) -> None:
        project, jobs = self.workspace.project, self.workspace.jobs
        is_changing = jobs.get("layout") or (jobs.get("model") and not self.workspace.playback.watch.paused)
        if not project.is_unsaved():
            self._forget()
        elif project.work() != self._copied and not (jobs.get(_LANE) or is_changing):
            work = project.work()
            try:
                self._own = self._own or _Folder(Path(tempfile.mkdtemp(dir=_home())))
            except OSError as error:
                _log.warning("No folder for unsaved work: %s", error)
                return
            self._copied = (
                work  # After a failure too: a full disk is not tried again until there is more to lose.
            )
            jobs.start(
                _LANE,
                project.writing(self._own.work),
                lambda _: None,
                failed=lambda error: _log.warning("Unsaved work was not copied: %s", error),
            )

    def restore(self) -> None:
        project, found = self.workspace.project, self._found

        def restored() -> None:
            self._forget()
            if found:
                found.offered.unlink(missing_ok=True)  # A second crash offers it again.
            self._own, self._found, self._copied = found, None, project.work()
            project.recoverable = False

        if found:
            project.before_discarding(lambda: project.open(found.work, restored))

    def close(self) -> None:
        """On a clean exit."""
        self._timer.stop()
        self._forget()
        if self._found:
            self._found.release()

    def _forget(self) -> None:
        self.workspace.jobs.stop(_LANE)
        if self._own:
            self._own.remove()
        self._own = self._copied = None


def _home() -> Path:
    home = state_folder() / "recovery"
    home.mkdir(mode=0o700, exist_ok=True)
    return home


def _left_behind() -> _Folder | None:
    """The newest. Any others wait for the next start."""
    with suppress(OSError):
        for path in sorted(filter(Path.is_dir, _home().iterdir()), key=lambda path: -path.stat().st_mtime):
            folder = _Folder(path)
            if folder.is_held and folder.work.is_file() and not folder.is_expired:
                return folder
            if folder.is_held:
                folder.remove()
    return None
