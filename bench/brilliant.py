"""How often a move is labelled Brilliant: among known brilliancies, and in ordinary games.

    python -m bench.brilliant brilliant.pgn benchmark.pgn

The first file marks one move of each game with a BrilliantPly tag. Only moves that give up
material are searched, with the budget that confirms a verdict in a review.
"""

import argparse
import asyncio
import shlex
from collections.abc import Iterable
from pathlib import Path

import chess

from bench.rating_data import read_games
from bot.engine.analyser import Analyser
from bot.engine.pool import LocalPool
from bot.games.model import Game
from bot.review.explain import explain_sacrifice
from bot.review.labels import BRILLIANT_MAX_LEAD, move_facts
from bot.review.lines import numbered, play
from bot.review.material import lead
from bot.review.moment import Moment
from bot.review.sacrifice import find_sacrifice


async def _brilliancies(analyser: Analyser, moves: Iterable[tuple[Game, int]]) -> list[str]:
    """`moves` are games, each with the index of one move."""
    found = []
    for game, index in moves:
        board, uci = game.board_at(index), game.moves[index]
        move = chess.Move.from_uci(uci)
        if lead(board, board.turn) > BRILLIANT_MAX_LEAD or not find_sacrifice(board, move):
            continue
        before, after = await analyser.score_move(game, index, uci, owner=0)
        if sacrifice := move_facts(board, move, before, after).sacrifice:
            sentence = explain_sacrifice(Moment(board, move, before, after), sacrifice).text
            found.append(f"{board.fen()}  {numbered(play(board, [uci]))}  {sentence}")
    return found


async def _run(options: argparse.Namespace) -> None:
    known = [(game, int(game.headers["BrilliantPly"]) - 1) for game in read_games(options.known)]
    ordinary = [(game, i) for game in read_games(options.ordinary) for i in range(len(game.moves))]
    analyser = Analyser(LocalPool(shlex.split(options.engine), 1))
    try:
        for title, moves in (("Known brilliancies", known), ("Ordinary moves", ordinary)):
            found = await _brilliancies(analyser, moves)
            print(*found, sep="\n")
            rate = 1000 * len(found) / len(moves)
            print(f"{title}: {len(found)} of {len(moves)} ({rate:.1f} in 1,000)\n", flush=True)
    finally:
        await analyser.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("known", type=Path)
    parser.add_argument("ordinary", type=Path)
    parser.add_argument("--engine", default="stockfish", help="the engine's command line")
    asyncio.run(_run(parser.parse_args()))


if __name__ == "__main__":
    main()
