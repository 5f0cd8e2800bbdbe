"""What a user should know about a run that nevertheless gave a result."""

from dataclasses import dataclass

from explorer.core.language import tr, tr_count
from explorer.pipeline.recipe import Run
from explorer.text import korean


@dataclass(frozen=True)
class Note:
    message: str
    hint: str = ""
    about_files: bool = False
    """The “Your text” sheet has the details and the remedy."""


def notes_on(run: Run) -> list[Note]:
    notes = [Note(message, about_files=True) for message in run.file_notes]
    if run.trained and run.trained.diverged:
        message = tr("Training blew up and was stopped. These are the last sound vectors.")
        rate = run.settings.learning_rate
        notes.append(Note(message, tr("Lower “Step size (learning rate)”, which is {rate:g}.", rate=rate)))
    if run.documents is None:
        return notes
    for skipped in run.documents.skipped:
        notes.append(Note(tr("“{name}” was skipped.", name=skipped.name), skipped.reason, True))
    if unsure := [file for file in run.documents.files if file.unsure]:
        message = tr_count(
            "The encoding of “{name}” is unsure; it was read as {encoding}.",
            "The encodings of {n:,} files are unsure; “{name}” was read as {encoding}.",
            len(unsure),
            name=unsure[0].name,
            encoding=unsure[0].encoding,
        )
        notes.append(Note(message, tr("If letters look wrong, choose another encoding."), True))
    unasked = "tokenizer" not in run.recipe.settings.model_fields_set
    if unasked and not korean.available() and korean.looks_korean(run.documents):
        message = tr("This Korean text was split at spaces, so 수학을 and 수학이 count as different words.")
        notes.append(
            Note(message, tr("For a better map, install the Korean analyser: pip install kiwipiepy"))
        )
    return notes
