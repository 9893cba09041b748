"""Small facts that the bot remembers from one start to the next."""

from bot.store.database import Database


async def read(db: Database, key: str) -> str | None:
    row = await db.one("SELECT value FROM bot_state WHERE key = ?", (key,))
    return row["value"] if row else None


async def write(db: Database, key: str, value: str) -> None:
    async with db.transaction() as transaction:
        await transaction.run("INSERT OR REPLACE INTO bot_state VALUES (?, ?)", (key, value))
