"""The Export menu."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QMenu

from explorer.core.errors import ExplorerError
from explorer.core.language import mark, tr
from explorer.core.progress import Steps
from explorer.gui import dialogs, kit
from explorer.gui.entries import Action, Entry, Submenu, has_text
from explorer.pipeline.recipe import needed
from explorer.plots import theme
from explorer.storage import tables, vector_writers
from explorer.workspace import sheets
from explorer.workspace.morph import Comparison
from explorer.workspace.state import Notice
from explorer.workspace.titles import titles
from explorer.workspace.workspace import Workspace

if TYPE_CHECKING:
    from explorer.gui.window import Window
    from explorer.plots.pictures import Picture

_MOST_CELLS, _MOST_COLUMNS = 5_000_000, 16_383  # the second is Excel's


def _export(
    window: "Window", what: str, kind: str, suffix: str, write: Callable[[Path], Steps[None]]
) -> None:
    source = needed(window.workspace.run).recipe.source
    name = Path(source.name).stem if source.paths else source.name
    if path := dialogs.ask_where_to_save(window, tr("Export"), f"{name[:40]} {what}", kind, suffix):
        window.workspace.save_file(path, write(path))


def _picture(window: "Window", for_print: bool) -> "Picture | None":
    from explorer.gui.picturing import picture_of
    from explorer.plots.pictures import PRINT, SLIDE, heading

    workspace = window.workspace
    title, subtitle = heading(needed(workspace.model))
    if workspace.tab == "compare" and (pair := workspace.comparing.pair):
        first, second = titles(pair)
        title = tr("{first} compared with {second}", first=first, second=second)
        mapped = {0.0: first, 1.0: second}.get(workspace.comparing.choice.blend)
        subtitle = tr("Map: {name}", name=mapped) if mapped else ""
    elif workspace.tab == "documents":
        title, subtitle = needed(workspace.run).recipe.source.name, ""
    try:
        return picture_of(window.shown_view, PRINT if for_print else SLIDE, title, subtitle)
    except ExplorerError as error:
        workspace.report(error)
        return None


def save_picture(suffix: str, for_print: bool, window: "Window") -> None:
    from explorer.gui.tabs import TABS
    from explorer.plots.pictures import write_picture

    if picture := _picture(window, for_print):
        write = partial(write_picture, picture=picture, suffix=suffix)
        _export(window, tr(TABS[window.workspace.tab].title).lower(), tr("Picture"), suffix, write)


def copy_picture(window: "Window") -> None:
    from explorer.plots.pictures import as_image, in_studio

    def painted(image: QImage) -> None:
        QApplication.clipboard().setImage(image)
        window.workspace.tell(
            Notice(tr("The picture is copied."), tr("Paste it into a slide or a document."), is_passing=True)
        )

    if picture := _picture(window, False):
        window.workspace.jobs.start("copy picture", in_studio(partial(as_image, picture)), painted)


def save_film(suffix: str, window: "Window") -> None:
    from explorer.plots.animation import write_film
    from explorer.plots.pictures import heading

    model = needed(window.workspace.model)
    request = replace(needed(window.workspace.map.request()), atlas=model.atlas)
    write = partial(
        write_film, request=request, title=heading(model)[0], colours=theme.current(), suffix=suffix
    )
    _export(window, tr("training"), tr("Animation"), suffix, write)


def save_web_map(window: "Window") -> None:
    from explorer.plots.pictures import heading
    from explorer.plots.web_map import write_web_map

    model = needed(window.workspace.model)
    request = replace(
        needed(window.workspace.map.request()), atlas=model.atlas, region_names=model.region_names
    )
    _export(
        window, tr("map"), tr("Web page"), ".html", lambda path: write_web_map(path, request, *heading(model))
    )


def _has_film(workspace: Workspace) -> bool:
    return bool(workspace.run and workspace.run.film)


def _has_map(workspace: Workspace) -> bool:
    return workspace.atlas is not None and workspace.atlas.faithfulness is not None


def _offer(menu: QMenu, title: str, tip: str, act: Callable[[], object], possible: object) -> None:
    kit.add_item(menu, title, act, tip=tip)
    menu.actions()[-1].setEnabled(bool(possible))


def _fill_tables(window: "Window", menu: QMenu) -> None:
    from explorer.plots.heatmap import Heatmap

    workspace, focus = window.workspace, window.workspace.focus
    if workspace.model is None:
        menu.addAction(tr("Nothing yet")).setEnabled(False)
        return
    model, embedding, has_map = replace(workspace.model), workspace.embedding, _has_map(workspace)

    def offer(title: str, tip: str, write: Callable[[Path], Steps[None]], possible: object) -> None:
        act = partial(_export, window, title.rstrip("…").lower(), tr("Spreadsheet"), ".csv", write)
        _offer(menu, title, tip, act, possible)

    offer(
        tr("Map…"),
        tr("Every word with its count, place and cluster."),
        partial(sheets.write_map, model=model),
        has_map,
    )
    offer(
        tr("Clusters…"),
        tr("The words of each cluster, the most telling first."),
        partial(sheets.write_clusters, model=model),
        has_map and needed(model.atlas).regions,
    )
    offer(
        tr("Selected words…"),
        tr("The selected words with their counts, places and clusters."),
        partial(sheets.write_selection, model=model, focus=focus),
        has_map and focus.words,
    )
    offer(
        tr("Neighbours of the selection…") if focus.words else tr("Neighbours of every word…"),
        tr("The nearest words, with their cosines."),
        lambda path: sheets.write_neighbours(path, needed(embedding), focus),
        embedding,
    )
    offer(
        tr("Lines from the text…"),
        tr("Every use of the selected words, each in its sentence."),
        partial(sheets.write_lines, run=model.run, focus=focus),
        model.run.corpus and focus.words,
    )
    if isinstance(outcome := workspace.comparing.outcome, Comparison):
        header = ("word", "change", "near in the first", "near in the second")
        write_shifts = partial(tables.write_csv, header=header, rows=outcome.shifts)
        offer(tr("Changed most") + "…", tr("The words that changed most, from Compare."), write_shifts, True)
    frames = [each.frame for each in window.findChildren(Heatmap) if each.isVisible() and each.frame]
    for frame in filter(None, frames):
        title, rows, columns = tr("Heatmap: {name}…", name=frame.grid.title), frame.rows, frame.columns
        if len(columns) > _MOST_COLUMNS or len(rows) * len(columns) > _MOST_CELLS:
            message = tr(
                "{rows:,} × {columns:,} cells are too many for a spreadsheet.",
                rows=len(rows),
                columns=len(columns),
            )
            refusal = ExplorerError(message, tr("Zoom in to the part that you need."))
            _offer(menu, title, message, partial(workspace.report, refusal), True)
        else:
            write = partial(sheets.write_heatmap, grid=frame.grid, rows=rows, columns=columns)
            offer(title, tr("The cells that are in view."), write, True)
    if not frames:
        _offer(menu, tr("Heatmap…"), tr("Show one in the Matrices tab first."), list, False)


def _fill_vectors(window: "Window", menu: QMenu) -> None:
    embedding = window.workspace.run.embedding if window.workspace.run else None
    for title, tip, suffix, writer in (
        (tr("word2vec text"), tr("Most tools read this."), ".vec", vector_writers.write_word2vec_text),
        (
            tr("word2vec binary"),
            tr("Smaller, and quicker to load."),
            ".bin",
            vector_writers.write_word2vec_binary,
        ),
        (
            tr("Embedding Projector"),
            tr("Two files: the numbers and the words."),
            ".tsv",
            vector_writers.write_projector,
        ),
    ):
        act = partial(_export, window, tr("vectors"), title, suffix, partial(writer, embedding))  # type: ignore[arg-type]
        _offer(menu, f"{title} ({suffix})…", tip, act, embedding)


ENTRIES: list[Entry] = [
    Action(mark("Copy picture"), copy_picture, "Ctrl+Shift+C", has_text),
    Action(
        mark("Picture for a slide (PNG)…"), partial(save_picture, ".png", False), "Ctrl+Shift+E", has_text
    ),
    Action(mark("Picture for print (PNG)…"), partial(save_picture, ".png", True), when=has_text),
    Action(mark("Picture to edit (SVG)…"), partial(save_picture, ".svg", True), when=has_text),
    Action(mark("Picture for a paper (PDF)…"), partial(save_picture, ".pdf", True), when=has_text),
    None,
    Action(mark("Training film (GIF)…"), partial(save_film, ".gif"), when=_has_film),
    Action(mark("Training film (WebP)…"), partial(save_film, ".webp"), when=_has_film),
    Action(mark("Map to explore in a browser (HTML)…"), save_web_map, when=_has_map),
    None,
    Submenu(mark("Table (CSV)"), _fill_tables),
    Submenu(mark("Word vectors"), _fill_vectors),
]
