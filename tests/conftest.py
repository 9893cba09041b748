import os
import shlex
import shutil

import pytest

# Read before any test changes the environment.
_CONFIGURED_ENGINE = os.environ.get("AFTERBOARD_ENGINE")


@pytest.fixture(autouse=True)
def isolated_settings(monkeypatch, tmp_path):
    """No test sees the developer's own settings, token or database."""
    for name in list(os.environ):
        if name.startswith("AFTERBOARD_") or name == "DISCORD_TOKEN":
            monkeypatch.delenv(name)
    monkeypatch.setenv("AFTERBOARD_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def stockfish():
    """Real Stockfish's command line, as a list."""
    return shlex.split(_CONFIGURED_ENGINE or shutil.which("stockfish"))
