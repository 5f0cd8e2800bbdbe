"""The command line's grammar. The flags for settings come from the settings' own declarations."""

from argparse import (
    ArgumentParser,
    ArgumentTypeError,
    BooleanOptionalAction,
    Namespace,
    RawDescriptionHelpFormatter,
)
from collections.abc import Sequence
from pathlib import Path

from explorer import __version__
from explorer.core.language import LANGUAGES
from explorer.core.settings import Settings, choices

_READING = ("encoding", "label_column")
_TEXT = (
    "preset",
    *_READING,
    "tokenizer",
    "lowercase",
    "punctuation",
    "sentence_ends",
    "line_breaks",
    "stop_list",
)
_SPECIAL = ("file_encodings", "text_columns", "stop_words")
_MODEL = tuple(name for name in Settings.model_fields if name not in (*_TEXT, *_SPECIAL))

SUMMARIES = {
    "words": "list every word with its count, the most frequent first",
    "train": "make word vectors from text, and write them or their map",
    "query": "list the words nearest to a word, or to a sum of words",
    "evaluate": "score a model against similarity or analogy files",
    "export": "write a model in another format",
    "classify": "train a Naive Bayes classifier on labelled documents, and report how well it does",
}


def parse(words: Sequence[str]) -> Namespace:
    if words and words[0] in SUMMARIES:
        parser = ArgumentParser(
            f"embedding-explorer {words[0]}", description=SUMMARIES[words[0]].capitalize() + "."
        )
        _GRAMMARS[words[0]](parser)
        return parser.parse_intermixed_args(words[1:], Namespace(command=words[0]))
    parser = ArgumentParser(
        "embedding-explorer",
        description="Turn text into a map of its words. With no command, the window opens.",
        epilog="commands (each has --help):\n"
        + "\n".join(f"  {name:10}{text}" for name, text in SUMMARIES.items()),
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="files or folders to open")
    parser.add_argument("--language", choices=LANGUAGES, help="the language of the window")
    parser.add_argument("--tour", metavar="NAME", help="start a guided tour, such as first-look")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    return parser.parse_args(words, Namespace(command=None))


def _settings(parser: ArgumentParser, title: str, names: Sequence[str]) -> None:
    group = parser.add_argument_group(title)
    for name in names:
        field, flag = Settings.model_fields[name], "--" + name.replace("_", "-")
        if field.annotation is bool:
            group.add_argument(flag, action=BooleanOptionalAction, help=field.description)
        elif choices(name):
            group.add_argument(flag, choices=choices(name), help=field.description)
        else:
            group.add_argument(
                flag, metavar="NAME" if field.annotation is str else "N", help=field.description
            )


def _text(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="files or folders of text")
    parser.add_argument("--sample", metavar="NAME", help="a built-in sample, in place of PATH")
    parser.add_argument(
        "--stop-words", dest="stop_file", type=Path, metavar="FILE", help="words to leave out"
    )
    columns = Settings.model_fields["text_columns"].description
    parser.add_argument("--text-column", dest="text_columns", action="append", metavar="NAME", help=columns)
    _settings(parser, "text options (automatic unless given)", _TEXT)


def _model(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="a project or a vector file")
    _settings(parser, "reading", ("encoding",))


def _outputs(parser: ArgumentParser) -> None:
    help = "a file to write, in the format of its suffix; may repeat"
    parser.add_argument(
        "-o", "--output", dest="outputs", type=Path, action="append", required=True, metavar="OUT", help=help
    )


def _train(parser: ArgumentParser) -> None:
    _text(parser)
    _outputs(parser)
    _settings(parser, "training options (automatic unless given)", _MODEL)


def _query(parser: ArgumentParser) -> None:
    _model(parser)
    parser.add_argument(
        "expression", nargs="+", metavar="EXPRESSION", help='such as "paris - france + italy"'
    )
    parser.add_argument("--top", type=_positive, default=10, metavar="N", help="how many words to list (10)")


def _evaluate(parser: ArgumentParser) -> None:
    _model(parser)
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="WordSim, MEN or Google-analogy files"
    )


def _export(parser: ArgumentParser) -> None:
    _model(parser)
    _outputs(parser)


def _classify(parser: ArgumentParser) -> None:
    _text(parser)
    parser.add_argument("--predict", type=Path, metavar="PATH", help="unlabelled documents to classify")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="a .csv file for the predictions")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text} is not a whole number above 0")
    return int(text)


_GRAMMARS = {
    "words": _text,
    "train": _train,
    "query": _query,
    "evaluate": _evaluate,
    "export": _export,
    "classify": _classify,
}
