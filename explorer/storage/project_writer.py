"""Writes a project: `project.json`, and the members that it names."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from explorer import __version__
from explorer.analysis.atlas import Atlas
from explorer.analysis.classifier import Classifier
from explorer.analysis.regions import Level, Regions
from explorer.core.documents import Documents
from explorer.core.progress import Steps
from explorer.core.settings import Settings
from explorer.core.training import Weights
from explorer.pipeline.film import Film
from explorer.pipeline.recipe import Run, needed
from explorer.storage import project_schema as schema
from explorer.storage.archive import Writer, as_json
from explorer.storage.atomic import atomic_write

_FILM_BYTES = 24 << 20
_ABOUT_THE_FILES = dict.fromkeys(("file_encodings", "text_columns", "label_column"))


@dataclass(frozen=True, eq=False)
class Contents:
    """What a project holds. Every run has an embedding."""

    models: Sequence[tuple[Run, Atlas | None]]
    classifier: tuple[Classifier, Documents] | None = None
    session: dict[str, Any] = field(default_factory=dict)
    """What was on screen, which only the workspace understands."""


def write_project(path: Path, contents: Contents, with_text: bool = True) -> Steps[None]:
    members = Writer()
    sources: dict[object, tuple[int, schema.SourcePart]] = {}
    models, classifier = [], None
    for number, (run, atlas) in enumerate(contents.models):
        run = run if with_text else _without_text(run)
        key = (run.recipe.source, run.documents)
        if key not in sources:
            sources[key] = len(sources), _source(_Folder(members, f"texts/{len(sources)}/"), run)
        models.append(_model(_Folder(members, f"models/{number}/"), run, atlas, sources[key][0]))
        if contents.classifier and contents.classifier[1] is run.documents and classifier is None:
            classifier = _classifier(_Folder(members, "classifier/"), contents.classifier[0], sources[key][0])
    manifest = schema.Manifest(
        format=schema.FORMAT,
        version=schema.VERSION,
        written_by=__version__,
        sources=tuple(part for _, part in sources.values()),
        models=tuple(models),
        classifier=classifier,
        session=contents.session,
    )
    with atomic_write(path) as file:
        yield from members.write(file, schema.MANIFEST, as_json(manifest.model_dump(exclude_unset=True), 1))


def _without_text(run: Run) -> Run:
    """No sentence, token, example, file name or metadata is left."""
    recipe = replace(run.recipe.change(**_ABOUT_THE_FILES), subset=None)
    film = replace(run.film, example=None) if run.film else None
    settings = run.settings.change(**_ABOUT_THE_FILES)
    return replace(
        run, recipe=recipe, settings=settings, documents=None, tokens=None, film=film, file_notes=()
    )


@dataclass(frozen=True)
class _Folder:
    members: Writer
    path: str

    def array(self, name: str, values: Any, dtype: type = np.float32) -> str:
        return self.members.add(f"{self.path}{name}.npy", np.asarray(values, dtype))

    def optional(self, name: str, values: Any, dtype: type = np.float32) -> str | None:
        return None if values is None else self.array(name, values, dtype)

    def items(self, name: str, values: Sequence[Any]) -> str:
        return self.members.add(f"{self.path}{name}.jsonl", values)

    def __truediv__(self, name: str) -> "_Folder":
        return _Folder(self.members, f"{self.path}{name}/")


def _source(folder: _Folder, run: Run) -> schema.SourcePart:
    source, documents, text = run.recipe.source, run.documents, None
    if documents is not None:
        columns = enumerate(documents.metadata.items())
        text = schema.TextPart(
            data=folder.members.add(f"{folder.path}text.txt", documents.data),
            starts=folder.array("starts", documents.starts, np.int64),
            files=folder.items("files", documents.files),
            skipped=documents.skipped,
            metadata={name: folder.items(f"column-{place}", values) for place, (name, values) in columns},
            label_column=documents.label_column,
        )
    return schema.SourcePart(name=source.name, suggestions=source.suggestions, text=text)


def _model(folder: _Folder, run: Run, atlas: Atlas | None, source: int) -> schema.ModelPart:
    embedding, tokens, spectrum = needed(run.embedding), run.tokens, run.spectrum
    settled = atlas and atlas.embedding is embedding and atlas.faithfulness is not None
    return schema.ModelPart(
        source=source,
        subset=run.recipe.subset,
        attempt=run.recipe.attempt,
        chosen=run.recipe.settings,
        resolved=Settings(**run.settings.model_dump()),
        notes=run.file_notes,
        tokens=None
        if tokens is None
        else schema.TokensPart(
            words=folder.items("tokens/words", tokens.words),
            ids=folder.array("tokens/ids", tokens.ids, np.int32),
            offsets=folder.array("tokens/offsets", tokens.offsets, np.uint32),
            sentence_starts=folder.array("tokens/sentence-starts", tokens.sentence_starts, np.int64),
            document_starts=folder.array("tokens/document-starts", tokens.document_starts, np.int64),
        ),
        words=folder.items("words", embedding.words),
        vectors=folder.array("vectors", embedding.vectors),
        counts=folder.optional("counts", embedding.counts, np.int64),
        partial=embedding.partial,
        spectrum=None
        if spectrum is None
        else schema.SpectrumPart(
            left=folder.array("svd/left", spectrum.left),
            values=folder.array("svd/values", spectrum.values, np.float64),
            energy=spectrum.energy,
        ),
        weights=_weights(folder / "weights", run.trained.weights) if run.trained else None,
        diverged=bool(run.trained and run.trained.diverged),
        film=_film(folder / "film", run.film) if run.film else None,
        map=_map(folder / "map", atlas) if atlas and settled else None,
    )


def _weights(folder: _Folder, weights: Weights) -> schema.WeightsPart:
    return schema.WeightsPart.model_validate(
        {name: folder.optional(name, values) for name, values in vars(weights).items()}
    )


def _film(folder: _Folder, film: Film) -> schema.FilmPart:
    frames, example = film.frames, film.example
    words = _FILM_BYTES // (len(frames) * frames[0].units.shape[1])
    return schema.FilmPart(
        epochs=tuple(frame.epoch for frame in frames),
        points=folder.array("points", [frame.points for frame in frames]),
        units=folder.array("units", [frame.units[:words] for frame in frames], np.int8),
        losses=folder.array("losses", film.losses, np.float64),
        words_per_second=film.words_per_second,
        vectors=film.vectors,
        fit=folder.optional("fit", None if film.fit is None else np.nan_to_num(film.fit), np.float64),
        example=schema.ExamplePart(
            inputs=example.inputs,
            targets=example.targets,
            hidden=folder.array("example/hidden", example.hidden),
            probabilities=folder.array("example/probabilities", example.probabilities),
            loss=example.loss,
            learning_rate=example.learning_rate,
            before=_weights(folder / "example/before", example.before),
            after=_weights(folder / "example/after", example.after),
        )
        if example
        and np.isfinite([example.loss, example.after.input.sum(), example.after.output.sum()]).all()
        else None,
    )


def _map(folder: _Folder, atlas: Atlas) -> schema.MapPart:
    return schema.MapPart(
        points=folder.array("points", atlas.layout.points),
        anchors=folder.array("anchors", atlas.layout.anchors, np.int64),
        neighbours=folder.array("neighbours", atlas.layout.neighbours, np.int32),
        telling=folder.array("telling", atlas.telling, np.float64),
        faithfulness=needed(atlas.faithfulness),
        regions=_regions(folder, atlas.regions) if atlas.regions else None,
    )


def _regions(folder: _Folder, regions: Regions) -> schema.RegionsPart:
    def level(name: str, found: Level) -> schema.LevelPart:
        return schema.LevelPart(
            of_word=folder.array(f"{name}/of-word", found.of_word, np.int32),
            names=found.names,
            centres=folder.array(f"{name}/centres", found.centres),
        )

    lines = [line for outline in regions.outlines for line in outline]
    return schema.RegionsPart(
        coarse=level("regions", regions.coarse),
        fine=level("districts", regions.fine),
        colours=folder.array("regions/colours", regions.colours, np.int64),
        outline_points=folder.array("outlines/points", np.concatenate([np.zeros((0, 2)), *lines])),
        outline_starts=folder.array("outlines/starts", np.cumsum([0, *map(len, lines)]), np.int64),
        region_starts=folder.array("outlines/regions", np.cumsum([0, *map(len, regions.outlines)]), np.int64),
    )


def _classifier(folder: _Folder, classifier: Classifier, source: int) -> schema.ClassifierPart:
    return schema.ClassifierPart(
        source=source,
        label_column=classifier.label_column,
        classes=classifier.classes,
        words=folder.items("words", classifier.words),
        word_counts=folder.array("word-counts", classifier.word_counts, np.int32),
        labels=folder.array("labels", classifier.labels, np.int32),
        folds=folder.array("folds", classifier.folds, np.int8),
        predictions=folder.array("predictions", classifier.predictions, np.int32),
    )
