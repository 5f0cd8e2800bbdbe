from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtTest import QTest

from explorer.gui import questions
from explorer.gui.widgets import PopupForm
from explorer.plots import theme
from explorer.workspace import opening


@pytest.fixture
def everyday(driver):
    opening.open_sample(driver.workspace, "everyday")
    driver.rest()
    return driver


def labels(driver):
    driver.map.repaint()
    driver.wait(lambda: driver.map.is_still)
    return driver.map.painter.labels


def assert_apart(shown):
    boxes = [QRectF(QPointF(*label.box[:2]), QPointF(*label.box[2:])) for label in shown]
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))


def fill_in(driver, *words):
    form = next(form for form in driver.window.findChildren(PopupForm) if form.isVisible())
    for field, word in zip(form.fields, words, strict=True):
        field.setText(word)
    QTest.keyClick(form.fields[0], Qt.Key.Key_Return)
    driver.rest()


def pixel_of(driver, word):
    return QPointF(
        *driver.map.viewport.to_pixels(driver.map.scene.points[driver.map.scene.embedding.index[word]])
    )


def test_labels_never_overlap_multiply_on_zooming_and_hold_still_on_panning(everyday):
    seen = []
    for _ in range(9):
        shown = labels(everyday)
        assert_apart(shown)
        at = everyday.map.viewport.to_pixels(everyday.map.scene.points)
        in_view = ((at >= 0) & (at < (everyday.map.width(), everyday.map.height()))).all(axis=1).sum()
        seen.append(sum(label.word >= 0 for label in shown) / in_view)
        everyday.map.zoom(1.6, pixel_of(everyday, "cat"))
    assert seen[0] < seen[2] < seen[4] and seen[-1] == 1

    everyday.map.zoom(1.6**-7)
    before = {
        label.word
        for label in labels(everyday)
        if label.word >= 0 and label.box[2] < everyday.map.width() - 60
    }
    for _ in range(5):
        everyday.map.pan(7, 0)
        after = labels(everyday)
        assert before <= {label.word for label in after}
        assert_apart(after)


def test_words_on_the_same_spot_are_both_readable(driver):
    opening.open_sample(driver.workspace, "hello")
    driver.rest()
    assert driver.map.scene.kind == "svd" and len(labels(driver)) == 7
    assert_apart(labels(driver))


def test_clicking_a_word_rings_it_and_links_its_labelled_neighbours(everyday):
    label = next(label for label in labels(everyday) if label.word >= 0)
    everyday.click(everyday.map, QPoint(int(label.box[0] + 5), int(label.box[1] + 5)))
    everyday.rest()
    scene = everyday.map.scene
    neighbours = [word for word, _ in everyday.page.nearest.rows]
    assert scene.ringed == (label.word,) and scene.lit.sum() == 11
    assert [scene.embedding.words[other] for _, other in scene.links] == neighbours
    assert set(neighbours) <= {label.text for label in labels(everyday)}
    assert_apart(labels(everyday))


