import os
import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from sketchstudio.collection import Collection
from sketchstudio.starter import starter_entries
from sketchstudio.tasks.importing import downloads, fetching
from sketchstudio.workers import share_cores

os.environ["QT_QPA_PLATFORM"] = "offscreen"
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, shared_cache, monkeypatch):
    """An empty profile for each test. Only the cache is shared, to keep the suite quick."""
    folder = tmp_path_factory.mktemp("home")
    (folder / "cache").symlink_to(shared_cache, target_is_directory=True)
    monkeypatch.setenv("SKETCHSTUDIO_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("SKETCHSTUDIO_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("SKETCHSTUDIO_DATA does not name the folder of real data")
    return Path(folder)


@pytest.fixture(scope="session", autouse=True)
def _share_cores():
    share_cores()


@pytest.fixture(scope="session")
def entries():
    """Four things in two styles each, six sketches a style."""
    wanted = ("bicycle", "fish", "house", "mug")
    return [entry for entry in starter_entries(6) if entry.label in wanted]


@pytest.fixture
def collection(tmp_path, entries):
    with Collection(tmp_path / "things.sketches", create=True) as made:
        made.add(entries)
        yield made


@pytest.fixture
def full_disk():
    """Inside `with full_disk(size)`, no file can be written past that size."""
    resource = pytest.importorskip("resource")

    @contextmanager
    def full(size=0):
        before = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)

    return full


@pytest.fixture
def server(tmp_path_factory):
    """A web server on loopback. Files put in its `folder` appear under its `address`."""
    folder = tmp_path_factory.mktemp("served")
    handler = partial(QuietHandler, directory=folder)
    QuietHandler.faults, QuietHandler.ranges = [], []
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as httpd:
        threading.Thread(target=httpd.serve_forever, args=[0.01], daemon=True).start()
        yield SimpleNamespace(folder=folder, address=f"http://127.0.0.1:{httpd.server_port}")
        httpd.shutdown()


class QuietHandler(SimpleHTTPRequestHandler):
    """Each of `faults` spoils one reply: it is a status, or `cut` to stop half way."""

    sent = 0

    def do_GET(self):
        fault = self.faults.pop(0) if self.faults else None
        self.ranges.append(wanted := self.headers["Range"])
        if isinstance(fault, int):
            return self.send_error(fault)
        if not (fault or wanted):
            return super().do_GET()
        data = Path(self.translate_path(self.path)).read_bytes()
        data = data[int(wanted[len("bytes=") : -1]) :] if wanted else data
        self.send_response(206 if wanted else 200)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        return self.wfile.write(data[: len(data) // 2] if fault else data)

    def copyfile(self, source, outputfile):
        QuietHandler.sent = 0
        with suppress(ConnectionError):
            while chunk := source.read(1 << 16):
                outputfile.write(chunk)
                QuietHandler.sent += len(chunk)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def _no_public_addresses(monkeypatch):
    """A download that a test has not pointed at its own server fails on the spot."""
    monkeypatch.setattr(fetching, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(downloads, "TU_BERLIN_ADDRESSES", ())
    monkeypatch.setattr(downloads, "QUICKDRAW_ADDRESS", "unset:")
    monkeypatch.setattr(downloads, "MODEL_HUB_ADDRESS", "unset:")
