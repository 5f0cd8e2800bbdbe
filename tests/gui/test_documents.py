import csv
import math
import time

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB

from explorer.core.progress import Progress, finish
from explorer.gui import dialogs
from explorer.text import korean
from explorer.workspace import classifying, opening

MAIL = [
    ("win money now", "spam", "short"),
    ("win a prize", "spam", "short"),
    ("lunch now", "ham", "short"),
    ("lunch money for a friend", "ham", "long"),
    ("a friend for lunch", "ham", "long"),
]


def write_table(path, rows, header=("text", "label", "size")):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def show(driver, page):
    driver.workspace.show_tab("documents", page)
    driver.settle()
    return driver.tab.page


def open_table(driver, path, rows, page, **settings):
    opening.open_paths(driver.workspace, [write_table(path, rows)], text_columns=("text",), **settings)
    driver.settle()
    return show(driver, page)


@pytest.fixture
def mail(driver, tmp_path):
    opening.open_paths(driver.workspace, [write_table(tmp_path / "mail.csv", MAIL)], text_columns=("text",))
    driver.settle()
    return driver


def pick(box, value):
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())


def click_cell(driver, heatmap, row, column):
    driver.click(heatmap, heatmap.frame.cell_box(row, column).center().toPoint())
    driver.settle()


def test_the_bag_shows_counts_a_document_and_those_like_it(mail):
    page = show(mail, "bag")
    grid = page.heatmap.grid
    assert [grid.column_name(column) for column in range(4)] == ["win", "money", "now", "a"]
    assert [grid.value(1, column) for column in range(4)] == [1, 0, 0, 1]
    click_cell(mail, page.heatmap, 3, 1)
    assert page.reader.toPlainText() == "lunch money for a friend"
    assert page.similar.rows[0] == (5, "a friend for lunch", pytest.approx(4 / math.sqrt(5 * 4)))

    pick(page.weighting, "tfidf")
    mail.settle()
    weights = TfidfVectorizer(analyzer=str.split).fit_transform([row[0] for row in MAIL])
    assert page.similar.rows[0][2] == pytest.approx((weights @ weights.T)[3, 4], abs=1e-6)
    mail.click(page.stop_words)
    mail.settle()
    assert {"a", "for"}.isdisjoint(page.heatmap.grid.column_words)
    mail.click_row(page.similar, 0)
    mail.settle()
    assert page.number.value() == 5


def test_one_document_is_shown_by_sentence_and_offers_a_labelled_sample(driver):
    opening.open_text(driver.workspace, "The cat sat down. A dog ran off. The cat ran off.")
    driver.settle()
    page = show(driver, "bag")
    assert [row[1] for row in page.every.rows] == ["The cat sat down.", "A dog ran off.", "The cat ran off."]
    assert "no labels" in show(driver, "classifier").headline.text()
    assert driver.workspace.notice is None
    driver.click("Try a labelled sample")
    driver.settle()
    assert driver.tab.page.baseline.text() == "50.0%"


def test_two_sentences_lose_their_order_and_their_synonyms(driver):
    opening.open_sample(driver.workspace, "everyday")
    driver.settle()
    page = show(driver, "sentences")
    assert page.table.pair.vectors.tolist() == [[1, 2, 1, 1, 1, 0, 0, 0], [0, 1, 0, 1, 0, 1, 1, 1]]
    assert page.cosine.text() == f"{3 / math.sqrt(8 * 5):.2f}"
    driver.click("Reordered")
    driver.settle()
    assert page.fields[1].text() == "movie this loves really really John"
    assert page.cosine.text() == "1.00"
    driver.click("Near words")
    driver.settle()
    assert page.cosine.text() == "0.00" and float(page.averaged.text()) > 0.7
    page.fields[0].selectAll()
    QTest.keyClick(page.fields[0], Qt.Key.Key_Delete)
    driver.settle()
    assert page.cosine.text() == page.averaged.text() == "–"


def test_the_classifier_is_trained_only_when_wanted_and_kept_until_the_words_change(mail):
    workspace = mail.workspace
    assert workspace.classifying.classifier is None
    workspace.map.change(colour_by="class")
    mail.settle()
    first = workspace.classifying.classifier
    assert set(mail.map.scene.key) == {"ham", "spam"}
    workspace.update(window=1)
    mail.settle()
    assert workspace.classifying.classifier is first
    workspace.update(stop_words=("win",))
    mail.settle()
    assert "win" not in workspace.classifying.classifier.words
    opening.open_sample(workspace, "hello")
    mail.settle()
    assert workspace.classifying.classifier is None


