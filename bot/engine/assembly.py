"""One game cut into chunks, and their results joined into an analysis."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import chess
from pydantic import ValidationError

from bot.analysis import Analysis, PositionEval
from bot.engine.chunk import MAX_HISTORY_PLIES, Chunk, ChunkResult, Task, Verdict
from bot.engine.plan import SearchPlan
from bot.errors import EngineError, UserError
from bot.games.model import Game
from bot.score import WhiteScore


class Stretch(NamedTuple):
    """The positions from `first` to `last`, both included."""

    task: Task
    first: int
    last: int


class Assembly:
    def __init__(self, game: Game, plan: SearchPlan) -> None:
        self._game = game
        self._plan = plan
        self._verdicts: dict[int, Verdict] = {}
        self._engines: set[str] = set()
        self._nodes = 0

    def cut(self) -> list[Stretch]:
        plies = len(self._game.moves)
        if self._plan.depth is not None:
            return [Stretch(Task.PLAIN, i, min(i + 1, plies)) for i in range(0, plies + 1, 2)]
        return [Stretch(Task.SWEEP, i, min(i + 10, plies)) for i in range(0, max(1, plies), 10)]

    def cost(self, stretch: Stretch) -> float:
        positions = stretch.last - stretch.first + (stretch.task is not Task.SWEEP)
        return max(1, positions) * self._plan.position_cost

    def chunk(self, stretch: Stretch) -> Chunk:
        task, first, last = stretch
        try:
            # Nothing before a capture or a pawn move can be repeated.
            root = max(0, first - min(self._boards[first].halfmove_clock + 1, MAX_HISTORY_PLIES))
            return Chunk(
                task=task,
                effort=self._plan.effort,
                depth=self._plan.depth,
                hash_mb=self._plan.engine_hash_mb,
                fen=self._boards[root].fen(),
                chess960=self._game.chess960,
                history=self._game.moves[root:first],
                moves=self._game.moves[first:last],
                ends_game=last == len(self._game.moves),
            )
        except ValidationError as error:
            reason = error.errors()[0]["msg"].removeprefix("Value error, ")
            raise UserError(f"The engine cannot take this game: {reason}.") from None

    def add(self, stretches: Sequence[Stretch], results: Sequence[ChunkResult]) -> None:
        for stretch, result in zip(stretches, results, strict=True):
            self._engines.add(result.engine)
            self._nodes += result.nodes
            self._verdicts.update(enumerate(result.verdicts, stretch.first))
        if len(self._engines) > 1:
            raise EngineError(
                "The engines are of different versions, so their work cannot be mixed."
            )

    def doubts(self) -> list[Stretch]:
        return []

    def positions(self) -> list[PositionEval]:
        positions: list[PositionEval] = []
        for ply in sorted(self._verdicts, reverse=True):
            v = self._verdicts[ply]
            score, line = WhiteScore(v.score), v.line
            if positions and self._plan.depth is None:
                mover, after, played = self._boards[ply].turn, positions[-1], self._game.moves[ply]
                if line[0] == played or after.score.rank(mover) > score.rank(mover):
                    score, line = after.score, (played, *after.line)[:12]
                    if score.mating_side == mover:
                        score = WhiteScore.from_mate(mover, (score.mate_in or 0) + 1)
            second = None if v.second_score is None else WhiteScore(v.second_score)
            positions.append(PositionEval(score, line, v.second_move, second))
        return positions[::-1]

    def analysis(self) -> Analysis:
        (engine,) = self._engines
        return Analysis(tuple(self.positions()), engine, self._plan.key, self._nodes)

    @cached_property
    def _boards(self) -> list[chess.Board]:
        board = self._game.start_board()
        boards = [board.copy(stack=False)]
        for uci in self._game.moves:
            board.push(chess.Move.from_uci(uci))
            boards.append(board.copy(stack=False))
        return boards
