"""Where the product's own files live."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the resources inside the package; a checkout keeps them beside it.
RESOURCES = _PACKAGE / "_resources" if (_PACKAGE / "_resources").is_dir() else _PACKAGE.parent / "resources"


def cache_folder() -> Path:
    """For what can be made again: downloads and Korean stems."""
    return _user_folder("cache", platformdirs.user_cache_path("embedding-explorer", appauthor=False))


def state_folder() -> Path:
    """For preferences, the log and recovered work."""
    return _user_folder("state", platformdirs.user_data_path("embedding-explorer", appauthor=False))


def _user_folder(name: str, usual: Path) -> Path:
    home = os.environ.get("EMBEDDING_EXPLORER_HOME")
    folder = Path(home, name) if home else usual
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
