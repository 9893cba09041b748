"""Loads each family of history commands."""

from bot.app import Afterboard
from cogs.history import data, imports, leaderboard, link, listing, settings, sharing, trends


async def setup(bot: Afterboard) -> None:
    for family in (link, imports, trends, listing, sharing, leaderboard, data, settings):
        await family.setup(bot)
