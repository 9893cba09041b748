"""The places that a game's text can come from: an option, a modal, files, or a message."""

import re
from collections.abc import Sequence
from typing import Any

import discord

from bot.errors import UserError
from bot.games.limits import MAX_BYTES
from bot.games.links import find_link, looks_like_link
from bot.games.reader import GameEntry
from bot.options import Effort
from cogs.common.actions import action, button
from cogs.common.attachments import download
from cogs.common.markup import COLOR
from cogs.common.replies import Component, Form, Interaction, Reply
from cogs.review.intake import Wish, from_link, review_from

_GAME_FILES = (".pgn", ".txt")
_TAG = re.compile(r"\[\w{2,30} +[\"“„]")
_MODAL_CHARACTERS = 4000
_UNSET = "-"


async def from_text(
    interaction: Interaction, wish: Wish, text: str, player: str | None = None
) -> Sequence[GameEntry] | Reply:
    """People put links where moves go, and moves where links go."""
    if looks_like_link(text):
        return await from_link(interaction, wish, text, player)
    return await interaction.client.services.sources.from_data(text)


async def from_file(interaction: Interaction, file: discord.Attachment) -> Sequence[GameEntry]:
    return await interaction.client.services.sources.from_data(await download(file, MAX_BYTES))


async def from_message(
    interaction: Interaction, wish: Wish, message: discord.Message
) -> Sequence[GameEntry] | Reply:
    parts: list[discord.Message | discord.MessageSnapshot] = [message, *message.message_snapshots]
    files = [f for p in parts for f in p.attachments if f.filename.lower().endswith(_GAME_FILES)]
    if files:
        return await _from_files(interaction, files)
    text = "\n".join(part.content for part in parts).strip()
    embedded = " ".join(embed.url or "" for part in parts for embed in part.embeds)
    # A PGN's own Site tag is a link, but the PGN may be of a game that the site no longer has.
    if not _TAG.search(text) and (link := find_link(f"{text} {embedded}")):
        return await from_link(interaction, wish, link, None)
    if not text:
        raise UserError("That message has no game link, no moves, and no .pgn or .txt file.")
    return await from_text(interaction, wish, text)


async def _from_files(
    interaction: Interaction, files: Sequence[discord.Attachment]
) -> Sequence[GameEntry]:
    if len(files) > 1 and sum(file.size for file in files) > MAX_BYTES:
        raise UserError("Those files are too large together. Give them to /review one at a time.")
    return [entry for file in files for entry in await from_file(interaction, file)]


class PasteForm(Form):
    def __init__(self, wish: Wish) -> None:
        super().__init__("Review a game")
        self._wish = wish
        self._text: discord.ui.TextInput[Any] = discord.ui.TextInput(
            custom_id="moves",
            style=discord.TextStyle.paragraph,
            placeholder="1. e4 e5 2. Nf3 Nc6 …",
            required=False,
            max_length=_MODAL_CHARACTERS,
        )
        self._file: discord.ui.FileUpload[Any] = discord.ui.FileUpload(
            custom_id="file", required=False, max_values=1
        )
        self.add_item(discord.ui.Label(text="Moves, a PGN or a link", component=self._text))
        self.add_item(discord.ui.Label(text="Or a PGN file", component=self._file))

    async def submitted(self, interaction: Interaction) -> None:
        wish, text, files = self._wish, self._text.value, self._file.values
        if bool(text.strip()) == bool(files):
            raise UserError("Give either the text or a file: one of the two.")
        if len(text) >= _MODAL_CHARACTERS:
            raise UserError(
                f"Discord cuts pasted text at {_MODAL_CHARACTERS:,} characters, and yours reached "
                "that, so its end may be missing. Attach it as a file instead."
            )
        await review_from(
            interaction,
            wish,
            lambda: (
                from_file(interaction, files[0]) if files else from_text(interaction, wish, text)
            ),
        )


@action("paste")
async def open_paste_form(interaction: Interaction, side: str, private: int, effort: str) -> None:
    wish = Wish(
        side=None if side == _UNSET else side,
        private=bool(private),
        effort=None if effort == _UNSET else Effort(effort),
    )
    await interaction.response.send_modal(PasteForm(wish))


def paste_button(wish: Wish) -> Component:
    return button(
        open_paste_form.id(wish.side or _UNSET, wish.private, wish.effort or _UNSET),
        "Paste a game or attach a file",
        style=discord.ButtonStyle.primary,
    )


def how_to_review(wish: Wish) -> Reply:
    embed = discord.Embed(
        title="Give me a game to review",
        description=(
            "**`link`** a Lichess or Chess.com game, or a Lichess study chapter\n"
            "**`file`** a PGN file, with one game or many\n"
            "**`moves`** the moves, typed or pasted, such as `1. e4 e5 2. Nf3`\n\n"
            "Or hold down any message that has a game in it, and choose "
            "**Apps › Review this game**.\n\n"
            "Once you `/link` your account, `/review` alone reviews your last game."
        ),
        color=COLOR,
    )
    return Reply(embeds=[embed], rows=[[paste_button(wish)]])
