"""Saving that leaves either the whole new file or the untouched old one."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from explorer.core.errors import ExplorerError
from explorer.core.language import tr


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only when the block ends without an exception."""
    target = Path(os.path.realpath(path))  # A link stays a link.
    draft = target.parent / f".{target.name[:40]}.{secrets.token_hex(4)}.part"
    try:
        _check_replaceable(target)
        # Windows cannot rename an open file, so the draft is closed first.
        with draft.open("xb") as file:
            with suppress(OSError):  # There is no earlier file, or the disk has no permissions.
                shutil.copymode(target, draft)
            yield file
            if not file.closed:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise _explained(error, path) from error
    finally:
        with suppress(OSError):
            draft.unlink()
    _sync_folder(target.parent)


def _check_replaceable(target: Path) -> None:
    """Renaming would replace even a read-only file or a device."""
    if target.exists() and not target.is_file():
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))


def _sync_folder(folder: Path) -> None:
    """Makes the new name survive a power cut. Windows can neither open a folder nor needs to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _explained(error: OSError, path: Path) -> ExplorerError:
    hint = tr("Choose another name or folder.")
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        message = tr("“{name}” could not be saved: there is no room on the disk.", name=path)
        hint = tr("Free some space, or choose another disk.")
    elif error.errno in (errno.ENOENT, errno.ENOTDIR):
        message = tr("“{name}” could not be saved: its folder does not exist.", name=path)
    elif error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        message = tr("“{name}” could not be saved: it is read-only, or open in another program.", name=path)
    elif error.errno == errno.EISDIR:
        message = tr("“{name}” could not be saved: a folder or device has that name.", name=path)
    else:
        message = tr("“{name}” could not be saved: {cause}.", name=path, cause=error.strerror or error)
    return ExplorerError(message, hint)
