import numpy as np
from gensim.models import KeyedVectors
from PIL import Image

from explorer.cli.outputs import WRITERS
from explorer.core.progress import finish
from explorer.workspace import snapshot
from tests.helpers import command

NO_DISPLAY = {"DISPLAY": None, "WAYLAND_DISPLAY": None, "QT_QPA_PLATFORM": None}


def test_train_writes_every_format_without_a_display(tmp_path):
    outputs = [part for suffix in WRITERS for part in ("-o", tmp_path / f"a{suffix}")]
    ended = command(
        "train", "--sample", "everyday", "--method", "cbow", "--epochs", 1, *outputs, **NO_DISPLAY
    )
    assert (ended.returncode, ended.stderr) == (0, "")
    model = finish(snapshot.load(tmp_path / "a.explorer")).model
    vectors = KeyedVectors.load_word2vec_format(tmp_path / "a.vec").vectors
    np.testing.assert_array_equal(vectors, model.run.embedding.vectors)
    for suffix in ("svg", "html", "csv"):
        assert model.region_name(0) in (tmp_path / f"a.{suffix}").read_text("utf-8")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    for suffix in ("png", "gif", "webp"):
        with Image.open(tmp_path / f"a.{suffix}") as picture:
            assert picture.width * 9 == picture.height * 16 and (picture.n_frames > 1) == (suffix != "png")


def test_a_project_is_a_model(inputs, tmp_path):
    project, copy = inputs / "version-1.explorer", tmp_path / "b.explorer"
    ended = command("export", project, "-o", copy, "-o", tmp_path / "b.vec", PYTHONPROFILEIMPORTTIME="1")
    assert ended.returncode == 0 and "numpy" in ended.stderr and "PySide6" not in ended.stderr
    original, copied = (finish(snapshot.load(path)) for path in (project, copy))
    assert len(copied.models) == 4 and copied.session == original.session and copied.classifier
    expected = KeyedVectors.load_word2vec_format(tmp_path / "b.vec").most_similar("dog", topn=1)[0][0]
    assert command("query", project, "dog", "--top", 1).stdout.split()[0] == expected


def test_a_film_needs_training(tmp_path):
    ended = command("train", "--sample", "hello", "-o", tmp_path / "a.vec", "-o", tmp_path / "a.gif")
    assert ended.returncode == 1 and "--method skipgram" in ended.stderr and not list(tmp_path.iterdir())
