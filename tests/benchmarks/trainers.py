"""Skip-gram, CBOW and GloVe: speed against gensim and glove-python, and quality with no settings touched."""

import numpy as np
from scipy.sparse import coo_matrix
from scipy.stats import spearmanr

from explorer.core.documents import Documents
from explorer.core.embedding import unit_rows
from explorer.core.parallel import CORES
from explorer.core.progress import finish
from explorer.core.settings import Settings
from explorer.core.training import Pace
from explorer.methods import glove, word2vec
from explorer.text.cooccurrence import count_pairs
from explorer.text.tokenise import tokenise
from explorer.text.vocabulary import build_corpus
from tests.benchmarks.report import Row, mixed_14m, ratio_row, timed

# Both sides split at spaces, take a line as a sentence and keep the words with five uses or more.
AS_GENSIM_READS = Settings(
    tokenizer="spaces", lowercase=False, punctuation=True, sentence_ends=False, line_breaks="always"
)

# The other tools' own defaults.
SKIPGRAM = Settings(method="skipgram", window=5, subsample=1e-3, learning_rate=0.025, epochs=5, threads=CORES)
CBOW = SKIPGRAM.change(method="cbow")
GLOVE = Settings(method="glove", window=10, weighting="harmonic", subsample=0, vectors="mean", threads=CORES)
SPEED_UPS = {"skipgram": 6, "cbow": 3.5, "glove": 10}
ALLOWANCES = (0.02, 0.02, 0.03)


def read_corpus(path):
    tokens = finish(tokenise(Documents.of([path.read_text(encoding="utf-8")]), AS_GENSIM_READS))
    return finish(build_corpus(tokens, AS_GENSIM_READS))


def similarity_score(index, units, path):
    rows = [line.lower().split() for line in path.read_text(encoding="utf-8").splitlines() if line[:1] != "#"]
    known = [(index[a], index[b], float(score)) for a, b, score in rows if a in index and b in index]
    return spearmanr([units[a] @ units[b] for a, b, _ in known], [score for *_, score in known]).statistic


def analogy_score(index, units, path):
    """The share of right answers, among the 30,000 commonest words."""
    units = units[:30_000]
    rows = [line.lower().split() for line in path.read_text(encoding="utf-8").splitlines() if line[:1] != ":"]
    questions = np.array([[index.get(word, len(units)) for word in row] for row in rows])
    questions = questions[questions.max(axis=1) < len(units)]
    right = 0
    for batch in np.array_split(questions, 20):
        a, b, c, answers = batch.T
        cosines = (units[b] - units[a] + units[c]) @ units.T
        np.put_along_axis(cosines, batch[:, :3], -np.inf, axis=1)
        right += (cosines.argmax(axis=1) == answers).sum()
    return right / len(questions)


def quality(words, vectors, data_dir):
    """MEN, WordSim-353 and Google analogies."""
    index, units = {word: n for n, word in enumerate(words)}, unit_rows(np.asarray(vectors, np.float32))
    folder = data_dir / "evaluation"
    return np.array(
        [
            similarity_score(index, units, folder / "EN-MEN-TR-3k.txt"),
            similarity_score(index, units, folder / "wordsim353.tsv"),
            analogy_score(index, units, folder / "questions-words.txt"),
        ]
    )


def train_gensim(path, settings):
    """(seconds of training alone, words, vectors)"""
    from gensim.models import Word2Vec

    model = Word2Vec(
        sg=settings.method == "skipgram",
        vector_size=settings.dimensions,
        window=settings.window,
        negative=settings.negative,
        sample=settings.subsample,
        alpha=settings.learning_rate,
        workers=settings.threads,
    )
    model.build_vocab(corpus_file=str(path))
    seconds, _ = timed(
        lambda: model.train(
            corpus_file=str(path), total_words=model.corpus_total_words, epochs=settings.epochs
        )
    )
    return seconds, model.wv.index_to_key, model.wv.vectors


