"""Rows of cells into documents."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, compress, repeat
from operator import itemgetter

from explorer.core.errors import ExplorerError
from explorer.core.language import tr
from explorer.core.progress import Progress, Steps
from explorer.text.readers.collector import Collector
from explorer.text.readers.source import Source
from explorer.text.readers.tables.columns import MISSING, Column
from explorer.text.readers.tables.header import Row, find_start

FILE_COLUMNS = ("file", "folder")
MOST_COLUMNS = 2000
_SAMPLE_ROWS = 1000
_SAMPLE_LETTERS = 1 << 21
_SPILL = 0.05
"""An unnamed column filled less often than this holds only what spilled out of broken rows."""


class NoSuchColumnError(ExplorerError):
    def __init__(self, wanted: str, name: str, columns: Iterable[str]) -> None:
        listed = ", ".join(f"{number} “{column}”" for number, column in enumerate(columns, 1))
        hint = tr("Choose by name or number from: {columns}.", columns=listed)
        message = tr("“{name}” has no column “{column}”.", name=name, column=wanted)
        super().__init__(
            message, hint if listed else tr("It was read as prose. If it is a table, name it .csv.")
        )


def add_table(
    batches: Iterator[list[Row]], source: Source, into: Collector, separator: str = " ", sheet: str = ""
) -> Steps[None]:
    """A table whose header, if any, is yet to be found."""
    sample: list[Row] = []
    letters = 0
    for batch in batches:
        sample += batch
        letters += sum(map(len, chain.from_iterable(batch)))
        yield Progress(0.0)
        if len(sample) >= _SAMPLE_ROWS or (letters > _SAMPLE_LETTERS and len(sample) > 30):
            break
    wanted = [name for name in (*into.settings.text_columns, into.settings.label_column) if name]
    start = find_start(sample, [name for name in wanted if not name.isdecimal()])
    table = Table(source, into, separator, {"sheet": sheet} if sheet else {})
    table.header = sample[start.first_row - 1] if start.header else None
    table.widen(start.header or [""] * start.width)
    yield Progress(0.0)
    yield table.add(sample[start.first_row :])
    for batch in batches:
        yield table.add(batch)


class Table:
    """A column is judged to be text or metadata in the first batch of rows where it has any value."""

    def __init__(self, source: Source, into: Collector, separator: str, constants: Mapping[str, str]) -> None:
        self.header: Row | None = None
        self._source, self._into, self._separator, self._constants = source, into, separator, constants
        self._names: list[str] = []
        self._unnamed: set[int] = set()
        self._is_text: dict[int, bool] = {}
        self._main = -1
        self._first_byte = len(into.data)

    def widen(self, names: Sequence[str]) -> None:
        """Further columns. Their names are made distinct, and never take the place of the file's own."""
        if len(self._names) + len(names) > MOST_COLUMNS:
            message = tr(
                "“{name}” has more than {most:,} columns.", name=self._source.name, most=MOST_COLUMNS
            )
            raise ExplorerError(message, tr("Save a copy with only the text and its labels."))
        taken = {*FILE_COLUMNS, *self._constants, *self._names}
        for given in names:
            if not given.strip():
                self._unnamed.add(len(self._names))
            name = " ".join(given.split()) or f"column {len(self._names) + 1}"
            if name in taken:
                name = f"{name} ({len(self._names) + 1})"
            taken.add(name)
            self._names.append(name)

    def add(self, rows: list[Row]) -> Progress:
        if self.header in rows:  # Files that were joined end to end repeat it.
            rows = [row for row in rows if row != self.header]
        if len(self._is_text) < len(self._names):
            self._judge(rows)
        if self._main >= 0 and rows:
            if set(map(len, rows)) != {len(self._names)}:
                rows = list(map(self._fitted, rows))
            self._add_columns({place: list(map(itemgetter(place), rows)) for place in self._is_text})
        return Progress(min(1.0, (len(self._into.data) - self._first_byte) / max(1, self._source.size)))

    def _add_columns(self, columns: Mapping[int, Sequence[str]]) -> None:
        prose = [map(str.strip, columns[place]) for place, is_text in self._is_text.items() if is_text]
        if len(prose) == 1:
            texts = list(prose[0])
        else:
            texts = [
                "\n".join([cell for cell in row if cell not in MISSING]) for row in zip(*prose, strict=True)
            ]
        metadata: dict[str, Iterable[str]] = {
            self._names[place]: map(str.strip, columns[place])
            for place, is_text in self._is_text.items()
            if not is_text
        }
        if not MISSING.isdisjoint(texts):
            has_text = [text not in MISSING for text in texts]
            texts = list(compress(texts, has_text))
            metadata = {name: compress(values, has_text) for name, values in metadata.items()}
        metadata |= {name: repeat(value, len(texts)) for name, value in self._constants.items()}
        self._into.add_rows(texts, metadata)

    def _fitted(self, row: Row) -> Row:
        """Surplus cells come from separators in text that was not quoted, so they go back into it."""
        width = len(self._names)
        while len(row) > width and not row[-1].strip():
            row = row[:-1]
        if len(row) <= width:
            return row + [""] * (width - len(row))
        stop = self._main + len(row) - width + 1
        return [*row[: self._main], self._separator.join(row[self._main : stop]), *row[stop:]]

    def _judge(self, rows: list[Row]) -> None:
        width = len(self._names)
        rows = [row for row in rows if any(row)]
        regular = [row for row in rows if not any(row[width:])] or rows
        columns = {
            place: Column.of([row[place] for row in regular if place < len(row)])
            for place in range(width)
            if place not in self._is_text
        }
        columns = {place: column for place, column in columns.items() if column.filled}
        if not columns:
            return
        text = self._chosen_text()
        label = self._chosen_label()
        if not text:
            text = self._likely_text({p: column for p, column in columns.items() if p != label}, len(rows))
        if self._main < 0 and text:
            self._main = max(text, key=lambda place: columns[place].words if place in columns else 0)
        if self._main >= 0:
            self._is_text |= dict.fromkeys(text, True) | {p: False for p in columns if p not in text}
            self._into.columns |= {name: self._is_text.get(p, False) for p, name in enumerate(self._names)}

    def _likely_text(self, columns: Mapping[int, Column], rows: int) -> list[int]:
        usable = {
            place: column
            for place, column in columns.items()
            if column.words and (place not in self._unnamed or column.filled > _SPILL * rows)
        }
        prose = [place for place, column in usable.items() if column.is_prose(self._names[place])]
        if prose or self._main >= 0 or not usable:
            return prose
        return [max(usable, key=lambda place: usable[place].words * len(usable[place].values))]

    def _chosen_text(self) -> list[int]:
        return list(dict.fromkeys(map(self._place_of, self._into.settings.text_columns)))

    def _chosen_label(self) -> int | None:
        """Whether any file has the label column is checked at the end: not every table needs it."""
        try:
            place = self._place_of(self._into.settings.label_column)
        except NoSuchColumnError:
            return None
        self._into.chosen_label = self._into.chosen_label or self._names[place]
        return place

    def _place_of(self, wanted: str) -> int:
        loose = [name.casefold() for name in self._names]
        key = " ".join(wanted.split()).casefold()
        if wanted in self._names:
            return self._names.index(wanted)
        if key in loose:
            return loose.index(key)
        if key.isdecimal() and len(key) < 9 and 1 <= int(key) <= len(loose):
            return int(key) - 1
        raise NoSuchColumnError(wanted, self._source.name, self._names)
