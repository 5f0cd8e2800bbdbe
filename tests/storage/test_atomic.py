import errno
import os
import subprocess
import sys

import pytest

from explorer.core.errors import ExplorerError
from explorer.storage.atomic import atomic_write

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions and links")


@pytest.fixture
def earlier(tmp_path):
    path = tmp_path / "work.bin"
    path.write_bytes(b"old")
    return path


def test_the_file_changes_only_at_the_end(earlier):
    with atomic_write(earlier) as file:
        file.write(b"new")
        file.flush()
        assert earlier.read_bytes() == b"old"
    assert earlier.read_bytes() == b"new"
    assert list(earlier.parent.iterdir()) == [earlier]


@pytest.mark.parametrize(
    ("failure", "seen", "words"),
    [
        (OSError(errno.ENOSPC, "full"), ExplorerError, "no room"),
        (KeyboardInterrupt("stop"), KeyboardInterrupt, "stop"),
    ],
)
def test_a_failure_leaves_the_earlier_file_and_nothing_else(earlier, failure, seen, words):
    with pytest.raises(seen, match=words), atomic_write(earlier) as file:
        file.write(b"new")
        raise failure
    assert earlier.read_bytes() == b"old"
    assert list(earlier.parent.iterdir()) == [earlier]


def test_a_process_that_dies_in_mid_save_leaves_the_earlier_file(earlier):
    script = (
        "import os, sys, pathlib; from explorer.storage.atomic import atomic_write\n"
        "with atomic_write(pathlib.Path(sys.argv[1])) as file: file.write(bytes(10**6)); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script, earlier]).returncode == 9
    assert earlier.read_bytes() == b"old"


@pytest.mark.parametrize(("name", "cause"), [("gone/a.vec", "folder does not exist"), (".", "has that name")])
def test_an_impossible_place_is_explained(tmp_path, name, cause):
    with pytest.raises(ExplorerError, match=cause), atomic_write(tmp_path / name):
        pass


def test_a_read_only_file_is_not_replaced(earlier):
    earlier.chmod(0o444)
    if os.access(earlier, os.W_OK):
        pytest.skip("this user may write to any file")
    with pytest.raises(ExplorerError, match="read-only"), atomic_write(earlier):
        pass


@posix_only
def test_permissions_and_links_are_as_after_an_ordinary_save(earlier):
    new, link, usual = earlier.with_name("new"), earlier.with_name("link"), earlier.stat().st_mode
    earlier.chmod(0o600)
    link.symlink_to(earlier)
    for path in (new, link):
        with atomic_write(path) as file:
            file.write(b"new")
    assert (new.stat().st_mode, earlier.stat().st_mode & 0o777) == (usual, 0o600)
    assert link.is_symlink() and earlier.read_bytes() == b"new"
