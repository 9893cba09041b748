"""Won endgames, where one search sees a mate and the next only a lead.

A rook up is about +4, or 81%, until the mate comes within reach, and then 100%. Taken as they
come, such scores would give a lone king one blunder after another.
"""

from dataclasses import replace

import chess

from bot.engine.uci import Finding
from bot.score import CP_CEILING, WhiteScore

# Less means that the engine sees a stalemate, a lost piece or the 50-move rule.
_LEAST_LEAD_CP = 80
# Where it takes a pawn to win, this much means that the engine sees one promote.
_PROMOTING_CP = 350
# The most men on the board, and how many times the confirming nodes a hunt for mate then gets.
# With few men a mate is likelier, and nodes are cheaper.
_HUNTS = ((6, 24), (10, 6))


def with_theory(found: Finding, board: chess.Board) -> Finding:
    """A lone king that is losing gets mated, so such a lead is as decided as a score can be."""
    winner, lead = found.score.packed > 0, abs(found.score.packed)
    if board.occupied_co[not winner].bit_count() > 1:
        return found
    if (_LEAST_LEAD_CP if _pieces_force_mate(board) else _PROMOTING_CP) <= lead < CP_CEILING:
        return replace(found, score=WhiteScore(CP_CEILING if winner else -CP_CEILING))
    return found


def may_lag(score: WhiteScore, other: WhiteScore) -> bool:
    """Whether `score` may be `other`'s decided win, with the end still out of sight."""
    is_same_side = score.packed * other.packed > 0
    return is_same_side and _LEAST_LEAD_CP <= abs(score.packed) < CP_CEILING <= abs(other.packed)


def hunting_nodes(board: chess.Board, confirming: int) -> int:
    men = board.occupied.bit_count()
    return confirming * next((times for most, times in _HUNTS if men <= most), 0)


def _pieces_force_mate(board: chess.Board) -> bool:
    """A queen, a rook, bishops of both colours, or a bishop and a knight."""
    minors = (
        board.bishops & chess.BB_LIGHT_SQUARES,
        board.bishops & chess.BB_DARK_SQUARES,
        board.knights,
    )
    return bool(board.queens | board.rooks) or sum(map(bool, minors)) > 1
