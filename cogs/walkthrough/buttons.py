"""The way into the walk-through, for other replies to carry."""

import discord

from cogs.common.actions import button
from cogs.common.replies import Component


def walkthrough_button(review_id: int) -> Component:
    return button(f"ab:walk:{review_id}", "Walk through", style=discord.ButtonStyle.primary)
