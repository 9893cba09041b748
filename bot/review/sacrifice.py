"""Whether a move gives up material by choice, judged on the board alone."""

from dataclasses import dataclass

import chess

from bot.review.material import exchange, gain

# In pawns.
LEAST_SACRIFICE = 1.5


@dataclass(frozen=True, slots=True)
class Sacrifice:
    piece: chess.PieceType
    square: chess.Square
    # Net of all that is taken in return.
    pawns: int


def find_sacrifice(board: chess.Board, move: chess.Move) -> Sacrifice | None:
    """What `move` gives up in the position before it. The board is left as it was."""
    offer = _offer(board, move)
    if offer is None or offer.pawns < LEAST_SACRIFICE:
        return None
    for other in list(board.legal_moves):
        lost = _offer(board, other)
        if lost is None or lost.pawns <= offer.pawns - LEAST_SACRIFICE:
            return offer
    return None


def _offer(board: chess.Board, move: chess.Move) -> Sacrifice | None:
    taken = gain(board, move)
    board.push(move)
    offers = [
        Sacrifice(piece, capture.to_square, exchange(board, capture) - taken)
        for capture in list(board.generate_legal_captures(to_mask=chess.BB_ALL & ~board.pawns))
        if (piece := board.piece_type_at(capture.to_square))
    ]
    board.pop()
    return max(offers, key=lambda offer: offer.pawns, default=None)
