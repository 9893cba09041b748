"""What a member lets others on a server see and do."""

from contextlib import suppress

from bot.errors import UserError
from bot.history.leaderboard import Leaderboard, Month, rank
from bot.services.container import Services
from bot.store import history, sharing
from bot.store.database import Queries
from bot.store.sharing import OptIn


async def opt_in(services: Services, user_id: int, choice: OptIn) -> None:
    async with services.db.transaction() as transaction:
        before = await sharing.find(transaction, user_id, choice.guild_id)
        await sharing.opt_in(transaction, user_id, choice)
    if before and before.coach_id not in (None, choice.coach_id):
        _stop_imports(services, user_id, choice.guild_id, before.coach_id)


async def opt_out(services: Services, user_id: int, guild_id: int | None) -> None:
    """With no server, on all of them."""
    async with services.db.transaction() as transaction:
        await sharing.opt_out(transaction, user_id, guild_id)
    _stop_imports(services, user_id, guild_id, None)


def _stop_imports(
    services: Services, user_id: int, guild_id: int | None, coach_id: int | None
) -> None:
    """Ends what coaches run for the member. None stands for any server, and any coach."""
    for job in services.jobs.active:
        request = job.request
        is_on_behalf = request.member_id == user_id != request.requester_id
        is_there = guild_id in (None, request.destination.guild_id)
        if is_on_behalf and is_there and coach_id in (None, request.requester_id):
            # It may have ended just now.
            with suppress(UserError):
                services.jobs.cancel(job.id, user_id)


async def require_opt_in(db: Queries, member_id: int, guild_id: int | None) -> OptIn:
    if found := await sharing.find(db, member_id, guild_id):
        return found
    if guild_id is None:
        raise UserError(
            "Another member's games can be seen only in a server where they share them."
        )
    raise UserError("That member does not share their games here. They can opt in with /share.")


async def require_coach(
    db: Queries, member_id: int, guild_id: int | None, *, asker_id: int, is_manager: bool
) -> None:
    found = await require_opt_in(db, member_id, guild_id)
    if not is_manager and found.coach_id != asker_id:
        raise UserError(
            "Only those who manage this server, and the coach whom that member has named with "
            "/share, can import games for them."
        )


async def leaderboard(services: Services, guild_id: int, month: Month) -> Leaderboard:
    method = (await services.preferences(guild_id)).method
    return rank(
        await history.shared_play(services.db, guild_id, month, method),
        await history.shared_play(services.db, guild_id, month.plus(-1), method),
        services.settings.leaderboard_min_games,
    )
