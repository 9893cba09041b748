"""Each member's reviews: which game, which analysis, and whose side."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import chess

from bot.analysis import Analysis
from bot.games import tags
from bot.games.links import online_id
from bot.games.model import Game
from bot.history.summary import SUMMARY_VERSION
from bot.history.whose import is_same_game, side_played
from bot.options import AccuracyMethod, Effort, LabelScheme
from bot.review.model import Review
from bot.store import analyses, cleanup, games, members
from bot.store.columns import from_side, to_json, to_side
from bot.store.database import Queries, Row, Transaction


@dataclass(frozen=True, slots=True)
class NewReview:
    user_id: int
    game: Game
    analysis: Analysis
    summary: Mapping[str, Any]
    effort: Effort
    method: AccuracyMethod
    scheme: LabelScheme
    # The side that the member says they played.
    side: chess.Color | None
    private: bool
    # Where the reply is public, if it is.
    place_id: int | None


@dataclass(frozen=True, slots=True)
class StoredReview:
    id: int
    lineage: int
    user_id: int
    side: chess.Color | None
    private: bool
    effort: Effort
    method: AccuracyMethod
    scheme: LabelScheme
    game: Game
    analysis: Analysis


async def save(transaction: Transaction, new: NewReview, now: float) -> int:
    """Adds the review, or finds the member's equal one. A game stays one entry in a history."""
    await members.ensure(transaction, new.user_id)
    game_id = await games.save(transaction, new.game)
    analysis_id = await analyses.save(transaction, new.game, new.analysis, now)
    current = await _current_row(transaction, new.user_id, new.game)
    identity = (new.user_id, game_id, analysis_id, new.method, new.scheme)
    equal = await transaction.one(
        """SELECT id FROM reviews INDEXED BY reviews_by_game
           WHERE user_id = ? AND game_id = ? AND analysis_id = ? AND method = ? AND scheme = ?""",
        identity,
    )
    review_id = equal["id"] if equal else await _insert(transaction, identity, new, now)
    if not equal:
        await _join_lineage(transaction, review_id, new, current)
    if new.side is not None:
        await state_side(transaction, review_id, new.side)
    if new.place_id is not None:
        # Only posting a game for all to see ends its privacy; an import of it does not.
        await transaction.run(f"UPDATE reviews SET private = 0 WHERE {_LINEAGE}", (review_id,))
        await transaction.run(
            "INSERT OR IGNORE INTO review_places VALUES (?, ?)", (review_id, new.place_id)
        )
    return review_id


_LINEAGE = "lineage = (SELECT lineage FROM reviews WHERE id = ?)"


async def _insert(
    transaction: Transaction, identity: tuple[object, ...], new: NewReview, now: float
) -> int:
    played = tags.played_at(new.game.headers)
    side = side_played(new.game.headers, await members.linked_names(transaction, new.user_id))
    return await transaction.insert(
        """INSERT INTO reviews
           (user_id, game_id, analysis_id, method, scheme, lineage, is_current, side, side_stated,
            private, effort, reviewed_at, played_at, summary_version, summary)
           VALUES (?, ?, ?, ?, ?, 0, 1, ?, 0, ?, ?, ?, ?, ?, ?)""",
        (
            *identity,
            from_side(side),
            new.private,
            new.effort,
            now,
            played and played.timestamp(),
            SUMMARY_VERSION,
            to_json(new.summary),
        ),
    )


async def _join_lineage(
    transaction: Transaction, review_id: int, new: NewReview, current: Row | None
) -> None:
    if current is None:
        await transaction.run("UPDATE reviews SET lineage = id WHERE id = ?", (review_id,))
        return
    await transaction.run(
        "UPDATE reviews SET lineage = ?, private = ?, side_stated = ? WHERE id = ?",
        (current["lineage"], current["private"], current["side_stated"], review_id),
    )
    row = await transaction.one("SELECT side FROM reviews WHERE id = ?", (review_id,))
    side = current["side"] if current["side_stated"] or not row else row[0] or current["side"]
    held = _worth(games.from_row(current), Effort(current["effort"]))
    counted = review_id if _worth(new.game, new.effort) >= held else current["review_id"]
    await transaction.run(
        "UPDATE reviews SET is_current = (id = ?), side = ? WHERE lineage = ?",
        (counted, side, current["lineage"]),
    )


def _worth(game: Game, effort: Effort) -> tuple[int, ...]:
    """Of two reviews of one game, the history keeps the one that knows more."""
    return len(game.moves), bool(tags.played_at(game.headers)), bool(game.clocks), effort.rank


