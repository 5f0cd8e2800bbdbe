"""Every feature on small and large inputs, through the command line and the window.

Each row gives seconds per step, then the peak memory, and for the window the longest pause.
"""

import gzip
import os
import resource
import subprocess
import sys
import time
from functools import partial

from tests.benchmarks.report import Row, clustered_400k, mixed_14m, scratch, timed
from tests.benchmarks.window import ROOT, Pauses, play, printed_by, report

LABELLED = ("200,000 Korean reviews",)


def inputs(data_dir):
    """name: (path, settings). Finding the stems of long Korean text has a benchmark of its own."""
    english = next((data_dir / "documents").glob("alice*.txt")).read_text("utf-8")[1000:60_000]
    korean = gzip.decompress((data_dir / "korean/petitions.txt.gz").read_bytes()).decode()[:43_000]
    with mixed_14m(data_dir).open(encoding="utf-8") as file:
        longer = file.read()[-11_500_000:]
    for name, text in (("english-10k.txt", english), ("korean-10k.txt", korean), ("english-2m.txt", longer)):
        scratch(name).write_text(text, "utf-8")
    return {
        "10k English words": (scratch("english-10k.txt"), {}),
        "10k Korean words": (scratch("korean-10k.txt"), {}),
        "2M English words": (scratch("english-2m.txt"), {}),
        LABELLED[0]: (data_dir / "korean/nsmc-200k.tsv.gz", {"tokenizer": "words"}),
        "14M English words": (mixed_14m(data_dir), {}),
        "400,000 vectors": (clustered_400k(), {}),
    }


def run(data_dir):
    for name, (path, settings) in inputs(data_dir).items():
        flags = [f"--{setting}={value}" for setting, value in settings.items()]
        yield _by_command_line(name, path, flags)
        (steps,), (pause,), (peak,) = printed_by(__name__, "every_feature", path, *flags)
        yield Row(f"{name}, window", f"{steps}; {peak:.1f} GB; pause {pause:.0f} ms", "100 ms", pause <= 100)


def _by_command_line(name, path, flags):
    project, is_text = scratch("sweep.explorer"), path.suffix != ".vec"
    commands = {"project": ["train" if is_text else "export", path, *flags, "-o", project]}
    if is_text:
        commands["words"] = ["words", path, *flags]
        commands["skip-gram"] = ["train", path, *flags, "--method=skipgram", "-o", scratch("sweep.vec")]
    if name in LABELLED:
        commands["classify"] = ["classify", path, *flags]
    commands["export"] = [
        "export",
        project,
        *(f"-o{scratch(f'sweep.{end}')}" for end in ("csv", "png", "html")),
    ]
    steps, peak = [], 0
    for step, arguments in commands.items():
        began = time.perf_counter()
        process = subprocess.Popen([sys.executable, ROOT / "main.py", *arguments], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, arguments
        steps.append(f"{step} {time.perf_counter() - began:.1f}")
        peak = max(peak, usage.ru_maxrss * 1024 / 1e9)
    return Row(f"{name}, command line", f"{', '.join(steps)}; {peak:.1f} GB", "", True)


def every_feature(driver, path):
    from explorer.workspace import opening, searching

    workspace, steps = driver.workspace, []

    def step(name, *acts):
        seconds = sum(timed(lambda: (act(), driver.settle(600)))[0] for act in acts)
        assert not (workspace.notice and workspace.notice.is_error), workspace.notice
        steps.append(f"{name} {seconds:.1f}")

    driver.settle()
    workspace.playback.set_speed(0.0)
    pauses = Pauses()
    settings = dict(flag[2:].split("=") for flag in sys.argv[4:])
    step("map", partial(opening.open_paths, workspace, [path], **settings))
    a, b, c = (workspace.embedding.words[number] for number in workspace.atlas.members(0)[:3])
    questions = (a, f'"{a}", "{b}"', f'"{a}" - "{b}" + "{c}"', f'"{a}", "{b}", "{c}"', "")
    step("five questions", *(partial(searching.search, workspace, typed) for typed in questions))
    shown = ("counts", "ppmi", "vectors", "similarity", "spectrum")
    matrices = [partial(workspace.show_matrices, shown=each) for each in shown]
    step("matrices", partial(workspace.show_tab, "matrices"), *matrices)
    if not workspace.run.imported:
        step("documents", *(partial(workspace.show_tab, "documents", page) for page in ("bag", "classifier")))
        workspace.keep()
        workspace.show_tab("map")
        step("skip-gram", partial(workspace.update, method="skipgram"))
        step("compare", partial(workspace.show_tab, "compare"))
    step("save", partial(workspace.project.save, scratch("sweep.explorer")))
    report(", ".join(steps))
    report(1000 * pauses.longest)
    report(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9)


if __name__ == "__main__":
    play(globals())
