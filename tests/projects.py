"""A workspace with some of everything that a project holds, and ways to tamper with the file."""

import io
import json
import time
import zipfile

import numpy as np

from explorer.core.documents import Documents
from explorer.core.settings import Settings
from explorer.pipeline.recipe import Recipe, Source, Subset
from explorer.workspace.comparing import Choice
from explorer.workspace.state import Camera, Focus, MapView, SavedView
from explorer.workspace.workspace import Workspace

KINDS = {
    "pets": ("cat dog rabbit hamster 고양이", "chases licks follows greets", "ball bone carrot blanket"),
    "food": ("baker cook waiter chef farmer", "serves slices roasts sells", "bread soup cheese onion"),
    "ships": ("sailor pilot captain diver", "steers paints anchors loads", "boat ferry yacht canoe"),
}


def settle(workspace):
    deadline = time.monotonic() + 120
    workspace.poll()
    while not workspace.is_idle:
        assert time.monotonic() < deadline
        time.sleep(0.001)
        workspace.poll()
    return workspace


def made_up_documents():
    random = np.random.default_rng(0)
    kinds = [list(KINDS)[number % 3] for number in range(150)]
    texts = [
        "The {} {} a {}.".format(*(random.choice(part.split()) for part in KINDS[kind])) for kind in kinds
    ]
    texts[0] = texts[0][:-1] + " confidentially."
    metadata = {"drawer": [f"secret-{kind}" for kind in kinds], "half": ["early"] * 75 + ["late"] * 75}
    return Documents.of(texts, "private-file.txt", metadata, "drawer")


def busy_workspace():
    """Four models: counting, half of the text, GloVe, and on screen skip-gram."""
    workspace = Workspace()
    workspace.playback.set_speed(0.0)
    source = Source("Made-up text", documents=made_up_documents())
    recipe = Recipe(source, Settings().change(min_count=2, dimensions=6, epochs=3, repeatable=True))
    half = Recipe(source, recipe.settings, subset=Subset("half", ("late",), "Second half"))
    for each in (recipe, half, recipe.change(method="glove"), recipe.change(method="skipgram")):
        workspace.keep()
        workspace.make(each)
        settle(workspace)
    workspace.models[0].name = "First try"
    workspace.map.rename_region(1, "<b>Mine</b> 내 것")
    workspace.map.change(pinned=("cat",), hidden=("soup",), colour_by="class", camera=Camera(0.25, -0.5, 2.0))
    workspace.select(Focus("word", ("dog",)))
    workspace.follow_pairs((("cat", "dog"),))
    workspace.show_matrices(shown="ppmi", rows="typed", words=("cat", "boat"))
    workspace.set_saved_views((SavedView("Boats", "They float", Focus("word", ("boat",)), MapView("svd")),))
    workspace.comparing.choice = Choice(1, 3, 0.25)
    workspace.classifying.change(text="a typed remark")
    workspace.show_tab("documents", "classifier")
    return settle(workspace)


def opened(path):
    workspace = Workspace()
    workspace.playback.set_speed(0.0)
    workspace.project.open(path)
    return settle(workspace)


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write_members(path, contents):
    """Bytes as they are, an array as .npy, and anything else as JSON."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, value in contents.items():
            if isinstance(value, np.ndarray):
                np.save(buffer := io.BytesIO(), value)
                value = buffer.getvalue()
            archive.writestr(name, value if isinstance(value, bytes) else json.dumps(value))
    return path
