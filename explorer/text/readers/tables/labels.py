"""Which column of metadata most looks like class labels."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence

_SAMPLE = 4000
_MOST_CLASSES = 100
LABEL_NAME = re.compile(
    r"(?:\w*[ _.])?(?:label|class|category|sentiment|target|topic|genre|polarity|type|rating)s?"
    r"(?:[ _]?(?:index|name|id))?|라벨|레이블|분류|범주|평점",
    re.IGNORECASE,
)


def likely_label(metadata: Mapping[str, Sequence[str]]) -> str:
    """Subfolders if there are any; else a well-filled column of a few values that repeat."""
    ranks = {name: rank for name, values in metadata.items() if (rank := _rank(name, values))}
    return min(ranks, key=ranks.__getitem__, default="")


def one_spelling(labels: list[str]) -> list[str]:
    """“Good”, “good” and “good.” are one class, under whichever spelling is commonest."""
    if len(set(labels[:_SAMPLE])) > _MOST_CLASSES:
        return labels
    usual: dict[str, str] = {}
    spelling = {label: usual.setdefault(_loosely(label), label) for label, _ in Counter(labels).most_common()}
    return labels if len(usual) == len(spelling) else [spelling[label] for label in labels]


def _loosely(label: str) -> str:
    """Single letters may be codes in which the case counts."""
    return unicodedata.normalize("NFKC", label).casefold().removesuffix(".") if len(label) > 1 else label


def _rank(name: str, values: Sequence[str]) -> tuple[int, int] | None:
    sample = values[:: len(values) // _SAMPLE | 1]
    counts = Counter(filter(None, sample))
    filled, classes = counts.total(), len(counts)
    if classes < 2 or (name != "folder" and (classes > _MOST_CLASSES or filled < len(sample) / 2)):
        return None
    if name == "folder":
        return 0, classes
    if LABEL_NAME.fullmatch(name):
        return 1, 0
    if classes > 0.7 * filled:
        return None
    return (3 if name in ("file", "sheet") else 2), classes
