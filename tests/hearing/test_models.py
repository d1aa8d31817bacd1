"""Fetching and finding models, for the ears and (since they share the code) for the voice."""

import os
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hawk.core import downloads
from hawk.core.errors import SetupError
from hawk.hearing.models import model_folder
from hawk.hearing.whisper import Whisper
from tests.audio import TEST_VOICE, python_process

LOAD = f"""
import sys
from hawk.core.config import load_settings
from hawk.core.errors import SetupError
from hawk.hearing.whisper import Whisper
from hawk.voice.piper import Piper

for load in (lambda: Whisper.load(load_settings().hearing), lambda: Piper.load("{TEST_VOICE}")):
    try:
        load()
    except SetupError as error:
        print("refused:", error, file=sys.stderr)
"""


class BrokenHub(BaseHTTPRequestHandler):
    """Answers every request with its server's `status`, and a body that is no model."""

    def do_HEAD(self):
        self.server.requests.append((self.command, self.path))
        self.send_response(self.server.status)
        self.send_header("Content-Length", "4")
        self.send_header("ETag", '"junk"')
        self.send_header("X-Repo-Commit", "0" * 40)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"junk")

    def log_message(self, *arguments):
        """Keeps the test's output clean."""


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), BrokenHub) as server:
        server.requests, server.status = [], 403
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "cache_folder", lambda: tmp_path)
    return tmp_path


def refusals(port, empty_cache=None):
    """Load both models in a new process, with Hugging Face at this port."""
    env = os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{port}", "NO_PROXY": "127.0.0.1"}
    env |= {"HF_HUB_DISABLE_IMPLICIT_TOKEN": "1", "HF_HUB_OFFLINE": "0"}
    if empty_cache:
        env |= dict.fromkeys(("HOME", "XDG_CACHE_HOME", "HF_HOME"), str(empty_cache))
    with python_process(LOAD, env=env) as hawk:
        output, errors = hawk.communicate()
    assert (hawk.returncode, output) == (0, "")
    assert all(line.startswith(("Fetching", "refused")) for line in errors.splitlines()), errors
    return [line for line in errors.splitlines() if line.startswith("refused")]


def test_after_the_first_use_no_request_is_made(whisper, pilot_voice, hub):
    assert refusals(hub.server_port) == []
    assert hub.requests == []


def test_a_refused_download_gives_the_remedy_and_leaves_nothing(hub, tmp_path):
    ears, voice = refusals(hub.server_port, tmp_path)
    assert all(part in ears for part in ("openai/whisper-base.en", "403", "set hearing.model"))
    assert all(part in voice for part in (TEST_VOICE, "403", "set voice.model"))
    assert list(tmp_path.glob("**/hawk/models/*")) == []


def test_no_connection_gives_the_remedy(tmp_path):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        ears, voice = refusals(not_listening.getsockname()[1], tmp_path)
    assert "check the connection" in ears
    assert "check the connection" in voice


def test_a_damaged_download_is_fetched_again_and_then_refused(hub, tmp_path):
    hub.status = 200
    ears, voice = refusals(hub.server_port, tmp_path)
    assert "Cannot convert" in ears
    assert "Delete its folder" in voice
    weights = ("GET", "/openai/whisper-base.en/resolve/main/model.safetensors")
    assert hub.requests.count(weights) == 2
    assert list(tmp_path.glob("**/hawk/models/whisper*")) == []


def test_two_first_runs_at_once_leave_one_whole_model(cache):
    both_filling = threading.Barrier(2, timeout=30)

    def fill(folder, scratch):
        (folder / "first").touch()
        both_filling.wait()
        (folder / "second").touch()

    with ThreadPoolExecutor(2) as pool:
        folders = list(pool.map(downloads.cached_model, ["model"] * 2, [fill] * 2))
    assert set(folders) == set((cache / "models").iterdir())
    assert {file.name for file in folders[0].iterdir()} == {"first", "second"}


def test_a_cache_that_cannot_be_written_gives_the_remedy(cache):
    (cache / "models").touch()
    with pytest.raises(SetupError, match=r"model cache.*permissions and free space"):
        model_folder("base.en")


@pytest.mark.parametrize("model", ["", "bsae.en", "no/such/folder", "~nobody-at-all", "x" * 300])
def test_an_unknown_model_lists_the_sizes(model):
    with pytest.raises(SetupError, match=r"Use one of tiny\.en, base\.en"):
        model_folder(model)


@pytest.mark.parametrize("faulty", ["model.bin", "tokenizer.json"])
def test_a_folder_of_ones_own_must_be_whole(whisper, settings, tmp_path, faulty):
    for file in model_folder(settings.hearing.model).iterdir():
        (tmp_path / file.name).symlink_to(file)
    hearing = settings.hearing.model_copy(update={"model": str(tmp_path)})
    assert isinstance(Whisper.load(hearing), Whisper)
    (tmp_path / faulty).unlink()
    with pytest.raises(SetupError, match=f"has no {faulty}"):
        Whisper.load(hearing)
    (tmp_path / faulty).write_text("junk")
    with pytest.raises(SetupError, match=r"Cannot load the Whisper model.*set hearing\.model"):
        Whisper.load(hearing)
