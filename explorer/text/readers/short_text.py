"""A small file as one string, for stop lists and test sets."""

from pathlib import Path

from explorer.core.errors import ExplorerError
from explorer.core.language import tr
from explorer.text.readers.decoding import Decoder
from explorer.text.readers.limits import plain_failures
from explorer.text.readers.source import decompressed, file_source, shown_name

MOST_BYTES = 20_000_000


def read_short_text(path: Path) -> str:
    name = shown_name(path.name)
    if path.is_dir():
        raise ExplorerError(tr("“{name}” is a folder.", name=name), tr("Choose a file in it."))
    with plain_failures(name):
        source = file_source(path, name)
        content = (decompressed(source, source.head()) or source).head(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        message = tr(
            "“{name}” is over {size} MB, too large for a list of words.", name=name, size=MOST_BYTES // 10**6
        )
        raise ExplorerError(message, tr("Check that it is the right file."))
    return "".join(Decoder(name).text([content]))
