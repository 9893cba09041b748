"""/review, /paste and the message menu."""

from collections.abc import Sequence
from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.app import Afterboard
from bot.errors import UserError
from bot.games import tags
from bot.games.links import game_url
from bot.games.reader import GameEntry
from bot.options import Effort
from bot.render import wording
from bot.store import members
from bot.store.jobs import SINGLE_REVIEW
from bot.text import shorten
from cogs.common.replies import Interaction, Reply, refusing, think
from cogs.review import inputs, intake, reply
from cogs.review.batch import BATCH, present_batch
from cogs.review.intake import Wish

# Discord gives an autocomplete three seconds.
_SUGGESTION_SECONDS = 2.0
_LONGEST_OPTION = 6000

_Side = Literal["white", "black"]
_Effort = Literal["quick", "standard", "deep"]
_SHARED_OPTIONS = {
    "side": "The side that you played, so that the game counts in your trends",
    "private": "Show the review to you alone",
    "effort": "How long the engine thinks",
}


class Reviews(commands.Cog):
    @app_commands.command(description="Review a chess game: accuracy, key moves and a Win% chart")
    @app_commands.describe(
        link="A Lichess or Chess.com game, or a Lichess study chapter",
        file="A PGN file, with one game or many",
        moves="The moves or a PGN, typed or pasted",
        game="Which game of several, from 1",
        player="For a Chess.com link: either player's username",
        **_SHARED_OPTIONS,
    )
    @refusing
    async def review(
        self,
        interaction: Interaction,
        link: str | None = None,
        file: discord.Attachment | None = None,
        moves: str | None = None,
        side: _Side | None = None,
        private: bool = False,
        effort: _Effort | None = None,
        game: app_commands.Range[int, 1] | None = None,
        player: str | None = None,
    ) -> None:
        wish = Wish(side=side, private=private, effort=effort and Effort(effort), game=game)
        if sum(given is not None for given in (link, file, moves)) > 1:
            raise UserError("Give one of link, file and moves, not several.")
        if moves and len(moves) >= _LONGEST_OPTION:
            raise UserError("That text is as long as Discord allows, so it may be cut. Use file.")

        async def source() -> Sequence[GameEntry] | Reply:
            if file:
                return await inputs.from_file(interaction, file)
            if text := link or moves:
                return await inputs.from_text(interaction, wish, text, player)
            return await _last_game(interaction, wish)

        await intake.review_from(interaction, wish, source)

    @review.autocomplete("link")
    async def _suggest(
        self, interaction: Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        services = interaction.client.services
        names = await members.linked_names(services.db, interaction.user.id)
        if "/" in typed or not (names.lichess or names.chesscom):
            return []
        choices = [
            app_commands.Choice(name=_suggestion(entry.headers), value=url)
            for entry in await services.recent.suggestions(names, _SUGGESTION_SECONDS)
            if (url := game_url(entry.headers))
        ]
        return [choice for choice in choices if typed.casefold() in choice.name.casefold()]

    @app_commands.command(description="Open a form for a long PGN or a file, and review it")
    @app_commands.describe(**_SHARED_OPTIONS)
    async def paste(
        self,
        interaction: Interaction,
        side: _Side | None = None,
        private: bool = False,
        effort: _Effort | None = None,
    ) -> None:
        wish = Wish(side=side, private=private, effort=effort and Effort(effort))
        await interaction.response.send_modal(inputs.PasteForm(wish))


async def _last_game(interaction: Interaction, wish: Wish) -> Sequence[GameEntry] | Reply:
    services = interaction.client.services
    names = await members.linked_names(services.db, interaction.user.id)
    if not (names.lichess or names.chesscom):
        return inputs.how_to_review(wish)
    await think(interaction, private=wish.private)
    return [await services.recent.last(names)]


def _suggestion(headers: tags.Headers) -> str:
    facts = (
        wording.pairing(headers, 25),
        tags.result(headers),
        tags.time_control(headers),
        tags.date_text(headers),
    )
    return shorten(" · ".join(str(fact) for fact in facts if fact), 100)


@refusing
async def _review_message(interaction: Interaction, message: discord.Message) -> None:
    wish = Wish(private=message.flags.ephemeral)
    await intake.review_from(
        interaction, wish, lambda: inputs.from_message(interaction, wish, message)
    )


async def setup(bot: Afterboard) -> None:
    await bot.add_cog(Reviews())
    bot.tree.add_command(
        app_commands.ContextMenu(name="Review this game", callback=_review_message)
    )
    bot.actions.add(*reply.ACTIONS, *intake.ACTIONS, inputs.open_paste_form)
    bot.delivery.present(SINGLE_REVIEW, reply.present_review)
    bot.delivery.present(BATCH, present_batch)
