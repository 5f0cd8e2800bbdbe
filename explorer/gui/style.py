"""Dresses Qt's widgets in the theme. A widget picks its look with a `kind` property."""

from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication

from explorer.core.places import RESOURCES
from explorer.plots import theme


def apply_theme(preference: str) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    colours = (
        theme.DARK if preference == "dark" or (preference == "system" and system_is_dark) else theme.LIGHT
    )
    theme.use(colours)
    app.setFont(theme.font(theme.TEXT))
    role, palette = QPalette.ColorRole, QPalette()
    for roles, ink in (
        ((role.Window, role.Base, role.Button, role.ToolTipText), colours.panel),
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipBase), colours.text),
        ((role.Highlight, role.Link, role.Accent), colours.accent),
        ((role.HighlightedText,), colours.on_accent),
        ((role.PlaceholderText,), colours.secondary),
        ((role.AlternateBase,), colours.canvas),
        ((role.Mid, role.Dark, role.Light, role.Midlight, role.Shadow), colours.hairline),
    ):
        for each in roles:
            palette.setColor(each, theme.colour(ink))
    app.setPalette(palette)
    sizes = {name.lower(): f"{value}px" for name, value in vars(theme).items() if type(value) is int}
    sheet = Template((RESOURCES / "style.qss").read_text("utf-8"))
    values = vars(colours) | {f"{name}_size": size for name, size in sizes.items()}
    app.setStyleSheet(sheet.substitute(values, icons=(RESOURCES / "icons").as_posix()))
