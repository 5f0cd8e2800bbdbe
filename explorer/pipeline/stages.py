"""Each stage: the results and settings that it reads, and the results that it adds to the run."""

from collections.abc import Callable
from dataclasses import dataclass

from explorer.analysis.ratios import fit_of_sample
from explorer.core.corpus import Corpus
from explorer.core.embedding import Embedding
from explorer.core.errors import ExplorerError
from explorer.core.language import mark, tr
from explorer.core.progress import Steps, at_once, part, showing
from explorer.core.settings import Settings
from explorer.core.training import Pace, Trained
from explorer.methods import glove, ppmi, svd, word2vec
from explorer.pipeline import memory
from explorer.pipeline.film import Fit, Results, Watch, filmed, word_vectors
from explorer.pipeline.recipe import Run, needed
from explorer.text import korean, readers
from explorer.text.cooccurrence import count_pairs
from explorer.text.excerpts import only_documents
from explorer.text.readers.vectors import read_vectors
from explorer.text.samples import SAMPLES
from explorer.text.splits import having
from explorer.text.tokenise import tokenise
from explorer.text.vocabulary import build_corpus


@dataclass(frozen=True, eq=False)
class Stage:
    title: str
    inputs: tuple[str, ...]
    """Fields of `Run`, or of `Recipe`."""
    reads: tuple[str, ...]
    """Settings. With the inputs they make the cache key, and `work` is given no others but `threads`."""
    work: Callable[[Run, Settings, Watch | None], Steps[Results]]
    """Its snapshots and its result are new values for fields of `Run`."""
    cost: float
    """Its rough share of the time, for the progress bar."""


def _read(run: Run, settings: Settings, _: Watch | None) -> Steps[Results]:
    source = run.recipe.source
    if source.documents:
        return {"documents": source.documents}
    reading = (
        SAMPLES[source.sample].load() if source.sample else readers.read_documents(source.paths, settings)
    )
    return {"documents": (yield from reading)}


def _import(run: Run, settings: Settings, _: Watch | None) -> Steps[Results]:
    embedding, notes = yield from read_vectors(run.recipe.source.paths, settings)
    return {"embedding": embedding, "file_notes": tuple(notes), "imported": True}


def _split(run: Run, settings: Settings, _: Watch | None) -> Steps[Results]:
    return {"tokens": (yield from tokenise(needed(run.documents), settings))}


def _stem(run: Run, settings: Settings, _: Watch | None) -> Steps[Results]:
    return {"tokens": (yield from korean.stem(needed(run.documents), needed(run.tokens), settings))}


def _select(run: Run, settings: Settings, _: Watch | None) -> Steps[Results]:
    subset = needed(run.recipe.subset)
    wanted = yield from part(
        having(needed(run.documents).metadata.get(subset.column, ()), subset.values), 0, 0.2
    )
    if not wanted.any():
        raise ExplorerError(
            tr("No document belongs to the part “{title}”.", title=subset.title),
            tr("Use the whole text, or split it another way."),
        )
    return {"tokens": (yield from part(only_documents(needed(run.tokens), wanted), 0.2, 1))}


def _keep(run: Run, settings: Settings, _: Watch | None) -> Steps[Results]:
    return {"corpus": (yield from build_corpus(needed(run.tokens), settings))}


def _count(run: Run, settings: Settings, _: Watch | None) -> Steps[Results]:
    memory.check_counting(needed(run.corpus), settings)
    return {"counts": (yield from count_pairs(needed(run.corpus), settings))}


def _weigh(run: Run, settings: Settings, _: Watch | None) -> Steps[Results]:
    return {"ppmi": (yield from ppmi.weigh(needed(run.counts), settings))}


