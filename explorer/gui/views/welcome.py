"""The first screen: somewhere to drop text, and samples to try."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton

from explorer.core.language import language, tr
from explorer.gui import dialogs, kit
from explorer.gui.views.view import View
from explorer.plots import theme
from explorer.storage import preferences
from explorer.text.samples import SAMPLES
from explorer.workspace import opening
from explorer.workspace.state import Change
from explorer.workspace.workspace import Workspace

_CARDS = {"speeches": "bank", "everyday": "paw-print", "everyday-ko": "translate", "hello": "chat-text"}


class Welcome(View):
    watches = Change.MODELS

    def __init__(self, workspace: Workspace, take_tour: Callable[[], object]) -> None:
        super().__init__(workspace)
        kit.set_kind(self, "canvas")
        headline = kit.label(tr("See your text as a map of words"), "display")
        lead = kit.label(
            tr("Words that keep the same company land close together. It all happens on this computer."),
            "lead",
            True,
        )
        tray = QLabel()
        tray.setPixmap(kit.icon("tray", theme.current().accent).pixmap(36, 36))
        invitation = kit.label(tr("Drop a folder or files here"), "heading")
        kinds = kit.label(
            tr("Text, Word, PDF, web pages, e-books, spreadsheets or word vectors"), "secondary"
        )
        for centred in (headline, lead, tray, invitation, kinds):
            centred.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = kit.row(
            None,
            kit.button(
                tr("Open a folder…"),
                partial(dialogs.open_folder, self),
                tr("Read every file in a folder."),
                "primary",
            ),
            kit.button(tr("Open files…"), partial(dialogs.open_files, self), tr("Choose one or more files.")),
            kit.button(tr("Paste text…"), partial(dialogs.PasteDialog, self), tr("Type or paste a text.")),
            None,
        )
        self._drop_area = kit.box(kit.column(tray, invitation, kinds, 12, buttons, gap=4, margins=24), "drop")

        grid = QGridLayout()
        grid.setSpacing(theme.GAP)
        names = sorted(_CARDS, key=lambda name: SAMPLES[name].language != language() and language() != "en")
        self.cards = {name: self._card(name) for name in names}
        for place, card in enumerate(self.cards.values()):
            grid.addWidget(card, place // 2, place % 2)
            grid.setColumnStretch(place % 2, 1)
        self._recent = kit.row(gap=16)
        self.tour = kit.button(
            tr("New to word vectors? Take the short tour"),
            take_tour,
            tr("A few steps on how to read the map."),
            "link",
        )
        samples = kit.row(kit.label(tr("Or try a sample"), "strong"), None, self.tour)
        page = kit.box(
            kit.column(None, headline, lead, 16, self._drop_area, 8, samples, grid, 4, self._recent, None)
        )
        page.setFixedWidth(760)
        kit.column(kit.scrolling(kit.box(kit.row(None, page, None, margins=16))), on=self)

    def _card(self, name: str) -> QPushButton:
        sample, colours = SAMPLES[name], theme.current()
        card = kit.button("", partial(opening.open_sample, self.workspace, name), kind="card")
        kit.describe(card, tr(sample.title), tr(sample.credit))
        badge = QLabel()
        badge.setPixmap(kit.icon(_CARDS[name], colours.inks[list(_CARDS).index(name)]).pixmap(28, 28))
        words = kit.column(
            None,
            kit.label(tr(sample.title), "strong"),
            kit.label(tr(sample.description), "secondary", True),
            None,
            gap=2,
        )
        kit.row(badge, words, gap=16, margins=(16, 4, 12, 4), on=card).setStretch(1, 1)
        return card

    def expect_drop(self, expected: bool) -> None:
        kit.set_kind(self._drop_area, "drop-ready" if expected else "drop")

    def refresh(self, changes: Change) -> None:
        kit.empty_out(self._recent)
        links = [
            kit.button(
                self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, 150),
                partial(opening.open_paths, self.workspace, [path]),
                str(path),
                "link",
            )
            for path in preferences.load().recent[:4]
        ]
        if links:
            self._recent.addLayout(kit.row(kit.label(tr("Recent"), "strong"), *links, None, gap=16))
