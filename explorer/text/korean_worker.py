"""The process that runs Kiwi, so that a crash in it ends nothing else.

It reads one JSON list of sentences a line, and answers with `[stems, offsets]`: the Hangul words of those
sentences, and where each starts in their joined UTF-8. It runs as a script and imports nothing of ours.
"""

import json
import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import accumulate
from queue import SimpleQueue
from threading import Thread
from typing import Any

_HANGUL = re.compile("[가-힣]+")
_LETTER = re.compile("(?:[\u1100-\u1112][\u1161-\u1175]|[가-힣])[\u11a8-\u11c2]?|.", re.DOTALL)
_DECOMPOSED = re.compile("[\u1100-\u11ff]")
# Emoji and control characters give no context, and Kiwi counts in UTF-16.
_NOT_FOR_KIWI = re.compile("[\0-\x1f\u200d\ufe0f\ud800-\udfff\U00010000-\U0010ffff]")
# Kiwi's time grows faster than the length of a sentence.
_STRETCH = re.compile(r".{1,600}(?: |\Z)|.{1,600}")

# Sejong tags. Particles (J), endings (E), the copula (VCP) and stray final consonants (Z) are grammar.
_GRAMMAR = ("J", "E", "VCP", "Z")
_CONJUGATED = ("V", "XSV", "XSA")
_GRAMMATICAL_SUFFIXES = {"들", "님", "끼리", "쯤", "씩", "네"}


def stems(morphemes: Iterable[Any], text: str) -> list[tuple[str, int]]:
    """(word, place in `text`). An affix rejoins its root, so 공부 + 하 + 였 + 다 is 공부하다."""
    words: list[tuple[str, int]] = []
    root_end, after_prefix = -1, False
    for morpheme in morphemes:
        form, tag, start = morpheme.form, morpheme.tag, morpheme.start
        if tag.startswith(_GRAMMAR) or (tag == "XSN" and form in _GRAMMATICAL_SUFFIXES):
            root_end = -1
        elif not _HANGUL.fullmatch(form):
            # Of a name such as LG전자, the Latin half is already a token.
            words += [(run[0], run.start()) for run in _HANGUL.finditer(text, start, morpheme.end)]
            root_end = -1
        else:
            conjugated = tag.startswith(_CONJUGATED)
            if start == root_end and (after_prefix or tag.startswith("XS")):
                root, start = words.pop()
                form = root + form
            words.append((form + "다" if conjugated else form, start))
            root_end, after_prefix = -1 if conjugated else morpheme.end, tag == "XPN"
    return words


def _stretches(sentences: list[str]) -> Iterator[tuple[str, list[int]]]:
    """The text as Kiwi should see it, with the byte offset at which each letter was written."""
    offset = 0
    for sentence in sentences:
        letters = list(sentence)
        if _DECOMPOSED.search(sentence):
            letters = _LETTER.findall(sentence)
            sentence = "".join(unicodedata.normalize("NFC", letter)[0] for letter in letters)
        sizes = (len(letter.encode("utf-8", "surrogateescape")) for letter in letters)
        *offsets, offset = accumulate(sizes, initial=offset)
        for stretch in _STRETCH.finditer(_NOT_FOR_KIWI.sub(" ", sentence)):
            if _HANGUL.search(stretch[0]):
                yield stretch[0], offsets[stretch.start() : stretch.end()]


def _answer(kiwi: Any, sentences: list[str]) -> tuple[list[str], list[int]]:
    stretches = list(_stretches(sentences))
    analyses = kiwi.tokenize((text for text, _ in stretches), match_options=0)
    found = [
        (word, offsets[min(place, len(offsets) - 1)])
        for (text, offsets), morphemes in zip(stretches, analyses, strict=True)
        for word, place in stems(morphemes, text)
    ]
    found.sort(key=lambda pair: pair[1])
    return [word for word, _ in found], [offset for _, offset in found]


def _listen(requests: SimpleQueue[bytes]) -> None:
    for line in sys.stdin.buffer:
        requests.put(line)
    os._exit(0)  # the pipe closes when the parent ends, however it ends


def main() -> None:
    answers = os.fdopen(os.dup(1), "w", encoding="ascii")
    os.dup2(2, 1)  # whatever Kiwi prints must stay out of the answers
    from kiwipiepy import Kiwi

    # Names of several words would only be cut apart again.
    kiwi = Kiwi(num_workers=int(sys.argv[1]), load_multi_dict=False)
    # Only now: on Windows, loading a library can hang while another thread reads standard input.
    requests: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=(requests,), daemon=True).start()
    while True:
        print(json.dumps(_answer(kiwi, json.loads(requests.get()))), file=answers, flush=True)


if __name__ == "__main__":
    main()
