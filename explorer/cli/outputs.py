"""Writes a model in the formats that the output files' suffixes ask for."""

from collections.abc import Callable, Sequence
from pathlib import Path

from explorer.analysis.atlas import Atlas, draw_atlas
from explorer.cli.terminal import perform
from explorer.core.errors import ExplorerError
from explorer.core.progress import Steps
from explorer.pipeline.recipe import needed
from explorer.storage import tables, vector_writers
from explorer.workspace.state import Model


def _atlas(model: Model) -> Atlas:
    model.atlas = model.atlas or perform(draw_atlas(needed(model.run.embedding)), "Lay out")
    return model.atlas


WRITERS: dict[str, Callable[[Model, Path], Steps[None]]] = {
    ".vec": lambda model, path: vector_writers.write_word2vec_text(needed(model.run.embedding), path),
    ".bin": lambda model, path: vector_writers.write_word2vec_binary(needed(model.run.embedding), path),
    ".tsv": lambda model, path: vector_writers.write_projector(needed(model.run.embedding), path),
    ".csv": lambda model, path: tables.write_map_csv(path, _atlas(model), model.region_names),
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
        if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
            raise ExplorerError(
                f"“{path}” is also an input, and would be overwritten.", "Choose another name."
            )


def write_outputs(model: Model, outputs: Sequence[Path]) -> None:
    for path in outputs:
        perform(WRITERS[path.suffix.lower()](model, path), "Write")
