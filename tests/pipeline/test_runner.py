from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from explorer.analysis.neighbours import nearest_to_word
from explorer.core.errors import ExplorerError
from explorer.core.progress import finish
from explorer.core.settings import Settings, choices
from explorer.pipeline import film, memory
from explorer.pipeline.cache import StageCache
from explorer.pipeline.film import Watch
from explorer.pipeline.methods import METHODS
from explorer.pipeline.notes import notes_on
from explorer.pipeline.recipe import sample_recipe
from explorer.pipeline.runner import run_recipe
from tests.helpers import run_file, run_text, text_recipe

RESULTS = ("documents", "tokens", "corpus", "counts", "ppmi", "spectrum", "embedding")
TRAINED = [method for method in METHODS if method != "svd"]


def test_every_method_is_offered():
    assert METHODS.keys() == choices("method").keys()


@pytest.mark.parametrize(
    ("change", "first_redone"),
    [
        ({"lowercase": False}, "tokens"),
        ({"min_count": 9}, "corpus"),
        ({"window": 2}, "counts"),
        ({"shift": 2}, "ppmi"),
        ({"dimensions": 9}, "spectrum"),
        ({"power": 1}, "embedding"),
    ],
)
def test_a_changed_setting_reruns_only_the_later_stages(change, first_redone):
    recipe, cache = sample_recipe("everyday"), StageCache()
    before, after = (finish(run_recipe(each, cache)) for each in (recipe, recipe.change(**change)))
    redone = [name for name in RESULTS if getattr(before, name) is not getattr(after, name)]
    assert redone == list(RESULTS[RESULTS.index(first_redone) :])


def test_the_cache_is_bounded_by_bytes_but_keeps_what_is_in_use():
    cache = StageCache(most_bytes=2500)
    for key in "abcd":
        cache.put(key, {"result": np.zeros(1000, np.uint8)}, in_use=["a"])
    assert [key for key in "abcd" if cache.get(key)] == ["a", "d"]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "text", ["one two three four five", "a b", "a a a b", "a\nb", "x " * 50, "word", "", "?!"]
)
@pytest.mark.parametrize("watch", [None, Watch()])
def test_tiny_texts_give_finite_vectors_or_a_plain_message(method, text, watch):
    recipe = text_recipe(text, method=method, **({} if method == "svd" else {"epochs": 3}))
    if len(set(text.split())) < 2 or "\n" in text:
        with pytest.raises(ExplorerError):
            finish(run_recipe(recipe, watch=watch))
    else:
        vectors = finish(run_recipe(recipe, watch=watch)).embedding.vectors
        assert np.isfinite(vectors).all() and vectors.any()


def test_progress_only_rises():
    fractions = [progress.fraction for progress in run_recipe(sample_recipe("everyday"), watch=Watch())]
    assert (np.diff(fractions) > -1e-9).all() and fractions[-1] == pytest.approx(1)


@pytest.mark.parametrize("method", TRAINED)
def test_the_film_shows_groups_gathering_in_a_steady_frame(method):
    recipe = sample_recipe("everyday").change(method=method)
    run = finish(run_recipe(recipe, watch=Watch(seconds=1.0)))
    frames = run.film.frames
    assert 20 <= len(frames) <= film.FRAMES
    assert run.embedding.vectors.tobytes() == finish(run_recipe(recipe)).embedding.vectors.tobytes()
    assert run.film.losses[-1, 1] < run.film.losses[0, 1]
    for group in ("cat dog rabbit hamster", "apple banana cherry mango", "france italy spain germany"):
        numbers = [run.embedding.index[word] for word in group.split()]
        first, last = (np.linalg.norm(frame.points[numbers].std(axis=0)) for frame in (frames[0], frames[-1]))
        # GloVe sets each country among its own dishes and sights, so they gather more loosely.
        assert last < (0.55 if method == "glove" and "italy" in group else min(0.2, first / 2))
    places = np.array([frame.points for frame in frames]).view(np.complex64)[..., 0]
    turns = np.angle((places[:-1].conj() * places[1:]).sum(axis=1))
    assert np.abs(turns).max() < 0.05
    cat, dog = run.embedding.index["cat"], run.embedding.index["dog"]
    assert run.film.similarity(cat, dog)[-1] == pytest.approx(
        run.embedding.units[cat] @ run.embedding.units[dog], abs=0.02
    )


@pytest.mark.parametrize("method", TRAINED)
def test_divergence_keeps_finite_vectors_and_says_so(method):
    run = finish(
        run_recipe(sample_recipe("everyday").change(method=method, learning_rate=1e5), watch=Watch())
    )
    assert np.isfinite(run.embedding.vectors).all() and run.embedding.partial
    assert "blew up" in notes_on(run)[0].message


def test_choosing_the_output_matrix_does_not_train_again():
    recipe, cache = text_recipe("a b c d e f", method="cbow"), StageCache()
    inputs, outputs = (finish(run_recipe(recipe.change(vectors=side), cache)) for side in ("input", "output"))
    assert outputs.trained is inputs.trained
    assert (outputs.embedding.vectors == inputs.trained.weights.output).all()
    assert finish(run_recipe(replace(recipe, attempt=1), cache)).trained is not inputs.trained


def test_a_job_that_would_not_fit_names_the_setting(monkeypatch):
    monkeypatch.setattr(memory.psutil, "virtual_memory", lambda: SimpleNamespace(available=100_000))
    with pytest.raises(ExplorerError, match="window"):
        finish(run_recipe(sample_recipe("everyday")))
    with pytest.raises(ExplorerError, match="dimensions"):
        run_text("a b c d e f", method="cbow", dimensions=1000)


@pytest.mark.parametrize(
    "change", [{"window": 0}, {"window": "wide"}, {"learning_rate": "nan"}, {"method": "lsa"}, {"colour": 1}]
)
def test_a_bad_setting_is_named(change):
    with pytest.raises(ExplorerError, match=next(iter(change))):
        Settings().change(**change)


def test_toyota_is_among_car_makers_by_default(data_dir):
    embedding = run_file(data_dir / "english/ptb.train.txt").embedding
    assert (
        len(
            {"nissan", "honda", "mazda", "lexus", "ford"}
            & dict(nearest_to_word(embedding, embedding.index["toyota"], 10)).keys()
        )
        >= 3
    )


def test_korean_without_the_analyser_says_what_would_do_better(inputs, monkeypatch):
    monkeypatch.setattr("explorer.text.korean.available", lambda: False)
    run = run_file(inputs / "korean-windows.txt")
    assert run.settings.tokenizer == "words"
    assert any("kiwipiepy" in note.hint for note in notes_on(run))
