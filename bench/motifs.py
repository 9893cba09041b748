"""Precision and recall of the explanations' motifs against Lichess's puzzle themes.

    python -m bench.motifs puzzles.csv

Each puzzle's first move is explained as an error, with the solution as the engine's line.
"""

import argparse
import csv
import sys
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import chess

from bot.analysis import PositionEval
from bot.review.explain import explain_error
from bot.review.lines import play
from bot.review.model import Explanation
from bot.review.moment import Moment
from bot.score import WhiteScore

_LEAST_PRECISION = 0.9
_THEMES = {
    "allowed_hanging_piece": {"hangingPiece"},
    "allowed_fork": {"fork"},
    "allowed_pin": {"pin"},
    "allowed_skewer": {"skewer"},
    # A double check is always a discovered one.
    "allowed_discovered_attack": {"discoveredAttack", "discoveredCheck", "doubleCheck"},
    "allowed_back_rank_mate": {"backRankMate"},
}


@dataclass(frozen=True)
class _Case:
    kind: str | None
    themes: frozenset[str]
    is_unfiltered: bool
    # The rules were tuned on the other half.
    is_held_out: bool


def _explain(fen: str, moves: Sequence[str]) -> Explanation:
    board = chess.Board(fen)
    winner = not board.turn
    if play(board, moves)[-1].after.is_checkmate():
        score = WhiteScore.from_mate(winner, len(moves) // 2)
    else:
        score = WhiteScore.from_cp(500 if winner == chess.WHITE else -500)
    before, after = PositionEval(WhiteScore.from_cp(0)), PositionEval(score, tuple(moves[1:]))
    return explain_error(Moment(board, chess.Move.from_uci(moves[0]), before, after))


def _read(path: Path) -> list[_Case]:
    with path.open(newline="", encoding="utf-8") as file:
        return [
            _Case(
                _explain(row["FEN"], row["Moves"].split()).kind,
                frozenset(row["Themes"].split()),
                row["Sample"] == "unfiltered",
                zlib.crc32(row["PuzzleId"].encode()) % 2 == 1,
            )
            for row in csv.DictReader(file)
        ]


def _share(hits: int, total: int) -> str:
    return f"{hits / total:.0%} ({hits}/{total})" if total else "-"


def _report(title: str, cases: list[_Case]) -> bool:
    print(f"\n{title}: {len(cases)} puzzles")
    print(f"{'':28}{'precision':>18}{'recall':>18}{'recall, no mates':>18}")
    passed = True
    for kind, themes in _THEMES.items():
        said = sum(case.kind == kind for case in cases)
        tagged = [case for case in cases if case.themes & themes]
        hits = sum(case.kind == kind for case in tagged)
        quiet = [case.kind == kind for case in tagged if "mate" not in case.themes]
        shares = _share(hits, said), _share(hits, len(tagged)), _share(sum(quiet), len(quiet))
        print(f"{kind:28}" + "".join(f"{share:>18}" for share in shares))
        passed &= hits >= _LEAST_PRECISION * said
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("puzzles", type=Path)
    cases = _read(parser.parse_args().puzzles)
    passed = [
        _report("All", cases),
        _report("Held-out half", [case for case in cases if case.is_held_out]),
        _report("Unfiltered sample", [case for case in cases if case.is_unfiltered]),
    ]
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
