"""Every setting, declared once. The form, the flags, the project file and the manual all read this."""

from collections.abc import Iterable, Mapping
from types import SimpleNamespace
from typing import Any, Literal, cast

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from explorer.core.errors import ExplorerError
from explorer.core.language import mark, tr


def _setting(
    default: Any, title: str, help: str, choices: dict[str, str] | None = None, **bounds: Any
) -> Any:
    extra: dict[str, Any] = {"choices": choices or {}}
    return Field(default, title=title, description=help, json_schema_extra=extra, **bounds)


class Settings(BaseModel):
    """A setting that was never set is automatic: `with_automatic` fills it in from the text."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    preset: Literal["tuned", "textbook"] = _setting(
        "tuned",
        mark("Starting point"),
        mark("Where the automatic values come from: tuned for good neighbours, or exactly the textbook's."),
        {"tuned": mark("Tuned"), "textbook": mark("Textbook")},
    )

    encoding: str = _setting(
        "", mark("Encoding"), mark("How the files' bytes become letters, such as utf-8 or cp949.")
    )
    file_encodings: tuple[tuple[str, str], ...] = _setting(
        (), mark("Encodings of single files"), mark("Pairs of a file's name and its encoding.")
    )
    text_columns: tuple[str, ...] = _setting(
        (), mark("Text columns"), mark("The columns of a table that hold the text, by name or number.")
    )
    label_column: str = _setting(
        "", mark("Label column"), mark("The column that says which class each document belongs to.")
    )

    tokenizer: Literal["words", "spaces", "korean"] = _setting(
        "words",
        mark("Split into"),
        mark("How text is cut into words (the tokenizer)."),
        {"words": mark("Words"), "spaces": mark("Pieces between spaces"), "korean": mark("Korean stems")},
    )
    lowercase: bool = _setting(True, mark("Ignore capitals"), mark("Treat “The” and “the” as one word."))
    punctuation: bool = _setting(
        False, mark("Keep punctuation"), mark("Count full stops, commas and other marks as words.")
    )
    sentence_ends: bool = _setting(
        True, mark("Stop at sentence ends"), mark("Words in different sentences are never neighbours.")
    )
    line_breaks: Literal["auto", "always", "never", "eos"] = _setting(
        "auto",
        mark("A line break"),
        mark("Whether the end of a line also ends a sentence."),
        {
            "auto": mark("Ends a sentence unless wrapped"),
            "always": mark("Always ends a sentence"),
            "never": mark("Is just a space"),
            "eos": mark("Is the word <eos>"),
        },
    )

    min_count: int = _setting(
        5, mark("Fewest uses"), mark("Leave out words that occur less often (minimum count)."), ge=1, le=10**6
    )
    max_words: int = _setting(
        100_000, mark("Most words"), mark("Keep only this many of the commonest words."), ge=2, le=10**6
    )
    stop_list: Literal["none", "english", "korean", "both"] = _setting(
        "none",
        mark("Stop list"),
        mark("Leave out everyday function words such as “the” and “of”."),
        {"none": mark("None"), "english": mark("English"), "korean": mark("Korean"), "both": mark("Both")},
    )
    stop_words: tuple[str, ...] = _setting((), mark("Your stop words"), mark("Further words to leave out."))

    method: Literal["svd", "skipgram", "cbow", "glove"] = _setting(
        "svd",
        mark("Method"),
        mark("How the word vectors are made."),
        {
            "svd": mark("Counting (PPMI + SVD)"),
            "skipgram": mark("Guess context (skip-gram)"),
            "cbow": mark("Guess the word (CBOW)"),
            "glove": mark("Fit the counts (GloVe)"),
        },
    )
    window: int = _setting(
        5,
        mark("How far to look (window)"),
        mark("How many words on each side count as context."),
        ge=1,
        le=50,
    )
    dimensions: int = _setting(
        100, mark("Numbers per word (dimensions)"), mark("The length of each word's vector."), ge=1, le=1000
    )
    subsample: float = _setting(
        1e-4,
        mark("Thin out common words"),
        mark("Skip some uses of words whose share of the text is above this (subsampling); 0 keeps all."),
        ge=0,
        le=1,
    )
    weighting: Literal["flat", "linear", "harmonic"] = _setting(
        "linear",
        mark("Distant words count"),
        mark("How much a context word counts, by its distance."),
        {"flat": mark("The same"), "linear": mark("Steadily less"), "harmonic": mark("1 / distance")},
    )
    smoothing: float = _setting(
        0.75,
        mark("Context smoothing"),
        mark("A power on the context counts that stops rare contexts from looking special; 1 is off."),
        ge=0.1,
        le=1,
    )
    shift: float = _setting(
        1.0, mark("PPMI shift"), mark("Keep only pairs this many times likelier than chance."), ge=1, le=100
    )
    power: float = _setting(
        0.5,
        mark("Weight of strong dimensions"),
        mark("The power p in U × S^p: 0 treats all dimensions alike, 1 favours the strongest."),
        ge=0,
        le=1,
    )
    refinements: int = _setting(
        4,
        mark("SVD refinements"),
        mark("More rounds bring the randomised SVD closer to the exact one."),
        ge=1,
        le=100,
    )
    epochs: int = _setting(
        5, mark("Passes (epochs)"), mark("How many times training goes through the text."), ge=1, le=100_000
    )
    learning_rate: float = _setting(
        0.05,
        mark("Step size (learning rate)"),
        mark("How far each example moves the vectors."),
        gt=0,
        le=10**6,
    )
    negative: int = _setting(
        5,
        mark("Wrong answers (negatives)"),
        mark("Random words to push away for each true pair; 0 scores every word (full softmax)."),
        ge=0,
        le=1000,
    )
    x_max: float = _setting(
        100.0,
        mark("Full-weight count (x max)"),
        mark("GloVe trusts a pair fully once it has been seen this often."),
        gt=0,
        le=10**6,
    )
    vectors: Literal["input", "output", "mean"] = _setting(
        "input",
        mark("Word vectors"),
        mark("Which of the model's two matrices gives the word vectors."),
        {"input": mark("Input (W1)"), "output": mark("Output (W2)"), "mean": mark("Mean of both")},
    )
    seed: int = _setting(1, mark("Random seed"), mark("Picks the random choices."), ge=0, le=2**31 - 1)
    threads: int = _setting(1, mark("Threads"), mark("How many processor cores to use."), ge=1, le=1024)
    repeatable: bool = _setting(
        False, mark("Repeatable"), mark("Train on one thread, so that a seed always gives the same vectors.")
    )

    def chosen(self) -> dict[str, Any]:
        """The settings that are not automatic."""
        return self.model_dump(exclude_unset=True)

    def change(self, **values: Any) -> "Settings":
        """A validated copy. `None` makes a setting automatic again."""
        merged = {name: value for name, value in (self.chosen() | values).items() if value is not None}
        try:
            return Settings(**merged)
        except ValidationError as error:
            problem = error.errors()[0]
            name = str(problem["loc"][0])
            message = tr("The setting “{name}” cannot be {value}.", name=name, value=problem["input"])
            raise ExplorerError(message, _allowed(name)) from None

    def with_automatic(self, values: Mapping[str, Any]) -> "Settings":
        """`values` for the settings that are still automatic."""
        return self.change(**{name: values[name] for name in values.keys() - self.model_fields_set})

    def only(self, names: Iterable[str]) -> "Settings":
        """Just these settings. A stage given them cannot read one that its cache key leaves out."""
        return cast(Settings, SimpleNamespace(**{name: getattr(self, name) for name in names}))


def choices(name: str) -> dict[str, str]:
    """A setting's values and their titles; empty unless it is a choice."""
    return cast(dict[str, Any], Settings.model_fields[name].json_schema_extra)["choices"]


def bounds(name: str) -> tuple[float, float] | None:
    limits = Settings.model_fields[name].metadata
    found = {
        kind: getattr(limit, kind) for limit in limits for kind in ("ge", "gt", "le") if hasattr(limit, kind)
    }
    return (found.get("ge", found.get("gt", 0)), found["le"]) if found else None


def _allowed(name: str) -> str:
    if name not in Settings.model_fields:
        return tr("There is no such setting.")
    if limits := bounds(name):
        return tr("Choose a number between {low:,} and {high:,}.", low=limits[0], high=limits[1])
    return tr("Choose one of: {choices}.", choices=", ".join(choices(name))) if choices(name) else ""
