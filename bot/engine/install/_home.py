"""The folder that holds our own Stockfish, and the record of where it came from."""

import os
import shutil
from enum import StrEnum
from pathlib import Path

import platformdirs

_PROGRAM = "stockfish.exe" if os.name == "nt" else "stockfish"
_RECORD = "origin.txt"
LICENCE = "Copying.txt"


class Origin(StrEnum):
    """From the slowest to the fastest."""

    PLAIN_BUILD = "Debian's source, built for this CPU"
    PROFILE_BUILD = "Debian's source, built for this CPU with a profile"
    # Names the version, so that a later pin replaces this one.
    OFFICIAL = "the official Stockfish 19"


class InstallError(Exception):
    """One way of getting Stockfish failed; the next may work. The text is a clause."""


def default_folder() -> Path:
    return platformdirs.user_cache_path("afterboard", appauthor=False) / "engine"


def installed_engine(folder: Path | None = None) -> Path | None:
    program = (folder or default_folder()) / _PROGRAM
    return program if os.access(program, os.X_OK) else None


def installed_origin(folder: Path) -> Origin | None:
    try:
        return Origin((folder / _RECORD).read_text(encoding="utf-8").strip())
    except (OSError, ValueError):
        return None


def place(program: Path, licence: Path, origin: Origin, folder: Path) -> Path:
    """Moves a finished program in with one rename, so that nobody ever finds half of one."""
    with program.open("rb+") as file:
        os.fsync(file.fileno())
    shutil.copyfile(licence, folder / LICENCE)
    target = program.replace(folder / _PROGRAM)
    (folder / _RECORD).write_text(f"{origin}\n", encoding="utf-8")
    return target
