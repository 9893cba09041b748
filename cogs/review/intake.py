"""From whatever a member brought to a job, asking only for what is missing."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import discord
from pydantic import BaseModel

from bot.errors import UserError
from bot.games.links import parse_link
from bot.games.reader import BadMoveError, GameEntry, read_games
from bot.options import Effort
from bot.render import wording
from bot.services.sources import PlayerNeededError
from bot.store import drafts, members
from bot.store.columns import to_side
from bot.store.jobs import SINGLE_REVIEW, JobGame
from bot.text import plural
from cogs.common import jobs, replies
from cogs.common.actions import action, button, chosen, menu, pager, stored_integer
from cogs.common.markup import MENU_LIMIT
from cogs.common.replies import Form, Interaction, Reply
from cogs.review.batch import BATCH, game_option


class Wish(BaseModel):
    """The options of /review, which travel with the input through menus and modals."""

    side: str | None = None
    private: bool = False
    effort: Effort | None = None
    game: int | None = None


@dataclass(frozen=True, slots=True)
class _Order:
    kind: str
    title: str
    games: Sequence[JobGame]
    context: dict[str, Any] = field(default_factory=dict)


# Gives the games, or a question that must be answered first.
Source = Callable[[], Awaitable[Sequence[GameEntry] | Reply]]


async def review_from(interaction: Interaction, wish: Wish, source: Source) -> None:
    async def prepare() -> _Order | Reply:
        found = await source()
        return found if isinstance(found, Reply) else await _choose(interaction, wish, found)

    await _carry_out(interaction, wish, prepare)


async def from_link(
    interaction: Interaction, wish: Wish, link: str, player: str | None
) -> Sequence[GameEntry] | Reply:
    services = interaction.client.services
    name = player or (await members.linked_names(services.db, interaction.user.id)).chesscom
    # What the link alone shows is refused first; the site may then be slow.
    parse_link(link)
    await replies.think(interaction, private=wish.private)
    try:
        return await services.sources.from_link(link, players=[name] if name else [])
    except PlayerNeededError as error:
        draft_id = await _keep(interaction, wish, link=link)
        ask = button(ask_player.id(draft_id), "Give a name", style=discord.ButtonStyle.primary)
        return Reply(replies.refusal(error), rows=[[ask]])


async def _carry_out(
    interaction: Interaction, wish: Wish, prepare: Callable[[], Awaitable[_Order | Reply]]
) -> None:
    services = interaction.client.services

    async def checked() -> _Order | Reply:
        services.jobs.check_room(interaction.user.id)
        (await services.preferences(interaction.guild_id)).effort_for(wish.effort)
        return await prepare()

    order = await replies.promptly(interaction, checked(), private=wish.private)
    if isinstance(order, Reply):
        await replies.send(interaction, order, private=True)
        return
    await jobs.submit(
        interaction,
        order.kind,
        order.games,
        title=order.title,
        private=wish.private,
        effort=wish.effort,
        context=order.context,
    )


async def _choose(
    interaction: Interaction, wish: Wish, entries: Sequence[GameEntry]
) -> _Order | Reply:
    if wish.game is None and len(entries) > 1:
        listed = await asyncio.to_thread(
            lambda: [_listing(*pair) for pair in enumerate(entries, 1)]
        )
        return _picker(interaction, await _keep(interaction, wish, games=listed), listed, 0)
    if (wish.game or 1) > len(entries):
        raise UserError(f"There is no game {wish.game}: that holds {plural(len(entries), 'game')}.")
    return await _one_game(interaction, wish, entries[(wish.game or 1) - 1])


async def _one_game(
    interaction: Interaction, wish: Wish, entry: GameEntry, *, up_to_fault: bool = False
) -> _Order | Reply:
    services = interaction.client.services
    preferences = await services.preferences(interaction.guild_id)
    try:
        game = await services.sources.load(entry, refuse_unfinished=preferences.refuse_unfinished)
    except BadMoveError as error:
        if error.partial is None or not error.partial.moves:
            raise
        if not up_to_fault:
            draft_id = await _keep(interaction, wish, text=entry.text)
            offer = button(review_partly.id(draft_id), "Review up to that move")
            return Reply(replies.refusal(error), rows=[[offer]])
        game = error.partial
    title = f"Reviewing {wording.pairing(game.headers)}"
    return _Order(SINGLE_REVIEW, title, [JobGame(game, to_side(wish.side))])


async def _every_game(interaction: Interaction, wish: Wish, texts: list[str], first: int) -> _Order:
    services = interaction.client.services
    refuse = (await services.preferences(interaction.guild_id)).refuse_unfinished
    games, numbers, skipped = [], [], []
    batch = texts[first : first + services.settings.max_games_per_request]
    for number, text in enumerate(batch, first + 1):
        try:
            game = await services.sources.load(await _reread(text), refuse_unfinished=refuse)
        except UserError as error:
            skipped.append(f"Game {number}: {error}")
        else:
            games.append(JobGame(game))
            numbers.append(number)
    if not games:
        raise UserError("None of these games can be reviewed.\n" + "\n".join(skipped))
    context: dict[str, Any] = {"numbers": numbers, "skipped": skipped}
    if wish.side:
        context["note"] = (
            "Colours change from game to game, so the side that you gave was not applied: "
            "open a review to claim it, or give your name with /link."
        )
    return _Order(BATCH, f"Reviewing {plural(len(games), 'game')}", games, context)


def _listing(number: int, entry: GameEntry) -> dict[str, Any]:
    option = game_option(number, entry.headers, "")
    return {"label": option.label, "description": option.description, "text": entry.text}


def _picker(
    interaction: Interaction, draft_id: int, listed: list[dict[str, Any]], page: int
) -> Reply:
    pages = math.ceil(len(listed) / MENU_LIMIT)
    page = max(0, min(page, pages - 1))
    start = page * MENU_LIMIT
    options = [
        discord.SelectOption(label=game["label"], description=game["description"], value=str(index))
        for index, game in enumerate(listed[start : start + MENU_LIMIT], start)
    ]
    cap = interaction.client.settings.max_games_per_request
    # Past the cap, each run of games that starts on this page has its own button.
    firsts = [first for first in range(0, len(listed), cap) if first + cap > start]
    firsts = [first for first in firsts if first < start + MENU_LIMIT][:5]
    runs = [
        button(
            review_many.id(draft_id, first),
            f"Review all {len(listed)}"
            if len(listed) <= cap
            else f"Review {first + 1}–{min(first + cap, len(listed))}",
            style=discord.ButtonStyle.primary,
        )
        for first in firsts
    ]
    limit = f" Up to {cap} can be reviewed at a time." if len(listed) > cap else ""
    return Reply(
        f"That holds {plural(len(listed), 'game')}. Which one?{limit}",
        rows=[
            [menu(pick_game.id(draft_id), "Choose a game", options)],
            pager(lambda other: turn_picker.id(draft_id, other), page, pages),
            runs,
        ],
    )


async def _keep(interaction: Interaction, wish: Wish, **content: Any) -> int:
    services = interaction.client.services
    content["wish"] = wish.model_dump(mode="json")
    return await drafts.save(services.db, interaction.user.id, content, services.clock())


async def _recall(interaction: Interaction, draft_id: int, key: str) -> tuple[Wish, Any]:
    draft = await drafts.load(interaction.client.services.db, interaction.user.id, draft_id)
    return Wish.model_validate(draft["wish"]), draft[key]


async def _reread(text: str) -> GameEntry:
    return (await asyncio.to_thread(read_games, text))[0]


@action("games-page")
async def turn_picker(interaction: Interaction, draft_id: int, page: int) -> None:
    await interaction.response.defer()
    _, listed = await _recall(interaction, draft_id, "games")
    await replies.update(interaction, _picker(interaction, draft_id, listed, page))


@action("games-pick")
async def pick_game(interaction: Interaction, draft_id: int) -> None:
    wish, listed = await _recall(interaction, draft_id, "games")
    text = listed[stored_integer(chosen(interaction))]["text"]

    async def prepare() -> _Order | Reply:
        return await _one_game(interaction, wish, await _reread(text))

    await _carry_out(interaction, wish, prepare)


@action("games-all")
async def review_many(interaction: Interaction, draft_id: int, first: int) -> None:
    wish, listed = await _recall(interaction, draft_id, "games")
    texts = [game["text"] for game in listed]
    await _carry_out(interaction, wish, lambda: _every_game(interaction, wish, texts, first))


@action("partly")
async def review_partly(interaction: Interaction, draft_id: int) -> None:
    wish, text = await _recall(interaction, draft_id, "text")

    async def prepare() -> _Order | Reply:
        return await _one_game(interaction, wish, await _reread(text), up_to_fault=True)

    await _carry_out(interaction, wish, prepare)


@action("player")
async def ask_player(interaction: Interaction, draft_id: int) -> None:
    await interaction.response.send_modal(
        _PlayerForm(*await _recall(interaction, draft_id, "link"))
    )


class _PlayerForm(Form):
    def __init__(self, wish: Wish, link: str) -> None:
        super().__init__("Find the game on Chess.com")
        self._wish, self._link = wish, link
        self._name: discord.ui.TextInput[Any] = discord.ui.TextInput(
            custom_id="player", max_length=50
        )
        self.add_item(discord.ui.Label(text="Either player's username", component=self._name))

    async def submitted(self, interaction: Interaction) -> None:
        wish, name = self._wish, self._name.value.strip()
        await review_from(interaction, wish, lambda: from_link(interaction, wish, self._link, name))


ACTIONS = (turn_picker, pick_game, review_many, review_partly, ask_player)
