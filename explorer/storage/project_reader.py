"""Reads a project. The kernels check no bounds, so every shape, type and range is checked here."""

import codecs
import json
import zipfile
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from explorer.analysis.classifier import Classifier
from explorer.analysis.naive_bayes import FOLDS
from explorer.core.corpus import Corpus, Tokens
from explorer.core.documents import Documents, SourceFile
from explorer.core.embedding import Embedding
from explorer.core.errors import ExplorerError
from explorer.core.language import tr
from explorer.core.parallel import spans
from explorer.core.progress import Steps, relay
from explorer.pipeline.recipe import Recipe, Run, Source
from explorer.storage import project_schema as schema
from explorer.storage.archive import PIECE, Reader, require
from explorer.storage.project_results import read_atlas, read_film, read_spectrum, read_trained
from explorer.storage.project_writer import Contents
from explorer.text.vocabulary import corpus_of

_FILES = TypeAdapter(list[SourceFile])
_LONGEST_MANIFEST = 64 << 20


def read_project(path: Path) -> Steps[Contents]:
    """The runs have all but their counts and PPMI. Those without text are marked as imported."""
    try:
        file = path.open("rb")
    except OSError as error:
        message = tr("“{name}” could not be opened: {cause}.", name=path, cause=error.strerror)
        raise ExplorerError(message, tr("It may have been moved or deleted.")) from error
    with file:
        try:
            if file.read(2) != b"PK":
                raise _foreign(path)
            with zipfile.ZipFile(file) as archive:
                reader = Reader(archive, path.stat().st_size)
                return (yield from _Project(reader).read(_manifest(archive, path)))
        except ExplorerError:
            raise
        except MemoryError as error:
            message = tr("There is not enough free memory to open “{name}”.", name=path.name)
            raise ExplorerError(message, tr("Close other programs, and try again.")) from error
        except Exception as error:  # zipfile, zlib, numpy and pydantic each have several ways to object.
            raise damaged(path) from error


def damaged(path: Path) -> ExplorerError:
    return ExplorerError(
        tr("“{name}” is damaged or incomplete, so it cannot be opened.", name=path.name),
        tr("If it was copied or downloaded, fetch it again."),
    )


def _foreign(path: Path) -> ExplorerError:
    return ExplorerError(
        tr("“{name}” is not an Embedding Explorer project.", name=path.name),
        tr("If it holds text or vectors, give it the suffix of its real format."),
    )


def _manifest(archive: zipfile.ZipFile, path: Path) -> schema.Manifest:
    if schema.MANIFEST not in archive.namelist():
        raise _foreign(path)
    require(archive.getinfo(schema.MANIFEST).file_size <= _LONGEST_MANIFEST, schema.MANIFEST)
    with archive.open(schema.MANIFEST) as member:
        text = member.read(_LONGEST_MANIFEST)
    found = json.loads(text)
    if not isinstance(found, dict) or found.get("format") != schema.FORMAT:
        raise _foreign(path)
    if found["version"] > schema.VERSION:
        raise ExplorerError(
            tr("“{name}” was saved by a newer version of Embedding Explorer.", name=path.name),
            tr("Update Embedding Explorer to open it."),
        )
    require(found["version"] == schema.VERSION, schema.MANIFEST)
    return schema.Manifest.model_validate_json(text)


