import dataclasses
import io
import json
import random
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from explorer.core.errors import ExplorerError
from explorer.core.progress import finish
from explorer.text import concordance, korean
from explorer.workspace import opening, reviving, sheets, snapshot
from explorer.workspace.scene import compose
from explorer.workspace.state import Camera, Focus
from explorer.workspace.workspace import Workspace
from tests.helpers import ROOT
from tests.projects import busy_workspace, members, opened, settle, write_members

ATTEMPTS = 90


@pytest.fixture(scope="module")
def before():
    return busy_workspace()


@pytest.fixture(scope="module")
def saved(before, tmp_path_factory):
    path = tmp_path_factory.mktemp("project") / "work.explorer"
    finish(before.project.writing(path))
    return path


def assert_same(one, other, where="model"):
    if dataclasses.is_dataclass(one):
        for field in dataclasses.fields(one):
            if field.name not in ("key", "source", "counts" * hasattr(one, "ppmi"), "ppmi"):
                assert_same(getattr(one, field.name), getattr(other, field.name), f"{where}.{field.name}")
    elif isinstance(one, np.ndarray):
        np.testing.assert_array_equal(one, other, where)
    elif isinstance(one, tuple | list):
        for mine, theirs in zip(one, other, strict=True):
            assert_same(mine, theirs, where)
    elif hasattr(one, "model_dump"):
        assert one.model_dump() == other.model_dump(), where
    else:
        assert one == other, where


def test_a_round_trip_restores_everything(before, saved):
    after = opened(saved)
    assert after.notice is None
    assert_same(before.models, after.models)
    assert before.classifying.classifier
    assert_same(before.classifying.classifier, after.classifying.classifier)
    assert after.project.snapshot().session == before.project.snapshot().session
    assert [model.run.recipe.settings.chosen() for model in after.models] == [
        model.run.recipe.settings.chosen() for model in before.models
    ]
    assert len({model.run.recipe.source for model in after.models}) == 1
    assert sum(name.endswith("ids.npy") for name in members(saved)) == 2  # the whole text, and the half
    for old, new in zip(before.models, after.models, strict=True):
        after.switch_to(new)
        settle(after)
        assert (old.run.ppmi.matrix != new.run.ppmi.matrix).nnz == 0
    assert after.project.path == saved and not after.project.is_unsaved()


def test_a_changed_setting_reruns_only_the_later_stages(saved):
    workspace = opened(saved)
    trained, tokens = workspace.run.trained, workspace.run.tokens
    workspace.update(vectors="output")
    run = settle(workspace).run
    assert run.trained is trained and run.film
    np.testing.assert_array_equal(run.embedding.vectors, trained.weights.output)
    workspace.update(dimensions=4)
    assert settle(workspace).run.embedding.vectors.shape[1] == 4 and workspace.run.tokens is tokens
    assert workspace.project.is_unsaved()
    workspace.switch_to(workspace.models[1])
    half = len(workspace.run.tokens.ids)
    workspace.update(lowercase=False)
    assert "The" in settle(workspace).run.embedding.index and len(workspace.run.tokens.ids) == half


def test_it_needs_neither_the_files_nor_the_korean_analyser(tmp_path, monkeypatch):
    pytest.importorskip("kiwipiepy")
    text, workspace = tmp_path / "글.txt", Workspace()
    text.write_text("나는 수학을 좋아한다. 수학이 정말 재미있다. 너는 과학을 좋아한다.\n" * 3, "utf-8")
    opening.open_paths(workspace, [text])
    finish(settle(workspace).project.writing(tmp_path / "a.explorer"))
    text.unlink()
    monkeypatch.setattr(korean, "available", lambda: False)
    monkeypatch.setattr(korean, "borrowed_analyser", None)
    workspace = opened(tmp_path / "a.explorer")
    workspace.update(window=3)
    run = settle(workspace).run
    assert workspace.notice is None and run.settings.window == 3
    assert "수학" in run.embedding.index and "수학을" not in run.embedding.index


