"""Ten times the text: time, memory, and the longest wait for a chance to stop."""

import json
import resource
import subprocess
import sys
import time
from pathlib import Path

from tests.benchmarks.report import Row, mixed_14m, scratch


def run(data_dir):
    small, large = mixed_14m(data_dir), scratch("mixed-140m.txt")
    if not large.exists():
        _write_tenfold(small, large)
    (short, _, _), (long, peak, wait) = (
        json.loads(
            subprocess.run(
                [sys.executable, "-m", "tests.benchmarks.scale", path], stdout=subprocess.PIPE, check=True
            ).stdout
        )
        for path in (small, large)
    )
    yield Row(
        "140M words to vectors, against 14M",
        f"{long / short:.1f}x ({long:.1f} s against {short:.1f} s)",
        "12x at most",
        long <= 12 * short,
    )
    yield Row("… peak memory", f"{peak:.1f} GB", "6 GB", peak < 6)
    yield Row("… longest step between chances to stop", f"{wait:.0f} ms", "250 ms", wait <= 250)


def _write_tenfold(small, large):
    """Each copy swaps rarer words with others of like frequency, to bring new pairs as new text would."""
    import numpy as np

    from tests.helpers import run_file

    tokens = run_file(small, "tokens").tokens
    by_count, random = np.argsort(-tokens.counts), np.random.default_rng(0)
    with large.open("w", encoding="utf-8") as out:
        for _ in range(10):
            spelling, ranks = np.array(tokens.words, object), np.arange(len(by_count))
            spelling[by_count] = spelling[
                by_count[np.argsort(ranks * (1 + 0.2 * random.random(len(ranks)) * (ranks > 2000)))]
            ]
            out.writelines(
                " ".join(line) + "\n" for line in np.split(spelling[tokens.ids], tokens.sentence_starts[1:-1])
            )


if __name__ == "__main__":
    from explorer.pipeline.cache import StageCache
    from explorer.pipeline.film import Watch
    from explorer.pipeline.recipe import Recipe, paths_source, sample_recipe
    from explorer.pipeline.runner import run_recipe

    list(run_recipe(sample_recipe("everyday")))  # loads the kernels
    times = [time.perf_counter()]
    times += [
        time.perf_counter()
        for _ in run_recipe(Recipe(paths_source([Path(sys.argv[1])])), StageCache(), watch=Watch())
    ]
    longest = max(later - earlier for earlier, later in zip(times, times[1:], strict=False))  # noqa: RUF007
    print(
        json.dumps(
            [
                times[-1] - times[0],
                resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9,
                1000 * longest,
            ]
        )
    )
