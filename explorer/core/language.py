"""Translation. English is the source; `resources/translations/<code>.po` holds each other language."""

from explorer.core.places import RESOURCES

LANGUAGES = {"en": "English", "ko": "한국어"}

_language = "en"
_catalogue: dict[str, str] = {}


def set_language(code: str) -> None:
    global _language, _catalogue
    _language, _catalogue = code, {}
    if code != "en":
        import polib

        entries = polib.pofile(str(RESOURCES / "translations" / f"{code}.po"), encoding="utf-8")
        _catalogue = {entry.msgid: entry.msgstr for entry in entries if entry.msgstr}


def language() -> str:
    return _language


def tr(text: str, /, **values: object) -> str:
    """`text` in the user's language, with `values` in its {named} gaps."""
    translated = _catalogue.get(text, text)
    return translated.format(**values) if values else translated


def tr_count(one: str, many: str, n: int, /, **values: object) -> str:
    """The singular or the plural, with the count in the gap {n}."""
    return tr(one if n == 1 else many, n=n, **values)


def mark(text: str) -> str:
    """Marks text in a table for the catalogue. It goes through `tr` where it is shown."""
    return text
