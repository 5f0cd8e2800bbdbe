import numpy as np
import pytest

from explorer.analysis.neighbours import nearest_to_word
from explorer.gui.views.film_bar import FilmBar
from explorer.gui.views.scores import ScoreSheet
from explorer.pipeline.recipe import sample_recipe
from explorer.workspace import opening


def epoch(driver):
    return driver.workspace.run.film.frames[-1].epoch


def test_pause_step_resume_and_stop(driver):
    workspace = driver.workspace
    opening.open_sample(workspace, "everyday")
    driver.settle()
    driver.search("cat")
    workspace.playback.set_speed(40.0)
    driver.click(driver.window.desk.sidebar.methods["skipgram"])
    driver.wait(
        lambda: workspace.playback.is_training and driver.map.scene.kind == "film" and epoch(driver) > 0
    )
    bar = driver.tab.film_bar
    driver.click(bar.play)
    driver.pause(0.5)
    paused_at, places, nearest = epoch(driver), driver.map.scene.points, list(driver.page.nearest.rows)
    driver.pause(0.3)
    assert epoch(driver) == paused_at

    driver.click(bar.step)
    driver.wait(
        lambda: driver.page.nearest.rows != nearest and not np.array_equal(driver.map.scene.points, places)
    )
    stepped_to = epoch(driver)
    driver.pause(0.3)
    assert paused_at < stepped_to == epoch(driver)

    driver.click(bar.play)
    driver.wait(lambda: epoch(driver) > stepped_to)
    driver.click(driver.window.status.stop)
    driver.settle()
    assert workspace.run.embedding.partial and workspace.atlas.embedding is workspace.run.embedding
    assert (
        "partial" in driver.window.status.note.text() and driver.window.desk.sidebar.update_button.isVisible()
    )


def test_the_film_scrubs_with_trails_and_plays_back_to_the_present(driver):
    workspace = driver.workspace
    opening.open_sample(workspace, "everyday", method="cbow")
    driver.settle()
    driver.search("cat")
    driver.click("Pin")
    final, frames = list(driver.page.nearest.rows), workspace.run.film.frames
    driver.tab.film_bar.timeline.setValue(2)
    driver.settle()
    assert np.array_equal(driver.map.scene.points, frames[2].points) and len(driver.map.scene.trails[0]) == 3
    assert (
        driver.page.nearest.rows
        == nearest_to_word(workspace.embedding, workspace.embedding.index["cat"], 10)
        != final
    )

    driver.tab.film_bar.timeline.setValue(len(frames) - 3)
    driver.click(driver.tab.film_bar.play)
    driver.settle()
    assert driver.map.scene.kind == "clusters" and driver.page.nearest.rows == final


def test_the_training_tab_for_glove_and_a_score(driver, tmp_path):
    opening.open_sample(driver.workspace, "everyday")
    driver.settle()
    driver.show_tab("training")
    driver.click("Fit the counts (GloVe)")
    driver.settle()
    run, progress = driver.workspace.run, driver.tab.pages["progress"]
    assert progress.figures["loss"].text() == f"{run.film.losses[-1, 1]:.3f}"
    driver.enter(progress.pair, "cat bread")
    driver.settle()
    (line,) = progress.similarity.listDataItems()
    cat, bread = run.embedding.units[[run.embedding.index["cat"], run.embedding.index["bread"]]]
    assert line.getData()[1][-1] == pytest.approx(cat @ bread, abs=0.02)

    driver.click("Inside GloVe")
    driver.settle()
    context, chance = driver.tab.pages["glove"].ratios.rows[0][:2]
    row = run.counts.matrix.toarray()[run.corpus.index["cat"]]
    assert float(chance) == pytest.approx(row[run.corpus.index[context]] / row.sum(), rel=0.01)
    assert np.corrcoef(run.film.fit.T)[0, 1] > 0.9

    (tmp_path / "pairs.txt").write_text("cat dog 9\ncat paris 1\nfrance italy 8\ncat zzz 3\n")
    sheet = ScoreSheet(driver.window, [tmp_path / "pairs.txt"])
    driver.settle()
    assert sheet.table.rows[0][3] == "3 of 4 (75%)"


def test_the_play_bar_is_there_when_the_tab_first_opens_in_a_pause(driver):
    workspace = driver.workspace
    workspace.make(sample_recipe("everyday").change(method="cbow"), paused=True)
    driver.wait(lambda: workspace.playback.is_training)
    driver.pause(0.2)
    workspace.show_tab("training")
    driver.pause(0.05)
    assert driver.tab.findChild(FilmBar).play.isVisible()
