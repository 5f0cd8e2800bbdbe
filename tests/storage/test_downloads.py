"""The real download code, against a server on loopback."""

import hashlib
import socket
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from explorer.core import places
from explorer.core.errors import ExplorerError
from explorer.core.progress import finish
from explorer.core.settings import Settings
from explorer.storage.downloads import GALLERY, Download, fetch, is_downloaded
from tests.text.reading import zipped

TEXT = b"some made-up words\n" * 20_000
PAGES = {"/a.txt": TEXT, "/a.zip": zipped({"readme": "about", "inner": TEXT}), "/sign-in": b"<html>"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        content = PAGES.get(self.path, TEXT)
        self.send_response(404 if self.path == "/gone" else 200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[: len(content) // 2])
        if self.path == "/slow":
            self.server.go_on.wait(10)
        if self.path != "/cut":
            self.wfile.write(content[len(content) // 2 :])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.go_on = [], threading.Event()
        server.handle_error = lambda *_: None  # A client that hangs up is expected.
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.go_on.set()
        server.shutdown()


def sample(port, path):
    checksum = "sha256:" + hashlib.sha256(TEXT).hexdigest()
    return Download("sample", "Sample", "", len(TEXT), "", f"http://127.0.0.1:{port}{path}", checksum)


def cached_files():
    return [path for path in places.cache_folder().rglob("*") if path.is_file()]


@pytest.mark.parametrize(("path", "member"), [("/a.txt", ""), ("/a.zip", "inner")])
def test_a_file_is_fetched_once_and_again_only_if_spoilt(server, path, member):
    download = replace(sample(server.server_port, path), member=member)
    assert not is_downloaded(download)
    file = finish(fetch(download))
    assert is_downloaded(download) and cached_files() == [file]
    assert (finish(fetch(download)).read_bytes(), len(server.asked)) == (TEXT, 1)
    file.write_bytes(b"spoilt")
    assert (finish(fetch(download)).read_bytes(), len(server.asked)) == (TEXT, 2)


@pytest.mark.parametrize(
    ("path", "changes", "words"),
    [
        ("/sign-in", {}, "checksum is wrong"),
        ("/sign-in", {"member": "inner"}, "checksum is wrong"),
        ("/a.txt", {"size": 10}, "discarded"),
        ("/gone", {}, "error 404"),
        ("/cut", {}, "internet connection"),
    ],
)
def test_a_bad_download_is_explained_and_not_kept(server, path, changes, words):
    with pytest.raises(ExplorerError, match=words):
        finish(fetch(replace(sample(server.server_port, path), **changes)))
    assert not cached_files()


def test_offline(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        with pytest.raises(ExplorerError, match="cannot be reached"):
            finish(fetch(sample(unanswered.getsockname()[1], "/a.txt")))


def test_progress_then_cancelling_while_the_server_is_silent(server):
    steps = fetch(sample(server.server_port, "/slow"))
    assert next(progress.fraction for progress in steps if progress.fraction > 0.4) <= 0.5
    workers = [thread for thread in threading.enumerate() if thread.name == "download"]
    steps.close()
    assert any(worker.is_alive() for worker in workers)
    server.go_on.set()
    for worker in workers:
        worker.join()
    assert not cached_files()


def test_the_gallery_is_well_formed():
    for download in GALLERY.values():
        algorithm, digest = download.checksum.split(":")
        assert len(bytes.fromhex(digest)) == hashlib.new(algorithm).digest_size
        assert download.url.startswith("https://") and download.suggestions
        assert Settings().change(**download.settings).chosen() == download.settings
    assert GALLERY["ptb"].settings["line_breaks"] == "eos"
