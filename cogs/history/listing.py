"""/history: a member's reviews and saved events, to reopen or delete."""

import math
from dataclasses import dataclass

import chess
import discord
from discord import app_commands
from discord.ext import commands

from bot.app import Afterboard
from bot.errors import UserError
from bot.games import tags
from bot.history.played import utc_day
from bot.render import wording
from bot.store import events, history, reviews
from bot.store.events import StoredEvent
from bot.store.history import ListedReview
from bot.text import plural, shorten
from cogs.common import replies
from cogs.common.actions import action, button, chosen, menu, pager, stored_integer
from cogs.common.markup import COLOR, SIDE_EMOJI, escape, percent, result_text
from cogs.common.replies import Component, Interaction, Reply, refusing
from cogs.event.embeds import event_summary, event_title
from cogs.event.reply import show_event
from cogs.review.reply import open_chosen

_REVIEWS, _EVENTS = "reviews", "events"
_PAGE_SIZE = 10
_OUTCOMES = {1.0: "Won", 0.5: "Drew", 0.0: "Lost", None: "No result"}
_EMPTY = {
    _REVIEWS: "No reviews yet. `/review` a game, or `/import` your last ones.",
    _EVENTS: "No saved events. Press **Save to my history** under an `/event`.",
}


@dataclass(frozen=True, slots=True)
class _Item:
    """Its words are plain, untrusted text."""

    id: int
    emoji: str
    title: str
    facts: str

    @property
    def markdown(self) -> str:
        return f"{self.emoji} **{escape(self.title)}**\n{escape(self.facts)}"


class History(commands.Cog):
    @app_commands.command(description="Your reviews and saved events: reopen or delete them")
    @refusing
    async def history(self, interaction: Interaction) -> None:
        await replies.think(interaction, private=True)
        await replies.send(interaction, await _page(interaction, None, 0), private=True)


async def _page(interaction: Interaction, tab: str | None, page: int, news: str = "") -> Reply:
    """Always the asker's own. With no tab, the one that has something to show."""
    db, user_id = interaction.client.services.db, interaction.user.id
    ids = (await history.review_ids(db, user_id))[::-1]
    counts = {_REVIEWS: len(ids), _EVENTS: await events.count_saved(db, user_id)}
    if tab not in (_REVIEWS, _EVENTS):
        tab = _EVENTS if counts[_EVENTS] and not ids else _REVIEWS
    pages = math.ceil(counts[tab] / _PAGE_SIZE)
    page = max(0, min(page, pages - 1))
    start = page * _PAGE_SIZE
    if tab == _REVIEWS:
        items = await _review_items(interaction, ids[start : start + _PAGE_SIZE])
    else:
        items = [_event_item(e) for e in await events.saved(db, user_id, _PAGE_SIZE, start)]
    embed = discord.Embed(
        title=f"Your history: {_count_text(tab, counts[tab])}",
        description="\n".join(item.markdown for item in items) or _EMPTY[tab],
        color=COLOR,
    )
    return Reply(news or None, [embed], rows=_controls(tab, page, pages, items, counts))


def _controls(
    tab: str, page: int, pages: int, items: list[_Item], counts: dict[str, int]
) -> list[list[Component]]:
    options = [
        discord.SelectOption(
            label=shorten(item.title, 100),
            description=shorten(item.facts, 100),
            emoji=item.emoji,
            value=str(item.id),
        )
        for item in items
    ]
    opener = open_chosen if tab == _REVIEWS else open_event
    menus = [
        [menu(opener.id(), "Open…", options)],
        [menu(ask_to_delete.id(tab, page), "Delete…", options)],
    ]
    jumps = []
    if pages > 3:
        jumps.append(button(turn_page.id(tab, 0), "Newest", disabled=page == 0))
        jumps.append(button(turn_page.id(tab, pages - 1), "Oldest", disabled=page == pages - 1))
    other = _EVENTS if tab == _REVIEWS else _REVIEWS
    if counts[other]:
        jumps.append(button(turn_page.id(other, 0), _count_text(other, counts[other])))
    return [
        *(menus if items else []),
        pager(lambda number: turn_page.id(tab, number), page, pages),
        jumps,
    ]


