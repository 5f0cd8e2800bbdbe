import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import Delaunay, KDTree
from scipy.spatial.distance import cdist

from explorer.analysis import layout, projections, tsne
from explorer.analysis.atlas import divide, draw_atlas
from explorer.analysis.neighbours import nearest_of_each
from explorer.core.embedding import Embedding, unit_rows
from explorer.core.progress import finish
from explorer.pipeline.recipe import sample_recipe
from explorer.pipeline.runner import run_recipe
from tests.helpers import grouped_embedding


def share_beside_own_group(points, groups=8):
    nearest = KDTree(points).query(points, 2)[1][:, 1]
    return (nearest % groups == np.arange(len(points)) % groups).mean()


@given(st.integers(2, 1300), st.integers(1, 9), st.integers(1, 12))
def test_exact_neighbours_match_a_full_sort(words, dimensions, top):
    units = unit_rows(np.random.default_rng(words).normal(size=(words, dimensions)).astype(np.float32))
    top = min(top, words - 1)
    numbers, cosines = finish(nearest_of_each(units, units, top))
    every = units @ units.T
    np.fill_diagonal(every, -9)
    assert np.allclose(cosines, -np.sort(-every, axis=1)[:, :top], atol=1e-5)
    assert np.allclose(np.take_along_axis(every, numbers, axis=1), cosines, atol=1e-5)


@pytest.mark.parametrize(
    ("repulsion", "error"), [(tsne._exact_repulsion, 1e-4), (tsne._grid_repulsion, 0.08)]
)
@pytest.mark.parametrize("spread", [0.1, 12])
def test_repulsion_follows_its_formula(repulsion, error, spread):
    points = np.random.default_rng(0).normal(0, spread, (1500, 2)).astype(np.float32)
    w = 1 / (1 + cdist(points, points, "sqeuclidean"))
    expected = ((w**2)[:, :, None] * (points[:, None] - points[None])).sum(axis=1)
    force, total = repulsion(points.T.copy())
    assert np.linalg.norm(force.T - expected) < 2 * error * np.linalg.norm(expected)
    assert total == pytest.approx(w.sum() - len(points), rel=error / 4)


def test_groups_become_named_regions_in_different_colours():
    atlas = finish(draw_atlas(grouped_embedding(), regions=8))
    regions = atlas.regions
    assert share_beside_own_group(atlas.layout.points) == 1
    assert all(len({number % 8 for number in atlas.members(region)}) == 1 for region in range(8))
    assert all(regions.outlines) and len(set(regions.colours)) == 8
    assert len(regions.fine.names) > 8
    assert len(finish(divide(atlas, 3)).regions.coarse.names) == 3


def test_the_map_of_a_real_text():
    atlas = finish(draw_atlas(finish(run_recipe(sample_recipe("speeches"))).embedding))
    regions, points = atlas.regions, atlas.layout.points[atlas.layout.anchors]
    assert atlas.faithfulness > 0.28
    names = [word for name in regions.coarse.names for word in name.split(" · ")]
    assert len(set(names)) == len(names) == 48
    assert all(one[:5] != other[:5] for one, other in zip(names[::2], names[1::2], strict=True))
    assert not {"the", "of", "and", "which"} & {
        atlas.embedding.words[n] for n in np.argsort(-atlas.telling)[:500]
    }
    ends = Delaunay(points).simplices[:, :2]
    touching = regions.coarse.of_word[atlas.layout.anchors][
        ends[np.linalg.norm(np.diff(points[ends], axis=1), axis=2)[:, 0] < 0.05]
    ]
    one, other = touching[touching[:, 0] != touching[:, 1]].T
    assert len(one) and (regions.colours[one] != regions.colours[other]).all()


def test_rarer_words_are_placed_among_their_neighbours(monkeypatch):
    monkeypatch.setattr(layout, "LAID_OUT_FIRST", 160)
    placed = finish(layout.lay_out(grouped_embedding(size=100)))
    assert len(placed.anchors) == 160 and np.isfinite(placed.points).all()
    assert share_beside_own_group(placed.points) > 0.99


def test_a_restart_keeps_the_frame_and_places_new_words():
    embedding = finish(run_recipe(sample_recipe("everyday"))).embedding
    first = finish(layout.lay_out(embedding)).points
    start = first[:, ::-1].copy()
    start[800:] = np.nan
    again = finish(layout.lay_out(embedding, start=start)).points
    assert np.linalg.norm(again - first[:, ::-1], axis=1).mean() < 0.15


@pytest.mark.parametrize("words", range(2, 11))
@pytest.mark.parametrize("kind", ["random", "duplicates", "some zero", "all zero", "one dimension"])
def test_tiny_and_degenerate_vocabularies(words, kind):
    vectors = (
        np.random.default_rng(words)
        .normal(size=(words, 1 if kind == "one dimension" else 4))
        .astype(np.float32)
    )
    if kind == "duplicates":
        vectors[:] = vectors[0]
    vectors[: {"some zero": words // 2, "all zero": words}.get(kind, 0)] = 0
    embedding = Embedding([f"w{number}" for number in range(words)], vectors)
    points = finish(draw_atlas(embedding)).layout.points
    assert (np.isfinite(points).all(axis=1) == vectors.any(axis=1)).all()


def test_thousands_of_identical_vectors():
    atlas = finish(
        draw_atlas(Embedding([f"w{number}" for number in range(2600)], np.ones((2600, 3), np.float32)))
    )
    assert np.isfinite(atlas.layout.points).all()


def test_meaning_axes_are_differences_of_cosines():
    embedding = grouped_embedding()
    cosine = 1 - cdist(embedding.vectors, embedding.vectors[:4], "cosine")
    expected = np.stack([cosine[:, 1] - cosine[:, 0], cosine[:, 3] - cosine[:, 2]], axis=1)
    assert np.allclose(projections.meaning_axes(embedding, (0, 1), (2, 3)), expected, atol=1e-5)


def test_a_lasso_holds_what_is_inside_a_concave_outline():
    points = np.random.default_rng(0).uniform(-1, 3, (2000, 2))
    ell = np.array([(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)], float)
    expected = (points > 0).all(axis=1) & (points < 2).all(axis=1) & (points < 1).any(axis=1)
    assert projections.inside_polygon(points, ell).tolist() == np.flatnonzero(expected).tolist()