def test_cells_list_their_documents_and_another_label_column_leaves_the_vectors(mail):
    page, workspace = show(mail, "classifier"), mail.workspace
    classifier, run = workspace.classifying.classifier, workspace.run
    assert page.baseline.text() == "60.0%"
    listed = []
    for true, verdict in np.ndindex(2, 2):
        click_cell(mail, page.confusion, true, verdict)
        assert len(page.documents.rows) == page.confusion.grid.value(true, verdict)
        listed += [(row[1], classifier.classes[true]) for row in page.documents.rows]
    assert sorted(listed) == sorted(row[:2] for row in MAIL)
    assert next(iter(page.telling.buttons)) == "win"

    pick(mail.tab.label_column, "size")
    mail.settle()
    assert [row[:2] for row in page.classes.rows] == [("long", 2), ("short", 3)]
    assert workspace.run is run
    mail.click("Colour the map")
    mail.settle()
    assert set(mail.map.scene.key) == {"long", "short"}


def test_the_verdict_follows_typing_and_smoothing(mail):
    page = show(mail, "verdict")
    assert "prior decides: “ham”" in page.headline.text()
    QTest.keyClicks(page.editor, "Win money, MONEY zebra")
    mail.settle()
    # Spam has 6 words and ham 11, of 8 different ones.
    ham, spam = 3 / 5 * (1 / 19) * (2 / 19) ** 2, 2 / 5 * (3 / 14) * (2 / 14) ** 2
    assert page.pushes.working.verdict.probabilities[1] == pytest.approx(spam / (ham + spam))
    assert [row[0] for row in page.pushes.rows] == ["Prior", "win", "money", "zebra"]
    assert np.exp(np.sum([row[1:] for row in page.pushes.rows], axis=0)) == pytest.approx([ham, spam])
    marks = page.editor.extraSelections()
    assert [mark.cursor.selectedText() for mark in marks if mark.format.underlineStyle().value] == ["zebra"]

    QTest.keyClick(page.smoothing, Qt.Key.Key_Home)
    mail.settle()
    assert "“win” wipes out “ham”" in page.headline.text()
    QTest.keyClicks(page.editor, " lunch")
    mail.settle()
    assert "Every class is impossible" in page.headline.text()
    mail.window.set_theme("dark")
    mail.settle()
    assert mail.tab.page.editor.toPlainText() == "Win money, MONEY zebra lunch"
    assert mail.tab.page.smoothing.value() == 0
    mail.window.set_theme("light")


@pytest.mark.parametrize("sample", ["topics", "topics-ko"])
def test_smoothing_rescues_the_class_that_the_example_wipes_out(driver, sample):
    opening.open_sample(driver.workspace, sample)
    driver.settle()
    page = show(driver, "verdict")
    driver.click("An unseen word")
    driver.settle()
    (victim,) = np.flatnonzero(page.pushes.working.verdict.impossible)
    page.smoothing.setValue(page.smoothing.maximum() // 2)
    driver.settle()
    assert page.pushes.working.verdict.winner == victim


@pytest.mark.skipif(not korean.available(), reason="needs the korean extra")
def test_typed_korean_is_stemmed_as_the_training_text_was(driver, tmp_path):
    rows = [
        ("영화가 재미있었다", "좋음", ""),
        ("배우가 재미있다", "좋음", ""),
        ("영화가 지루했다", "나쁨", ""),
    ]
    page = open_table(driver, tmp_path / "reviews.csv", [*rows, ("배우는 지루하다", "나쁨", "")], "verdict")
    page.editor.setPlainText("배우도 재미있네요")
    driver.settle()
    assert page.headline.text() == "Verdict: “좋음”"


def test_a_file_is_classified_and_exported_with_scikit_learns_probabilities(mail, tmp_path, monkeypatch):
    texts = ["win a prize now", "lunch with a friend", "zebra crossing ahead"]
    new, out = write_table(tmp_path / "new.csv", enumerate(texts), ("id", "text")), tmp_path / "out.csv"
    monkeypatch.setattr(dialogs, "ask_for_files", lambda *_: [new])
    monkeypatch.setattr(dialogs, "ask_where_to_save", lambda *_: out)
    page = show(mail, "classifier")
    mail.click("Classify a file…")
    mail.settle()
    assert [row[1] for row in page.sheet.table.rows] == ["spam", "ham", "ham"]
    assert "1 document has no known word" in page.sheet.caption.text()
    mail.click("Export as CSV…")
    mail.settle()
    counter = CountVectorizer(analyzer=str.split)
    model = MultinomialNB().fit(counter.fit_transform([row[0] for row in MAIL]), [row[1] for row in MAIL])
    rows = list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))
    expected = model.predict_proba(counter.transform(texts))[:, 1]
    assert [float(row["P(spam)"]) for row in rows] == pytest.approx(expected, abs=1e-5)
    assert [row["id"] for row in rows] == ["0", "1", "2"]
    mail.click_row(page.sheet.table, 0)
    mail.settle()
    assert mail.tab.page.headline.text() == "Verdict: “spam”"


