import hashlib
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from bot.engine.install import _debian, _home, _official, _system
from tests.ops.support import archive, engine_script


class Release(ThreadingHTTPServer):
    """Stands in for the official release, on loopback."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.requests, self.status, self.cut_at = 0, 200, None
        self.publish()

    def publish(self, program=None, *, extra=None, zipped=False):
        members = {
            f"stockfish/sf{'.exe' if zipped else ''}": program or engine_script(),
            "stockfish/Copying.txt": b"GPL",
        }
        self.body = archive(members | (extra or {}), zipped=zipped)
        url = f"http://127.0.0.1:{self.server_port}/sf.{'zip' if zipped else 'tar.gz'}"
        self.asset = _official.Asset(url, hashlib.sha256(self.body).hexdigest())


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(self.server.body)))
        self.end_headers()
        self.wfile.write(self.server.body[: self.server.cut_at])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def machine(monkeypatch, tmp_path):
    """A machine with no Stockfish, and no package manager. Returns the one folder on its PATH."""
    programs = tmp_path / "bin"
    programs.mkdir()
    for tool in ("tar", "gzip", "cp"):
        if found := shutil.which(tool):
            (programs / tool).symlink_to(found)
    monkeypatch.setenv("PATH", str(programs))
    monkeypatch.setattr(_system, "_GAMES", str(tmp_path / "games"))
    monkeypatch.setattr(_home, "default_folder", lambda: tmp_path / "engine")
    monkeypatch.setattr(_debian.platform, "freedesktop_os_release", dict)
    return programs


@pytest.fixture
def release(machine, monkeypatch):
    with Release() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(_official, "asset_for_this_machine", lambda: server.asset)
        yield server
        server.shutdown()
