"""What every benchmark module shares. A module has `run(data_dir)`, which yields `Row`s."""

import lzma
import shutil
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Row:
    job: str
    measured: str
    target: str
    met: bool


def ratio_row(job, ours, baseline, target, quality=""):
    measured = f"{baseline / ours:.1f}x ({ours:.2f} s against {baseline:.2f} s) {quality}"
    return Row(job, measured.strip(), f"{target}x", baseline / ours >= target)


def timed(work):
    """(seconds, result)"""
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def scratch(name):
    """A place for large generated inputs, kept between runs."""
    folder = Path(tempfile.gettempdir(), "embedding-explorer-benchmarks")
    folder.mkdir(exist_ok=True)
    return folder / name


def mixed_14m(data_dir):
    """The large corpus unpacked, so that neither side is timed on xz."""
    plain = scratch("mixed-14m.txt")
    if not plain.exists():
        with lzma.open(data_dir / "english/mixed-14m.txt.xz") as packed, plain.open("wb") as out:
            shutil.copyfileobj(packed, out)
    return plain


def clustered_400k():
    """Made-up vectors, in groups within groups."""
    import numpy as np

    from explorer.core.embedding import Embedding
    from explorer.core.progress import finish
    from explorer.storage.vector_writers import write_word2vec_text

    path = scratch("clustered-400k.vec")
    if not path.exists():
        random = np.random.default_rng(0)
        centres = random.normal(size=(40, 50))[random.integers(40, size=3000)] + random.normal(
            0, 0.7, (3000, 50)
        )
        vectors = centres[random.integers(3000, size=400_000)] + random.normal(0, 0.6, (400_000, 50))
        finish(
            write_word2vec_text(
                Embedding([f"word{number}" for number in range(400_000)], vectors.astype(np.float32)), path
            )
        )
    return path
