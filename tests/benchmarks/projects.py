"""Saving and opening a project of the 14M-word corpus in the real window. Each has a process of its own."""

from tests.benchmarks.report import mixed_14m, scratch
from tests.benchmarks.window import Pauses, has_map, play, report, scenario


def run(data_dir):
    for name in ("saving", "reopening"):
        yield from scenario(__name__, name, data_dir)


def saving(driver, data_dir):
    from explorer.gui.picturing import picture_of
    from explorer.plots import pictures, web_map

    workspace, path = driver.workspace, scratch("mixed-14m.explorer")
    driver.settle()
    driver.drop(mixed_14m(data_dir))
    driver.rest()
    pauses = Pauses()
    workspace.project.save(path)
    seconds = driver.settle()
    report(f"Save a project of 14M words ({path.stat().st_size / 1e6:.0f} MB)", seconds, "s", None)
    pauses.report("saving it")

    pauses = Pauses()
    for suffix in pictures.FORMATS:
        path, picture = scratch(f"map{suffix}"), picture_of(driver.tab, pictures.SLIDE, "Map", "")
        workspace.save_file(path, pictures.write_picture(path, picture, suffix))
        report(f"Save its map as {suffix}", driver.settle(), "s", None)
    path = scratch("map.html")
    workspace.save_file(path, web_map.write_web_map(path, workspace.map.request(), "Map", ""))
    report("Save its map as .html", driver.settle(), "s", None)
    pauses.report("exporting its map")
    assert not workspace.notice.is_error


def reopening(driver, data_dir):
    driver.settle()
    pauses = Pauses()
    driver.drop(scratch("mixed-14m.explorer"))
    report("Open that project, until the map shows", driver.wait(lambda: has_map(driver)), "s", 3)
    report("Then, until its counts and PPMI are back", driver.settle(), "s", None)
    pauses.report("opening it")
    assert driver.workspace.run.ppmi


if __name__ == "__main__":
    play(globals())