def test_leaving_the_text_out(before, saved, tmp_path):
    finish(before.project.writing(path := tmp_path / "bare.explorer", with_text=False))
    private = (
        b"confidentially",
        b"secret-",
        b"private-file",
        b"drawer",
        b'"late"',
        b"typed remark",
        b"The cat",
    )
    for each in private:
        assert each in b"".join(members(saved).values())
        assert each not in b"".join(members(path).values())
    assert not [name for name in members(path) if "tokens" in name or "example" in name or "texts" in name]
    after = opened(path)
    assert after.notice is None and after.run.imported
    assert [model.title for model in after.models] == [model.title for model in before.models]
    assert_same([model.atlas for model in before.models], [model.atlas for model in after.models])


def test_a_model_saved_in_mid_training_reopens_and_can_be_finished(before, tmp_path):
    workspace = Workspace()
    workspace.playback.set_speed(0.0)
    workspace.make(before.run.recipe, paused=True)
    while workspace.embedding is None:
        workspace.poll()
    finish(workspace.project.writing(tmp_path / "a.explorer"))
    workspace.jobs.close(5)
    workspace = opened(tmp_path / "a.explorer")
    assert workspace.embedding.partial and workspace.atlas.regions and workspace.is_pending
    workspace.update()
    np.testing.assert_array_equal(settle(workspace).embedding.vectors, before.embedding.vectors)


def test_the_version_1_file_still_opens(inputs):
    workspace = opened(inputs / "version-1.explorer")
    assert workspace.notice is None
    assert [model.run.settings.method for model in workspace.models] == ["svd", "svd", "glove", "skipgram"]
    stored = np.load(inputs / "version-1.explorer")  # numpy reads the zip by itself
    np.testing.assert_array_equal(workspace.embedding.vectors, stored["models/3/vectors"])
    np.testing.assert_array_equal(workspace.atlas.layout.points, stored["models/3/map/points"])
    assert workspace.model.region_name(1) == "<b>Mine</b> 내 것" and workspace.models[0].name == "First try"
    assert workspace.map.view.camera == Camera(0.25, -0.5, 2.0) and workspace.saved_views[0].name == "Boats"
    assert workspace.classifying.classifier.classes == ["secret-food", "secret-pets", "secret-ships"]
    assert workspace.run.documents.text(0).endswith(" confidentially.") and workspace.run.ppmi


def refusal(path):
    with pytest.raises(ExplorerError) as caught:
        finish(snapshot.load(path))
    assert path.name in caught.value.message and caught.value.hint
    return caught.value.message


def test_newer_cut_and_foreign_files_get_a_plain_message(saved, tmp_path):
    path, contents = tmp_path / "x.explorer", members(saved)
    assert "could not be opened" in refusal(path)
    newer = {"project.json": {"format": "embedding-explorer-project", "version": 2}}
    assert "newer version" in refusal(write_members(path, newer))
    for foreign in (
        {"word/document.xml": b"<w/>"},
        {"project.json": {"name": "other"}},
        {"project.json": []},
    ):
        assert "is not an" in refusal(write_members(path, foreign))
    for data in (b"", b"just some words"):
        path.write_bytes(data)
        assert "is not an" in refusal(path)
    for share in (0.01, 0.5, 0.999):
        path.write_bytes(saved.read_bytes()[: int(share * saved.stat().st_size)])
        assert "damaged or incomplete" in refusal(path)
    pickled = contents | {"models/0/vectors.npy": np.array([{"not": "numbers"}], object)}
    assert "damaged" in refusal(write_members(path, pickled))
    write_members(path, contents)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("texts/0/more.txt", bytes(20 << 20))
    assert "damaged" in refusal(path)


def test_a_refused_file_leaves_the_screen_as_it_was(saved, tmp_path):
    workspace = opened(saved)
    model = workspace.model
    (tmp_path / "cut.explorer").write_bytes(saved.read_bytes()[:5000])
    opening.open_paths(workspace, [tmp_path / "cut.explorer"])
    assert settle(workspace).notice.is_error and workspace.model is model and workspace.project.path == saved


