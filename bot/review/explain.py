"""A sentence for a move, made only of what the engine's lines show on the board."""

from collections.abc import Sequence

from bot.games.tags import side_name
from bot.review.explain_material import explain_material
from bot.review.lines import Step, numbered, play, settled
from bot.review.model import Explanation
from bot.review.moment import Moment
from bot.review.motifs import is_back_rank_mate
from bot.review.sacrifice import Sacrifice
from bot.review.wording import man, price, promotions

_LONGEST_SHOWN_MATE = 5
_SHOWN_PLIES = 4


def explain_error(moment: Moment) -> Explanation:
    played, better = moment.played_line(), moment.better_line()
    return (
        _drawn(moment, played)
        or _mate(moment, played, better)
        or explain_material(moment, played, better)
        or Explanation(_chances(moment, played))
    )


def explain_decided(moment: Moment) -> Explanation | None:
    """For a move that is no error only because so little was left to lose."""
    before, after = moment.before.score, moment.after.score
    if before.mating_side == after.mating_side:
        return None
    is_allowed = after.mating_side == (not moment.color)
    distance = after.mate_in if is_allowed else before.mate_in
    if not distance or distance > _LONGEST_SHOWN_MATE:
        return None
    mate = _mate(moment, moment.played_line(), moment.better_line())
    state = "was already lost" if is_allowed else "is still winning"
    if mate is None:
        return None
    return Explanation(f"{mate.text} It costs little, as {side_name(moment.color)} {state}.")


def explain_sacrifice(moment: Moment, sacrifice: Sacrifice) -> Explanation:
    played = moment.played_line()
    offered = man(played[0].after, sacrifice.square)
    accepted = settled(play(moment.board, [moment.move.uci(), sacrifice.capture.uci()]))
    paid = None if promotions(accepted) else price(accepted, not moment.color)
    is_moved = moment.move.to_square == sacrifice.square
    text = f"This gives up {offered}" if is_moved else f"This leaves {offered} to be taken"
    text += f" for {paid}" if paid else ""
    score, reply = moment.after.score, played[1:]
    if score.mating_side == moment.color:
        shown = reply if _ends_in_mate(reply, score.mate_in) else ()
        return Explanation(f"{text} and forces mate{_with_line(shown)}.")
    standing = f"{side_name(moment.color)}'s winning chances are {score.win(moment.color):.0f}%"
    if not reply:
        return Explanation(f"{text}, and {standing}.")
    line = numbered(reply[:_SHOWN_PLIES])
    if reply[0].move.to_square == sacrifice.square:
        return Explanation(f"{text}. After {line} {standing}.")
    return Explanation(f"{text}. The engine declines with {numbered(reply[:1])}, and {standing}.")


def explain_only_move(moment: Moment) -> Explanation | None:
    second, score = moment.before.second_move, moment.before.second_score
    if second is None or score is None:
        return None
    color = moment.color
    start = f"The next best move, {numbered(play(moment.board, [second]))}, would have"
    if score.mating_side == (not color):
        return Explanation(f"{start} allowed mate in {score.mate_in}.")
    now, then = moment.before.score.win(color), score.win(color)
    chances = f"{side_name(color)}'s winning chances from {now:.0f}% to {then:.0f}%"
    return Explanation(f"{start} cut {chances}.")


def _drawn(moment: Moment, played: Sequence[Step]) -> Explanation | None:
    after, opponent = played[0].after, side_name(not moment.color)
    if after.is_stalemate():
        return Explanation(f"This stalemates {opponent}, and the game is drawn.", "stalemate")
    if moment.after.score.cp != 0:
        return None
    if len(played) <= 2 * _LONGEST_SHOWN_MATE and played[-1].after.is_stalemate():
        return Explanation(f"This allows stalemate{_with_line(played[1:])}.", "stalemate")
    if after.is_insufficient_material():
        return Explanation("This leaves too little material for either side to mate.", "draw")
    if after.is_fifty_moves():
        return Explanation("This allows a draw by the fifty-move rule.", "draw")
    moment.board.push(moment.move)
    is_third = moment.board.is_repetition()
    moment.board.pop()
    text = "This repeats the position for the third time, which allows a draw."
    return Explanation(text, "draw") if is_third else None


def _mate(moment: Moment, played: Sequence[Step], better: Sequence[Step]) -> Explanation | None:
    before, after = moment.before.score, moment.after.score
    if after.mating_side == (not moment.color):
        verb, side, moves, line = "allows", "allowed", after.mate_in, played[1:]
    elif before.mating_side == moment.color and moment.before.best != moment.board.uci(moment.move):
        verb, side, moves, line = "misses", "missed", before.mate_in, better
    else:
        return None
    if not _ends_in_mate(line, moves):
        start = f", starting with {numbered(line[:1])}" if line else ""
        return Explanation(f"This {verb} mate in {moves}{start}.", f"{side}_mate")
    on_back_rank = is_back_rank_mate(line[-1].after)
    name, kind = ("a back-rank mate", "back_rank_mate") if on_back_rank else ("mate", "mate")
    return Explanation(f"This {verb} {name} in {moves}{_with_line(line)}.", f"{side}_{kind}")


def _ends_in_mate(line: Sequence[Step], moves: int | None) -> bool:
    """Whether the line is the mate in so many moves, and short enough to read."""
    if not line or not moves or moves > _LONGEST_SHOWN_MATE:
        return False
    return (len(line) + 1) // 2 == moves and line[-1].after.is_checkmate()


def _chances(moment: Moment, played: Sequence[Step]) -> str:
    reply = played[1 : 1 + _SHOWN_PLIES]
    return f"{moment.fall()}{f'; the engine expects {numbered(reply)}' if reply else ''}."


def _with_line(steps: Sequence[Step]) -> str:
    return f": {numbered(steps)}" if steps else ""