def test_lasso_isolate_filter_and_hide_change_no_score(everyday):
    workspace, word_map = everyday.workspace, everyday.map
    everyday.search("cat")
    scores = list(everyday.page.nearest.rows)
    everyday.rest()
    centre = pixel_of(everyday, "cat").toPoint()
    assert word_map.rect().contains(centre)

    everyday.click("Lasso")
    corners = [centre + QPoint(90 * x, 90 * y) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    QTest.mousePress(word_map, Qt.MouseButton.LeftButton, pos=corners[0])
    for corner in corners[1:]:
        QTest.mouseMove(word_map, corner)
    QTest.mouseRelease(word_map, Qt.MouseButton.LeftButton, pos=corners[-1])
    everyday.settle()
    group = workspace.focus.words
    assert "cat" in group and "paris" not in group
    everyday.click("Isolate")
    everyday.rest()
    assert {word_map.scene.embedding.words[number] for number in word_map.scene.label_order} == set(group)
    everyday.search("cat")
    assert everyday.page.nearest.rows == scores

    everyday.click("Show all words")
    everyday.click("Hide")
    everyday.settle()
    assert np.isnan(word_map.scene.points[workspace.embedding.index["cat"]]).all()
    everyday.click("Clear the selection")
    everyday.settle()
    size = everyday.page.regions.rows[0][1]
    everyday.click_row(everyday.page.regions, 0)
    everyday.settle()
    everyday.click("Show only this region")
    everyday.settle()
    assert size - 1 <= len(word_map.scene.label_order) <= size
    everyday.search("cat")
    assert everyday.page.nearest.rows == scores


def test_regions_can_be_renamed_and_counted_anew(everyday):
    everyday.click_row(everyday.page.regions, 0)
    everyday.settle()
    everyday.click("Rename…")
    fill_in(everyday, "R&D <b>")
    everyday.click("Clear the selection")
    everyday.settle()
    everyday.page.count.setValue(6)
    everyday.rest()
    assert len(everyday.page.regions.rows) == len(everyday.map.scene.shapes) == 6
    assert "R&D <b>" in [place.name for place in everyday.map.scene.places[0]]


def test_arithmetic_is_drawn_as_a_parallelogram(everyday):
    questions.ask_analogy(everyday.window)
    fill_in(everyday, "man", "king", "woman")
    first, second = everyday.map.scene.arrows
    assert everyday.page.result.text() == "queen"
    assert second[1] - second[0] == pytest.approx(first[1] - first[0], abs=1e-5)
    assert {"king", "man", "woman", "queen"} <= {label.text for label in labels(everyday)}


def test_odd_one_out_why_patterns_and_axes(everyday):
    everyday.search("cat, dog, bread, horse")
    assert everyday.page.result.text() == "bread"
    everyday.search("grand*")
    assert {"grandmother", "grandfather"} <= {row[0] for row in everyday.page.members.rows}

    everyday.search("cat")
    other = everyday.page.nearest.rows[0][0]
    everyday.click_row(everyday.page.nearest, 0, from_right=15)
    everyday.settle()
    assert everyday.page.shared.rows
    assert [side.lines.rows[0].word.lower() for side in everyday.window.desk.evidence.sides] == ["cat", other]

    everyday.click(everyday.tab.modes.buttons["axes"])
    fill_in(everyday, "cat", "bread", "paris", "doctor")
    x, y = (
        dict(zip(everyday.map.scene.embedding.words, axis, strict=True))
        for axis in everyday.map.scene.points.T
    )
    assert x["dog"] < 0 < x["cheese"] and y["rome"] < 0 < y["nurse"]


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK])
def test_text_has_enough_contrast(colours):
    def luminance(name):
        channels = np.array(theme.colour(name).getRgbF()[:3])
        return np.where(channels > 0.04045, ((channels + 0.055) / 1.055) ** 2.4, channels / 12.92) @ (
            0.2126,
            0.7152,
            0.0722,
        )

    for ink in (colours.text, colours.secondary, colours.accent, colours.danger, *colours.inks):
        for ground in (colours.canvas, colours.panel, colours.sunken, colours.accent_soft):
            dark, light = sorted((luminance(ink), luminance(ground)))
            assert (light + 0.05) / (dark + 0.05) >= 4.5, (ink, ground)


def test_a_layout_stopped_at_once_never_leaves_the_earlier_map_up(driver):
    workspace = driver.workspace
    opening.open_sample(workspace, "everyday")
    driver.rest()
    workspace.update(window=2)
    workspace.jobs.get("model").thread.join()
    workspace.jobs.deliver()
    workspace.stop()
    driver.rest()
    assert driver.map.scene.embedding is workspace.run.embedding
    driver.click("Finish the layout")
    driver.rest()
    assert driver.map.scene.kind == "clusters" and not driver.tab.finish.isVisible()


def test_a_regions_own_name_survives_a_changed_setting(driver):
    workspace = driver.workspace

    def region_of(word):
        return int(workspace.atlas.regions.coarse.of_word[workspace.embedding.index[word]])

    opening.open_sample(workspace, "everyday")
    driver.rest()
    workspace.map.rename_region(region_of("banana"), "Food")
    workspace.update(window=3, min_count=6)
    driver.rest()
    assert workspace.model.region_names == {region_of("banana"): "Food"}


def test_a_word_outside_the_isolated_ones_is_named_as_such(driver):
    opening.open_sample(driver.workspace, "everyday")
    driver.rest()
    driver.workspace.map.change(isolated=("cat", "dog", "cow", "lion"))
    driver.search("paris")
    assert driver.tab.caption.text().startswith("“paris” is not among the 4 of")


def test_a_click_on_a_region_that_has_just_gone_selects_nothing(driver):
    opening.open_sample(driver.workspace, "topics")
    driver.rest()
    driver.page.regions.chosen.emit(99)
    driver.workspace.map.change(only_regions=(99,))
    driver.rest()
    assert driver.workspace.focus.kind == "none" and len(driver.map.scene.label_order) > 10
