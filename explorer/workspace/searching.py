"""Commands that turn typed text into a selection. They run as jobs, since a Korean word is first analysed."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import pairwise

from explorer.analysis.queries import Lookup, UnknownWord, is_pattern, odd_one_out
from explorer.core.errors import ExplorerError
from explorer.core.language import tr
from explorer.core.progress import at_once
from explorer.pipeline.recipe import Run
from explorer.workspace.state import Focus, Notice
from explorer.workspace.workspace import Workspace

_MOST_MATCHES = 2000
_MOST_PAIRS = 6
_KNOWN_PAIRS = (
    *(
        ("cat", "dog"),
        ("king", "queen"),
        ("cat", "paris"),
        ("army", "navy"),
        ("wheat", "corn"),
        ("army", "wheat"),
    ),
    *(("year", "month"), ("year", "car"), ("남자", "여자"), ("고양이", "토끼"), ("고양이", "서울")),
)


def search(workspace: Workspace, typed: str) -> None:
    """A word, a pattern, a sum, two words to compare, or several to find the odd one among."""
    _resolve(workspace, lambda lookup: _understood(lookup, typed.strip()))


def find_odd_one(workspace: Workspace, typed: str) -> None:
    _resolve(workspace, lambda lookup: _odd(lookup, lookup.words(typed)))


def compare_words(workspace: Workspace, first: str, second: str) -> None:
    _resolve(workspace, lambda lookup: Focus("pair", (lookup.usable_word(first), lookup.usable_word(second))))


def solve_analogy(workspace: Workspace, a: str, b: str, c: str) -> None:
    """`a` is to `b` as `c` is to what?"""

    def as_sum(lookup: Lookup) -> Focus:
        return Focus("sum", (lookup.usable_word(b), lookup.usable_word(c)), (lookup.usable_word(a),))

    _resolve(workspace, as_sum)


def set_meaning_axes(workspace: Workspace, typed: tuple[str, ...]) -> None:
    """Words for left, right, down and up."""

    def resolved(lookup: Lookup) -> tuple[str, ...]:
        words = tuple(map(lookup.usable_word, typed))
        if words[0] == words[1] or words[2] == words[3]:
            raise ExplorerError(
                tr("An axis needs two different words."), tr("Try opposites, such as war and peace.")
            )
        return words

    _ask(workspace, resolved, lambda words: workspace.map.change(mode="axes", axis_words=words))


def set_rows(workspace: Workspace, typed: str) -> None:
    _ask(
        workspace,
        lambda lookup: tuple(lookup.words(typed)),
        lambda words: workspace.show_matrices(words=words),
    )


def follow_pair(workspace: Workspace, typed: str) -> None:
    run = workspace.run
    filmed = len(run.film.frames[0].units) if run and run.film else None

    def resolved(lookup: Lookup) -> tuple[str, ...]:
        words = tuple(lookup.words(typed))
        if len(words) != 2:
            raise ExplorerError(
                tr("A pair is two different words."), tr("Separate them with a space or a comma.")
            )
        for word in words:
            if filmed and lookup.embedding.index[word] >= filmed:
                hint = tr("The film keeps the {count:,} commonest words.", count=filmed)
                raise ExplorerError(tr("“{word}” is too rare to be in the film.", word=word), hint)
        return words

    def follow(pair: tuple[str, str]) -> None:
        workspace.follow_pairs((*(old for old in workspace.pairs if old != pair), pair)[-_MOST_PAIRS:])

    _ask(workspace, resolved, follow)


def usual_pairs(run: Run) -> tuple[tuple[str, str], ...]:
    """Until the user chooses: well-known pairs that the text has, or else some of its own common words."""
    if run.corpus is None:
        return ()
    index, words = run.corpus.index, run.corpus.words
    known = [
        (one, other)
        for one, other in _KNOWN_PAIRS
        if max(index.get(one, 5000), index.get(other, 5000)) < 5000
    ]
    common = words[len(words) // 100 :][:4]
    return tuple(known[:3] or pairwise(common))


def _understood(lookup: Lookup, typed: str) -> Focus:
    if not typed:
        return Focus()
    if typed not in lookup.embedding.index:
        if is_pattern(typed):
            if matches := lookup.matching(typed, _MOST_MATCHES):
                return Focus("group", tuple(matches))
            raise ExplorerError(
                tr("No word fits “{pattern}”.", pattern=typed), tr("* stands for any letters, ? for one.")
            )
        if "," in typed:
            words = lookup.words(typed)
            return (
                _odd(lookup, words)
                if len(words) > 2
                else Focus(("none", "word", "pair")[len(words)], tuple(words))
            )
    expression = lookup.expression(typed)
    if len(expression.words) == 1:
        return Focus("word", expression.words)
    if len(expression.words) == 2 and not expression.taken and "+" not in typed:
        return Focus("pair", expression.words)
    return Focus("sum", expression.added, expression.taken)


def _odd(lookup: Lookup, words: list[str]) -> Focus:
    odd_one_out(lookup.embedding, [lookup.usable_word(word) for word in words])  # refuses too few
    return Focus("odd", tuple(words))


def _resolve(workspace: Workspace, understand: Callable[[Lookup], Focus]) -> None:
    def found(focus: Focus) -> None:
        workspace.select(focus)
        if focus.kind != "sum":
            workspace.map.fly_to(focus.words)

    _ask(workspace, understand, found)


def _ask(workspace: Workspace, question: Callable[[Lookup], object], answered: Callable[..., object]) -> None:
    pair = workspace.comparing.pair if workspace.tab == "compare" else None
    runs = [model.run for model in pair or filter(None, [workspace.model]) if model.run.embedding]
    if not runs:
        return

    def in_either() -> object:
        for run in runs[:-1]:
            with suppress(UnknownWord):
                return question(run.lookup)
        return question(runs[-1].lookup)

    def done(answer: object) -> None:
        workspace.tell(None)
        answered(answer)

    workspace.jobs.start("search", at_once(in_either), done, failed=partial(_explain, workspace))


def _explain(workspace: Workspace, error: BaseException) -> None:
    """An unknown word is no dead end: the banner offers the nearest way on."""
    if isinstance(error, UnknownWord) and error.count:
        action = tr("Lower the minimum to {count:,}", count=error.count)
        workspace.tell(
            Notice(error.message, error.hint, False, action, partial(workspace.update, min_count=error.count))
        )
    elif isinstance(error, UnknownWord) and error.similar:
        action = tr("Show “{word}”", word=error.similar[0])
        workspace.tell(
            Notice(error.message, error.hint, False, action, partial(search, workspace, error.similar[0]))
        )
    else:
        workspace.report(error)
