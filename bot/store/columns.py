"""How values that SQLite has no type for are written."""

import json
import zlib
from typing import Any

import chess


def to_json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def pack(value: Any) -> bytes:
    return zlib.compress(to_json(value).encode())


def unpack(blob: bytes) -> Any:
    return json.loads(zlib.decompress(blob))


def from_side(side: chess.Color | None) -> str | None:
    return None if side is None else chess.COLOR_NAMES[side]


def to_side(name: str | None) -> chess.Color | None:
    return None if name is None else name == "white"
