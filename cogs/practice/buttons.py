"""The ways into practice, for other replies to carry."""

import discord

from bot.review.model import Phase
from cogs.common.actions import button
from cogs.common.replies import Component


def retry_button(review_id: int) -> Component:
    return button(f"ab:retry:{review_id}", "Retry my mistakes")


def practice_button(
    label: str, *, kind: str | None = None, phase: Phase | None = None
) -> Component:
    """Practice over the clicker's own games, narrowed to an explanation's kind or a phase."""
    custom_id = f"ab:practice:{kind or ''}:{phase or ''}"
    return button(custom_id, label, style=discord.ButtonStyle.primary)