async def _current_row(db: Queries, user_id: int, game: Game) -> Row | None:
    rows = await db.all(
        """SELECT games.*, counted.id AS review_id, counted.lineage, counted.side,
                  counted.side_stated, counted.private, counted.effort
           FROM games AS alike
           CROSS JOIN reviews AS held INDEXED BY reviews_by_game ON held.game_id = alike.id
           CROSS JOIN reviews AS counted ON counted.lineage = held.lineage AND counted.is_current
           CROSS JOIN games ON games.id = counted.game_id
           WHERE (alike.move_key = ? OR alike.online_id = ?) AND held.user_id = ?
           ORDER BY alike.online_id IS ? DESC, counted.id""",
        (games.move_key(game), online_id(game.headers), user_id, online_id(game.headers)),
    )
    return next((row for row in rows if is_same_game(games.from_row(row), game)), None)


async def holds(db: Queries, user_id: int, game: Game) -> bool:
    """Whether the game is in the member's history already."""
    return await _current_row(db, user_id, game) is not None


async def load(db: Queries, review_id: int, known: Review | None = None) -> StoredReview | None:
    """A review's game and analysis never change, so those of `known` spare decoding them."""
    row = await db.one(
        """SELECT reviews.*, start_fen, chess960, moves, headers, clocks, notes,
                  engine, plan, nodes, positions
           FROM reviews JOIN games ON games.id = game_id JOIN analyses ON analyses.id = analysis_id
           WHERE reviews.id = ?""",
        (review_id,),
    )
    if row is None:
        return None
    return StoredReview(
        id=row["id"],
        lineage=row["lineage"],
        user_id=row["user_id"],
        side=to_side(row["side"]),
        private=bool(row["private"]),
        effort=Effort(row["effort"]),
        method=AccuracyMethod(row["method"]),
        scheme=LabelScheme(row["scheme"]),
        game=known.game if known else games.from_row(row),
        analysis=known.analysis if known else analyses.from_row(row),
    )


async def was_posted_in(db: Queries, review_id: int, place_id: int | None) -> bool:
    sql = "SELECT 1 FROM review_places WHERE review_id = ? AND place_id = ?"
    return await db.one(sql, (review_id, place_id)) is not None


async def state_side(transaction: Transaction, review_id: int, side: chess.Color | None) -> None:
    """The member's own word on which side they played; None says neither."""
    await transaction.run(
        f"UPDATE reviews SET side = ?, side_stated = 1 WHERE {_LINEAGE}",
        (from_side(side), review_id),
    )


async def delete(transaction: Transaction, user_id: int, review_id: int) -> bool:
    """Removes the game from the member's history. False if it was not theirs."""
    rows = await transaction.all(
        f"DELETE FROM reviews WHERE {_LINEAGE} AND user_id = ? RETURNING game_id",
        (review_id, user_id),
    )
    await cleanup.release_games(transaction, (row[0] for row in rows))
    return bool(rows)


async def accuracies(
    db: Queries, review_id: int | None, method: AccuracyMethod
) -> dict[chess.Color, float | None] | None:
    row = await db.one(
        """SELECT json_extract(summary, '$.white.accuracy.' || ?1),
                  json_extract(summary, '$.black.accuracy.' || ?1)
           FROM reviews WHERE id = ?2""",
        (method, review_id),
    )
    return {chess.WHITE: row[0], chess.BLACK: row[1]} if row else None


async def average_accuracy(
    db: Queries, review: StoredReview, *, with_private: bool
) -> tuple[float, int] | None:
    """The member's mean accuracy over their other own games, and how many those are."""
    row = await db.one(
        """SELECT avg(accuracy), count(accuracy) FROM (
               SELECT json_extract(summary, '$.' || side || '.accuracy.' || ?) AS accuracy
               FROM reviews
               WHERE user_id = ? AND is_current = 1 AND side IS NOT NULL AND lineage != ?
                     AND (? OR NOT private))""",
        (review.method, review.user_id, review.lineage, with_private),
    )
    return (row[0], row[1]) if row and row[1] else None


async def with_outdated_summary(db: Queries, limit: int) -> list[int]:
    sql = "SELECT id FROM reviews WHERE summary_version < ? LIMIT ?"
    return [row[0] for row in await db.all(sql, (SUMMARY_VERSION, limit))]


async def replace_summary(
    transaction: Transaction, review_id: int, summary: Mapping[str, Any]
) -> None:
    await transaction.run(
        "UPDATE reviews SET summary = ?, summary_version = ? WHERE id = ?",
        (to_json(summary), SUMMARY_VERSION, review_id),
    )
