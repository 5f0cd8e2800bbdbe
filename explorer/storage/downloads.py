"""The download gallery: larger samples, fetched on request, checked, and kept in the cache."""

import threading
import tomllib
import zipfile
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from explorer.core import places
from explorer.core.errors import ExplorerError
from explorer.core.language import tr
from explorer.core.progress import Progress, Steps

_CHUNK = 1 << 14
_PATIENCE_SECONDS = 20
_TICK_SECONDS = 0.03
_MOST_TIMES_STATED_SIZE = 10


@dataclass(frozen=True)
class Download:
    name: str
    title: str
    """In English, like `description`: both go through `tr` where they are shown."""
    description: str
    size: int
    """In bytes, roughly."""
    source: str
    url: str
    checksum: str
    member: str = ""
    """The one file to take from a zip. The checksum is then that file's."""
    settings: Mapping[str, Any] = field(default_factory=dict, hash=False)
    suggestions: Sequence[str] = field(default=(), hash=False)


GALLERY = {
    name: Download(name, **entry)
    for name, entry in tomllib.loads((places.RESOURCES / "downloads.toml").read_text("utf-8")).items()
}


def cached_path(download: Download) -> Path:
    name = download.member or urlsplit(download.url).path.rpartition("/")[2]
    return places.cache_folder() / "downloads" / download.name / name


def is_downloaded(download: Download) -> bool:
    """A file gets its name only once it is whole and its checksum is right."""
    return cached_path(download).is_file()


def fetch(download: Download) -> Steps[Path]:
    """The file, from the cache if it is there and sound. Closing the generator cancels at once."""
    transfer, path = _Transfer(download), cached_path(download)
    outcome: Future[None] = Future()

    def run() -> None:
        try:
            transfer.run(path)
            outcome.set_result(None)
        except Exception as error:
            outcome.set_exception(error)

    # A daemon, so that a server that has gone silent holds up neither Stop nor quitting.
    threading.Thread(target=run, name="download", daemon=True).start()
    try:
        while not wait([outcome], _TICK_SECONDS).done:
            yield Progress(min(1.0, transfer.received / (transfer.total or download.size)))
    finally:
        transfer.cancelled = True
    if error := outcome.exception():
        raise _explained(error, download) from error
    return path


class _Transfer:
    """Serves pooch as its downloader and as its progress bar, which is also the place to stop it."""

    def __init__(self, download: Download) -> None:
        self.total = self.received = 0
        self.cancelled = False
        self._download = download
        self._most_bytes = _MOST_TIMES_STATED_SIZE * download.size + 2 * _CHUNK

    def run(self, path: Path) -> None:
        import pooch

        pooch.get_logger().setLevel("WARNING")
        pooch.retrieve(
            self._download.url, self._download.checksum, path.name, path.parent, downloader=self._get
        )

    def _get(self, url: str, draft: str, _pooch: object) -> None:
        import pooch

        pooch.HTTPDownloader(progressbar=self, chunk_size=_CHUNK, timeout=_PATIENCE_SECONDS)(url, draft, None)
        if self._download.member:
            with zipfile.ZipFile(draft) as archive, archive.open(self._download.member) as member:
                content = member.read(self._most_bytes)
            Path(draft).write_bytes(content)

    def update(self, size: int) -> None:
        if self.cancelled:
            raise InterruptedError
        self.received += size
        if self.received > self._most_bytes:
            raise ValueError("far longer than the stated size")

    def reset(self) -> None:
        """pooch's progress bars start again before their last update; this one has no need to."""

    def close(self) -> None:
        """There is no bar to take down."""


def _explained(error: BaseException, download: Download) -> ExplorerError:
    import requests

    title, host = tr(download.title), urlsplit(download.url).hostname
    if isinstance(error, requests.HTTPError) and error.response is not None:
        status = error.response.status_code
        message = tr(
            "{host} did not hand over “{title}” (error {status}).", host=host, title=title, status=status
        )
        return ExplorerError(message, tr("Try again later."))
    if isinstance(error, requests.RequestException):
        message = tr("“{title}” could not be downloaded: {host} cannot be reached.", title=title, host=host)
        return ExplorerError(message, tr("Check the internet connection. The built-in samples work offline."))
    if isinstance(error, OSError):
        message = tr("“{name}” could not be saved: {cause}.", name=title, cause=error.strerror or error)
        return ExplorerError(message, tr("Check that the disk has room."))
    message = tr("What arrived is not “{title}”: its checksum is wrong, so it was discarded.", title=title)
    return ExplorerError(message, tr("Try again. A network that asks you to sign in can cause this."))
