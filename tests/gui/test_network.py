"""The network laid open shows the real trainer's numbers."""

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter

from explorer.pipeline.recipe import sample_recipe
from explorer.workspace import network, opening

SENTENCE = ["you", "say", "goodbye", "and", "i", "say", "hello", "."]


def open_paused(driver, recipe):
    network.open_network(driver.workspace, recipe)
    driver.wait(lambda: driver.window.desk and "training" in driver.window.desk.tabs)
    view = driver.tab.pages["network"]
    driver.wait(lambda: view.picture.isVisible())
    return view


def step(driver, view):
    shown = view.picture.anatomy.example
    driver.click(view.next)
    driver.wait(lambda: view.picture.anatomy.example is not shown)


@pytest.mark.parametrize("method", ["cbow", "skipgram"])
def test_each_step_equals_a_numpy_reference(driver, method):
    view = open_paused(driver, sample_recipe("hello").change(method=method, dimensions=3, learning_rate=0.5))
    index = driver.workspace.run.corpus.index
    ids, start = [index[word] for word in SENTENCE], view.picture.anatomy.example.before
    w1, w2 = start.input.astype(float), start.output.astype(float)
    for visit in range(11):
        at = visit % len(ids)
        context = ids[max(at - 1, 0) : at] + ids[at + 1 : at + 2]
        inputs, targets = (context, [ids[at]]) if method == "cbow" else ([ids[at]], context)
        x, t = (np.eye(len(index))[numbers].sum(axis=0) for numbers in (inputs, targets))
        anatomy = view.picture.anatomy
        hidden = x @ w1 / len(inputs)
        chances = np.exp(w2 @ hidden) / np.exp(w2 @ hidden).sum()
        error = anatomy.example.learning_rate * (len(targets) * chances - t)
        changes = -np.outer(x / len(inputs), error @ w2), -np.outer(error, hidden)

        assert anatomy.example.learning_rate == pytest.approx(0.5, rel=0.01)
        assert anatomy.one_hot.tolist() == x.tolist() and list(anatomy.example.targets) == targets
        np.testing.assert_allclose(anatomy.example.hidden, hidden, atol=1e-5)
        np.testing.assert_allclose(anatomy.example.probabilities, chances, atol=1e-5)
        np.testing.assert_allclose(anatomy.changes, changes, atol=1e-5)
        assert view.picture.accessibleDescription().endswith(f"= {-t @ np.log(chances):.3f}")
        moved = np.abs(anatomy.places[1] - anatomy.places[0]).any(axis=1)
        assert set(np.flatnonzero(moved)) == set(inputs)
        w1, w2 = w1 + changes[0], w2 + changes[1]
        step(driver, view)


def test_running_to_the_end_and_stepping_again(driver):
    view = open_paused(driver, sample_recipe("hello").change(method="cbow"))
    first = view.picture.anatomy.example
    driver.click(view.play)
    driver.settle()
    assert view.picture.anatomy.example.probabilities.max() > 2 * first.probabilities.max()
    driver.click(view.next)
    driver.wait(lambda: view.picture.anatomy.example.inputs == first.inputs and driver.workspace.is_making)
    np.testing.assert_array_equal(view.picture.anatomy.example.probabilities, first.probabilities)


def test_a_large_vocabulary_offers_a_small_one(driver):
    opening.open_sample(driver.workspace, "everyday", method="cbow", epochs=1)
    driver.settle()
    driver.show_tab("training")
    driver.click("The network")
    driver.rest()
    driver.click("Keep my 20 commonest words")
    view = driver.tab.pages["network"]
    driver.wait(lambda: view.picture.isVisible())
    assert len(view.picture.anatomy.words) == 20


def test_with_many_words_the_examples_own_rows_are_shown_and_can_be_exported(driver):
    view = open_paused(driver, sample_recipe("everyday").change(method="skipgram", max_words=100))
    anatomy = view.picture.anatomy
    assert {*anatomy.example.inputs, *anatomy.example.targets} <= set(anatomy.rows(12).tolist())

    def exported():
        image = QImage(1600, 900, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            view.picture.paint_picture(painter, 1600, 900, 2)
        return image

    weights = exported()
    assert exported() == weights
    driver.click("Changes")
    assert exported() != weights
