import subprocess
import sys
import unicodedata
from itertools import pairwise

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.core.documents import Documents
from explorer.core.errors import ExplorerError
from explorer.core.places import RESOURCES, cache_folder
from explorer.core.progress import finish
from explorer.core.settings import Settings
from explorer.text import korean, korean_cache, korean_process
from explorer.text.tokenise import tokenise
from explorer.text.words import split_words

needs_kiwi = pytest.mark.skipif(not korean.available(), reason="needs the korean extra")


@pytest.fixture(scope="module", autouse=True)
def no_analyser_left():
    yield
    korean_process.end_waiting()


def job(texts, **chosen):
    documents, settings = Documents.of(texts), Settings(**chosen)
    return documents, finish(tokenise(documents, settings)), settings


def stemmed(texts, **chosen):
    return finish(korean.stem(*job(texts, **chosen)))


def between(tokens, starts):
    return [" ".join(tokens.words[n] for n in tokens.ids[start:stop]) for start, stop in pairwise(starts)]


def analysers(parent=None):
    children = psutil.Process(parent).children()
    return [c for c in children if c.status() != psutil.STATUS_ZOMBIE and "korean_worker" in str(c.cmdline())]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("오늘은 Python으로 word2vec을 배운다.", True),
        (unicodedata.normalize("NFD", "바다와 하늘"), True),
        ("An English preface. " * 200 + "그 뒤로는 모두 우리말이다. " * 5000, True),
        ("The Korean word for the sea is 바다, and it is short.", False),
        ("学生は図書館にいます。", False),
        ("", False),
    ],
    ids=range(6),
)
def test_korean_is_recognised(text, verdict):
    assert korean.looks_korean(Documents.of([text])) is verdict


def test_without_kiwi_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "kiwipiepy", None)
    assert not korean.is_cached(*job(["수학을 배운다"]))
    with pytest.raises(ExplorerError, match=r"\[korean\]"):
        stemmed(["수학을 배운다"])


@needs_kiwi
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("수학을 공부했다. 수학이 어려웠어요.", "수학 공부하다 수학 어렵다"),
        ("대학생들이 깨끗한 물을 마신다", "대학생 깨끗하다 물 마시다"),
        ("그것은 불가능한 사회적 문제입니다", "그것 불가능하다 사회적 문제"),
        ("iPhone을 2020년에 샀다, don't ㅋㅋ", "iphone 2020 년 사다 don't ㅋㅋ"),
        ("LG전자가 컸다", "lg 전자 크다"),
        ("최고 🤦‍♀️🤦‍♀️ 영화를👍🏽봤다", "최고 🤦‍♀️ 🤦‍♀️ 영화 👍🏽 보다"),
        ("", ""),
    ],
)
def test_stems(text, words):
    assert korean.stem_text(text, Settings()) == words.split()
    tokens = stemmed([text])
    assert between(tokens, tokens.document_starts) == [words]


@needs_kiwi
def test_case_punctuation_and_line_words_follow_the_settings():
    tokens = stemmed(["Kiwi는 빠르다!\n정말"], lowercase=False, punctuation=True, line_breaks="eos")
    assert between(tokens, tokens.document_starts) == ["Kiwi 빠르다 ! <eos> 정말 <eos>"]


@needs_kiwi
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_boundaries_and_offsets_point_into_the_text(form):
    texts = ["", "😀 “바다를 보았다. 하늘이 푸르다.", "…", "국민청원을 읽었다", ""]
    documents, words, settings = job([unicodedata.normalize(form, text) for text in texts])
    tokens = finish(korean.stem(documents, words, settings))
    assert between(tokens, tokens.document_starts) == [
        "",
        "😀 바다 보다 하늘 푸르다",
        "",
        "국민 청원 읽다",
        "",
    ]
    assert between(tokens, tokens.sentence_starts) == ["😀 바다 보다", "하늘 푸르다", "국민 청원 읽다"]
    found = [unicodedata.normalize("NFC", documents.between(at, at + 9))[0] for at in tokens.offsets.tolist()]
    assert "".join(found) == "😀바보하푸국청읽"


