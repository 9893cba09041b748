"""Work that runs by the clock: the health beat, resuming jobs, and pruning."""

import asyncio
import logging

from discord.ext import commands, tasks

from bot import health
from bot.app import Afterboard

_log = logging.getLogger(__name__)

_TICK_SECONDS = 5
_BEAT_TICKS = int(health.BEAT_SECONDS) // _TICK_SECONDS
_RESUME_TICKS = 300 // _TICK_SECONDS
_TIDY_TICKS = 3600 // _TICK_SECONDS


class Upkeep(commands.Cog):
    def __init__(self, bot: Afterboard) -> None:
        self._bot = bot

    async def cog_load(self) -> None:
        self._tick.start()

    async def cog_unload(self) -> None:
        self._tick.cancel()

    @tasks.loop(seconds=_TICK_SECONDS)
    async def _tick(self) -> None:
        # Tick 0 falls within start-up, which engine work must not hold back.
        tick, services = self._tick.current_loop, self._bot.services
        try:
            if tick % _BEAT_TICKS == 1 and self._is_connected():
                await asyncio.to_thread(health.beat, services.settings)
            if tick % _RESUME_TICKS == 1 and (resumed := await services.jobs.resume()):
                _log.info("Resumed %d stored jobs", resumed)
            if tick % _TIDY_TICKS == 1:
                await services.tidy()
        except Exception:
            # An exception would end the loop for good.
            _log.exception("Upkeep failed, and will be tried again")

    def _is_connected(self) -> bool:
        shards = self._bot.shards.values()
        return self._bot.is_ready() and not any(shard.is_closed() for shard in shards)


async def setup(bot: Afterboard) -> None:
    await bot.add_cog(Upkeep(bot))
