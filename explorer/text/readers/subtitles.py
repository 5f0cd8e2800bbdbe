"""SubRip and WebVTT subtitles: the spoken words, with a sentence that runs over several cues on one line."""

import html
import re
from collections.abc import Iterator
from itertools import chain, pairwise

from explorer.core.progress import Steps
from explorer.text.readers.collector import Collector
from explorer.text.readers.decoding import lines_of
from explorer.text.readers.source import Source

_TIMES = re.compile(r"\s*[\d:]+[.,:]\d+\s*-->")
_STYLING = re.compile(r"</?[a-zA-Z\d][^<>]*>|\{\\[^{}]*\}")
_NEW_SPEAKER = re.compile(r"[-–—]\s*|>>\s*")
_SENTENCE_END = re.compile(r"[.!?。！？♪\])][\"'”’]*$")
_LONGEST_LINE = 500
"""Automatic captions have no full stops."""


def read(source: Source, into: Collector) -> Steps[None]:
    lines = lines_of(into.decoder.text(source.pieces()))
    yield from into.add_document(_sentences(_spoken(lines, source.suffix == ".vtt")), source.size // 2)


def _spoken(lines: Iterator[str], rolling: bool) -> Iterator[str]:
    """The lines under each cue's times. Rolling captions show a line again above the next one."""
    in_cue, last = False, ""
    for line, following in pairwise(chain(lines, [""])):
        if _TIMES.match(line):
            in_cue = True
        elif not line and rolling:  # What follows may be a note or a style.
            in_cue = False
        elif in_cue and not (line.strip().isdecimal() and _TIMES.match(following)):
            text = html.unescape(_STYLING.sub("", line)).strip()
            if text and not (rolling and text == last):
                yield text
                last = text


def _sentences(lines: Iterator[str]) -> Iterator[str]:
    length = 0
    for line in lines:
        if speaker := _NEW_SPEAKER.match(line):
            line = line[speaker.end() :]
        if length:
            yield "\n\n" if speaker else " "
        length = len(line) + (0 if speaker else length)
        yield line
        if length > _LONGEST_LINE or _SENTENCE_END.search(line):
            length = 0
            yield "\n\n"
