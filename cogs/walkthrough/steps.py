"""Stepping through a review. Each button's id holds the review, the ply and the side in front."""

from typing import TYPE_CHECKING

import chess
import discord

from bot.history.whose import side_played
from bot.render.board_scene import step_scene
from bot.services.reviews import OpenReview
from bot.store import members
from cogs.common import replies
from cogs.common.actions import action, button, chosen, menu, stored_integer
from cogs.common.replies import Component, Interaction, Reply
from cogs.common.reviews import open_review
from cogs.walkthrough.board import board_reply, lichess_button
from cogs.walkthrough.words import key_moments, step_embed

if TYPE_CHECKING:
    from bot.app import Afterboard


async def step_reply(opened: OpenReview, ply: int, orientation: chess.Color) -> Reply:
    review, last = opened.review, len(opened.review.moves)
    ply = max(0, min(ply, last))
    next_error = next((move.ply for move in review.moves[ply:] if move.label.is_error), ply)

    def go(label: str, target: int, style: discord.ButtonStyle) -> Component:
        custom_id = step.id(opened.id, target, orientation)
        return button(custom_id, label, style=style, disabled=target == ply)

    grey, blue = discord.ButtonStyle.secondary, discord.ButtonStyle.primary
    scene = step_scene(review, ply, orientation)
    placeholder, options = key_moments(review, ply)
    rows = [
        [
            go("First", 0, grey),
            go("Back", max(ply - 1, 0), blue),
            go("Next", min(ply + 1, last), blue),
            go("Last", last, grey),
        ],
        [
            go("Next error", next_error, grey),
            button(step.id(opened.id, ply, not orientation), "Flip"),
            lichess_button(scene),
        ],
        [menu(jump.id(opened.id, orientation), placeholder, options)] if options else [],
    ]
    return await board_reply(step_embed(review, ply), scene, rows)


@action("walk")
async def begin(interaction: Interaction, review_id: int) -> None:
    await replies.think(interaction, private=True)
    opened = await open_review(interaction, review_id)
    reply = await step_reply(opened, 0, await _own_side(interaction, opened))
    await replies.send(interaction, reply, private=True)


async def _own_side(interaction: Interaction, opened: OpenReview) -> chess.Color:
    """The opponent, if they have linked their name, sees the game from their side too."""
    side = opened.stored.side
    if interaction.user.id != opened.stored.user_id:
        names = await members.linked_names(interaction.client.services.db, interaction.user.id)
        if (linked := side_played(opened.review.game.headers, names)) is not None:
            side = linked
    return chess.WHITE if side is None else side


@action("walk-to")
async def step(interaction: Interaction, review_id: int, ply: int, orientation: int) -> None:
    await interaction.response.defer()
    opened = await open_review(interaction, review_id)
    await replies.update(interaction, await step_reply(opened, ply, bool(orientation)))


@action("walk-jump")
async def jump(interaction: Interaction, review_id: int, orientation: int) -> None:
    await interaction.response.defer()
    opened = await open_review(interaction, review_id)
    ply = stored_integer(chosen(interaction))
    await replies.update(interaction, await step_reply(opened, ply, bool(orientation)))


async def setup(bot: "Afterboard") -> None:
    bot.actions.add(begin, step, jump)
