import html
import json
import os
import re
import shutil
import subprocess

import pytest

from explorer.analysis.atlas import draw_atlas
from explorer.analysis.neighbours import nearest_to_word
from explorer.core.progress import finish
from explorer.plots.web_map import write_web_map
from explorer.workspace import snapshot
from explorer.workspace.scene import Request
from tests.helpers import run_text

USER = """
const seen = { errors: [] };
const shown = () => [...document.querySelectorAll("#nearest span")].map((e) => e.textContent);
const frame = () => draw(), corner = canvas.getBoundingClientRect();
const at = (kind, type, [x, y], more) =>
  canvas.dispatchEvent(
    new kind(type, { clientX: corner.x + x, clientY: corner.y + y, pointerId: 1, ...more }));
const type = (text) => {
  search.value = text;
  search.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  frame();
};
onerror = (message) => seen.errors.push(message);
seen.labels = labels.map((box) => box.text);
const label = labels.find((box) => box.word);
at(PointerEvent, "click", [label.x, label.y]);
frame();
seen.clicked = [label.text, byId("word").textContent, shown()];
seen.found = {};
for (const text of SEARCHES)
  type(text), (seen.found[text] = [byId("word").textContent, shown(), !byId("unknown").hidden]);
const place = () => (frame(), words[0].at), spread = () => (frame(), words[0].at[0] - words[1].at[0]);
const [x, y] = place();
at(PointerEvent, "pointerdown", [100, 100]);
at(PointerEvent, "pointermove", [140, 130]);
at(PointerEvent, "pointerup", [140, 130]);
seen.panned = [place()[0] - x, place()[1] - y];
const apart = spread();
at(WheelEvent, "wheel", [200, 200], { deltaY: -100 });
seen.zoomed = spread() / apart;
seen.markup = document.querySelectorAll("b, s, unk, img").length;
seen.title = document.querySelector("h1").textContent;
document.body.innerHTML = "<pre id=seen></pre>";
byId("seen").textContent = JSON.stringify(seen);
"""


def visit(path, *searches):
    """Opens the page in Chromium, uses it, and returns what was seen."""
    browser = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if browser is None:
        pytest.skip("needs Chromium")
    script = USER.replace("SEARCHES", json.dumps(searches).replace("<", "\\u003c"))
    path.write_text(f"{path.read_text('utf-8')}<script>{script}</script>", "utf-8")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --window-size=1280,800 --dump-dom"
    flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    program = [browser, *flags.split(), f"--user-data-dir={path.parent / 'profile'}", path.as_uri()]
    page = subprocess.run(program, capture_output=True, encoding="utf-8", timeout=90, check=True).stdout
    seen = json.loads(html.unescape(re.search('<pre id="seen">(.*)</pre>', page)[1]))
    assert not seen["errors"]
    return seen


def test_the_page_pans_zooms_searches_and_lists_true_neighbours(inputs, tmp_path):
    request, path = finish(snapshot.load(inputs / "version-1.explorer")).request(), tmp_path / "map.html"
    finish(write_web_map(path, request, "Title", "Subtitle"))
    page = path.read_text("utf-8")
    assert not re.search(r"https?:|\bsrc=|\bhref=|url\(", page) and "default-src 'none'" in page
    assert not re.search("The cat|confidentially|secret-|private-file|soup", page)  # "soup" is hidden.

    def nearest(word):
        found = nearest_to_word(request.run.embedding, request.run.embedding.index[word], 11)
        return [other for other, _ in found if other != "soup"][:10]

    seen = visit(path, "DOG", "zebra")
    assert {"<b>Mine</b> 내 것", "cat"} <= set(seen["labels"])
    word, heading, listed = seen["clicked"]
    assert heading == word and listed == nearest(word)
    assert seen["found"] == {"DOG": ["dog", nearest("dog"), False], "zebra": ["zebra", [], True]}
    assert seen["panned"] == pytest.approx([40, 30]) and seen["zoomed"] == pytest.approx(1.25)


def test_markup_stays_text(inputs, tmp_path):
    text = (inputs / "markup-words.txt").read_text() + "</script> <!-- $title 고양이 R&D </script> <script>"
    run, path = run_text(text, tokenizer="spaces", lowercase=False), tmp_path / "map.html"
    title = "</title><b>x</b> & $script"
    finish(write_web_map(path, Request(run, finish(draw_atlas(run.embedding))), title, "<s>"))
    seen = visit(path, "</script>", "<b>x</b>", "<img>")
    assert seen["markup"] == 0 and seen["title"] == title
    assert {"</script>", *seen["found"]["</script>"][1]} == set(text.split())
    assert seen["found"]["<b>x</b>"][0] == "<b>x</b>" and seen["found"]["<img>"] == ["<img>", [], True]
