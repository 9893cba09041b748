"""The backend that the settings ask for: engines on this machine, or workers behind a queue."""

import asyncio
from collections.abc import Callable

from bot.config import Settings
from bot.engine.backend import Backend
from bot.engine.locate import ensure_engine
from bot.engine.pool import LocalPool


async def open_backend(settings: Settings, say: Callable[[str], None]) -> Backend:
    """May install Stockfish first; `say` is then called from another thread."""
    command = await asyncio.to_thread(ensure_engine, settings, say)
    return LocalPool(command, settings.workers)
