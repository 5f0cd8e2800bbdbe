"""HTML or XML as one line for each paragraph. It is parsed as it streams by, so no tree is built."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

_SPACES = re.compile(r"[ \t\r\n\f]+")
_BREAK, _PARAGRAPH = "\x01", "\x02"
_PARAGRAPH_END = re.compile(f" ?(?:{_PARAGRAPH}|{_BREAK} ?{_BREAK})[ {_PARAGRAPH}{_BREAK}]*")
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_SMALL_PIECE = 1 << 15


@dataclass(frozen=True)
class Dialect:
    """What a format's tags, less their namespace, mean for the text."""

    is_html: bool
    hidden: frozenset[str]
    spaces: frozenset[str]
    """Empty tags that stand between words. Two in a row of HTML's `br` end a paragraph."""
    inline: frozenset[str] = frozenset()
    blocks: frozenset[str] = frozenset()
    """The tags that make paragraphs. If none is given, every tag that is not inline does."""
    characters: Mapping[str, str] | None = None
    text_tag: str = ""
    """The only tag whose content is text, if the format has one."""


def tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


def paragraphs(pieces: Iterable[str] | Iterable[bytes], dialect: Dialect) -> Iterator[str]:
    from lxml import etree

    target = _Text(dialect)
    if dialect.is_html:
        parser = etree.HTMLParser(target=target, no_network=True, huge_tree=True)
    else:
        parser = etree.XMLParser(target=target, no_network=True, resolve_entities=False)
    parser.feed("")
    for piece in pieces:
        for start in range(0, len(piece), _SMALL_PIECE):
            parser.feed(piece[start : start + _SMALL_PIECE])
            yield target.take()
    yield parser.close()


class _Text:
    """The methods that lxml calls on a parser's target."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._parts: list[str] = []
        self._hidden_depth = self._preformatted = 0
        self._at_start = True
        self._in_text = not dialect.text_tag

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        name = tag.rpartition("}")[2]
        if self._hidden_depth or name in self._dialect.hidden or "hidden" in attributes:
            self._hidden_depth += 1
        elif name in self._dialect.spaces:
            self._parts.append(_BREAK if self._dialect.is_html else " ")
        elif self._dialect.characters and name in self._dialect.characters:
            self._parts.append(self._dialect.characters[name])
        else:
            self._edge(name, 1)

    def end(self, tag: str) -> None:
        name = tag.rpartition("}")[2]
        if self._hidden_depth:
            self._hidden_depth -= 1
        elif name not in self._dialect.spaces:
            self._edge(name, -1)

    def _edge(self, name: str, step: int) -> None:
        self._preformatted += step * (name == "pre")
        if name == self._dialect.text_tag:
            self._in_text = step > 0
        if name in self._dialect.blocks if self._dialect.blocks else name not in self._dialect.inline:
            self._parts.append(_PARAGRAPH)

    def data(self, text: str) -> None:
        if self._in_text and not self._hidden_depth:
            self._parts.append(_BLANK_LINE.sub(_PARAGRAPH, text) if self._preformatted else text)

    def close(self) -> str:
        return self.take() + "\n\n" * (not self._at_start)

    def take(self) -> str:
        """The text so far. A gap at its end waits, as it may yet turn out to end a paragraph."""
        gaps = f" {_BREAK}{_PARAGRAPH}"
        text = _SPACES.sub(" ", "".join(self._parts))
        if self._at_start:
            text = text.lstrip(gaps)
        ready = text.rstrip(gaps)
        gap = text[len(ready) :]
        self._parts = [_PARAGRAPH if _PARAGRAPH_END.search(gap) else gap]
        self._at_start = self._at_start and not ready
        return _lines(ready)


def _lines(text: str) -> str:
    """A blank line between paragraphs keeps them from looking like the lines of one wrapped paragraph."""
    return re.sub(f" ?{_BREAK} ?", " ", _PARAGRAPH_END.sub("\n\n", text)).replace("\xad", "")
