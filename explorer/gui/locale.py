"""Picks the interface's language, for our own strings and for Qt's."""

from PySide6.QtCore import QLibraryInfo, QLocale, QTranslator
from PySide6.QtWidgets import QApplication

from explorer.core.language import LANGUAGES, set_language


def apply_language(preference: str) -> None:
    liked = (
        [name.split("-")[0] for name in QLocale.system().uiLanguages()]
        if preference == "system"
        else [preference]
    )
    code = next((code for code in liked if code in LANGUAGES), "en")
    set_language(code)
    app = QApplication.instance()
    assert app is not None
    translator = app.findChild(QTranslator) or QTranslator(app)
    app.removeTranslator(translator)
    if translator.load(f"qtbase_{code}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        app.installTranslator(translator)
