"""/import: the last games of a linked account, for the member or by their coach."""

from dataclasses import replace

import discord
from discord import app_commands
from discord.ext import commands

from bot.app import Afterboard
from bot.errors import UserError
from bot.history.filters import Filters
from bot.options import Site
from bot.services import imports, sharing, trends
from bot.services.container import Services
from bot.services.trends import TrendRequest
from bot.store import members
from bot.store.jobs import Job, JobGame
from bot.text import plural
from cogs.common import jobs, replies
from cogs.common.actions import action, button
from cogs.common.replies import Component, Interaction, Reply, refusing
from cogs.history.names import shown_name
from cogs.history.trend_reply import trend_reply

_IMPORT = "import"


class Imports(commands.Cog):
    @app_commands.command(name="import", description="Review a linked account's last games")
    @app_commands.describe(
        games=f"How many of the last games; {imports.USUAL_COUNT} unless you say",
        site="Only this site, if both are linked",
        member="For a coach: a member who has opted in with /share",
    )
    @app_commands.choices(
        site=[app_commands.Choice(name=s.display_name, value=s.value) for s in Site]
    )
    @refusing
    async def import_games(
        self,
        interaction: Interaction,
        games: app_commands.Range[int, 1] | None = None,
        site: str | None = None,
        member: discord.Member | None = None,
    ) -> None:
        await _import(interaction, member or interaction.user, games, Site(site) if site else None)


def import_button(count: int) -> Component:
    label = f"Import my last {plural(count, 'game')}"
    return button(import_own.id(), label, style=discord.ButtonStyle.primary)


@action("import")
async def import_own(interaction: Interaction) -> None:
    await _import(interaction, interaction.user, None, None)


async def _import(
    interaction: Interaction,
    member: discord.Member | discord.User,
    wanted: int | None,
    site: Site | None,
) -> None:
    services, member_id = interaction.client.services, member.id
    await replies.think(interaction, private=True)
    count = imports.checked_count(services, wanted)
    linked = await _accounts(interaction, member_id, site)
    services.jobs.check_room(interaction.user.id)
    try:
        fetched = await imports.fetch(services, member_id, linked, count)
    except UserError:
        if member_id == interaction.user.id:
            raise
        # The site's answer names the account, which the opt-in does not disclose.
        raise UserError(
            "The site did not hand over that member's games. Try again in a few minutes, or ask "
            "them to run /import themselves, which shows the reason."
        ) from None
    # The fetch takes seconds, in which the member may have opted out or asked to be forgotten.
    await _accounts(interaction, member_id, site)
    if not fetched.new:
        await replies.send(interaction, Reply(_nothing_new(fetched)), private=True)
        return
    await jobs.submit(
        interaction,
        _IMPORT,
        # The linked name settles each side, so a name linked by mistake can be taken back.
        [JobGame(game) for game in fetched.new],
        title=f"Importing {plural(len(fetched.new), 'game')}",
        private=False,
        ephemeral=True,
        member_id=member_id,
        context={"skipped": _skipped(fetched), "name": shown_name(member)},
    )


async def _accounts(interaction: Interaction, member_id: int, site: Site | None) -> dict[Site, str]:
    """The accounts to import from, if the asker may, and nobody is importing them already."""
    services, is_own = interaction.client.services, member_id == interaction.user.id
    if not is_own:
        await sharing.require_coach(
            services.db,
            member_id,
            interaction.guild_id,
            asker_id=interaction.user.id,
            is_manager=interaction.permissions.manage_guild,
        )
    linked = imports.accounts(await members.linked_names(services.db, member_id), site)
    if not linked:
        where = site.display_name if site else "Lichess or Chess.com"
        who, verb = ("You have", "Add") if is_own else ("That member has", "They can add")
        raise UserError(f"{who} no {where} account linked. {verb} one with /link.")
    running = (job.request for job in services.jobs.active)
    if any(request.kind == _IMPORT and request.member_id == member_id for request in running):
        raise UserError("An import into that history is running already. Wait until it is done.")
    return linked


def _skipped(fetched: imports.Fetched) -> str:
    reasons = ((fetched.known, "reviewed before"), (fetched.unreadable, "that could not be read"))
    said = " and ".join(f"{count} {reason}" for count, reason in reasons if count)
    return said and f" Skipped {said}."


def _nothing_new(fetched: imports.Fetched) -> str:
    if skipped := _skipped(fetched):
        return f"No new games.{skipped} For older ones, give `/import` a greater `games`."
    return "There is no finished game of standard chess or Chess960 to import."


async def _present(services: Services, job: Job) -> Reply:
    request = job.request
    asked = TrendRequest(
        request.member_id, request.requester_id, request.destination.guild_id, Filters()
    )
    reply = await trend_reply(await trends.report(services, asked), request.context["name"])
    done = f"Imported {plural(len(job.games), 'game')}.{request.context['skipped']}"
    return replace(reply, content=f"{done} `/history` opens each one." if asked.is_own else done)


async def setup(bot: Afterboard) -> None:
    await bot.add_cog(Imports())
    bot.actions.add(import_own)
    bot.delivery.present(_IMPORT, _present)
