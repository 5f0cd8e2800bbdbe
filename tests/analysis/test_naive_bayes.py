import json
from dataclasses import fields, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from explorer.analysis import naive_bayes
from explorer.analysis.classifier import Classifier, explain, favoured_classes, predict, telling_words
from explorer.core.documents import Documents
from explorer.core.errors import ExplorerError
from explorer.core.progress import finish
from explorer.core.settings import Settings
from explorer.text.readers import read_documents
from explorer.text.samples import SAMPLES
from explorer.text.tokenise import tokenise

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")


def tokens_of(documents):
    return finish(tokenise(documents, Settings()))


def train_on(documents, **chosen):
    settings = Settings(**chosen).only(naive_bayes.SETTINGS)
    return finish(naive_bayes.train_classifier(documents, tokens_of(documents), settings))


def train(texts, labels, **chosen):
    return train_on(Documents.of(texts, "", {"label": list(labels)}, "label"), **chosen)


def reference(texts, labels, alpha=1.0):
    return make_pipeline(CountVectorizer(analyzer=str.split), MultinomialNB(alpha=alpha)).fit(texts, labels)


@pytest.fixture(scope="module")
def noisy():
    """Three unequal classes that overlap, with many words that occur only once."""
    random = np.random.default_rng(0)
    labels = random.choice(3, 300, p=[0.5, 0.3, 0.2])
    texts = [" ".join(f"w{n + 2 * label}" for n in random.zipf(1.4, 8)) for label in labels]
    return np.array(texts), labels, train(texts, map(str, labels))


@pytest.fixture(scope="module")
def mail():
    # ham has 3 words, spam has 5, and there are 5 different ones.
    return train(["win cash now", "win prize", "lunch now now"], ["spam", "spam", "ham"])


def test_a_posterior_worked_by_hand(mail):
    ham, spam = 1 / 3 * (1 / 8) * (3 / 8), 2 / 3 * (3 / 10) * (2 / 10)
    verdict = explain(mail, ["win", "zebra", "now"])
    assert mail.classes == ["ham", "spam"] and verdict.winner == 1
    assert verdict.known.tolist() == [True, False, True]
    assert verdict.probabilities == pytest.approx([ham / (ham + spam), spam / (ham + spam)])
    assert np.sign(verdict.pushes[:, 1]).tolist() == [1, 0, -1]


def test_without_smoothing_one_word_wipes_out_a_class(mail):
    ham, spam = 1 / 3 * 2 / 3, 2 / 3 * 1 / 5
    assert explain(mail, ["now"], 0).probabilities[0] == pytest.approx(ham / (ham + spam))
    wiped, rescued = (explain(mail, ["now"] * 9 + ["cash"], alpha) for alpha in (0, 1))
    assert (wiped.impossible.tolist(), wiped.probabilities.tolist()) == ([True, False], [0, 1])
    assert rescued.winner == 0


def test_every_class_impossible_is_said_without_nan(mail):
    verdict = explain(mail, ["lunch", "cash"], 0)
    assert verdict.winner is None and verdict.impossible.all() and not verdict.probabilities.any()
    assert not np.isnan(verdict.pushes).any()


def test_no_known_word_leaves_the_prior(mail):
    for words in ([], ["zebra"]):
        assert explain(mail, words, 0).probabilities == pytest.approx([1 / 3, 2 / 3])


def test_telling_and_favoured_words(mail):
    assert telling_words(mail, 1, 1) == [("win", pytest.approx((3 / 10) / (1 / 8)))]
    assert [word for word, _ in telling_words(mail, 0)] == ["lunch", "now"]
    classes, margins = favoured_classes(mail, ["win", "zebra", "lunch"])
    assert classes.tolist() == [1, -1, 0]
    assert np.exp(margins) == pytest.approx([2.4, 1, 2.5])


@pytest.mark.parametrize("alpha", [1.0, 0.05])
def test_contributions_add_up_to_scikit_learns_log_probabilities(noisy, alpha):
    texts, labels, classifier = noisy
    model, text = reference(texts, labels, alpha), texts[0] + " unheard " + texts[1]
    verdict = explain(classifier, text.split(), alpha)
    joint = model[1].predict_joint_log_proba(model[0].transform([text]))[0]
    assert np.log(verdict.priors) + verdict.log_likelihoods.sum(axis=0) == pytest.approx(joint)
    assert np.log(verdict.probabilities) == pytest.approx(model.predict_log_proba([text])[0])
    assert np.diff(np.log(verdict.priors) + verdict.pushes.sum(axis=0)) == pytest.approx(np.diff(joint))


def test_each_fold_is_judged_by_a_model_of_the_other_folds_alone(noisy):
    texts, labels, classifier = noisy
    accuracies = []
    for fold in range(5):
        held_out = classifier.folds == fold
        assert np.abs(np.bincount(labels[held_out]) - np.bincount(labels) / 5).max() < 1
        expected = reference(texts[~held_out], labels[~held_out]).predict(texts[held_out])
        assert np.array_equal(classifier.predictions[held_out], expected)
        accuracies.append(np.mean(expected == labels[held_out]))
    assert classifier.accuracy == pytest.approx(np.mean(accuracies))


def test_the_report_matches_scikit_learn(noisy):
    _, labels, classifier = noisy
    precision, recall, _, sizes = precision_recall_fscore_support(labels, classifier.predictions)
    assert (classifier.precision, classifier.recall) == (pytest.approx(precision), pytest.approx(recall))
    assert classifier.baseline == sizes.max() / 300
    assert np.array_equal(classifier.confusion, confusion_matrix(labels, classifier.predictions))
    mistaken = classifier.documents_in(1, 0)
    assert len(mistaken) == classifier.confusion[1, 0] > 0 and set(labels[mistaken]) == {1}


