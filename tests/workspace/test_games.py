from itertools import combinations

import numpy as np
import pytest

from explorer.core.embedding import Embedding
from explorer.core.errors import ExplorerError
from explorer.core.progress import finish
from explorer.core.settings import Settings
from explorer.pipeline.recipe import sample_recipe
from explorer.pipeline.runner import run_recipe
from explorer.text.vocabulary import stop_words
from explorer.workspace.games import GAMES, MARGIN, draw_round


@pytest.fixture(scope="module", params=["everyday", "everyday-ko"])
def embedding(request):
    return finish(run_recipe(sample_recipe(request.param))).embedding


@pytest.mark.parametrize("game", GAMES)
def test_rounds_are_fresh_fair_and_solvable(embedding, game):
    def cosine(one, other):
        return embedding.units[embedding.index[one]] @ embedding.units[embedding.index[other]]

    random, played, places = np.random.default_rng(0), set(), set()
    for _ in range(25):
        drawn = draw_round(game, embedding, played, random)
        words, wrong = {drawn.word, *drawn.options} - {""}, set(drawn.options) - {drawn.answer}
        assert len(wrong) == 3 and not words & (played | stop_words(Settings(stop_list="both")))
        assert not any(one in other or other in one for one, other in combinations(words, 2))
        if drawn.word:
            near, far = [cosine(drawn.word, drawn.answer)], [cosine(drawn.word, word) for word in wrong]
            assert drawn.scores == pytest.approx(
                [cosine(drawn.word, word) for word in drawn.options], abs=1e-5
            )
        else:
            near = [cosine(*pair) for pair in combinations(wrong, 2)]
            far = [cosine(drawn.answer, word) for word in wrong]
        assert min(near) - max(far) >= MARGIN - 1e-5
        played |= words
        places.add(drawn.options.index(drawn.answer))
    assert places == {0, 1, 2, 3}


def test_words_come_back_when_all_have_been_played(embedding):
    assert len(draw_round("odd", embedding, set(embedding.words), np.random.default_rng(0)).options) == 4


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("vectors", [np.ones((8, 3)), np.zeros((8, 3)), np.eye(2)])
def test_a_model_with_no_clear_answer_is_refused(game, vectors):
    words = ["apple", "bread", "chair", "dog", "eagle", "forest", "guitar", "house"][: len(vectors)]
    with pytest.raises(ExplorerError, match="too few"):
        draw_round(game, Embedding(words, vectors.astype(np.float32)), (), np.random.default_rng(0))
