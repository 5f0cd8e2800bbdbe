"""What is remembered between runs. Losing it is harmless, so a damaged or unwritable file is passed over."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from explorer.core.errors import ExplorerError
from explorer.core.places import state_folder
from explorer.storage.atomic import atomic_write


class Preferences(BaseModel):
    theme: Literal["system", "light", "dark"] = "system"
    language: Literal["system", "en", "ko"] = "system"
    recent: list[Path] = []
    geometry: str = ""
    panel_widths: list[int] = []


def load() -> Preferences:
    try:
        return Preferences.model_validate_json((state_folder() / "preferences.json").read_bytes())
    except (OSError, ValidationError):
        return Preferences()


def store(**values: Any) -> None:
    changed = Preferences(**load().model_dump() | values)
    with (
        suppress(OSError, ExplorerError, ValueError),
        atomic_write(state_folder() / "preferences.json") as file,
    ):
        file.write(changed.model_dump_json(indent=1).encode())


def remember_opened(paths: Sequence[Path]) -> None:
    if len(paths) == 1 and paths[0].exists():
        store(recent=list(dict.fromkeys([paths[0].resolve(), *load().recent]))[:8])
