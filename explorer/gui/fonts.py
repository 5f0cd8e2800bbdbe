"""Says so when the system has no font for the user's words, which would show as boxes."""

from collections.abc import Sequence

from PySide6.QtGui import QFontMetrics

from explorer.core.language import tr
from explorer.plots import theme
from explorer.workspace.state import Notice
from explorer.workspace.workspace import Workspace


def check_script(workspace: Workspace, words: Sequence[str]) -> None:
    """One letter stands for each script that makes up a fair share of the words."""
    blocks: dict[int, list[str]] = {}
    for word in words:
        if word[:1].isalpha() and not word.isascii():
            blocks.setdefault(ord(word[0]) >> (7 if word[0] < "\u3400" else 14), []).append(word[0])
    metrics = QFontMetrics(theme.font(theme.TEXT))
    if any(
        len(letters) >= len(words) / 10 and not metrics.inFontUcs4(ord(letters[0]))
        for letters in blocks.values()
    ):
        message = tr("This computer has no font for some of these words, so they show as boxes.")
        hint = tr(
            "Install the Noto fonts and start again. On Debian or Ubuntu: "
            "sudo apt-get install fonts-noto-cjk fonts-noto-core"
        )
        workspace.tell(Notice(message, hint))