class _Project:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._tokens: dict[object, Tokens] = {}
        self._corpora: dict[object, Corpus] = {}

    def read(self, manifest: schema.Manifest) -> Steps[Contents]:
        sources, models, classifier = [], [], None
        for source in manifest.sources:
            documents = (yield from self._documents(source.text)) if source.text else None
            sources.append(Source(source.name, documents=documents, suggestions=source.suggestions))
        for model in manifest.models:
            run = yield from self._run(model, sources[model.source])
            assert run.embedding is not None
            atlas = (yield from read_atlas(self._reader, model.map, run.embedding)) if model.map else None
            models.append((run, atlas))
        if part := manifest.classifier:
            documents = sources[part.source].documents
            assert documents is not None
            classifier = (yield from self._classifier(part, documents)), documents
        return Contents(models, classifier, manifest.session)

    def _documents(self, part: schema.TextPart) -> Steps[Documents]:
        reader, decoder = self._reader, codecs.getincrementaldecoder("utf-8")()
        data = yield from reader.text(part.data)
        for start, stop in spans(len(data), PIECE):
            decoder.decode(data[start:stop].tobytes(), final=stop == len(data))
            yield reader.progress()
        starts = yield from reader.starts(part.starts, None, len(data))
        count = len(starts) - 1
        require(count and np.diff(starts).all() and (data[starts[1:] - 1] == ord("\n")).all(), part.starts)
        files = yield from reader.items(part.files, _FILES)
        firsts = [*(file.first_document for file in files), count]
        require(firsts[0] == 0 and all(one <= other for one, other in pairwise(firsts)), part.files)
        metadata = {}
        for name, member in part.metadata.items():
            metadata[name] = yield from reader.items(member)
            require(len(metadata[name]) == count, member)
        require(part.label_column in ("", *metadata), part.label_column)
        return Documents(data, starts, tuple(files), part.skipped, metadata, part.label_column)

    def _words(self, member: str) -> Steps[tuple[list[str], dict[str, int]]]:
        words = yield from self._reader.items(member)
        index: dict[str, int] = {}
        for start, stop in spans(len(words), 20_000):
            index.update(zip(words[start:stop], range(start, stop), strict=True))
            yield self._reader.progress()
        require(0 < len(index) == len(words), member)
        return words, index

    def _run(self, part: schema.ModelPart, source: Source) -> Steps[Run]:
        reader, documents = self._reader, source.documents
        words, index = yield from self._words(part.words)
        vectors = yield from reader.array(part.vectors, np.float32, (len(words), None))
        require(vectors.shape[1], part.vectors)
        counts = (
            (yield from reader.array(part.counts, np.int64, (len(words),), 1, 2**40)) if part.counts else None
        )
        embedding = Embedding(words, vectors, counts, part.partial)
        vars(embedding)["index"] = index
        run = Run(
            Recipe(source, part.chosen, part.attempt, part.subset),
            part.resolved,
            documents,
            spectrum=(yield from read_spectrum(reader, part.spectrum, embedding)) if part.spectrum else None,
            trained=(yield from read_trained(reader, part, embedding)),
            film=(yield from read_film(reader, part.film, embedding)) if part.film else None,
            embedding=embedding,
            imported=documents is None,
            file_notes=part.notes,
        )
        if documents is None:
            return run
        assert part.tokens is not None
        key = (documents, *vars(part.tokens).values())
        if key not in self._tokens:
            self._tokens[key] = yield from self._read_tokens(part.tokens, documents)
        tokens = self._tokens[key]
        if (tokens, part.words) not in self._corpora:
            self._corpora[tokens, part.words] = yield from self._corpus(tokens, words)
        corpus = self._corpora[tokens, part.words]
        require(counts is not None and np.array_equal(corpus.counts, counts), part.words)
        return replace(run, tokens=tokens, corpus=corpus)

    def _read_tokens(self, part: schema.TokensPart, documents: Documents) -> Steps[Tokens]:
        reader = self._reader
        words, index = yield from self._words(part.words)
        ids = yield from reader.array(part.ids, np.int32, (None,), 0, len(words) - 1)
        offsets = yield from reader.array(part.offsets, np.uint32, ids.shape, 0, len(documents.data) - 1)
        sentence_starts = yield from reader.starts(part.sentence_starts, None, len(ids))
        document_starts = yield from reader.starts(part.document_starts, len(documents), len(ids))
        counts = np.zeros(len(words), np.int64)
        for start, stop in spans(len(ids), PIECE):
            counts += np.bincount(ids[start:stop], minlength=len(words))
            yield reader.progress()
        # No sentence may span two documents.
        enclosing = sentence_starts[np.searchsorted(sentence_starts, document_starts)]
        require(np.array_equal(enclosing, document_starts), part.document_starts)
        tokens = Tokens(words, counts, ids, offsets, sentence_starts, document_starts)
        vars(tokens)["index"] = index
        return tokens

    def _corpus(self, tokens: Tokens, words: list[str]) -> Steps[Corpus]:
        """Of the model's own words rather than by its settings, since a later stop list may differ."""
        kept = np.fromiter(map(tokens.index.__getitem__, words), np.int64, len(words))
        counts = tokens.counts[kept]
        require(len(kept) > 1 and counts[-1] and (np.diff(counts) <= 0).all(), "words")
        corpus = yield from relay(corpus_of(tokens, kept), lambda _: self._reader.progress())
        return replace(corpus, words=words)

    def _classifier(self, part: schema.ClassifierPart, documents: Documents) -> Steps[Classifier]:
        reader, classes, each = self._reader, len(part.classes), (len(documents),)
        words, _ = yield from self._words(part.words)
        word_counts = yield from reader.array(part.word_counts, np.int32, (classes, len(words)), 0)
        labels = yield from reader.array(part.labels, np.int32, each, -1, classes - 1)
        folds = yield from reader.array(part.folds, np.int8, each, -1, FOLDS - 1)
        predictions = yield from reader.array(part.predictions, np.int32, each, -1, classes - 1)
        labelled = labels >= 0
        require(
            np.array_equal(labelled, folds >= 0) and np.array_equal(labelled, predictions >= 0), part.labels
        )
        require(np.bincount(labels[labelled], minlength=classes).all(), part.labels)
        require(np.bincount(folds[labelled]).all() and part.label_column in documents.metadata, part.folds)
        return Classifier(part.label_column, part.classes, words, word_counts, labels, folds, predictions)
