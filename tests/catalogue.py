"""Brings the translation catalogues up to date with the source: python -m tests.catalogue

It prints what is still to be translated, and exits with 1 if there is any.
"""

import ast
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

import polib

from explorer.core.language import LANGUAGES
from explorer.core.places import RESOURCES

ROOT = Path(__file__).parent.parent
TRANSLATED = [code for code in LANGUAGES if code != "en"]
_TEXT_ARGUMENTS = {"tr": 1, "mark": 1, "tr_count": 2}


def source_strings() -> dict[str, list[str]]:
    """Each English string, with the files that use it."""
    found: dict[str, set[str]] = {}
    downloads = RESOURCES / "downloads.toml"
    for path in [*(ROOT / "explorer").rglob("*.py"), downloads]:
        for text in (_in_downloads if path == downloads else _in_code)(path.read_text("utf-8")):
            found.setdefault(text, set()).add(path.relative_to(ROOT).as_posix())
    return {text: sorted(paths) for text, paths in found.items() if text}


def _in_code(source: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            for argument in node.args[: _TEXT_ARGUMENTS.get(node.func.id, 0)]:
                yield from _literals(argument)


def _literals(node: ast.expr) -> list[str]:
    if isinstance(node, ast.IfExp):
        return _literals(node.body) + _literals(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []


def _in_downloads(source: str) -> Iterator[str]:
    for download in tomllib.loads(source).values():
        yield from (download["title"], download["description"])


def read(code: str) -> polib.POFile:
    return polib.pofile(str(RESOURCES / "translations" / f"{code}.po"), encoding="utf-8", wrapwidth=0)


def merge(code: str) -> polib.POFile:
    """Sorted by file and then by text, with no line numbers, so that moving code changes nothing."""
    catalogue = read(code)
    known = {entry.msgid: entry for entry in catalogue}
    catalogue.clear()
    for text, paths in sorted(source_strings().items(), key=lambda item: (item[1][0], item[0])):
        old = known.get(text) or polib.POEntry()
        occurrences = [(path, "") for path in paths]
        catalogue.append(
            polib.POEntry(msgid=text, msgstr=old.msgstr, tcomment=old.tcomment, occurrences=occurrences)
        )
    return catalogue


def main() -> int:
    missing = 0
    for code in TRANSLATED:
        catalogue = merge(code)
        catalogue.save(newline="\n")
        for entry in catalogue.untranslated_entries():
            print(f"{code}\t{entry.occurrences[0][0]}\t{entry.msgid!r}")
            missing += 1
    return int(missing > 0)


if __name__ == "__main__":
    sys.exit(main())
