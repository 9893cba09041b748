import pytest

from bot.store.database import Database


@pytest.fixture
def path(tmp_path):
    return tmp_path / "store" / "afterboard.sqlite3"


@pytest.fixture
async def db(path):
    database = await Database.open(path)
    yield database
    await database.close()
