"""The script that one would write with scipy and scikit-learn: TEXT OUT.npz WINDOW SUBSAMPLE REFINEMENTS."""

import sys
from collections import Counter

import numpy as np
from scipy.sparse import coo_array
from sklearn.utils.extmath import randomized_svd

path, out, window, subsample, refinements = (
    sys.argv[1],
    sys.argv[2],
    int(sys.argv[3]),
    float(sys.argv[4]),
    int(sys.argv[5]),
)
with open(path, encoding="utf-8") as file:  # noqa: PTH123
    lines = [line.split() for line in file]
counts = Counter(word for line in lines for word in line)
words = [word for word, count in counts.most_common(100_000) if count >= 5]
index = {word: number for number, word in enumerate(words)}
ids = np.array([index.get(word, -1) for line in lines for word in line], np.int32)
line_of = np.repeat(np.arange(len(lines)), [len(line) for line in lines])

frequency = np.bincount(ids[ids >= 0])
rarity = subsample * frequency.sum() / frequency
keep = (ids >= 0) & (np.random.default_rng(1).random(len(ids)) < (np.sqrt(rarity) + rarity)[ids])
ids, line_of = ids[keep], line_of[keep]

shape = (len(words), len(words))
together = coo_array(shape, dtype=np.float32).tocsr()
for distance in range(1, window + 1):
    same = line_of[:-distance] == line_of[distance:]
    weights = np.full(same.sum(), (window + 1 - distance) / window, np.float32)
    together += coo_array((weights, (ids[:-distance][same], ids[distance:][same])), shape).tocsr()
together = (together + together.T).tocoo()

sums = together.sum(axis=1).astype(np.float64)
contexts = sums**0.75 / (sums**0.75).sum()
together.data = np.maximum(np.log2(together.data / (sums[together.row] * contexts[together.col])), 0).astype(
    np.float32
)
ppmi = together.tocsr()
ppmi.eliminate_zeros()
left, values, _ = randomized_svd(ppmi, 100, n_oversamples=28, n_iter=refinements, random_state=1)
np.savez(out, words=np.array(words), vectors=left * values**0.5)
