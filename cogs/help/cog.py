"""/help: one private message."""

from discord import app_commands
from discord.ext import commands

from bot.app import Afterboard
from cogs.common import replies
from cogs.common.replies import Interaction, Reply
from cogs.event.help import fide_embed
from cogs.help import pages


class Help(commands.Cog):
    @app_commands.command(description="The commands, the move labels and the formulas")
    async def help(self, interaction: Interaction) -> None:
        preferences = await interaction.client.services.preferences(interaction.guild_id)
        embeds = [
            pages.commands_page(interaction.client),
            pages.labels_page(preferences),
            pages.accuracy_page(preferences),
            fide_embed(),
        ]
        await replies.send(interaction, Reply(embeds=embeds), private=True)


async def setup(bot: Afterboard) -> None:
    await bot.add_cog(Help())
