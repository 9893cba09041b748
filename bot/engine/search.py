"""What an engine does with one chunk."""

import chess

from bot.engine.chunk import Chunk, ChunkResult, Task, Verdict
from bot.engine.plan import BUDGETS
from bot.engine.uci import UciEngine
from bot.score import WhiteScore


async def search_chunk(engine: UciEngine, chunk: Chunk) -> ChunkResult:
    before = engine.nodes
    verdicts = []
    budget = BUDGETS[chunk.effort].nodes * (2 if chunk.task is Task.CONFIRM else 1)
    await engine.reset(chunk.hash_mb, chunk.chess960)
    for index, board in reversed(list(enumerate(chunk.boards()))):
        last = index == len(chunk.moves)
        ruled = score_by_rules(board, chunk.ends_game and last)
        if ruled is not None:
            verdicts.append(Verdict(score=ruled.packed, confirmed=True))
            continue
        second = None
        if chunk.task is Task.PLAIN:
            await engine.reset(chunk.hash_mb, chunk.chess960)
            found = await engine.search(board, depth=chunk.depth)
        else:
            found = await engine.search(board, nodes=budget)
            others = [m.uci() for m in board.legal_moves if m.uci() != found.line[0]]
            if not last and others and found.line[0] == chunk.moves[index]:
                second = await engine.search(board, nodes=budget // 4, among=others)
        verdicts.append(
            Verdict(
                score=found.score.packed,
                line=found.line,
                second_move=second.line[0] if second else None,
                second_score=second.score.packed if second else None,
            )
        )
    return ChunkResult(
        engine=engine.name, nodes=engine.nodes - before, verdicts=tuple(reversed(verdicts))
    )


def score_by_rules(board: chess.Board, ends_game: bool) -> WhiteScore | None:
    if not any(board.generate_legal_moves()):
        return WhiteScore.from_mate(not board.turn, 0) if board.is_check() else WhiteScore(0)
    if ends_game and (
        board.is_insufficient_material() or board.is_fifty_moves() or board.is_repetition(3)
    ):
        return WhiteScore(0)
    return None
