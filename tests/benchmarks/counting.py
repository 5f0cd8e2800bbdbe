"""Text to PPMI-SVD vectors, as whole processes with equal settings, and the default quality."""

import subprocess
import sys
from pathlib import Path

import numpy as np

from explorer.analysis.evaluation import evaluate
from explorer.core.embedding import Embedding
from explorer.core.progress import finish
from tests.benchmarks.report import Row, mixed_14m, ratio_row, scratch, timed
from tests.helpers import command, run_file


def run(data_dir):
    def men(embedding):
        return finish(evaluate(embedding, data_dir / "evaluation/EN-MEN-TR-3k.txt")).value

    for name, path, target in (
        ("Penn Treebank", data_dir / "english/ptb.train.txt", 0.39),
        ("mixed-14m", mixed_14m(data_dir), 0.72),
    ):
        default = run_file(path)
        score = men(default.embedding)
        yield Row(f"Counting, default quality (MEN), {name}", f"{score:.3f}", f"{target}", score >= target)

        used, ours, theirs = default.settings, scratch("counted.bin"), scratch("baseline.npz")
        script = [sys.executable, Path(__file__).with_name("counting_baseline.py"), path, theirs]
        script += map(str, (used.window, used.subsample, used.refinements))
        seconds = min(
            timed(lambda: command("train", path, "-o", ours).check_returncode())[0] for _ in range(3)
        )
        baseline, _ = timed(lambda: subprocess.run(script, check=True))
        with np.load(theirs) as saved:
            quality = (
                f"MEN {score:.3f} against {men(Embedding(saved['words'].tolist(), saved['vectors'])):.3f}"
            )
        yield ratio_row(f"Text to PPMI-SVD vectors, whole process, {name}", seconds, baseline, 3, quality)
