"""The About box: the version, and whose work this rests on."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QLabel, QPlainTextEdit, QWidget

from explorer import __version__
from explorer.core.language import tr
from explorer.core.places import RESOURCES
from explorer.gui import kit


def app_icon() -> QIcon:
    return QIcon(str(RESOURCES / "icons" / "app.svg"))


class About(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("About Embedding Explorer"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        badge = QLabel()
        badge.setPixmap(app_icon().pixmap(56, 56))
        version = kit.label(tr("Version {version}, under the MIT licence", version=__version__), "secondary")
        credits = QPlainTextEdit((RESOURCES / "credits.txt").read_text("utf-8"))
        credits.setReadOnly(True)
        credits.setAccessibleName(tr("Credits and licences"))
        kit.column(
            kit.row(
                badge, kit.column(kit.label("Embedding Explorer", "title"), version, gap=0), None, gap=16
            ),
            kit.label(tr("Your text never leaves this computer."), wrap=True),
            credits,
            kit.row(None, kit.button(tr("Close"), self.accept, kind="primary")),
            gap=16,
            margins=24,
            on=self,
        )
        self.resize(600, 500)
        self.open()
