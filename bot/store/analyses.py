"""Analyses, keyed apart from games: by start position and moves, engine and search plan."""

from bot.analysis import Analysis, PositionEval
from bot.games.model import Game
from bot.score import WhiteScore
from bot.store.columns import pack, unpack
from bot.store.database import Queries, Row, Transaction
from bot.store.games import move_key


async def find(db: Queries, game: Game, engine: str, plan: str) -> Analysis | None:
    row = await db.one(
        "SELECT * FROM analyses WHERE move_key = ? AND engine = ? AND plan = ?",
        (move_key(game), engine, plan),
    )
    return from_row(row) if row else None


async def save(transaction: Transaction, game: Game, analysis: Analysis, now: float) -> int:
    positions = [
        [p.score.packed, " ".join(p.line), p.second_move, p.second_score and p.second_score.packed]
        for p in analysis.positions
    ]
    return await transaction.insert(
        """INSERT INTO analyses (move_key, engine, plan, nodes, stored_at, positions)
           VALUES (?, ?, ?, ?, ?, ?)
           ON CONFLICT (move_key, engine, plan) DO UPDATE SET stored_at = excluded.stored_at""",
        (move_key(game), analysis.engine, analysis.plan, analysis.nodes, now, pack(positions)),
    )


def from_row(row: Row) -> Analysis:
    positions = tuple(
        PositionEval(
            WhiteScore(score),
            tuple(line.split()),
            second_move,
            None if second_score is None else WhiteScore(second_score),
        )
        for score, line, second_move, second_score in unpack(row["positions"])
    )
    return Analysis(positions, row["engine"], row["plan"], row["nodes"])
