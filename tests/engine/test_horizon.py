"""A won endgame stays won, whether or not a search sees as far as the mate."""

import chess
import pytest

from bot.engine.analyser import Analyser, Priority
from bot.engine.horizon import with_theory
from bot.engine.plan import BUDGETS, SearchPlan
from bot.engine.pool import LocalPool
from bot.engine.uci import Finding
from bot.options import AccuracyMethod, Effort, LabelScheme
from bot.review.build import build_review
from bot.review.model import Label
from bot.score import WhiteScore
from tests.engine.support import Oracle, closing, game_of

MATE = WhiteScore.from_mate(chess.WHITE, 9)
STANDARD = BUDGETS[Effort.STANDARD]
QUEEN_AGAINST_PAWN = game_of(
    "Kb2 Kf7 Kc3 Kg7 Kd4 Kg6 Ke4 Kf6 Qb1 Ke6", "6k1/p7/8/8/8/8/8/K1Q5 w - - 0 1"
)


@pytest.mark.parametrize(
    ("pieces", "found", "kept"),
    [
        ("7k/8/8/8/8/8/8/KR6", 400, 1000),
        ("7k/8/8/8/8/8/8/KBN5", 130, 1000),
        ("7k/8/8/8/8/8/8/KBB5", 200, 1000),
        ("7k/8/8/8/8/8/1P6/K7", 450, 1000),
        ("6qk/8/8/8/8/8/8/K7", -550, -1000),
        ("7k/8/8/8/8/8/8/KR6", 0, 0),
        ("7k/8/8/8/8/8/8/KR6", MATE.packed, MATE.packed),
        ("7k/8/8/8/8/8/8/KNN5", 130, 130),
        ("7k/8/8/8/8/8/8/KB1B4", 130, 130),
        ("7k/8/8/8/8/8/1P6/K7", 200, 200),
        ("6bk/8/8/8/8/8/8/KR6", 400, 400),
    ],
)
def test_only_a_lone_king_that_is_losing_counts_as_decided(pieces, found, kept):
    board = chess.Board(f"{pieces} w - - 0 1")
    assert with_theory(Finding(WhiteScore(found), ("a1a2",)), board).score.packed == kept


@pytest.mark.parametrize("where", range(1, 10))
async def test_a_mate_that_one_search_sees_is_looked_for_on_the_other_side(where):
    def score(ply, nodes):
        return MATE if ply == where or nodes > 20 * STANDARD.confirming else 400

    review = await Oracle(score).review(QUEEN_AGAINST_PAWN, Effort.STANDARD)
    assert {move.loss for move in review.moves} == {0}
    assert Label.ONLY_MOVE not in {move.label for move in review.moves}


async def test_a_mate_that_was_really_missed_stays_an_error():
    oracle = Oracle(lambda ply, nodes: MATE if ply == 6 else 400)
    review = await oracle.review(QUEEN_AGAINST_PAWN, Effort.STANDARD)
    assert review.moves[6].label is Label.MISTAKE
    # The game then follows the engine, so the score comes from the last position.
    assert oracle.longest_look(10) > 20 * STANDARD.confirming


async def test_no_mate_is_hunted_on_a_full_board():
    oracle = Oracle(lambda ply, nodes: MATE if ply == 2 else 400)
    await oracle.review(game_of("e4 e5 Nf3 Nc6"), Effort.STANDARD)
    assert STANDARD.confirming <= oracle.longest_look(3) < 3 * STANDARD.ordinary


@pytest.mark.parametrize("effort", [Effort.QUICK, Effort.STANDARD])
async def test_a_slow_rook_mate_has_no_errors(stockfish, effort):
    game = game_of(
        "Kd3 Kd5 Ke3 Rc4 Kf3 Kd4 Ke2 Rc3 Kd2 Rh3 Ke2 Ke4 Kd2 Rh8 Kc3 Rd8 Kc4 Ke5 Kc5 Rd1 Kc4 Ke4",
        "8/8/8/4k3/2K5/8/8/2r5 w - - 0 1",
    )
    async with closing(Analyser(LocalPool(stockfish, 1))) as analyser:
        run = analyser.start(game, SearchPlan(effort), owner=1, priority=Priority.SINGLE)
        analysis = await run.result()
    review = build_review(game, analysis, AccuracyMethod.WEIGHTED, LabelScheme.DETAILED)
    assert {move.label for move in review.moves} <= {Label.BEST, Label.EXCELLENT, Label.GOOD}
