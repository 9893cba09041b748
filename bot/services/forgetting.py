"""Deleting all that the bot holds on a member."""

from bot.services.container import Services
from bot.store import history


async def forget(services: Services, user_id: int) -> None:
    # First, or a job would put a review back.
    await services.jobs.cancel_all_of(user_id)
    async with services.db.transaction() as transaction:
        await history.forget(transaction, user_id)
    await services.db.clear_log()