def test_the_seed_decides_the_folds(noisy):
    texts, labels, classifier = noisy
    same, other = (train(texts, map(str, labels), seed=seed).folds for seed in (1, 2))
    assert np.array_equal(same, classifier.folds) and not np.array_equal(other, classifier.folds)


def test_a_saved_classifier_predicts_new_documents(noisy, tmp_path):
    texts, labels, classifier = noisy
    saved = {}
    for field in fields(classifier):
        value = getattr(classifier, field.name)
        if isinstance(value, np.ndarray):
            np.save(tmp_path / "array.npy", value, allow_pickle=False)
            saved[field.name] = np.load(tmp_path / "array.npy")
        else:
            saved[field.name] = json.loads(json.dumps(value))
    new = ["w5 w5 unheard w6", "", "unheard", "w1 w2"]
    found = finish(predict(Classifier(**saved), tokens_of(Documents.of(new))))
    model = reference(texts, labels)
    np.testing.assert_allclose(found.probabilities, model.predict_proba(new), atol=1e-6)
    assert np.array_equal(found.winners, model.predict(new))
    assert found.known_words.tolist() == [3, 0, 0, 2]
    assert finish(predict(classifier, tokens_of(Documents.of(["unheard"])))).winners.tolist() == [0]


def test_unlabelled_documents_and_stop_words_take_no_part():
    texts = ["the cat", "a cat", "the bus", "a bus", "secret"]
    classifier = train(texts, ["pet", " pet ", "car", "car", " "], stop_list="english")
    assert (classifier.words, classifier.labels.tolist()) == (["cat", "bus"], [1, 1, 0, 0, -1])
    assert (classifier.accuracy, classifier.predictions[-1]) == (1, -1)


def test_a_class_of_one_document_is_never_recalled():
    classifier = train(["cat"] * 6 + ["bus"], "aaaaaab")
    assert classifier.recall.tolist() == [1, 0] and classifier.precision[1] == 0
    assert explain(classifier, ["bus"] * 3).winner == 1


def test_hundreds_of_classes_keep_the_commonest_words(monkeypatch):
    monkeypatch.setattr(naive_bayes, "MOST_CELLS", 300 * 300)
    classifier = train(
        [f"w{n % 300} w{n % 300} once{n}" for n in range(900)], (str(n % 300) for n in range(900))
    )
    assert classifier.classes[:11] == list(map(str, range(11)))
    assert classifier.words == [f"w{n}" for n in range(300)] and classifier.accuracy == 1


@pytest.mark.parametrize(
    ("texts", "labels", "chosen", "message"),
    [
        (["a", "b"], ["", " "], {}, "is empty"),
        (["a", "b"], "xx", {}, "at least two classes"),
        (["a", "b"], "xy", {}, "No two documents"),
        (["a"] * 1001, list(map(str, range(1001))), {}, "1,001 different labels"),
        (["", "", "!"], "xxy", {}, "no words"),
        (["a", "b"], "xy", {"label_column": "kind"}, "no label column called “kind”.*from: label"),
    ],
)
def test_unusable_labels_get_a_plain_message(texts, labels, chosen, message):
    with pytest.raises(ExplorerError, match=message):
        train(texts, labels, **chosen)


def test_no_labels_says_where_they_come_from():
    with pytest.raises(ExplorerError, match=r"no labels.*subfolder"):
        train_on(Documents.of(["a", "b"]))


@pytest.mark.parametrize("column", ["kind", "KIND", "2"])
def test_the_label_column_by_name_or_number(tmp_path, column):
    path = tmp_path / "notes.csv"
    path.write_text("label,kind,text\n" + "p,x,the cat sat on the mat\nq,y,a bus went down the road\n" * 3)
    documents = finish(read_documents([path], Settings(label_column=column)))
    assert train_on(documents, label_column=column).classes == ["x", "y"]


@given(st.lists(st.tuples(st.sampled_from(["", "a", "b b", "a c"]), st.sampled_from(["", "x", "y", "z"]))))
def test_any_tiny_table_gives_numbers_or_a_message(rows):
    rows = [("a", "x"), *rows]
    try:
        classifier = train(*zip(*rows, strict=True))
    except ExplorerError as error:
        assert "“label”" in error.message
        return
    verdict = explain(classifier, ["a", "b"], 0)
    assert 0 <= classifier.accuracy <= 1 and not np.isnan(verdict.pushes).any()
    assert verdict.probabilities.sum() == pytest.approx(0 if verdict.winner is None else 1)


@pytest.mark.parametrize("name", ["topics", "topics-ko"])
def test_the_topic_samples_can_be_learnt(name):
    classifier = train_on(finish(SAMPLES[name].load()))
    assert classifier.baseline == 0.5 and classifier.accuracy >= 0.8


@pytest.mark.parametrize(("name", "least"), [("spam.csv", 0.975), ("ag_news_test.csv", 0.865)])
def test_real_tables_with_no_options_and_chance_when_shuffled(data_dir, name, least):
    documents = finish(read_documents([data_dir / "labelled" / name], Settings()))
    assert train_on(documents).accuracy >= least
    shuffled = np.random.default_rng(0).permutation(documents.metadata[documents.label_column]).tolist()
    guessing = train_on(replace(documents, metadata={documents.label_column: shuffled}))
    assert guessing.recall.mean() == pytest.approx(1 / len(guessing.classes), abs=0.02)
