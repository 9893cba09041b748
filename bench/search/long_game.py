"""A game far longer than people play, that stays a middlegame for as long as it can."""

import chess
import chess.engine

_LOOK = chess.engine.Limit(depth=5)
_QUIET_PLIES = 90
# Centipawns that a capture or a pawn move must gain to be played before the 50-move rule asks.
_WORTH_A_CHANGE = 150


def shuffling_game(engine_path: str, moves: int) -> chess.Board:
    board = chess.Board()
    with chess.engine.SimpleEngine.popen_uci(engine_path) as engine:
        while board.ply() < 2 * moves:
            allowed = [move for move in board.legal_moves if _plays_on(board, move)]
            quiet = [move for move in allowed if not board.is_zeroing(move)]
            changes = [move for move in allowed if board.is_zeroing(move)]
            overdue = board.halfmove_clock >= _QUIET_PLIES or board.ply() < 4
            bonus = 10 * _WORTH_A_CHANGE if overdue else -_WORTH_A_CHANGE
            choices = []
            for among, extra in ((quiet, 0), (changes, bonus)):
                if among:
                    info = engine.analyse(board, _LOOK, root_moves=among)
                    score = info["score"].relative.score(mate_score=10_000)
                    choices.append((score + extra, info["pv"][0]))
            if not choices:
                raise ValueError(f"The long game ended at move {board.fullmove_number}.")
            board.push(max(choices, key=lambda choice: choice[0])[1])
    return board


def movetext(board: chess.Board, moves: int) -> str:
    played = chess.Board().variation_san(board.move_stack[: 2 * moves])
    return f'[Event "{moves} moves"]\n\n{played} *\n'


def _plays_on(board: chess.Board, move: chess.Move) -> bool:
    board.push(move)
    goes_on = not board.is_repetition(2) and any(board.legal_moves)
    board.pop()
    return goes_on
