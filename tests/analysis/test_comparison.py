import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import orthogonal_procrustes
from scipy.stats import ortho_group

from explorer.analysis.alignment import aligned
from explorer.analysis.comparison import find_changes
from explorer.analysis.typical_uses import typical_first
from explorer.core.documents import Documents
from explorer.core.embedding import Embedding
from explorer.core.errors import ExplorerError
from explorer.core.progress import finish
from explorer.pipeline.cache import StageCache
from explorer.pipeline.recipe import Recipe, Source, Subset, sample_recipe
from explorer.pipeline.resampling import RESAMPLES, Resample, times_near, train_on_resamples
from explorer.pipeline.runner import run_recipe
from explorer.text import concordance
from explorer.text.samples import SAMPLES, everyday_documents
from explorer.workspace.morph import compare
from tests.helpers import grouped_embedding, run_text


def halves(recipe, column, *values):
    cache = StageCache()
    return [finish(run_recipe(replace(recipe, subset=Subset(column, own, "")), cache)) for own in values]


def planted(documents, word, in_place_of):
    """Every other document, in which `word` has lost its own uses and taken over those of another."""
    texts = [documents.text(number) for number in range(len(documents))]
    for number in range(1, len(texts), 2):
        without = re.sub(rf"(?i)\b{word}\b", "", texts[number])
        texts[number] = re.sub(rf"(?i)\b{in_place_of}\b", word, without)
    sides = ["ab"[number % 2] for number in range(len(texts))]
    return Recipe(Source("planted", documents=Documents.of(texts, "planted", {"side": sides})))


@pytest.fixture(scope="module")
def centuries():
    years = [tuple(map(str, range(*span))) for span in ((1700, 1900), (1900, 2100))]
    runs = halves(sample_recipe("speeches"), "year", *years)
    return runs, finish(compare(*(run.embedding for run in runs)))


@pytest.mark.parametrize("method", ["svd", "skipgram"])
def test_a_planted_change_ranks_first_in_made_up_text(method):
    recipe = planted(everyday_documents(), "paris", "king").change(method=method, repeatable=True)
    changes = finish(find_changes(*(run.embedding for run in halves(recipe, "side", ("a",), ("b",)))))
    assert changes.sides[0].words[changes.ranking(1)[0]] == "paris"


def test_a_planted_change_ranks_first_in_real_text():
    recipe = planted(finish(SAMPLES["speeches"].load()), "cotton", "schools")
    top = finish(compare(*(run.embedding for run in halves(recipe, "side", ("a",), ("b",))))).shifts[0]
    assert top.word == "cotton"
    assert "school" in top.near_in_second


def test_the_speeches_show_known_changes_of_meaning(centuries):
    runs, comparison = centuries
    top = [shift.word for shift in comparison.shifts[:25]]
    assert {"economy", "energy", "health", "transit", "gun", "services"} <= set(top)
    assert not {"the", "of", "and", "navy", "congress", "treaty"} & {
        shift.word for shift in comparison.shifts
    }
    for run in runs:
        assert min(run.embedding.counts[run.embedding.index[word]] for word in top) >= 20


def test_on_the_map_stable_words_stay_and_changed_words_travel(centuries):
    _, comparison = centuries
    changes = comparison.changes
    moved = np.linalg.norm(comparison.maps[0] - comparison.maps[1], axis=1)[: len(changes.scores)]
    overlap = np.array([len(set(one) & set(other)) for one, other in zip(*changes.company, strict=True)])
    assert np.median(moved[overlap >= 7]) < 0.15  # the map's radius is 1
    assert np.median(moved[changes.ranking(50)]) > 0.5


def test_typical_uses_show_the_later_sense_first(centuries):
    run = centuries[0][1]
    positions = typical_first(run.tokens, run.corpus, run.embedding, "transit", 5)
    assert sorted(positions) == concordance.uses(run.tokens, "transit").tolist()

    def modern(shown):
        return sum(
            "mass" in line.before[-12:]
            for line in concordance.lines(run.documents, run.tokens, run.settings, shown)
        )

    assert modern(positions[:5]) >= 2 > modern(np.sort(positions)[:5])


