"""The CPU that a walk-through's step takes, and that choosing a position to practise takes.

    python -m bench.board [PGN] [--games 2000]

A step is all that a click costs but the network: reading the review, drawing the board, and
building the message. Run it on an idle machine. Exits with 1 unless 95% take under 0.1 s.
"""

import argparse
import asyncio
import random
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import chess

from bot.config import Settings
from bot.engine.analyser import Analyser, Priority
from bot.engine.locate import ensure_engine
from bot.engine.plan import SearchPlan
from bot.engine.pool import LocalPool
from bot.games.model import Game
from bot.games.reader import read_games
from bot.history.summary import summarise
from bot.options import AccuracyMethod, Effort, LabelScheme
from bot.review.build import build_review
from bot.services.reviews import ReviewService
from bot.store import practice, reviews
from bot.store.database import Database
from cogs.walkthrough.steps import step_reply

_TARGET_SECONDS = 0.1
_MEMBER = 1
_MOST_STEPS = 100
_CLASSICS = Path(__file__).parents[1] / "examples" / "three-classics.pgn"


def _long_game() -> Game:
    """Random moves, with captures and pawn moves saved up against the fifty-move rule."""
    chooser, board = random.Random(0), chess.Board()
    while board.ply() < 1000 and not board.is_game_over():
        moves = [move for move in board.legal_moves if not board.gives_check(move)]
        moves = moves or list(board.legal_moves)
        is_due = board.halfmove_clock > 30
        board.push(chooser.choice([m for m in moves if board.is_zeroing(m) == is_due] or moves))
    return Game(tuple(move.uci() for move in board.move_stack))


async def _analysed(analyser: Analyser, game: Game) -> reviews.NewReview:
    # Shallow: drawing costs the same whatever the depth.
    run = analyser.start(game, SearchPlan(depth=6), owner=_MEMBER, priority=Priority.SINGLE)
    analysis = await run.result()
    method, scheme = AccuracyMethod.WEIGHTED, LabelScheme.DETAILED
    summary = summarise(build_review(game, analysis, method, scheme))
    return reviews.NewReview(
        _MEMBER, game, analysis, summary, Effort.QUICK, method, scheme, chess.WHITE, True, None
    )


async def _time_steps(db: Database, new: reviews.NewReview) -> float:
    async with db.transaction() as transaction:
        review_id = await reviews.save(transaction, new, 0)
    service, plies, seconds = ReviewService(db), len(new.game.moves), []
    for ply in range(0, plies + 1, plies // _MOST_STEPS + 1):
        start = time.process_time()
        opened = await service.open(review_id, viewer_id=_MEMBER, place_id=None)
        (await step_reply(opened, ply, chess.WHITE)).for_editing()
        seconds.append(time.process_time() - start)
    opening, *steps = seconds
    high = sorted(steps)[len(steps) * 95 // 100]
    print(
        f"{plies:>4} plies: opening {opening * 1000:.0f} ms, a step "
        f"{statistics.median(steps) * 1000:.0f} ms "
        f"(95% within {high * 1000:.0f} ms, slowest {max(steps) * 1000:.0f} ms)"
    )
    return high


async def _time_practice(db: Database, samples: list[reviews.NewReview], count: int) -> None:
    async with db.transaction() as transaction:
        for number in range(count):
            new = samples[number % len(samples)]
            # Moves that differ make it another game, and choosing never replays them.
            game = replace(new.game, moves=(*new.game.moves, str(number)))
            await reviews.save(transaction, replace(new, user_id=_MEMBER + 1, game=game), number)
    start = time.process_time()
    await practice.next_up(db, _MEMBER + 1, practice.Topic(), count)
    found = await practice.counts(db, _MEMBER + 1, practice.Topic(), count)
    spent = time.process_time() - start
    print(f"Choosing among {found.new:,} positions of {count:,} games: {spent * 1000:.0f} ms")


async def _measure(engine: list[str], games: list[Game], count: int, folder: Path) -> bool:
    analyser = Analyser(LocalPool(engine, 1))
    try:
        samples = [await _analysed(analyser, game) for game in (*games, _long_game())]
    finally:
        await analyser.close()
    db = await Database.open(folder / "bench.sqlite3")
    try:
        slowest = max([await _time_steps(db, new) for new in samples])
        await _time_practice(db, samples[:-1], count)
    finally:
        await db.close()
    return slowest < _TARGET_SECONDS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pgn", nargs="?", type=Path, default=_CLASSICS, help="its first ten games")
    parser.add_argument("--games", type=int, default=2000, help="the size of the history")
    arguments = parser.parse_args()
    games = [entry.load() for entry in read_games(arguments.pgn.read_bytes())[:10]]
    engine = ensure_engine(Settings(), print)
    with tempfile.TemporaryDirectory() as folder:
        return 0 if asyncio.run(_measure(engine, games, arguments.games, Path(folder))) else 1


if __name__ == "__main__":
    sys.exit(main())
