"""Controls made from the settings' own declarations. Each shows the value in use, chosen or automatic."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSlider, QSpinBox, QWidget

from explorer.core.language import tr
from explorer.core.settings import Settings, bounds, choices
from explorer.gui import kit
from explorer.gui.views.view import View
from explorer.workspace.state import Change
from explorer.workspace.workspace import Workspace

_SLIDERS = {"window": 20, "dimensions": 300, "min_count": 50}  # how far each slider goes; the box takes more


def _plain_number(typed: str) -> str:
    """A comma marks thousands in 1,000, as the app writes them, and otherwise the decimals."""
    is_grouped = re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?", typed.strip())
    return typed.replace(",", "" if is_grouped else ".")


class SettingRow(QWidget):
    def __init__(self, name: str, changed: Callable[[Any], object]) -> None:
        super().__init__()
        declared = Settings.model_fields[name]
        title, tip = tr(declared.title or name), tr(declared.description or "")
        self.slider: QSlider | None = None
        self.control = self._control(name, title, changed)
        kit.describe(self.control, title, tip)
        self.reset = kit.button(
            tr("Automatic"),
            partial(changed, None),
            tr("Go back to the automatic value."),
            "icon",
            "arrow-counter-clockwise",
        )
        self.reset.setFixedSize(22, 22)
        self.reset.setStyleSheet("min-width: 0; min-height: 0")
        self.reset.setIconSize(self.reset.iconSize() * 0.8)
        if isinstance(self.control, QCheckBox):
            kit.row(self.control, None, self.reset, gap=0, on=self)
            return
        caption = kit.label(title, "secondary", wrap=True)
        caption.setToolTip(kit.as_tip(tip))
        caption.setMinimumHeight(22)
        if isinstance(self.control, QComboBox):
            self.control.setMinimumWidth(1)
            kit.column(kit.row(caption, self.reset, gap=0), self.control, gap=2, on=self)
            return
        self.control.setFixedWidth(72)
        if isinstance(self.control, QSpinBox) and name in _SLIDERS:
            self.slider = kit.slider(title, 1, _SLIDERS[name], self.control.setValue, tip)
            kit.column(
                kit.row(caption, self.reset, gap=0), kit.row(self.slider, self.control), gap=0, on=self
            )
        else:
            kit.row(caption, self.reset, self.control, gap=4, on=self).setStretch(0, 1)

    @staticmethod
    def _control(name: str, title: str, changed: Callable[[Any], object]) -> QWidget:
        kind = Settings.model_fields[name].annotation
        if options := choices(name):
            return kit.combo(title, {value: tr(text) for value, text in options.items()}, changed)
        if kind is bool:
            tick = QCheckBox(title)
            tick.clicked.connect(lambda: changed(tick.isChecked()))
            return tick
        if kind is int:
            low, high = bounds(name) or (0, 0)
            spin = kit.number_box(title, int(low), int(high), changed)
            spin.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
            spin.setAlignment(Qt.AlignmentFlag.AlignRight)
            return spin
        line = QLineEdit(alignment=Qt.AlignmentFlag.AlignRight)  # a spin box cannot take 1e-4

        def finished() -> None:
            if line.isModified():
                line.setModified(False)
                changed(_plain_number(line.text()) or None)

        line.editingFinished.connect(finished)
        return line

    def show_value(self, value: Any, is_chosen: bool) -> None:
        self.reset.setVisible(is_chosen)
        control = self.control
        with QSignalBlocker(control):
            if isinstance(control, QComboBox):
                kit.choose(control, value)
            elif isinstance(control, QCheckBox):
                control.setChecked(value)
            elif isinstance(control, QSpinBox) and control.value() != value:
                control.setValue(value)
            elif isinstance(control, QLineEdit) and not control.isModified():
                control.setText(f"{value:.3g}")
        if self.slider:
            with QSignalBlocker(self.slider):
                self.slider.setValue(value)


class SettingsForm(View):
    watches = Change.DRAFT | Change.MODEL

    def __init__(
        self,
        workspace: Workspace,
        names: Sequence[str],
        applies: Callable[[str, Settings], bool] = lambda *_: True,
    ) -> None:
        super().__init__(workspace)
        self._names, self._applies = names, applies
        self.rows: dict[str, SettingRow] = {}
        self._column = kit.column(on=self)

    def _changed(self, name: str, value: Any) -> None:
        self.workspace.change_settings(**{name: value})

    def refresh(self, changes: Change) -> None:
        draft, run = self.workspace.draft, self.workspace.run
        if draft is None:
            return
        chosen = draft.settings.chosen()
        in_use = run.settings if run and run.recipe.source is draft.source else draft.settings
        for name in self._names:
            if name not in self.rows:  # made when first shown, which keeps the first map quick
                self.rows[name] = SettingRow(name, partial(self._changed, name))
                self._column.addWidget(self.rows[name])
            self.rows[name].setVisible(self._applies(name, draft.settings))
            self.rows[name].show_value(chosen.get(name, getattr(in_use, name)), name in chosen)
