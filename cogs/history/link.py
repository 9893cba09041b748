"""/link: the names under which a member plays."""

from dataclasses import asdict

import discord
from discord import app_commands
from discord.ext import commands

from bot.app import Afterboard
from bot.errors import UserError
from bot.history.whose import LinkedNames
from bot.services import imports, linking
from bot.store import history_sides, members
from bot.text import plural
from cogs.common import replies
from cogs.common.actions import action, button
from cogs.common.markup import COLOR, literal
from cogs.common.replies import Interaction, Reply, refusing
from cogs.history.imports import import_button

_TITLES = {"lichess": "Lichess", "chesscom": "Chess.com", "scoresheet": "Scoresheet"}
_FOOTER = (
    "Names are taken on your word and prove nothing. The bot reads only public games, and never "
    "asks for a password or token."
)


class Link(commands.Cog):
    @app_commands.command(description="Set, see or unlink the names that you play under")
    @app_commands.describe(
        lichess="Your Lichess user name",
        chesscom="Your Chess.com user name",
        name="Your name as it stands on over-the-board scoresheets",
    )
    @refusing
    async def link(
        self,
        interaction: Interaction,
        lichess: str | None = None,
        chesscom: str | None = None,
        name: str | None = None,
    ) -> None:
        await replies.think(interaction, private=True)
        db = interaction.client.services.db
        linked = await linking.link(db, interaction.user.id, lichess, chesscom, name)
        news = f"Earlier reviews that now count for you: {linked.settled:,}."
        reply = await _reply(interaction, linked.names, news if linked.settled else "")
        await replies.send(interaction, reply, private=True)


async def _reply(interaction: Interaction, names: LinkedNames, news: str = "") -> Reply:
    services, held = interaction.client.services, asdict(names)
    lines = [
        f"{title}: **{literal(held[field], 80)}**" if held[field] else f"{title}: not linked"
        for field, title in _TITLES.items()
    ]
    paragraphs = ["\n".join(lines), news]
    actions = []
    if names.lichess or names.chesscom:
        paragraphs.append("`/review` with nothing else reviews your last game.")
        actions.append(import_button(imports.checked_count(services, None)))
    elif not names.scoresheet:
        paragraphs.append("Give `/link` a name, and games under it count in your `/trends`.")
    if strays := await history_sides.count_strays(services.db, interaction.user.id, names):
        games = plural(strays, "game")
        paragraphs.append(f"Your trends still include {games} under names that were unlinked.")
        actions.append(button(release_strays.id(), f"Stop counting {games}"))
    embed = discord.Embed(
        title="Your names", description="\n\n".join(filter(None, paragraphs)), color=COLOR
    )
    unlinks = [button(unlink.id(f), f"Unlink {title}") for f, title in _TITLES.items() if held[f]]
    return Reply(embeds=[embed.set_footer(text=_FOOTER)], rows=[actions, unlinks])


@action("unlink")
async def unlink(interaction: Interaction, field: str) -> None:
    if field not in _TITLES:
        raise UserError("There is no such name to unlink. Send /link again.")
    await interaction.response.defer()
    names = await linking.unlink(interaction.client.services.db, interaction.user.id, field)
    await replies.update(interaction, await _reply(interaction, names))


@action("link-strays")
async def release_strays(interaction: Interaction) -> None:
    await interaction.response.defer()
    db = interaction.client.services.db
    released = await linking.release_strays(db, interaction.user.id)
    news = f"Out of your trends, but still in `/history`: {plural(released, 'game')}."
    names = await members.linked_names(db, interaction.user.id)
    await replies.update(interaction, await _reply(interaction, names, news))


async def setup(bot: Afterboard) -> None:
    await bot.add_cog(Link())
    bot.actions.add(unlink, release_strays)
