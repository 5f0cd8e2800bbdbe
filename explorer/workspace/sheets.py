"""The tables behind the Export menu. Each is worked out in the job that writes it."""

from pathlib import Path

import numpy as np
import scipy

from explorer.analysis.neighbours import nearest_of_each, nearest_to_word
from explorer.core.arrays import Ints
from explorer.core.embedding import Embedding
from explorer.core.parallel import spans
from explorer.core.progress import Progress, Steps, part
from explorer.pipeline.recipe import Run, needed
from explorer.storage.tables import LazyRows, Row, write_csv, write_map_csv
from explorer.text import concordance
from explorer.workspace.grids import Grid
from explorer.workspace.scene import NEIGHBOURS
from explorer.workspace.state import Focus, Model

_NEIGHBOURS_OF_ONE = 100


def write_map(path: Path, model: Model) -> Steps[None]:
    return write_map_csv(path, needed(model.atlas), model.region_names)


def write_clusters(path: Path, model: Model) -> Steps[None]:
    """A row for each word, the most telling of each cluster first. A cell could not hold them all."""
    atlas = needed(model.atlas)
    regions, embedding = needed(atlas.regions), atlas.embedding
    order = np.concatenate([atlas.members(region) for region in range(len(regions.colours))])

    def row(place: int) -> Row:
        word = order[place]
        region, district = int(regions.coarse.of_word[word]), regions.fine.of_word[word]
        count = "" if embedding.counts is None else int(embedding.counts[word])
        return (
            region + 1,
            model.region_name(region),
            regions.fine.names[district],
            embedding.words[word],
            count,
        )

    yield from write_csv(path, ("number", "cluster", "district", "word", "count"), LazyRows(len(order), row))


def write_selection(path: Path, model: Model, focus: Focus) -> Steps[None]:
    atlas = needed(model.atlas)
    yield from write_map_csv(path, atlas, model.region_names, _numbers(atlas.embedding, focus))


def write_neighbours(path: Path, embedding: Embedding, focus: Focus) -> Steps[None]:
    """Of the selected word or sum, of each of several words, or of every word if nothing is selected."""
    header, words = ("word", "rank", "neighbour", "cosine"), embedding.words
    chosen = _numbers(embedding, focus) if focus.words else np.arange(len(words))
    if focus.kind == "sum" and len(chosen) == len(focus.every_word):
        answers = focus.expression.answers(embedding, _NEIGHBOURS_OF_ONE)
        rows: list[Row] = [(str(focus.expression), rank, *found) for rank, found in enumerate(answers, 1)]
    elif focus.words:
        rows, top = [], _NEIGHBOURS_OF_ONE if len(chosen) == 1 else NEIGHBOURS
        for place, word in enumerate(chosen.tolist()):
            nearest = nearest_to_word(embedding, word, top)
            rows += [(words[word], rank, *found) for rank, found in enumerate(nearest, 1)]
            yield Progress(0.9 * place / len(chosen))
    else:
        yield from _write_all_neighbours(path, header, embedding)
        return
    yield from part(write_csv(path, header, rows), 0.9, 1)


def _write_all_neighbours(path: Path, header: Row, embedding: Embedding) -> Steps[None]:
    usable = np.flatnonzero(embedding.usable)
    units, top = embedding.units[usable], max(min(NEIGHBOURS, len(usable) - 1), 0)
    nearest, cosines = yield from part(nearest_of_each(units, units, max(top, 1)), 0, 0.6)

    def row(place: int) -> Row:
        word, rank = divmod(place, top)
        neighbour = embedding.words[usable[nearest[word, rank]]]
        return embedding.words[usable[word]], rank + 1, neighbour, min(float(cosines[word, rank]), 1.0)

    yield from part(write_csv(path, header, LazyRows(len(usable) * top, row)), 0.6, 1)


def write_heatmap(path: Path, grid: Grid, rows: range, columns: range) -> Steps[None]:
    shown = grid.columns[columns.start : columns.stop]

    def row(place: int) -> Row:
        line = grid.matrix[[grid.rows[rows[place]]]]
        values = (line.toarray() if isinstance(line, scipy.sparse.csr_array) else line)[0, shown].tolist()
        return grid.row_name(rows[place]), *(int(value) if value % 1 == 0 else value for value in values)

    yield from write_csv(path, ("word", *map(grid.column_name, columns)), LazyRows(len(rows), row))


def write_lines(path: Path, run: Run, focus: Focus) -> Steps[None]:
    """Every use of the selected words, or for a cell every use that it counts."""
    documents, tokens, corpus = needed(run.documents), needed(run.tokens), needed(run.corpus)
    if focus.kind == "cell" and run.counts and all(word in corpus.index for word in focus.words):
        positions = concordance.uses_together(
            tokens, corpus, run.counts, *map(corpus.index.__getitem__, focus.words)
        )
    else:
        wanted = np.zeros(len(tokens.words), bool)
        wanted[[tokens.index[word] for word in focus.every_word if word in tokens.index]] = True
        found = []
        for start, stop in spans(len(tokens.ids), 1 << 21):
            found.append(start + np.flatnonzero(wanted[tokens.ids[start:stop]]))
            yield Progress(0)
        positions = np.concatenate(found)
    rows = LazyRows(
        len(positions),
        lambda place: concordance.lines(documents, tokens, run.settings, [positions[place]])[0],
    )
    yield from write_csv(path, ("before", "word", "after", "file"), rows, cells_at_a_time=800)


def _numbers(embedding: Embedding, focus: Focus) -> Ints:
    return np.array([embedding.index[word] for word in focus.every_word if word in embedding.index], np.int64)