def _compress(run: Run, settings: Settings, watch: Watch | None) -> Steps[Results]:
    corpus = needed(run.corpus)
    memory.check_vectors(corpus, settings)

    def so_far(spectrum: svd.Spectrum) -> Results | None:
        if watch is None:
            return None
        vectors = spectrum.vectors(run.settings.power)
        return {
            "spectrum": spectrum,
            "embedding": Embedding(corpus.words, vectors, corpus.counts, partial=True),
        }

    return {
        "spectrum": (
            yield from showing(svd.compress(needed(run.ppmi), corpus.token_numbers, settings), so_far)
        )
    }


def _svd_vectors(run: Run, settings: Settings, _: Watch | None) -> Steps[Results]:
    corpus, spectrum = needed(run.corpus), needed(run.spectrum)
    return at_once(
        lambda: {"embedding": Embedding(corpus.words, spectrum.vectors(settings.power), corpus.counts)}
    )


def _word2vec(run: Run, settings: Settings, watch: Watch | None) -> Steps[Results]:
    corpus = needed(run.corpus)
    return _train(word2vec.train(corpus, settings, watch.pace if watch else Pace()), corpus, run, watch)


def _glove(run: Run, settings: Settings, watch: Watch | None) -> Steps[Results]:
    matrix = needed(run.counts).matrix
    training = glove.train(matrix, settings, watch.pace if watch else Pace())
    return _train(training, needed(run.corpus), run, watch, fit_of_sample(matrix) if watch else None)


def _train(
    training: Steps[Trained], corpus: Corpus, run: Run, watch: Watch | None, fit: Fit | None = None
) -> Steps[Results]:
    memory.check_vectors(corpus, run.settings)
    if watch:
        return (yield from filmed(training, corpus, run.settings.vectors, watch, fit))
    return {"trained": (yield from showing(training, lambda _: None))}


def _trained_vectors(run: Run, settings: Settings, _: Watch | None) -> Steps[Results]:
    corpus, trained = needed(run.corpus), needed(run.trained)
    vectors = word_vectors(trained.weights, settings.vectors)
    return at_once(lambda: {"embedding": Embedding(corpus.words, vectors, corpus.counts, trained.diverged)})


_READ, _COUNT, _COMPRESS, _TRAIN = mark("Read"), mark("Count"), mark("Compress"), mark("Train")
_TRAINING = ("dimensions", "epochs", "learning_rate", "seed", "threads")
_WORDS = ("tokenizer", "lowercase", "punctuation")

IMPORT = Stage(_READ, ("source",), ("encoding", "file_encodings"), _import, 1)
READ = Stage(_READ, ("source",), ("encoding", "file_encodings", "text_columns", "label_column"), _read, 1)
SPLIT = Stage(_READ, ("documents",), (*_WORDS, "sentence_ends", "line_breaks"), _split, 2)
STEM = Stage(mark("Find stems"), ("tokens",), _WORDS, _stem, 300)
SELECT = Stage(_COUNT, ("tokens", "subset"), (), _select, 0.3)
KEEP = Stage(_COUNT, ("tokens",), ("min_count", "max_words", "stop_list", "stop_words"), _keep, 0.3)
COUNT = Stage(_COUNT, ("corpus",), ("window", "weighting", "subsample", "seed"), _count, 1.5)
WEIGH = Stage(mark("Weigh"), ("counts",), ("smoothing", "shift"), _weigh, 0.7)
COMPRESS = Stage(_COMPRESS, ("ppmi",), ("dimensions", "refinements", "seed"), _compress, 4)
SVD_VECTORS = Stage(_COMPRESS, ("spectrum",), ("power",), _svd_vectors, 0.05)
WORD2VEC = Stage(
    _TRAIN, ("corpus", "attempt"), (*_TRAINING, "method", "window", "negative", "subsample"), _word2vec, 60
)
GLOVE = Stage(_TRAIN, ("counts", "attempt"), (*_TRAINING, "x_max"), _glove, 60)
TRAINED_VECTORS = Stage(_TRAIN, ("trained",), ("vectors",), _trained_vectors, 0.05)
