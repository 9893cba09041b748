"""One move of a game, with all that its explanation may draw on."""

from dataclasses import dataclass

import chess

from bot.analysis import PositionEval
from bot.games.tags import side_name
from bot.review.lines import Step, play


@dataclass(frozen=True, slots=True)
class Moment:
    """A move, the position before it with its history, and the engine's word on either side."""

    board: chess.Board
    move: chess.Move
    before: PositionEval
    after: PositionEval

    @property
    def color(self) -> chess.Color:
        return self.board.turn

    def played_line(self) -> tuple[Step, ...]:
        return play(self.board, (self.move.uci(), *self.after.line))

    def better_line(self) -> tuple[Step, ...]:
        """Empty where the engine chose this very move, and saw the trouble only afterwards."""
        is_other = self.before.best != self.board.uci(self.move)
        return play(self.board, self.before.line if is_other else ())

    def fall(self) -> str:
        """What the move cost, as a clause."""
        before, after = self.before.score.win(self.color), self.after.score.win(self.color)
        return f"{side_name(self.color)}'s winning chances fall from {before:.0f}% to {after:.0f}%"