def spoil_array(array, chance):
    flat = array.ravel().copy()
    if len(flat):
        extremes = [-1, 0, 100, -(2**31), 2**31 - 1] if flat.dtype.kind != "f" else [np.nan, np.inf, 1e6, -3]
        flat[chance.randrange(len(flat))] = np.array(chance.choice(extremes)).astype(flat.dtype)
    changed = flat.reshape(array.shape)
    return chance.choice([changed] * 6 + [array[1:], array[::-1], array[:0], flat, array.astype(np.float16)])


def spoil_json(value, names, chance):
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if isinstance(value[key], dict | list) and value[key] and chance.random() < 0.9:
        spoil_json(value[key], names, chance)
    else:
        value[key] = chance.choice(
            [None, -1, 0, 3, 10**12, 0.5, "", [], {}, True, "odd", chance.choice(names)]
        )


@pytest.mark.filterwarnings("ignore:overflow encountered in cast")
def test_a_damaged_project_is_refused_or_works(saved, tmp_path):
    chance, whole, path, refused = random.Random(0), members(saved), tmp_path / "x.explorer", 0
    arrays = [name for name in whole if name.endswith(".npy")]
    for attempt in range(ATTEMPTS):
        contents = dict(whole)
        if attempt % 3 == 0:
            name = chance.choice(arrays)
            contents[name] = spoil_array(np.load(io.BytesIO(whole[name])), chance)
        elif attempt % 3 == 1:
            contents["project.json"] = manifest = json.loads(whole["project.json"])
            spoil_json(
                manifest[chance.choice(["models", "session", "sources", "classifier"])], list(whole), chance
            )
        else:
            data = bytearray(contents[name := chance.choice(list(whole))])
            data[chance.randrange(len(data))] = chance.randrange(256)
            contents[name] = bytes(data)
        try:
            use(finish(snapshot.load(write_members(path, contents))), tmp_path)
        except ExplorerError:
            refused += 1
    assert ATTEMPTS / 3 < refused < ATTEMPTS


def use(loaded, folder):
    compose(loaded.request())
    for model in loaded.models:
        run = model.run
        if run.tokens:
            finish(reviving.remember(run, Workspace().cache))
            finish(reviving.count_again(run, Workspace().cache))
            concordance.lines(run.documents, run.tokens, run.settings, [0, len(run.tokens.ids) - 1])
        if model.atlas and model.atlas.regions:
            model.atlas.region_rows(model.region_names)
    finish(sheets.write_neighbours(folder / "n.csv", loaded.model.run.embedding, Focus("word", ("cat",))))


INTERRUPTED = """
import os, resource, signal, sys
from pathlib import Path
from explorer.core.errors import ExplorerError
from explorer.core.progress import finish
from explorer.workspace import snapshot
path = Path(sys.argv[1])
saving = snapshot.save(path, finish(snapshot.load(path)))
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
limits = resource.getrlimit(resource.RLIMIT_FSIZE)
resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, limits[1]))
try:
    finish(saving)
except ExplorerError as error:
    print(error, len(list(path.parent.iterdir())), flush=True)
resource.setrlimit(resource.RLIMIT_FSIZE, limits)
for progress in snapshot.save(path, finish(snapshot.load(path))):
    if progress.fraction > 0.5:
        os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals and a limit on file size")
def test_a_full_disk_or_a_kill_leaves_the_earlier_file(saved, tmp_path):
    (path := tmp_path / "work.explorer").write_bytes(saved.read_bytes())
    ended = subprocess.run(
        [sys.executable, "-c", INTERRUPTED, path], capture_output=True, text=True, cwd=ROOT
    )
    assert ended.returncode == -9, ended.stderr
    assert "no room on the disk" in ended.stdout and ended.stdout.endswith(" 1\n")
    assert path.read_bytes() == saved.read_bytes()
