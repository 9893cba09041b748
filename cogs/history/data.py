"""/export and /forget: a member's data is theirs."""

from collections.abc import Sequence

import discord
from discord import app_commands
from discord.ext import commands

from bot.app import Afterboard
from bot.errors import UserError
from bot.services import forgetting
from bot.services.export import ExportFile, export
from bot.store import events, history
from bot.text import plural
from cogs.common import replies
from cogs.common.actions import action, button
from cogs.common.markup import COLOR
from cogs.common.replies import Interaction, Reply, Upload, refusing

# Under Discord's 10 MiB for a file, with room for the rest of the request. Boosts raise that
# limit, but not the one on a whole request.
_MESSAGE_BYTES = 10_000_000
_MESSAGE_FILES = 10
# Annotating so many games takes long enough to say so.
_MANY_GAMES = 200


class Data(commands.Cog):
    def __init__(self) -> None:
        self._exporting: set[int] = set()

    @app_commands.command(description="Download all your data, as CSV and annotated PGN")
    @refusing
    async def export(self, interaction: Interaction) -> None:
        if interaction.user.id in self._exporting:
            raise UserError("Your export is being prepared already.")
        self._exporting.add(interaction.user.id)
        try:
            await _send_export(interaction)
        finally:
            self._exporting.remove(interaction.user.id)

    @app_commands.command(description="Delete everything that the bot holds on you")
    @refusing
    async def forget(self, interaction: Interaction) -> None:
        await replies.think(interaction, private=True)
        db, user_id = interaction.client.services.db, interaction.user.id
        reviews = plural(await history.count(db, user_id), "review")
        saved = plural(await events.count_saved(db, user_id), "saved event")
        text = (
            f"This deletes your {reviews}, {saved}, linked names, practice and opt-ins, on every "
            "server, and cancels your requests. **It cannot be undone**; `/export` gives you a "
            "copy first.\n\nMessages that the bot has posted stay in Discord, and a game that "
            "another member has reviewed stays in their history."
        )
        embed = discord.Embed(title="Delete all your data?", description=text, color=COLOR)
        answers = [
            button(confirm.id(user_id), "Delete everything", style=discord.ButtonStyle.danger),
            button(keep.id(), "Keep my data"),
        ]
        await replies.send(interaction, Reply(embeds=[embed], rows=[answers]), private=True)


async def _send_export(interaction: Interaction) -> None:
    await replies.think(interaction, private=True)
    services, user_id = interaction.client.services, interaction.user.id
    if (count := await history.count(services.db, user_id)) >= _MANY_GAMES:
        note = f"Annotating {plural(count, 'game')}. The files follow here within minutes."
        await replies.send(interaction, Reply(note), private=True)
    max_bytes = min(_MESSAGE_BYTES, interaction.filesize_limit)
    preferences = await services.preferences(interaction.guild_id)
    messages = _messages(await export(services.db, user_id, preferences, max_bytes), max_bytes)
    if not messages:
        await replies.send(interaction, Reply("There is nothing of yours to export."), private=True)
    for number, files in enumerate(messages, 1):
        text = "Your data" + (f", part {number} of {len(messages)}." if len(messages) > 1 else ".")
        uploads = [Upload(file.name, file.data) for file in files]
        await replies.send(interaction, Reply(text, uploads=uploads), private=True)


def _messages(files: Sequence[ExportFile], max_bytes: int) -> list[list[ExportFile]]:
    messages: list[list[ExportFile]] = []
    room = 0
    for file in files:
        if len(file.data) > room or len(messages[-1]) == _MESSAGE_FILES:
            messages.append([])
            room = max_bytes
        messages[-1].append(file)
        room -= len(file.data)
    return messages


@action("forget")
async def confirm(interaction: Interaction, user_id: int) -> None:
    if user_id != interaction.user.id:
        raise UserError("That question was put to somebody else.")
    await interaction.response.defer()
    await forgetting.forget(interaction.client.services, user_id)
    await replies.update(interaction, Reply("Your data has been deleted."))


@action("forget-not")
async def keep(interaction: Interaction) -> None:
    await replies.update(interaction, Reply("Nothing was deleted."))


async def setup(bot: Afterboard) -> None:
    await bot.add_cog(Data())
    bot.actions.add(confirm, keep)