@pytest.mark.parametrize(
    ("labels", "said"),
    [
        (["", "", "", "", ""], "no labels"),
        (["x", "x", "x", "x", "x"], "Every label in “label” is “x”"),
        (["x", "x", "x", "x", "<b>"], "1 class has a single document"),
        (["x", "x", "", "y", "y"], "1 document has no label"),
    ],
)
def test_awkward_labels_give_a_result_or_a_plain_message(driver, tmp_path, labels, said):
    rows = [(text, label, "") for (text, *_), label in zip(MAIL, labels, strict=True)]
    page = open_table(driver, tmp_path / "mail.csv", rows, "classifier")
    assert said in (page.headline if page is driver.tab.empty else page.caption).text()


def test_hundreds_of_classes(driver, tmp_path):
    rows = [(f"some word{number % 300} here", f"c{number % 300}", "") for number in range(1500)]
    page = open_table(driver, tmp_path / "many.csv", rows, "classifier", max_words=20)
    assert (page.accuracy.text(), len(page.classes.rows)) == ("100.0%", 300)
    driver.workspace.classifying.change(cell=(250, 250), text="word123")
    driver.settle()
    assert 250 in page.confusion.frame.rows and 250 in page.confusion.frame.columns
    assert [row[1] for row in page.documents.rows] == ["some word250 here"] * 5
    page = show(driver, "verdict")
    assert page.headline.text() == "Verdict: “c123”" and 123 in page.pushes.columns


def test_stopped_training_can_be_started_again(mail, monkeypatch):
    def endless(*_):
        while True:
            time.sleep(0.005)
            yield Progress(0)

    with monkeypatch.context() as patch:
        patch.setattr(classifying.naive_bayes, "train_classifier", endless)
        mail.workspace.show_tab("documents", "classifier")
        mail.wait(lambda: mail.workspace.classifying.training.is_running)
        mail.workspace.stop()
        mail.wait(lambda: mail.tab.empty.headline.text() == "Stopped", 5)
    mail.pause(0.02)
    mail.click("Start again")
    mail.settle()
    assert mail.tab.page.baseline.text() == "60.0%"


def test_the_classifier_comes_back_from_a_project(mail, tmp_path, monkeypatch):
    workspace, path = mail.workspace, tmp_path / "mail.explorer"
    workspace.classifying.change(label_column="size", text="a friend", cell=(0, 0))
    before = show(mail, "verdict").pushes.working.verdict.probabilities
    finish(workspace.project.writing(path))
    opening.open_sample(workspace, "hello")
    mail.settle()
    monkeypatch.delattr(classifying.naive_bayes, "train_classifier")
    opening.open_paths(workspace, [path])
    mail.settle()
    assert show(mail, "verdict").pushes.working.verdict.probabilities == pytest.approx(before)
    assert len(show(mail, "classifier").documents.rows) == 2


def test_a_classifier_works_without_its_text(mail, tmp_path):
    workspace, path = mail.workspace, tmp_path / "words.vec"
    show(mail, "classifier")
    classifier = workspace.classifying.classifier
    path.write_text("2 2\nwin 0.1 0.2\nlunch 0.3 0.1\n")
    opening.open_paths(workspace, [path])
    mail.settle()
    assert "no documents" in show(mail, "verdict").headline.text()
    workspace.classifying.restore(classifier, None)
    workspace.classifying.change(text="Win a prize", cell=(0, 0))
    assert show(mail, "verdict").headline.text() == "Verdict: “spam”"
    assert "without the text" in show(mail, "classifier").cell_title.text()


def test_painted_widgets_draw_themselves_for_export(mail):
    for widget in (show(mail, "sentences").table, show(mail, "verdict").shares):
        image = QImage(1400, 700, QImage.Format.Format_Grayscale8)
        image.fill(255)
        with QPainter(image) as painter:
            widget.paint_picture(painter, 1400, 700, 2)
        assert np.frombuffer(image.constBits(), np.uint8).reshape(700, 1400)[:, 700:].min() < 128
