"""Two typed sentences: their one-hot rows add up to two vectors, whose cosine knows nothing of meaning."""

from PySide6.QtWidgets import QScrollArea

from explorer.core.embedding import Embedding
from explorer.core.language import tr
from explorer.core.settings import Settings
from explorer.gui import kit
from explorer.gui.views.one_hot_table import MOST_WORDS, OneHotTable
from explorer.gui.views.view import View
from explorer.text.bag_of_words import SentencePair, compare_sentences
from explorer.workspace.classifying import TEXTBOOK_SENTENCES
from explorer.workspace.state import Change
from explorer.workspace.typed_text import near_words_example, typed_words
from explorer.workspace.workspace import Workspace


class OneHotPage(View):
    watches = Change.DOCUMENTS | Change.MODEL | Change.VECTORS

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        names = (tr("First sentence"), tr("Second sentence"))
        self.fields = [kit.field(name, name) for name in names]
        for field, name in zip(self.fields, ("first-sentence", "second-sentence"), strict=True):
            field.setObjectName(name)
            field.setMaxLength(1000)
            field.textEdited.connect(lambda: self._set(*(each.text() for each in self.fields)))
        self.near = kit.button(
            tr("Near words"), self._near_words, tr("Different words that this text uses alike."), "chip"
        )
        examples = kit.row(
            kit.label(tr("Try"), "secondary"),
            4,
            kit.button(tr("Reordered"), self._reorder, tr("The first sentence, backwards."), "chip"),
            self.near,
            kit.button(
                tr("Textbook"), lambda: self._set(*TEXTBOOK_SENTENCES), tr("The usual example."), "chip"
            ),
            None,
            gap=4,
        )
        self.cosine, self.averaged = kit.label(kind="display"), kit.label(kind="display")
        tiles = (
            (self.cosine, tr("cosine of the word counts"), tr("Only words in common count.")),
            (
                self.averaged,
                tr("cosine of the averaged word vectors"),
                tr("Words that are used alike count too."),
            ),
        )
        figures = kit.row(gap=16)
        for figure, title, tip in tiles:
            kit.describe(figure, title, tip)
            tile = kit.box(kit.column(figure, kit.label(title, "small", True), None, gap=0))
            tile.setFixedWidth(124)
            figures.addWidget(tile)
        self._figures = kit.box(figures)
        self._figures.setObjectName("sentence-cosines")
        self.lesson = kit.label(kind="strong", wrap=True)
        self.table = OneHotTable()
        self.table.setObjectName("one-hot-rows")
        area = QScrollArea(widgetResizable=True)
        area.setAccessibleName(self.table.accessibleName())
        area.setWidget(self.table)
        self.caption = kit.label(kind="small", wrap=True)
        top = kit.row(kit.column(*self.fields, examples, gap=6), self._figures, gap=24)
        top.setStretch(0, 1)
        kit.column(top, self.lesson, area, self.caption, margins=(16, 12, 16, 8), on=self).setStretch(2, 1)

    def _set(self, first: str, second: str) -> None:
        self.workspace.classifying.change(sentences=(first, second))

    def _reorder(self) -> None:
        first = self.fields[0].text().strip() or TEXTBOOK_SENTENCES[0]
        self._set(first, " ".join(reversed(first.split())))

    def _near_words(self) -> None:
        if embedding := self.workspace.embedding:
            self.ask(lambda: near_words_example(embedding), lambda pair: self._set(*pair), "example")

    def refresh(self, changes: Change) -> None:
        run, embedding = self.workspace.run, self.workspace.embedding
        sentences = self.workspace.classifying.view.sentences
        for field, sentence in zip(self.fields, sentences, strict=True):
            if field.text() != sentence:
                field.setText(sentence)
        self.near.setEnabled(embedding is not None)
        if run:
            self.ask(lambda: _compare(sentences, run.settings, embedding), lambda found: self._show(*found))

    def _show(self, pair: SentencePair, without_vector: list[str]) -> None:
        self.table.show_pair(pair)
        for figure, value in ((self.cosine, pair.cosine), (self.averaged, pair.averaged_cosine)):
            figure.setText("–" if value is None else f"{value:.2f}".replace("-", "−"))
        self.lesson.setText(_lesson(pair))
        said = [tr("Each word is a row with a single 1 (one-hot); a sentence is the sum of its rows.")]
        if max(map(len, pair.one_hot)) > MOST_WORDS:
            said.append(tr("The first {count} rows of each are shown.", count=MOST_WORDS))
        if without_vector:
            words = ", ".join(without_vector[:6]) + "…" * (len(without_vector) > 6)
            said.append(tr("Not averaged, for lack of a word vector: {words}", words=words))
        self.caption.setText(" ".join(said))


def _compare(
    sentences: tuple[str, str], settings: Settings, embedding: Embedding | None
) -> tuple[SentencePair, list[str]]:
    first, second = (typed_words(sentence, settings) for sentence in sentences)
    pair = compare_sentences(first, second, embedding)
    return pair, [word for word in pair.words if embedding is None or word not in embedding.index]


def _lesson(pair: SentencePair) -> str:
    first, second = pair.vectors
    if pair.cosine is None:
        return tr("Type two sentences to compare them.")
    if (first == second).all():
        return tr("The same words in any order give the same vector: word order is lost.")
    if not pair.cosine:
        return tr("No word in common, so the counts see no likeness: even synonyms are strangers.")
    return tr(
        "Only shared words count: cosine = {dot} ÷ (√{first} × √{second}) = {cosine:.2f}",
        dot=first @ second,
        first=first @ first,
        second=second @ second,
        cosine=pair.cosine,
    )
