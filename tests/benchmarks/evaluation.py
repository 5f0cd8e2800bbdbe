"""How long the Google analogies take against a large vocabulary that covers them all."""

import numpy as np

from explorer.analysis.evaluation import evaluate
from explorer.core.embedding import Embedding
from explorer.core.progress import finish
from tests.benchmarks.report import Row, timed


def run(data_dir):
    path = data_dir / "evaluation/questions-words.txt"
    asked = sorted(set(path.read_text().lower().split()))
    words = asked + [f"word{number}" for number in range(60_000 - len(asked))]
    embedding = Embedding(words, np.random.default_rng(0).standard_normal((len(words), 100), np.float32))
    seconds, score = timed(lambda: finish(evaluate(embedding, path)))
    yield Row(f"{score.covered:,} analogies against 60,000 words", f"{seconds:.1f} s", "3 s", seconds <= 3)
