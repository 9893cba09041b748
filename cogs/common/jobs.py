"""Turning an interaction into a job, and what a member sees while it runs."""

from collections.abc import Sequence
from typing import Any

import discord

from bot import logs
from bot.options import Effort
from bot.services.analyses import Standing
from bot.store.jobs import SINGLE_REVIEW, Destination, Job, JobGame, Request
from bot.text import plural
from cogs.common import replies
from cogs.common.actions import action, button
from cogs.common.markup import QUIET_COLOR, escape, literal
from cogs.common.replies import Interaction, Reply

_BAR_CELLS = 12


async def submit(
    interaction: Interaction,
    kind: str,
    games: Sequence[JobGame],
    *,
    title: str,
    private: bool,
    ephemeral: bool | None = None,
    effort: Effort | None = None,
    member_id: int | None = None,
    context: dict[str, Any] | None = None,
) -> None:
    """Queues the games. The interaction's reply shows the progress and becomes the result.

    `private` keeps the reviews from coaches and leaderboards. `ephemeral`, the same unless
    given, hides the reply, and must agree with any earlier `think` or `promptly`.
    """
    services = interaction.client.services
    ephemeral = private if ephemeral is None else ephemeral
    services.jobs.check_room(interaction.user.id)
    await replies.think(interaction, private=ephemeral)
    preferences = await services.preferences(interaction.guild_id)
    message = await interaction.original_response()
    request = Request(
        kind=kind,
        member_id=member_id or interaction.user.id,
        requester_id=interaction.user.id,
        effort=preferences.effort_for(effort),
        method=preferences.method,
        scheme=preferences.scheme,
        private=private,
        destination=Destination(
            guild_id=interaction.guild_id,
            channel_id=interaction.channel_id or message.channel.id,
            message_id=message.id,
            ephemeral=ephemeral,
            application_id=interaction.application_id,
            token=interaction.token,
        ),
        reference=logs.reference.get(),
        context={**(context or {}), "title": title},
    )
    await services.jobs.submit(request, games)


@action("cancel")
async def cancel(interaction: Interaction, job_id: int) -> None:
    await interaction.response.defer()
    interaction.client.services.jobs.cancel(job_id, interaction.user.id)


def progress_reply(job: Job, standing: Standing) -> Reply:
    done = sum(item.review_id is not None for item in job.games)
    fraction = (done + standing.fraction) / len(job.games)
    filled = int(fraction * _BAR_CELLS)
    lines = [f"{'▰' * filled}{'▱' * (_BAR_CELLS - filled)} {fraction:.0%}", _status(standing)]
    if job.request.kind != SINGLE_REVIEW:
        lines.append(f"Game {done + 1} of {len(job.games)}. Single reviews go first.")
    embed = discord.Embed(title=_title(job), description="\n".join(lines), color=QUIET_COLOR)
    return Reply(embeds=[embed], rows=[[button(cancel.id(job.id), "Cancel")]])


def ended_early_reply(job: Job, reason: str) -> Reply:
    text = escape(reason)
    if done := sum(item.review_id is not None for item in job.games):
        text += f"\nReviewed so far, and kept in `/history`: {done} of {len(job.games)} games."
    return Reply(embeds=[discord.Embed(title=_title(job), description=text, color=QUIET_COLOR)])


def _title(job: Job) -> str:
    return literal(job.request.context["title"], 100)


def _status(standing: Standing) -> str:
    if standing.note:
        return escape(standing.note)
    if not standing.place:
        return "Analysing…"
    return f"Place {standing.place} in the queue; ready in {wait_text(standing.wait_seconds)}."


def wait_text(seconds: float) -> str:
    """Coarse, since it is a guess, and since each change costs an edit."""
    if seconds < 55:
        return f"about {max(10, round(seconds / 10) * 10)} seconds"
    return f"about {plural(round(seconds / 60), 'minute')}"
