"""Choosing the games that an import reviews."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.errors import UserError
from bot.games import tags
from bot.games.model import Game
from bot.games.reader import GameEntry
from bot.history.whose import LinkedNames
from bot.options import Site
from bot.services.container import Services
from bot.store import reviews

USUAL_COUNT = 20


@dataclass(frozen=True, slots=True)
class Fetched:
    # Newest first, so that an import that is cancelled has done the games that matter most.
    new: Sequence[Game]
    known: int
    unreadable: int


def accounts(names: LinkedNames, site: Site | None) -> dict[Site, str]:
    return {each: name for each in Site if site in (None, each) and (name := names.on(each))}


def checked_count(services: Services, wanted: int | None) -> int:
    most = services.settings.max_import_games
    if wanted is not None and not 1 <= wanted <= most:
        raise UserError(f"An import takes from 1 to {most} games here, not {wanted:,}.")
    return wanted or min(USUAL_COUNT, most)


async def fetch(services: Services, member_id: int, linked: dict[Site, str], count: int) -> Fetched:
    """The last `count` games of these accounts together, less those that the member holds."""
    entries: list[GameEntry] = []
    for site, name in linked.items():
        entries += await services.sources.recent(site, name, count)
    entries.sort(key=_played_at, reverse=True)
    new, known, unreadable = [], 0, 0
    for entry in entries[:count]:
        try:
            game = await services.sources.load(entry, refuse_unfinished=True)
        except UserError:
            unreadable += 1
            continue
        if await reviews.holds(services.db, member_id, game):
            known += 1
        else:
            new.append(game)
    return Fetched(new, known, unreadable)


def _played_at(entry: GameEntry) -> float:
    moment = tags.played_at(entry.headers)
    return moment.timestamp() if moment else 0.0
