"""Made-up sentences from a template grammar.

A grammar is a TOML file. Each table is a topic: `rows` holds one word a line with the facts that
`columns` names, and every row is put through the `sentences`, in turn, until it has had `uses` of them.

    {word}, {home}    the row's own word, or its fact in that column
    {peer}            another word whose first fact is the same
    {other.home}      a fact of some other row, the same row throughout the sentence
    {time}            any entry of that name under [lists]
    {saw/heard}       one of these; a fact may offer choices in the same way

The `other` gap matters to GloVe, which learns only from pairs that occur: it tells "king" from "queen"
because "she" is seldom near "king", and could not if it never were.
"""

import random
import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from explorer.core.documents import Documents

SENTENCES_PER_DOCUMENT = 8

_GAP = re.compile(r"\{(.*?)\}")
_ARTICLE = re.compile(r"\b([Aa]) (?=[aeiou])")
_PARTICLE = re.compile(r"(\w) (\w+)\((\w+)\)")


def generate(path: Path, seed: int = 1) -> Documents:
    """Short documents of one sentence a line, each on one topic, in a shuffled order."""
    topics = tomllib.loads(path.read_text(encoding="utf-8"))
    lists = {name: entries.split("/") for name, entries in topics.pop("lists").items()}
    chance = random.Random(seed)
    documents = []
    for name, topic in topics.items():
        sentences = list(_sentences(topic, lists, chance))
        chance.shuffle(sentences)
        for first in range(0, len(sentences), SENTENCES_PER_DOCUMENT):
            documents.append((_agree("\n".join(sentences[first : first + SENTENCES_PER_DOCUMENT])), name))
    chance.shuffle(documents)
    texts, names = zip(*documents, strict=True)
    return Documents.of(texts, path.stem, {"topic": names}, "topic")


def _sentences(
    topic: Mapping[str, Any], lists: Mapping[str, list[str]], chance: random.Random
) -> Iterator[str]:
    columns = ["word", *topic["columns"].split()]
    rows = [line.split(", ") for line in topic["rows"].splitlines()]
    templates = [(_GAP.sub("{}", line), _GAP.findall(line)) for line in topic["sentences"].splitlines()]
    inline = {gap: gap.split("/") for _, gaps in templates for gap in gaps if "/" in gap}
    facts = [{column: cell.split("/") for column, cell in zip(columns, row, strict=True)} for row in rows]
    as_other = [{f"other.{column}": cell for column, cell in own.items()} for own in facts]
    for number, row in enumerate(rows):
        peers = [other[0] for other in rows if other[1] == row[1] and other is not row]
        choices = {**lists, **inline, **facts[number], "peer": peers}
        others = as_other[:number] + as_other[number + 1 :]
        for use in range(topic["uses"]):
            frame, gaps = templates[use % len(templates)]
            choices |= chance.choice(others)
            sentence = frame.format(*[chance.choice(choices[gap]) for gap in gaps])
            yield sentence[0].upper() + sentence[1:]


def _agree(text: str) -> str:
    """Settles the forms that depend on the word next door: "a" or "an", and particles such as 은(는)."""
    return _PARTICLE.sub(_particle, _ARTICLE.sub(r"\1n ", text))


def _particle(match: re.Match[str]) -> str:
    syllable, after_consonant, after_vowel = match.groups()
    final = (ord(syllable) - ord("가")) % 28
    ends_in_rieul = final == 8
    open_sound = final == 0 or (ends_in_rieul and after_consonant == "으로")
    return f"{syllable} {after_vowel if open_sound else after_consonant}"
