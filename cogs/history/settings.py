"""/settings: what those who manage a server may choose for it."""

from dataclasses import replace
from typing import Any, Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.app import Afterboard
from bot.config import Settings
from bot.errors import UserError
from bot.options import AccuracyMethod, Effort, LabelScheme
from bot.services.preferences import Preferences
from bot.store import servers
from bot.store.servers import ServerChoices
from cogs.common import replies
from cogs.common.markup import COLOR
from cogs.common.replies import Interaction, Reply, refusing

_DEFAULT = "default"
_FOOTER = (
    "Give /settings an option to change it, or “default” to follow the bot's host again. Trends "
    "and the leaderboard change at once, for old games too; posted reviews stay as they are."
)


class ServerSettings(commands.Cog):
    @app_commands.command(description="For server managers: labels, accuracy, effort and more")
    @app_commands.describe(
        labels="detailed has Brilliant and Only move; classic has Lichess's thresholds",
        accuracy="How a game's accuracy is worked out; /help explains the one in use",
        max_effort="The longest that members may have the engine think",
        unfinished="Whether games with no result are reviewed",
    )
    @app_commands.guild_only()
    @app_commands.default_permissions(manage_guild=True)
    @refusing
    async def settings(
        self,
        interaction: Interaction,
        labels: Literal["detailed", "classic", "default"] | None = None,
        accuracy: Literal["weighted", "mean", "lichess", "default"] | None = None,
        max_effort: Literal["quick", "standard", "deep", "default"] | None = None,
        unfinished: Literal["review", "refuse", "default"] | None = None,
    ) -> None:
        # A server can open any command to anybody, so Discord's own check is not enough.
        if interaction.guild_id is None or not interaction.permissions.manage_guild:
            raise UserError("/settings is for members with a server's Manage Server permission.")
        given: dict[str, tuple[str | None, Any]] = {
            "labels": (labels, LabelScheme),
            "accuracy": (accuracy, AccuracyMethod),
            "max_effort": (max_effort, Effort),
            "refuse_unfinished": (unfinished, "refuse".__eq__),
        }
        changes = {
            name: None if word == _DEFAULT else read(word)
            for name, (word, read) in given.items()
            if word
        }
        services = interaction.client.services
        _refuse_looser(ServerChoices(**changes), services.settings)
        await replies.think(interaction, private=True)
        async with services.db.transaction() as transaction:
            choices = replace(await servers.load(transaction, interaction.guild_id), **changes)
            await servers.save(transaction, interaction.guild_id, choices)
        embed = _embed(choices, await services.preferences(interaction.guild_id))
        await replies.send(interaction, Reply("Saved." if changes else None, [embed]), private=True)


def _refuse_looser(wanted: ServerChoices, settings: Settings) -> None:
    if wanted.max_effort and wanted.max_effort.rank > settings.max_effort.rank:
        limit = f"allows no effort above {settings.max_effort}"
    elif wanted.refuse_unfinished is False and settings.refuse_unfinished:
        limit = "refuses unfinished games"
    else:
        return
    raise UserError(
        f"The bot's host {limit}, and a server can only be stricter. Nothing was changed."
    )


def _embed(choices: ServerChoices, preferences: Preferences) -> discord.Embed:
    unfinished = "refused" if preferences.refuse_unfinished else "reviewed"
    rows = (
        ("Labels", preferences.scheme, choices.labels),
        ("Accuracy", preferences.method, choices.accuracy),
        ("Highest effort", preferences.max_effort, choices.max_effort),
        ("Unfinished games", unfinished, choices.refuse_unfinished),
    )
    lines = [
        f"{name}: **{value}**" + (" (default)" if choice is None else "")
        for name, value, choice in rows
    ]
    embed = discord.Embed(title="This server's settings", description="\n".join(lines), color=COLOR)
    return embed.set_footer(text=_FOOTER)


async def setup(bot: Afterboard) -> None:
    await bot.add_cog(ServerSettings())