def train_glove_python(matrix, settings):
    """(seconds, vectors)"""
    from glove import Glove

    model = Glove(settings.dimensions, settings.learning_rate, max_count=settings.x_max, random_state=1)
    cells = coo_matrix(matrix, dtype=np.float64)
    seconds, _ = timed(lambda: model.fit(cells, settings.epochs, settings.threads))
    return seconds, model.word_vectors


def train_ours(corpus, settings, matrix=None):
    """(seconds, vectors). For GloVe the time includes counting, unless the counts are given."""

    def steps():
        if settings.method != "glove":
            return (yield from word2vec.train(corpus, settings, Pace()))
        counts = (yield from count_pairs(corpus, settings)).matrix if matrix is None else matrix
        return (yield from glove.train(counts, settings, Pace()))

    # Loads the kernels.
    next(progress for progress in steps() if progress.snapshot and progress.snapshot.epoch)
    seconds, trained = timed(lambda: finish(steps()))
    return seconds, trained.weights.input + trained.weights.output * (settings.vectors == "mean")


def race(name, path, corpus, settings, data_dir):
    """Our trainer against the other tool's at the same settings. Returns the row and the other's seconds."""
    job = f"{settings.method} on {name}, {settings.dimensions} dimensions, {settings.epochs} epochs"
    if settings.method == "glove":
        matrix = finish(count_pairs(corpus, settings)).matrix
        seconds, vectors = train_ours(corpus, settings, matrix)
        words, (baseline, theirs) = corpus.words, train_glove_python(matrix, settings)
    else:
        job += f", {settings.negative} negatives"
        seconds, vectors = train_ours(corpus, settings)
        baseline, words, theirs = train_gensim(path, settings)
    scores, their_scores = quality(corpus.words, vectors, data_dir), quality(words, theirs, data_dir)
    note = f"MEN, WordSim, analogies {scores.round(3)} against {their_scores.round(3)}"
    row = ratio_row(f"{job}, {settings.threads} threads", seconds, baseline, SPEED_UPS[settings.method], note)
    row.met = row.met and bool((scores >= their_scores - ALLOWANCES).all())
    return row, baseline


def default_quality(name, corpus, method, target, gensim_seconds, data_dir):
    automatic = (glove if method == "glove" else word2vec).automatic(
        method, len(corpus.ids), len(corpus.words)
    )
    seconds, vectors = train_ours(corpus, Settings(method=method, **automatic))
    men, wordsim, analogies = quality(corpus.words, vectors, data_dir)
    return Row(
        f"{method} on {name}, no settings touched",
        f"MEN {men:.3f} in {seconds:.1f} s (WordSim {wordsim:.3f}, analogies {analogies:.3f})",
        f"{target} in under {gensim_seconds:.1f} s",
        round(men, 2) >= target and seconds < gensim_seconds,
    )


def run(data_dir):
    for name, path, glove_epochs, targets in [
        ("the Penn Treebank", data_dir / "english/ptb.train.txt", 10, (0.41, 0.35, 0.30)),
        ("mixed-14m", mixed_14m(data_dir), 1, (0.76, 0.73, 0.68)),
    ]:
        corpus = read_corpus(path)
        row, gensim_seconds = race(name, path, corpus, SKIPGRAM, data_dir)
        yield row
        races = [CBOW, GLOVE.change(epochs=glove_epochs)]
        if name != "mixed-14m":
            races += [settings.change(threads=1) for settings in (SKIPGRAM, *races)]
            races += [settings.change(dimensions=200, negative=15) for settings in (SKIPGRAM, CBOW, GLOVE)]
        for settings in races:
            yield race(name, path, corpus, settings, data_dir)[0]
        for method, target in zip(SPEED_UPS, targets, strict=True):
            yield default_quality(name, corpus, method, target, gensim_seconds, data_dir)
