"""Games from Chess.com's monthly archives, the only official way to a finished game."""

import asyncio
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import TypeVar

from pydantic import BaseModel

from bot.errors import UserError
from bot.games.links import ChessComGame, parse_link
from bot.games.reader import GameEntry, read_games, renumbered, write_tags
from bot.sites.http import ForbiddenError, NotFoundError, SiteClient
from bot.text import shorten

_MONTHS_SEARCHED = 12
# A keen bullet player's month has thousands of games of about 4 kB.
_MAX_MONTH_BYTES = 32 * 2**20
_MONTH = re.compile(r"/([0-9]{4}/[0-9]{2})/?$")
_CHESS = ("chess", "chess960", "oddschess")

_Reply = TypeVar("_Reply", bound=BaseModel)


class _Game(BaseModel):
    url: str = ""
    pgn: str = ""
    rules: str = "chess"
    end_time: int = 0

    def link(self) -> ChessComGame | None:
        with suppress(UserError):
            if isinstance(link := parse_link(self.url), ChessComGame):
                return link
        return None

    def entry(self) -> GameEntry:
        if self.rules not in _CHESS:
            raise UserError(
                f"{shorten(self.rules, 40).capitalize()} is not supported: "
                "only standard chess and Chess960 can be reviewed."
            )
        entry = read_games(self.pgn)[0]
        if "Link" in entry.headers:
            return entry
        return read_games(write_tags({"Link": self.url}) + entry.text)[0]


class _Month(BaseModel):
    games: list[_Game]


class _Archives(BaseModel):
    archives: list[str]


class ChessCom:
    def __init__(self, client: SiteClient) -> None:
        self._client = client

    async def game(self, link: ChessComGame, names: Sequence[str]) -> GameEntry:
        """The game, from the archive of the first of `names` who played it."""
        unknown: list[NotFoundError] = []
        for name in names:
            try:
                if game := await self._search(link, name):
                    return await asyncio.to_thread(game.entry)
            except NotFoundError as error:
                unknown.append(error)
        if len(unknown) == len(names):
            raise unknown[0]
        raise NotFoundError(
            f"That game is not in Chess.com's archive for {' or '.join(names)}. An archive can lag "
            f"by hours, and only its last {_MONTHS_SEARCHED} months are searched. "
            "Send the game's PGN instead: it is under Share on the game's page."
        )

    async def recent(self, name: str, count: int) -> list[GameEntry]:
        entries: list[GameEntry] = []
        for month in await self._months(name):
            games = await self._games(name, month)
            entries += await asyncio.to_thread(_newest, games, count - len(entries))
            if len(entries) >= count:
                break
        return renumbered(entries)

    async def _search(self, link: ChessComGame, name: str) -> _Game | None:
        for age, month in enumerate(await self._months(name)):
            game, all_older = await asyncio.to_thread(_find, await self._games(name, month), link)
            if game or (all_older and age):
                return game
        return None

    async def _months(self, name: str) -> list[str]:
        """Newest first, as YYYY/MM. The addresses in the reply are never fetched."""
        reply = await self._get(name, "archives", _Archives)
        months = {found[1] for url in reply.archives if (found := _MONTH.search(url))}
        return sorted(months, reverse=True)[:_MONTHS_SEARCHED]

    async def _games(self, name: str, month: str) -> list[_Game]:
        try:
            return (await self._get(name, month, _Month)).games
        except NotFoundError:
            return []  # a month can be listed before it is published

    async def _get(self, name: str, part: str, shape: type[_Reply]) -> _Reply:
        try:
            body = await self._client.get(
                f"pub/player/{name.lower()}/games/{part}",
                accept="application/json",
                missing=f"the player {name}",
                max_bytes=_MAX_MONTH_BYTES,
            )
        except ForbiddenError as error:
            raise ForbiddenError(
                f"{error} It asks who is calling: the host can say so in the contact setting. "
                "Meanwhile, send the game's PGN."
            ) from None
        try:
            return await asyncio.to_thread(_parse, body, shape)
        except (ValueError, RecursionError):
            raise self._client.unreadable() from None


def _parse(body: bytes, shape: type[_Reply]) -> _Reply:
    # A hook written in Python lets other threads run while megabytes are parsed.
    return shape.model_validate(json.loads(body, object_hook=lambda fields: fields))


def _find(games: list[_Game], wanted: ChessComGame) -> tuple[_Game | None, bool]:
    """The game if it is among these, and whether they all came before it."""
    live = []
    for game in games:
        link = game.link()
        if not link or (link.kind and wanted.kind and link.kind != wanted.kind):
            continue
        if link.number == wanted.number:
            return game, False
        if wanted.kind == "live":  # only these end in the order of their numbers
            live.append(int(link.number))
    return None, bool(live) and max(live) < int(wanted.number)


def _newest(games: list[_Game], count: int) -> list[GameEntry]:
    entries: list[GameEntry] = []
    for game in sorted(games, key=lambda game: game.end_time)[::-1]:
        if len(entries) >= count:
            break
        with suppress(UserError):  # another variant, or no moves
            entries.append(game.entry())
    return entries
