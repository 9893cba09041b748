"""Every way to a game: pasted text, a file, a link, or a player's account."""

import asyncio
from collections.abc import Sequence

from bot.config import Settings
from bot.errors import UserError
from bot.games import links, tags
from bot.games.model import Game
from bot.games.reader import BadMoveError, GameEntry, read_games
from bot.options import Site
from bot.sites.chesscom import ChessCom
from bot.sites.http import SiteClient, SiteError
from bot.sites.lichess import GameInProgressError, Lichess


class PlayerNeededError(UserError):
    """The link can be fetched only with the name of one of its players."""


class GameSources:
    """Share one of these: it holds each site's turn and its pause after a 429."""

    def __init__(self, settings: Settings, *, timeout: float = 10) -> None:
        """`timeout` is the seconds for which a site may stay silent."""
        addresses = {Site.LICHESS: settings.lichess_url, Site.CHESSCOM: settings.chesscom_url}
        self._clients = {
            site: SiteClient(site, address, contact=settings.contact, timeout=timeout)
            for site, address in addresses.items()
        }
        self._lichess = Lichess(self._clients[Site.LICHESS])
        self._chesscom = ChessCom(self._clients[Site.CHESSCOM])

    async def from_data(self, data: bytes | str) -> list[GameEntry]:
        return await asyncio.to_thread(read_games, data)

    async def from_link(self, link: str, *, players: Sequence[str] = ()) -> list[GameEntry]:
        """At least one game. `players` are Chess.com names to try after the link's own."""
        match target := links.parse_link(link):
            case links.LichessGame():
                return [await self._lichess.game(target.id)]
            case links.LichessStudy():
                return await self._lichess.study(target)
            case links.LichessBroadcast():
                return await self._lichess.broadcast(target)
            case links.ChessComGame():
                return [await self._chesscom.game(target, _chesscom_names(target, players))]
        raise UserError(
            "That link is to a tournament, not to a game. Send the link of one of its games, "
            "or give this one to the event command with a player's name."
        )

    async def load(self, entry: GameEntry, *, refuse_unfinished: bool) -> Game:
        """Replay a game, unless it may still be going on."""
        try:
            game = await asyncio.to_thread(entry.load)
        except BadMoveError as error:
            # The part before a bad move must not be a way round the same rules.
            if error.partial and tags.result(entry.headers) == "*":
                if refuse_unfinished:
                    error.partial = None
                else:
                    await self._refuse_live_game(entry)
            raise
        if tags.result(game.headers) == "*":
            if refuse_unfinished:
                raise UserError(
                    "This game has no result, and unfinished games are not reviewed here. "
                    "If it is over, end its moves with 1-0, 0-1 or 1/2-1/2."
                )
            await self._refuse_live_game(entry)
        return game

    async def recent(self, site: Site, name: str, count: int) -> list[GameEntry]:
        """Up to `count` finished games of standard chess or Chess960, newest first."""
        source = self._lichess if site is Site.LICHESS else self._chesscom
        return await source.recent(links.account_name(site, name), count)

    async def tournament_games(self, link: str, player: str) -> list[GameEntry]:
        """A player's Swiss or arena games, oldest first. One in progress has no moves."""
        target = links.parse_link(link)
        if not isinstance(target, links.LichessSwiss | links.LichessArena):
            raise UserError("That link is not to a Lichess Swiss or arena tournament.")
        name = links.account_name(Site.LICHESS, player)
        if games := await self._lichess.tournament(target, name):
            return games
        raise UserError(f"{name} has no games in that tournament.")

    async def close(self) -> None:
        for client in self._clients.values():
            await client.close()

    async def _refuse_live_game(self, entry: GameEntry) -> None:
        site, _, game_id = (links.online_id(entry.headers) or "").partition(":")
        if site != Site.LICHESS:
            return
        try:
            in_progress = await self._lichess.is_in_progress(game_id)
        except SiteError as error:
            raise SiteError(
                "This Lichess game has no result, so it is reviewed only once Lichess confirms "
                f"that it is over. {error}"
            ) from None
        if in_progress:
            raise GameInProgressError from None


def _chesscom_names(link: links.ChessComGame, players: Sequence[str]) -> list[str]:
    given = [links.account_name(Site.CHESSCOM, name) for name in players]
    names = {name.lower(): name for name in (link.player, *given) if name}
    if not names:
        raise PlayerNeededError(
            "Chess.com publishes games only by player. "
            "Give the user name of either player, or send the game's PGN."
        )
    return list(names.values())
