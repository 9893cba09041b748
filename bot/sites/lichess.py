"""Games from Lichess, as far as they can be had without a token."""

import asyncio
from collections.abc import Callable, Mapping

from pydantic import ValidationError

from bot.errors import UserError
from bot.games import tags
from bot.games.links import LichessArena, LichessBroadcast, LichessStudy, LichessSwiss
from bot.games.reader import GameEntry, read_games, renumbered
from bot.sites._lichess_json import GameJson
from bot.sites.http import ForbiddenError, NotFoundError, SiteClient

_DETAILS = {"moves": "true", "clocks": "true", "evals": "true", "opening": "true"}
_CHESS = "ultraBullet,bullet,blitz,rapid,classical,correspondence,chess960"
# Asked for beyond the number wanted, to make up for games without moves.
_SPARE_GAMES = 10
_MAX_STREAM_BYTES = 16 * 2**20
_PGN = "application/x-chess-pgn"


class GameInProgressError(UserError):
    def __init__(self) -> None:
        super().__init__(
            "That game is still in progress. Engine help during play is against the rules, "
            "so ask again when it is over."
        )


class Lichess:
    def __init__(self, client: SiteClient) -> None:
        self._client = client

    async def game(self, game_id: str) -> GameEntry:
        game = await self._export(game_id)
        if game.in_progress:
            raise GameInProgressError
        entry = await asyncio.to_thread(game.entry)
        if not entry.has_moves:
            raise UserError("That game has no moves: it ended before it began.")
        return entry

    async def is_in_progress(self, game_id: str) -> bool:
        try:
            return (await self._export(game_id)).in_progress
        except NotFoundError:
            return False

    async def study(self, link: LichessStudy) -> list[GameEntry]:
        path = f"{link.id}/{link.chapter}" if link.chapter else link.id
        try:
            return await self._pgn(f"api/study/{path}.pgn", "that study")
        except (NotFoundError, ForbiddenError) as error:
            raise type(error)(
                f"{error} Only public studies can be fetched: for another, send its PGN."
            ) from None

    async def broadcast(self, link: LichessBroadcast) -> list[GameEntry]:
        """The finished games of an event or a round, or one game."""
        try:
            games = await self._broadcast_games(link)
        except ForbiddenError as error:
            raise ForbiddenError(f"{error} Download the PGN from its page and send that.") from None
        if finished := [game for game in games if tags.result(game.headers) != "*"]:
            return renumbered(finished)
        raise GameInProgressError

    async def recent(self, name: str, count: int) -> list[GameEntry]:
        query = {"max": str(count + _SPARE_GAMES), "ongoing": "false", "perfType": _CHESS}

        def choose(games: list[GameJson]) -> list[GameJson]:
            return [game for game in reversed(games) if game.is_reviewable][:count]

        return await self._stream(f"api/games/user/{name}", query, f"the player {name}", choose)

    async def tournament(self, link: LichessSwiss | LichessArena, name: str) -> list[GameEntry]:
        kind = "swiss" if isinstance(link, LichessSwiss) else "tournament"

        def played_in(game: GameJson) -> bool:
            players = game.players.white, game.players.black
            return name.lower() in (player.shown_name.lower() for player in players)

        return await self._stream(
            f"api/{kind}/{link.id}/games",
            {"player": name},
            "that tournament",
            lambda games: [game for game in games if played_in(game)],
        )

    async def _export(self, game_id: str) -> GameJson:
        body = await self._client.get(
            f"game/export/{game_id}",
            accept="application/json",
            missing=f"the game {game_id}",
            query=_DETAILS,
        )
        return await asyncio.to_thread(self._parse, body)

    async def _broadcast_games(self, link: LichessBroadcast) -> list[GameEntry]:
        missing = "that broadcast"
        if link.chapter:
            # A round is also a study, and a study's chapter needs no token.
            try:
                return await self._pgn(f"api/study/{link.id}/{link.chapter}.pgn", missing)
            except (NotFoundError, ForbiddenError):
                pass
        part = f"round/{link.id}" if link.is_round else link.id
        games = await self._pgn(f"api/broadcast/{part}.pgn", missing)
        if link.chapter:
            ending = f"/{link.chapter}"
            games = [game for game in games if game.headers.get("GameURL", "").endswith(ending)]
        if not games:
            raise NotFoundError("That game is not in the broadcast, or has no moves yet.")
        return games

    async def _pgn(self, path: str, missing: str) -> list[GameEntry]:
        body = await self._client.get(path, accept=_PGN, missing=missing)
        return await asyncio.to_thread(read_games, body)

    async def _stream(
        self,
        path: str,
        query: Mapping[str, str],
        missing: str,
        choose: Callable[[list[GameJson]], list[GameJson]],
    ) -> list[GameEntry]:
        """`choose` is given the games oldest first."""
        body = await self._client.get(
            path,
            accept="application/x-ndjson",
            missing=missing,
            query={**_DETAILS, **query},
            max_bytes=_MAX_STREAM_BYTES,
        )

        def read() -> list[GameEntry]:
            games = [self._parse(line) for line in body.splitlines() if line.strip()]
            games.sort(key=lambda game: game.created_at or 0)
            return renumbered(game.entry() for game in choose(games))

        return await asyncio.to_thread(read)

    def _parse(self, body: bytes) -> GameJson:
        try:
            return GameJson.model_validate_json(body)
        except ValidationError:
            raise self._client.unreadable() from None