@needs_kiwi
@pytest.mark.parametrize(
    ("name", "encoding", "counts"),
    [
        ("korean-windows.txt", "cp949", {"똠얌꿍": 1, "오늘": 2, "만나다": 2}),
        ("mac-hangul.txt", "utf-8", {"바다": 2, "하늘": 2}),
        ("one-syllable.txt", "utf-8", {"산": 1, "강": 1, "별": 1, "구름": 1}),
        ("emoji.txt", "utf-8", {"🤦‍♀️": 120, "👍🏽": 40, "영화": 40}),
    ],
)
def test_awkward_inputs(inputs, name, encoding, counts):
    tokens = stemmed([(inputs / name).read_text(encoding)])
    assert counts.items() <= dict(zip(tokens.words, tokens.counts.tolist(), strict=True)).items()


@needs_kiwi
@pytest.mark.parametrize("space", [" ", ","])
def test_a_sentence_without_end_loses_no_word(space):
    tokens = stemmed([f"수학을{space}" * 1500])
    assert (tokens.words, tokens.counts.tolist(), len(tokens.sentence_starts)) == (["수학"], [1500], 2)


@needs_kiwi
@given(
    st.lists(
        st.lists(st.sampled_from([*"가을했다들 \n.é1aㅋ😀\0\u200d\u1112\u1161\u11ab", "수학"])).map("".join)
    )
)
def test_any_text_gives_sound_tokens_and_keeps_its_other_words(texts):
    documents, words, settings = job(texts)
    tokens = finish(korean.stem(documents, words, settings))
    assert np.array_equal(np.bincount(tokens.ids), tokens.counts)
    assert list(dict.fromkeys(tokens.ids.tolist())) == list(range(len(set(tokens.words))))
    assert len(tokens.sentence_starts) == len(words.sentence_starts)
    assert np.all(np.diff(tokens.offsets.astype(int)) >= 0)

    def others(words):
        return [word for word in words if not any("가" <= letter <= "힣" for letter in word)]

    for before, after in zip(*(between(t, t.document_starts) for t in (words, tokens)), strict=True):
        assert others(after.split()) == others(before.split())
    assert korean.stem_text("Only Latin", settings) == split_words("Only Latin", settings)


@needs_kiwi
def test_the_cache_is_used_mended_and_bounded(monkeypatch):
    first, second = job(["수학을 배운다"]), job(["과학을 배운다"])
    assert not korean.is_cached(*first)
    finish(korean.stem(*first))
    assert korean.is_cached(*first) and not korean.is_cached(*second)
    with monkeypatch.context() as patch:
        patch.setattr(korean, "borrowed_analyser", None)
        assert finish(korean.stem(*first)).words == ["수학", "배우다"]

    (file,) = cache_folder().rglob("*.npz")
    file.write_bytes(file.read_bytes()[:100])
    assert finish(korean.stem(*first)).words == ["수학", "배우다"]

    monkeypatch.setattr(korean_cache, "MOST_BYTES", file.stat().st_size + 10)
    finish(korean.stem(*second))
    assert korean.is_cached(*second) and not korean.is_cached(*first)


def long_job_under_way():
    steps = korean.stem(*job(["오늘도 수학을 열심히 공부했다."] * 20_000))
    next(steps), next(steps)
    return steps


@needs_kiwi
def test_stopping_ends_the_process():
    steps = long_job_under_way()
    assert len(analysers()) == 1
    steps.close()
    assert not analysers()


@needs_kiwi
def test_a_crash_is_a_plain_error():
    steps = long_job_under_way()
    analysers()[0].kill()
    with pytest.raises(ExplorerError, match="stopped unexpectedly"):
        finish(steps)


@needs_kiwi
def test_the_process_ends_when_its_parent_is_killed():
    script = "from explorer.text.korean_process import *; a = Analyser(); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], cwd=RESOURCES.parent, **pipes) as parent:
        parent.stdout.readline()
        (child,) = psutil.Process(parent.pid).children()
        parent.kill()
    for _ in range(300):
        if not psutil.wait_procs([child], timeout=0.1)[1] or child.status() == psutil.STATUS_ZOMBIE:
            return
    pytest.fail("the analyser outlived its parent")
