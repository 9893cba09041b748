"""Tactical patterns. A pattern counts only where the line goes on to cash it in."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import chess

from bot.review.lines import Step, Win
from bot.review.material import VALUES
from bot.review.wording import listed, man

_SLIDERS = (chess.BISHOP, chess.ROOK, chess.QUEEN)


class Motif(StrEnum):
    HANGING_PIECE = "hanging_piece"
    FORK = "fork"
    PIN = "pin"
    SKEWER = "skewer"
    DISCOVERED_ATTACK = "discovered_attack"


@dataclass(frozen=True, slots=True)
class Tactic:
    motif: Motif
    # A noun phrase that names the men and their squares.
    phrase: str
    # The pawns that the pattern itself takes.
    pawns: int


def find_tactic(win: Win) -> Tactic | None:
    """The first pattern by which the line wins its material."""
    if tactic := _hanging_piece(win):
        return tactic
    for start in range(0, len(win.steps), 2):
        for finder in _LATER_FINDERS if start else _FINDERS:
            tactic = finder(win.steps[start:])
            # A pattern that picks up a pawn on the way does not explain the loss of a rook.
            if tactic and 2 * tactic.pawns >= win.pawns:
                return tactic
    return None


def is_back_rank_mate(board: chess.Board) -> bool:
    """Mate along the home rank, of a king that its own men shut in."""
    king = board.king(board.turn)
    home = chess.BB_RANK_1 if board.turn == chess.WHITE else chess.BB_RANK_8
    if king is None or not chess.BB_SQUARES[king] & home or not board.is_checkmate():
        return False
    exits = chess.BB_KING_ATTACKS[king] & ~home
    # Where the attack reaches the men in front too, it is more than the back rank that fails.
    return bool(board.checkers_mask() & home) and all(
        board.color_at(square) == board.turn and not board.is_attacked_by(not board.turn, square)
        for square in chess.scan_forward(exits)
    )


def _hanging_piece(win: Win) -> Tactic | None:
    first = win.steps[0]
    square = first.move.to_square
    if first.victim in (None, chess.PAWN) or win.pawns + win.owed < first.gain - 1:
        return None
    is_trade = first.gain <= win.owed or any(step.gain > 1 for step in win.steps[1:2])
    if is_trade or first.after.is_attacked_by(first.after.turn, square):
        return None
    return Tactic(Motif.HANGING_PIECE, man(first.before, square), first.gain)


def _fork(steps: Sequence[Step]) -> Tactic | None:
    board, square = steps[0].after, steps[0].move.to_square
    forker = board.piece_type_at(square)
    if len(steps) < 3 or forker is None or forker == chess.KING:
        return None
    attacked = board.attacks_mask(square) & board.occupied_co[board.turn] & ~board.pawns
    targets = [target for target in chess.scan_forward(attacked) if _is_prey(board, target, square)]
    payoff = steps[2].move
    if len(targets) < 2 or payoff.from_square != square or payoff.to_square not in targets:
        return None
    if not steps[2].victim or steps[1].move.to_square == square:
        return None
    if board.is_attacked_by(board.turn, square) and not _is_safe(board, square):
        return None
    targets.sort(key=lambda target: -_worth(board, target))
    names = listed([man(board, target) for target in targets])
    return Tactic(Motif.FORK, f"a {chess.piece_name(forker)} fork of {names}", steps[2].gain)


def _skewer(steps: Sequence[Step]) -> Tactic | None:
    if len(steps) < 3:
        return None
    attack, retreat, payoff = steps[:3]
    board, front, back = attack.after, retreat.move.from_square, payoff.move.to_square
    square = attack.move.to_square
    if payoff.move.from_square != square or board.piece_type_at(square) not in _SLIDERS:
        return None
    if not payoff.victim or back == retreat.move.to_square:
        return None
    if not chess.between(square, back) & chess.BB_SQUARES[front]:
        return None
    is_guarded = payoff.after.is_attacked_by(board.turn, back)
    if _worth(board, front) <= _worth(board, back):
        return None
    if is_guarded and _worth(board, back) <= _worth(board, square):
        return None
    phrase = f"a skewer of {man(board, front)} and {man(board, back)}"
    return Tactic(Motif.SKEWER, phrase, payoff.gain)


def _discovered_attack(steps: Sequence[Step]) -> Tactic | None:
    opener, board = steps[0], steps[0].after
    if opener.before.is_castling(opener.move) or len(steps) < 3 or not steps[2].victim:
        return None
    if checkers := board.checkers_mask() & ~chess.BB_SQUARES[opener.move.to_square]:
        phrase = f"a discovered check from {man(board, chess.lsb(checkers))}"
        return Tactic(Motif.DISCOVERED_ATTACK, phrase, opener.gain + steps[2].gain)
    source, target = steps[2].move.from_square, steps[2].move.to_square
    if not chess.between(source, target) & chess.BB_SQUARES[opener.move.from_square]:
        return None
    if opener.move.to_square in (source, target) or steps[1].move.to_square == target:
        return None
    phrase = f"a discovered attack by {man(board, source)} on {man(board, target)}"
    return Tactic(Motif.DISCOVERED_ATTACK, phrase, steps[2].gain)


def _pin(steps: Sequence[Step]) -> Tactic | None:
    """A man pinned to its king either falls, or cannot take the piece that does the damage."""
    board = steps[0].after
    defender = board.turn
    for pinned in chess.scan_forward(board.occupied_co[defender] & ~board.kings):
        ray = board.pin_mask(defender, pinned)
        if ray != chess.BB_ALL and (_falls(steps, pinned, ray) or _is_tied(steps, pinned, ray)):
            pawns = sum(step.gain for step in steps[:3:2])
            return Tactic(Motif.PIN, f"a pin of {man(board, pinned)} to the king", pawns)
    return None


def _falls(steps: Sequence[Step], pinned: chess.Square, ray: chess.Bitboard) -> bool:
    if len(steps) < 3 or not steps[2].victim:
        return False
    board, square = steps[0].after, steps[0].move.to_square
    if square not in board.attackers(not board.turn, pinned):
        return False
    if _worth(board, pinned) <= _worth(board, square) and board.is_attacked_by(board.turn, pinned):
        return False
    reply = steps[1].move
    now_on = reply.to_square if reply.from_square == pinned else pinned
    return steps[2].move.to_square == now_on


def _is_tied(steps: Sequence[Step], pinned: chess.Square, ray: chess.Bitboard) -> bool:
    board, square = steps[0].after, steps[0].move.to_square
    if not steps[0].victim and len(steps) < 3:
        return False
    if not board.attacks_mask(pinned) & ~ray & chess.BB_SQUARES[square]:
        return False
    if len(steps) > 1 and steps[1].move.to_square == square:
        return False
    is_guarded = board.is_attacked_by(not board.turn, square)
    return _worth(board, square) > _worth(board, pinned) or not is_guarded


def _is_prey(board: chess.Board, target: chess.Square, hunter: chess.Square) -> bool:
    if _worth(board, target) > _worth(board, hunter):
        return True
    return not board.is_attacked_by(board.turn, target) and hunter not in board.attacks(target)


def _is_safe(board: chess.Board, square: chess.Square) -> bool:
    takers = board.attackers(board.turn, square)
    cheapest = min(_worth(board, taker) for taker in takers)
    return cheapest >= _worth(board, square) and board.is_attacked_by(not board.turn, square)


def _worth(board: chess.Board, square: chess.Square) -> int:
    """A king outranks everything."""
    piece = board.piece_type_at(square)
    return 100 if piece == chess.KING else VALUES[piece] if piece else 0


_FINDERS = (_discovered_attack, _fork, _skewer, _pin)
# A skewer deeper in the line agrees with Lichess's themes less than nine times in ten.
_LATER_FINDERS = (_discovered_attack, _fork, _pin)
