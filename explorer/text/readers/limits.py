"""How much is opened at once. The limits lie well above real use, and stop a runaway archive."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from explorer.core.errors import ExplorerError
from explorer.core.language import tr

MOST_BYTES = 2 * 10**9
"""After unpacking, over all the files. It also keeps every offset in the text within 32 bits."""
MOST_NESTING = 4
MOST_FILES = 500_000


class PastLimitError(ExplorerError):
    """Ends the whole job, where any other failure only skips one file."""


def check_size(total: int, name: str) -> None:
    if total > MOST_BYTES:
        raise PastLimitError(
            tr(
                "With “{name}” the text comes to more than the limit of {size:g} GB after unpacking.",
                name=name,
                size=MOST_BYTES / 10**9,
            ),
            tr("Open a part of it."),
        )


def bounded(pieces: Iterable[bytes], name: str) -> Iterator[bytes]:
    """The pieces of a file whose size is not known beforehand."""
    total = 0
    for piece in pieces:
        total += len(piece)
        check_size(total, name)
        yield piece


def check_count(files: int, name: str) -> None:
    if files > MOST_FILES:
        message = tr("With “{name}” there are more than {most:,} files.", name=name, most=MOST_FILES)
        raise PastLimitError(message, tr("Open a part of it."))


@contextmanager
def plain_failures(name: str) -> Iterator[None]:
    """Whatever goes wrong while reading the file `name`, as an `ExplorerError`."""
    try:
        yield
    except ExplorerError:
        raise
    except MemoryError:
        message = tr("There is not enough memory to open “{name}”.", name=name)
        raise PastLimitError(message, tr("Open a part of it.")) from None
    except FileNotFoundError:
        message = tr("“{name}” does not exist.", name=name)
        raise ExplorerError(message, tr("Check its name and folder.")) from None
    except PermissionError:
        message = tr("There is no permission to read “{name}”.", name=name)
        raise ExplorerError(message, tr("Close any program that is using it, or open a copy.")) from None
    except Exception as error:  # Each format's library has its own family of errors for a broken file.
        message = tr("“{name}” is damaged, cut short or locked with a password.", name=name)
        raise ExplorerError(message, tr("Save or download it again, without a password.")) from error
