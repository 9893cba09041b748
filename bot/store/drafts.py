"""Input that waits for a member's choice, kept so that its menu outlives a restart."""

import asyncio
from typing import Any

from bot.errors import UserError
from bot.store import members
from bot.store.columns import pack, unpack
from bot.store.database import Database

_KEPT_FOR_EACH_MEMBER = 10


async def save(db: Database, user_id: int, content: Any, now: float) -> int:
    """`content` is anything that JSON can hold."""
    blob = await asyncio.to_thread(pack, content)
    async with db.transaction() as transaction:
        await members.ensure(transaction, user_id)
        await transaction.run(
            """DELETE FROM drafts WHERE id IN
               (SELECT id FROM drafts WHERE user_id = ? ORDER BY id DESC LIMIT -1 OFFSET ?)""",
            (user_id, _KEPT_FOR_EACH_MEMBER - 1),
        )
        return await transaction.insert(
            "INSERT INTO drafts (user_id, created_at, content) VALUES (?, ?, ?)",
            (user_id, now, blob),
        )


async def load(db: Database, user_id: int, draft_id: int) -> Any:
    row = await db.one(
        "SELECT content FROM drafts WHERE id = ? AND user_id = ?", (draft_id, user_id)
    )
    if row is None:
        raise UserError("That choice has expired, or is someone else's. Send the command again.")
    return await asyncio.to_thread(unpack, row["content"])
