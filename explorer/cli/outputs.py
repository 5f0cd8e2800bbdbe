"""Writes a model in the formats that the output files' suffixes ask for."""

from collections.abc import Callable, Sequence
from pathlib import Path

from explorer.analysis.atlas import draw_atlas
from explorer.cli.terminal import perform
from explorer.core.errors import ExplorerError
from explorer.core.progress import Steps
from explorer.pipeline.recipe import needed
from explorer.storage import vector_writers
from explorer.workspace import sheets
from explorer.workspace.snapshot import Snapshot, save

FILMS = (".gif", ".webp")
_ALSO_TEXT = (".csv", ".tsv", ".pdf", ".html")
_PICTURES = (".png", ".svg", ".pdf", ".html", *FILMS)


def _mapped(saved: Snapshot) -> Snapshot:
    model = saved.model
    if model.atlas is None:
        model.atlas = perform(draw_atlas(needed(model.run.embedding), regions=model.region_count), "Lay out")
    return saved


def _drawn(saved: Snapshot, path: Path) -> Steps[None]:
    from explorer.cli.drawing import draw

    return draw(_mapped(saved), path)


WRITERS: dict[str, Callable[[Snapshot, Path], Steps[None]]] = {
    ".vec": lambda saved, path: vector_writers.write_word2vec_text(needed(saved.model.run.embedding), path),
    ".bin": lambda saved, path: vector_writers.write_word2vec_binary(needed(saved.model.run.embedding), path),
    ".tsv": lambda saved, path: vector_writers.write_projector(needed(saved.model.run.embedding), path),
    ".explorer": lambda saved, path: save(path, _mapped(saved)),
    ".csv": lambda saved, path: sheets.write_map(path, _mapped(saved).model),
    **dict.fromkeys(_PICTURES, _drawn),
}


def check_outputs(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    """Before the work, so that a slip of the keyboard costs no waiting and no data."""
    for path in outputs:
        if path.suffix.lower() not in WRITERS:
            raise ExplorerError(
                f"“{path}” has no known format.", f"End its name with one of: {' '.join(WRITERS)}"
            )
        if not path.parent.is_dir():
            raise ExplorerError(f"“{path}” cannot be saved: its folder does not exist.")
        if path.exists() and any(_is_read(path, source) for source in inputs):
            raise ExplorerError(
                f"“{path}” is also an input, and would be overwritten.", "Choose another name."
            )
    if any(path.suffix.lower() in _PICTURES for path in outputs):
        try:
            import PySide6.QtGui  # noqa: F401
        except ImportError as error:
            packages = "libegl1 libgl1 libfontconfig1 libglib2.0-0 libxkbcommon0 libdbus-1-3"
            hint = f"On Debian or Ubuntu: sudo apt-get install {packages}"
            raise ExplorerError(f"Pictures need a system library that is missing: {error}.", hint) from error


def _is_read(path: Path, source: Path) -> bool:
    if source.is_dir():
        return path.suffix.lower() in _ALSO_TEXT and path.resolve().is_relative_to(source.resolve())
    return source.exists() and path.samefile(source)


def check_films(outputs: Sequence[Path], has_film: bool) -> None:
    for path in outputs:
        if path.suffix.lower() in FILMS and not has_film:
            raise ExplorerError(
                f"“{path}” would be a film of training, and this model has none.",
                "Use train with --method skipgram, cbow or glove.",
            )


def write_outputs(saved: Snapshot, outputs: Sequence[Path]) -> None:
    for path in outputs:
        perform(WRITERS[path.suffix.lower()](saved, path), "Write")
