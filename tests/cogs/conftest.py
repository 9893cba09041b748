import pytest

from tests.support.club import open_club


@pytest.fixture
async def club(stockfish):
    async with open_club(stockfish) as club:
        yield club
