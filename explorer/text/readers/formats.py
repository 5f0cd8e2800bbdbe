"""Which reader opens which kind of file."""

from collections.abc import Callable

from explorer.core.errors import ExplorerError
from explorer.core.language import mark, tr
from explorer.core.progress import Steps
from explorer.text.readers import epub, markdown, pdf, plain, subtitles, web_page, word
from explorer.text.readers.collector import Collector
from explorer.text.readers.source import MEDIA, Source
from explorer.text.readers.tables import delimited, json_records, workbook

Reader = Callable[[Source, Collector], Steps[None]]

READERS: dict[Reader, tuple[str, ...]] = {
    plain.read: (".txt", ".text"),
    markdown.read: (".md", ".markdown"),
    delimited.read: (".csv", ".tsv", ".tab", ".psv"),
    workbook.read: (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    json_records.read: (".jsonl", ".ndjson", ".json"),
    word.read: (".docx", ".odt"),
    pdf.read: (".pdf",),
    web_page.read: (".html", ".htm", ".xhtml"),
    web_page.read_xml: (".xml",),
    epub.read: (".epub",),
    subtitles.read: (".srt", ".vtt"),
}

# Files that would pass for plain text, or whose owner needs to be told more than that they are not text.
_REFUSED = {
    (".doc", ".rtf", ".hwp", ".hwpx", ".pages", ".ppt", ".pptx", ".odp", ".mht", ".mhtml"): (
        mark("“{name}” is in a format that cannot be opened."),
        mark("Save it as Word (.docx), PDF or plain text."),
    ),
    (".css", ".js"): (
        mark("“{name}” is a part of a web page, not text."),
        mark("Open the page itself."),
    ),
    MEDIA: (mark("“{name}” is a picture or a recording, not text."), mark("Open a transcript of it.")),
    (".vec",): (mark("“{name}” is a vector file, not text."), mark("Open it on its own.")),
    (".explorer",): (mark("“{name}” is a saved project, not text."), mark("Open it on its own.")),
}
_BY_SUFFIX = {suffix: reader for reader, suffixes in READERS.items() for suffix in suffixes}


def reader_for(source: Source) -> Reader:
    if not source.size:
        raise ExplorerError(tr("“{name}” is empty.", name=source.name))
    for suffixes, (message, hint) in _REFUSED.items():
        if source.suffix in suffixes:
            raise ExplorerError(tr(message, name=source.name), tr(hint))
    return _BY_SUFFIX.get(source.suffix, plain.read)