def test_alignment_agrees_with_scipys_procrustes():
    first, second = np.random.default_rng(0).normal(size=(2, 60, 8))
    ours = finish(aligned(first, second))
    theirs = second @ orthogonal_procrustes(second, first)[0]
    assert np.linalg.norm(ours[0] - ours[1], axis=1) == pytest.approx(np.linalg.norm(first - theirs, axis=1))


def test_a_turned_padded_and_reordered_model_has_not_changed():
    model = grouped_embedding()
    turned = np.pad(model.vectors, ((0, 0), (0, 5))) @ ortho_group.rvs(25, random_state=0)
    comparison = finish(compare(model, Embedding(model.words[::-1], turned[::-1].astype(np.float32))))
    assert comparison.shifts == []
    assert np.abs(comparison.maps[0] - comparison.maps[1]).max() < 0.05


def test_a_rare_word_is_not_ranked_but_can_be_shown():
    model = grouped_embedding()
    common, rare = model.words[40], model.words[-1]
    vectors = model.vectors.copy()
    vectors[[40, -1]] = vectors[[43, 3]] + 0.1
    comparison = finish(compare(model, model.with_vectors(vectors, False)))
    assert comparison.shifts[0].word == common
    assert rare not in [shift.word for shift in comparison.shifts]
    place = comparison.plain.embedding.index[rare]
    assert np.isnan(comparison.scene(0).points[place]).all()
    assert comparison.scene(1, [rare]).points[place] == pytest.approx(comparison.maps[1][place], abs=1e-5)


@given(st.integers(5, 40), st.integers(1, 6), st.integers(1, 6), st.booleans(), st.integers(0, 99))
def test_any_small_pair_gives_finite_maps(size, one, other, counted, seed):
    random, words = np.random.default_rng(seed), [f"w{number}" for number in range(size)]
    counts = np.sort(random.integers(1, 1 + seed % 3 * 20 + 1, size))[::-1] if counted else None
    models = [
        Embedding(words, random.choice([-1, 1, 2][seed % 3 :], (size, width)).astype(np.float32), counts)
        for width in (one, other)
    ]
    comparison = finish(compare(*models))
    assert np.isfinite(comparison.maps).all()
    assert np.isfinite(comparison.changes.scores).all()


@pytest.mark.parametrize(
    ("shared", "message"), [(0, "no words in common"), (1, "only 1 word"), (4, "only 4")]
)
def test_too_few_shared_words_are_refused(shared, message):
    model = grouped_embedding()
    words = [*model.words[:shared], *(word.upper() for word in model.words[shared:])]
    with pytest.raises(ExplorerError, match=message):
        finish(find_changes(model, Embedding(words, model.vectors)))


def test_a_resample_in_bytes_keeps_the_neighbours():
    model = grouped_embedding()
    units, stored = model.units, Resample.of(model)
    agreed = [
        len(
            {model.words[other] for other in np.argsort(-units @ units[number])[1:11]}
            & set(stored.nearest(word, 10))
        )
        for number, word in enumerate(model.words)
    ]
    assert np.mean(agreed) > 9.7
    assert stored.nearest("absent", 10) == []


@pytest.mark.parametrize("method", ["svd", "skipgram", "cbow", "glove"])
def test_real_neighbours_stay_and_chance_ones_do_not(method):
    random = np.random.default_rng(0)
    topics = [[f"t{topic}w{word}" for word in range(6)] for topic in range(30)]
    lines = (" ".join(random.choice(topics[random.integers(30)], 8)) for _ in range(3000))
    run = run_text("\n\n".join(lines), method=method, repeatable=True, subsample=0.0, dimensions=30)
    stays = times_near(finish(train_on_resamples(run)), "t0w0", 10)
    assert [stays[word] for word in topics[0][1:]] == [RESAMPLES] * 5
    assert np.mean([times for word, times in stays.items() if word not in topics[0]]) < 2.5