def _count_text(tab: str, count: int) -> str:
    return plural(count, "review" if tab == _REVIEWS else "saved event")


async def _review_items(interaction: Interaction, ids: list[int]) -> list[_Item]:
    services = interaction.client.services
    method = (await services.preferences(interaction.guild_id)).method
    listed = await history.listed(services.db, interaction.user.id, method, ids)
    return [_review_item(review) for review in listed]


def _review_item(review: ListedReview) -> _Item:
    headers, side = review.headers, review.side
    if side is None:
        emoji, title = "🔍", wording.pairing(headers, 24)
        outcome = result_text(tags.result(headers)).capitalize()
        accuracy = " / ".join(_accuracy(review, color) for color in chess.COLORS)
    else:
        emoji, title = SIDE_EMOJI[side], f"vs {shorten(tags.player(headers, not side), 30)}"
        if rating := tags.rating(headers, not side):
            title += f" ({rating})"
        outcome, accuracy = _OUTCOMES[tags.points(headers, side)], _accuracy(review, side)
    day = tags.date_text(headers) or f"reviewed {utc_day(review.reviewed_at)}"
    facts = [outcome, accuracy, shorten(day, 20), *(["private"] if review.private else [])]
    return _Item(review.id, emoji, title, " · ".join(facts))


def _accuracy(review: ListedReview, color: chess.Color) -> str:
    accuracy = review.accuracy[color]
    return percent(accuracy) + ("" if accuracy is None else "%")


def _event_item(stored: StoredEvent) -> _Item:
    report, play = stored.record.report(), stored.record.play
    facts = [event_summary(report)]
    if play and play.accuracy is not None:
        facts.append(f"accuracy {play.accuracy:.1f}%")
    if stored.saved_at:
        facts.append(f"saved {utc_day(stored.saved_at)}")
    return _Item(stored.id, "🏆", shorten(event_title(report), 80), " · ".join(facts))


@action("history")
async def turn_page(interaction: Interaction, tab: str, page: int) -> None:
    await interaction.response.defer()
    await replies.update(interaction, await _page(interaction, tab, page))


@action("history-event")
async def open_event(interaction: Interaction) -> None:
    await show_event(interaction, stored_integer(chosen(interaction)))


@action("history-ask")
async def ask_to_delete(interaction: Interaction, tab: str, page: int) -> None:
    await interaction.response.defer()
    item_id = stored_integer(chosen(interaction))
    if tab == _REVIEWS:
        items = await _review_items(interaction, [item_id])
        effect = "It leaves your history, trends and practice, and its buttons stop working."
    else:
        stored = await events.load(interaction.client.services.db, item_id)
        items = [_event_item(stored)] if stored and stored.user_id == interaction.user.id else []
        effect = "The reviews of its games stay in your history."
    if not items:
        raise UserError("That is not in your history any more.")
    embed = discord.Embed(
        title="Delete this?", description=f"{items[0].markdown}\n\n{effect}", color=COLOR
    )
    answers = [
        button(delete.id(tab, page, item_id), "Delete", style=discord.ButtonStyle.danger),
        button(turn_page.id(tab, page), "Keep"),
    ]
    await replies.update(interaction, Reply(embeds=[embed], rows=[answers]))


@action("history-delete")
async def delete(interaction: Interaction, tab: str, page: int, item_id: int) -> None:
    await interaction.response.defer()
    db, user_id = interaction.client.services.db, interaction.user.id
    if tab == _REVIEWS:
        async with db.transaction() as transaction:
            was_there = await reviews.delete(transaction, user_id, item_id)
    else:
        was_there = await events.delete(db, user_id, item_id)
    news = "Deleted." if was_there else "That is not in your history any more."
    await replies.update(interaction, await _page(interaction, tab, page, news))


async def setup(bot: Afterboard) -> None:
    await bot.add_cog(History())
    bot.actions.add(turn_page, open_event, ask_to_delete, delete)
