"""Sentences for errors that lose material, or miss the chance to win some."""

from collections.abc import Sequence

import chess

from bot.review.lines import Step, Win, material_won, numbered, settled_balance
from bot.review.material import gain
from bot.review.model import Explanation
from bot.review.moment import Moment
from bot.review.motifs import Motif, find_tactic
from bot.review.wording import man, promotions, spoils


def explain_material(
    moment: Moment, played: Sequence[Step], better: Sequence[Step]
) -> Explanation | None:
    takes_back = _takes_back(moment.board, played[0]) and played[0].gain == _just_lost(moment.board)
    lost = material_won(played[1:], owed=0 if takes_back else played[0].gain)
    missed = material_won(better)
    if better:
        # Material that goes much the same way in both lines explains nothing.
        most = 2 * (settled_balance(better) - settled_balance(played))
        lost, missed = (win if win and win.pawns <= most else None for win in (lost, missed))
    # Taking with the wrong man is not the same as failing to take.
    takes_too = bool(better) and played[0].move.to_square == better[0].move.to_square
    shared = played[0].gain if takes_too else 0
    if missed and missed.pawns - shared > (lost.pawns if lost else 0):
        found = _missed(missed, is_obvious=bool(shared) or _takes_back(moment.board, better[0]))
    else:
        found = _allowed(lost, () if takes_back else played[:1]) if lost else None
    if found and found.kind in ("allowed_pawn", "missed_pawn"):
        # A pawn is seldom the whole story.
        return Explanation(f"{found.text} {moment.fall()}.", found.kind)
    return found


def _allowed(win: Win, played: Sequence[Step]) -> Explanation | None:
    start, line = win.steps[0].before, numbered(win.steps)
    whole = [*played, *win.steps]
    tactic = find_tactic(win)
    if tactic and tactic.motif is Motif.HANGING_PIECE:
        victim = played[0].victim if played else None
        got = f"takes a {chess.piece_name(victim)} but " if victim else ""
        text = f"This {got}hangs {tactic.phrase} to {numbered(win.steps[:1])}."
        return Explanation(text, "allowed_hanging_piece")
    if promoters := promotions(whole):
        text = f"This lets a pawn promote: {line}."
        return Explanation(text, "allowed_promotion") if set(promoters) == {start.turn} else None
    if tactic:
        verb = "runs into" if tactic.motif is Motif.PIN else "allows"
        text = f"This {verb} {tactic.phrase}: {line} wins {spoils(whole, start.turn)}."
        return Explanation(text, f"allowed_{tactic.motif}")
    text = f"This loses {spoils(whole, start.turn, start)} after {line}."
    return Explanation(text, f"allowed_{_prize(whole, start.turn)}")


def _missed(win: Win, *, is_obvious: bool) -> Explanation | None:
    """`is_obvious` where the line starts with a recapture, or with what was taken anyway."""
    first, line = win.steps[0], numbered(win.steps)
    start = first.before
    kind = f"missed_{_prize(win.steps, start.turn)}"
    if is_obvious and win.pawns <= first.gain:
        target = man(start, first.move.to_square)
        return Explanation(f"This does not take back {target} with {numbered([first])}.", kind)
    tactic = None if is_obvious else find_tactic(win)
    if tactic and tactic.motif is Motif.HANGING_PIECE:
        text = f"This misses a free piece: {numbered([first])} takes {tactic.phrase}."
        return Explanation(text, "missed_hanging_piece")
    if promoters := promotions(win.steps):
        text = f"This misses a promotion: {line}."
        return Explanation(text, "missed_promotion") if set(promoters) == {start.turn} else None
    if tactic:
        text = f"This misses {tactic.phrase}: {line} wins {spoils(win.steps, start.turn)}."
        return Explanation(text, f"missed_{tactic.motif}")
    return Explanation(
        f"This misses winning {spoils(win.steps, start.turn, start)} with {line}.", kind
    )


def _prize(steps: Sequence[Step], winner: chess.Color) -> str:
    return "pawn" if spoils(steps, winner) == "a pawn" else "material"


def _just_lost(board: chess.Board) -> int:
    if not board.move_stack:
        return 0
    last = board.pop()
    pawns = gain(board, last)
    board.push(last)
    return pawns


def _takes_back(board: chess.Board, step: Step) -> bool:
    return bool(_just_lost(board)) and board.peek().to_square == step.move.to_square
