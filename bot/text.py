"""Small helpers for text that people wrote or will read."""

import unicodedata


def shorten(text: str, limit: int) -> str:
    """One line of at most `limit` characters, with no control or direction characters."""
    visible = (c for c in " ".join(text.split()) if unicodedata.category(c)[0] != "C")
    line = "".join(visible)
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
