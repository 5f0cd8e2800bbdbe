"""What a word is: Unicode boundaries and normalisation. Text, queries and stop lists all come here."""

import re
import unicodedata

from icu4py.breakers import WordBreaker

from explorer.core.settings import Settings

# NFKC would do most of this, but it also turns ㅋㅋ into letters that no keyboard types.
_PLAIN_FORMS = {
    **dict.fromkeys("’‘ʼ＇", "'"),
    **dict.fromkeys("‐‑", "-"),
    **dict.fromkeys("\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u2060\ufeff", ""),
    **{
        chr(code): unicodedata.normalize("NFKC", chr(code))
        for code in (
            *range(0xFB00, 0xFB07),
            *range(0xFF10, 0xFF1A),
            *range(0xFF21, 0xFF3B),
            *range(0xFF41, 0xFF5B),
        )
    },
}
_VARIANT = re.compile(f"[{''.join(_PLAIN_FORMS)}]")
_LETTER_DIGIT_OR_EMOJI = re.compile(r"[^\W_]|[\u2600-\u27bf\u2b50\U0001f1e6-\U0001faff]")


def normalise(text: str, lowercase: bool) -> str:
    """One spelling for what people mean as the same characters."""
    text = _VARIANT.sub(lambda found: _PLAIN_FORMS[found[0]], unicodedata.normalize("NFC", text))
    return text.lower() if lowercase else text


def segments(text: str, settings: Settings) -> list[str]:
    """`text` cut at word boundaries, with nothing lost: spaces and marks are segments too."""
    if settings.tokenizer == "spaces":
        return re.findall(r"\S+|\s", text)
    return list(WordBreaker(text, "en"))


def words_of(pieces: list[str], settings: Settings) -> list[str]:
    """The word that each segment stands for, or "" if it is none."""
    if not pieces:
        return []
    forms = list(map(str.strip, normalise("\0".join(pieces), settings.lowercase).split("\0")))
    if settings.tokenizer == "spaces":
        return forms
    return [form if form.isalnum() else _mixed_word(form, settings.punctuation) for form in forms]


def _mixed_word(form: str, punctuation: bool) -> str:
    if _LETTER_DIGIT_OR_EMOJI.search(form):
        return form.strip("_")  # Unicode glues them to words, but plain-text books use them for _emphasis_.
    return form if punctuation else ""


def split_words(text: str, settings: Settings) -> list[str]:
    """The words of a short text, as `tokenise` would find them."""
    pieces = segments(unicodedata.normalize("NFC", text.replace("\0", " ")), settings)
    return [word for word in words_of(pieces, settings) if word]
