"""Opening text, tables and vector files, and writing vectors."""

import gzip
import threading
import time

import numpy as np

from explorer.core.embedding import Embedding
from explorer.core.progress import finish
from explorer.core.settings import Settings
from explorer.storage.vector_writers import write_word2vec_text
from explorer.text.readers import read_documents
from explorer.text.readers.vectors import read_vectors
from tests.benchmarks.report import Row, mixed_14m, ratio_row, scratch, timed


def run(data_dir):
    yield from _reading("100 MB of text", _large_text(data_dir), 0.15)
    yield from _reading("a TSV of 200,000 rows", _reviews(data_dir), 0.25)
    yield from _reading("5,000 small files", _small_files(data_dir), 1)
    yield from _vectors()


def _best(work):
    return min(timed(work)[0] for _ in range(3))


def _reading(what, path, target):
    def read():
        finish(read_documents([path], Settings()))

    seconds, pause = _best(read), longest_pause(read)
    yield Row(f"Read {what}", f"{seconds:.2f} s", f"{target} s", seconds <= target)
    yield Row(f"Longest pause reading {what}", f"{pause * 1000:.0f} ms", "30 ms", pause <= 0.03)


def longest_pause(work):
    """The longest that this thread is kept waiting while another does the work."""
    worker = threading.Thread(target=work)
    longest, last = 0, time.perf_counter()
    worker.start()
    while worker.is_alive():
        time.sleep(0.001)
        now = time.perf_counter()
        longest, last = max(longest, now - last), now
    return longest


def _vectors():
    from gensim.models import KeyedVectors

    path, small = scratch("400k-by-50.vec"), _embedding(60_000, 100)
    if not path.exists():
        finish(write_word2vec_text(_embedding(400_000, 50), path))
    ours = _best(lambda: finish(read_vectors([path], Settings())))
    baseline, _ = timed(lambda: KeyedVectors.load_word2vec_format(path))
    yield ratio_row("Read 400,000 x 50 text vectors, against gensim", ours, baseline, 4)
    seconds = _best(lambda: finish(write_word2vec_text(small, scratch("60k-by-100.vec"))))
    yield Row("Write 60,000 x 100 text vectors", f"{seconds:.2f} s", "0.15 s", seconds <= 0.15)


def _embedding(words, dimensions):
    vectors = np.random.default_rng(0).standard_normal((words, dimensions), np.float32) / 4
    return Embedding([f"word{number}" for number in range(words)], vectors)


def _large_text(data_dir):
    path = scratch("100-mb.txt")
    if not path.exists():
        path.write_bytes((mixed_14m(data_dir).read_bytes() * 2)[: 10**8])
    return path


def _reviews(data_dir):
    path = scratch("reviews.tsv")
    if not path.exists():
        path.write_bytes(gzip.decompress((data_dir / "korean/nsmc-200k.tsv.gz").read_bytes()))
    return path


def _small_files(data_dir):
    folder = scratch("5000-files")
    if not folder.exists():
        text = (data_dir / "english/ptb.train.txt").read_text("utf-8")
        for number in range(5000):
            path = folder / f"part {number % 5}" / f"{number}.txt"
            path.parent.mkdir(parents=True, exist_ok=True)
            # Half of them are not plain ASCII, and so need their encoding found.
            path.write_text("“é” " * (number % 2) + text[1000 * number : 1000 * (number + 1)], "utf-8")
    return folder
