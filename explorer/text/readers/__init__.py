"""Files, folders and archives of any ordinary format, as `Documents`."""

from collections.abc import Sequence
from contextlib import ExitStack
from itertools import repeat
from pathlib import Path

import numpy as np

from explorer.core.documents import Documents, SkippedFile
from explorer.core.errors import ExplorerError
from explorer.core.language import tr
from explorer.core.progress import Steps, part
from explorer.core.settings import Settings
from explorer.text.readers.collector import Collector
from explorer.text.readers.decoding import check_encodings
from explorer.text.readers.formats import READERS, reader_for
from explorer.text.readers.limits import PastLimitError
from explorer.text.readers.pacing import paced
from explorer.text.readers.source import COMPRESSION_SUFFIXES, shown_name
from explorer.text.readers.survey import Survey
from explorer.text.readers.tables.labels import likely_label, one_spelling
from explorer.text.readers.tables.table import FILE_COLUMNS, NoSuchColumnError

SUFFIXES = (
    *(suffix for suffixes in READERS.values() for suffix in suffixes),
    *COMPRESSION_SUFFIXES,
    *(".zip", ".tar", ".tgz", ".vec", ".bin"),
)
"""For a file dialog: everything that opens, vector files included."""

_SURVEY_SHARE = 0.1
_COST_OF_A_FILE = 20_000  # In bytes of text that take as long to read.

Failures = list[tuple[str, ExplorerError]]


def read_documents(paths: Sequence[Path], settings: Settings) -> Steps[Documents]:
    """A file that cannot be read is skipped with its reason, unless it leaves nothing to show."""
    return paced(_read(paths, settings))


def _read(paths: Sequence[Path], settings: Settings) -> Steps[Documents]:
    check_encodings(settings)
    collector = Collector(settings)
    lacking = None
    with ExitStack() as open_archives:
        survey = Survey(open_archives)
        yield from part(survey.add_paths(paths), 0, _SURVEY_SHARE)
        failures, waiting = survey.failures, survey.sources
        waiting.reverse()  # Taken off one by one, so that unpacked bytes are let go once read.
        scale = (1 - _SURVEY_SHARE) / max(1, sum(source.size + _COST_OF_A_FILE for source in waiting))
        done = _SURVEY_SHARE
        while waiting:
            source = waiting.pop()
            start, done = done, min(1.0, done + scale * (source.size + _COST_OF_A_FILE))
            try:
                with collector.file(source):
                    yield from part(reader_for(source)(source, collector), start, done)
            except PastLimitError:
                raise
            except ExplorerError as failure:
                lacking = lacking or (failure if isinstance(failure, NoSuchColumnError) else None)
                failures.append((source.name, ExplorerError(failure.message, failure.hint)))
    name = shown_name(", ".join(path.name or str(path) for path in paths[:3]))
    has_tables = any(file.columns for file in collector.files)
    if lacking and not has_tables:
        raise lacking
    if not len(collector):
        raise _nothing_to_read(name, failures)
    if settings.text_columns and not has_tables:
        raise NoSuchColumnError(settings.text_columns[0], name, ())
    return _documents(collector, failures, name)


def _nothing_to_read(name: str, failures: Failures) -> ExplorerError:
    if not failures:
        return ExplorerError(tr("There are no files in “{name}”.", name=name))
    first = failures[0][1]
    if len(failures) == 1:
        return first
    message = tr("None of the files in “{name}” could be read. {reason}", name=name, reason=first.message)
    return ExplorerError(message, first.hint)


def _documents(collector: Collector, failures: Failures, name: str) -> Documents:
    metadata = collector.metadata
    for values in metadata.values():
        values.extend(repeat("", len(collector) - len(values)))
    if not any(metadata["folder"]):
        del metadata["folder"]
    label_column = _label_column(collector, name)
    if label_column and label_column not in FILE_COLUMNS:
        metadata[label_column] = one_spelling(metadata[label_column])
    skipped = [SkippedFile(name, failure.message) for name, failure in failures]
    return Documents(
        data=np.frombuffer(collector.data, np.uint8),
        starts=np.frombuffer(collector.starts, np.int64),
        files=tuple(collector.files),
        skipped=(*skipped, *collector.skipped),
        metadata=metadata,
        label_column=label_column,
    )


def _label_column(collector: Collector, name: str) -> str:
    wanted, metadata = collector.settings.label_column, collector.metadata
    if not wanted:
        return likely_label(metadata)
    if wanted in metadata or collector.chosen_label in metadata:
        return wanted if wanted in metadata else collector.chosen_label
    columns = dict.fromkeys(column for file in collector.files for column in file.columns)
    if any(collector.chosen_label in file.text_columns for file in collector.files):
        message = tr(
            "The column “{column}” cannot be both the text and the label.", column=collector.chosen_label
        )
        raise ExplorerError(message, tr("Choose another column for one of them."))
    if collector.chosen_label:
        raise ExplorerError(tr("The column “{column}” of “{name}” is empty.", column=wanted, name=name))
    raise NoSuchColumnError(wanted, name, columns)
