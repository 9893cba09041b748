"""Check `afterboard review` against the published figures for three classic games.

They were made with Stockfish 17.1 lite, single-threaded:

    npm install --ignore-scripts stockfish@17.1.0
    python -m bench.published_table \
        --engine "node node_modules/stockfish/src/stockfish-17.1-lite-single-03e3232.js"
"""

import argparse
import json
import subprocess
import sys
import sysconfig
from pathlib import Path

from rich.console import Console
from rich.table import Table

_GAMES = Path(__file__).parents[1] / "examples" / "three-classics.pgn"
_LABELS = ("best", "good", "inaccuracy", "mistake", "blunder")
# Accuracy, then the count of each label.
_PUBLISHED = {
    "Opera, White": (96.3, 15, 1, 1, 0, 0),
    "Opera, Black": (81.2, 4, 7, 4, 1, 0),
    "Immortal, White": (77.7, 16, 0, 5, 1, 1),
    "Immortal, Black": (67.4, 8, 6, 4, 2, 2),
    "Evergreen, White": (88.1, 15, 5, 3, 0, 1),
    "Evergreen, Black": (78.7, 12, 6, 2, 1, 2),
}


def _review(engine: str) -> list[tuple[float, ...]]:
    command = [str(Path(sysconfig.get_path("scripts")) / "afterboard"), "review", str(_GAMES)]
    command += ["--game", "all", "--depth", "18", "--hash", "64", "--labels", "classic"]
    command += ["--accuracy", "weighted", "--engine", engine, "--no-cache", "--json"]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        sys.exit(done.returncode)
    reviews = map(json.loads, done.stdout.splitlines())
    return [
        (side["accuracy"], *(side["labels"].get(label, 0) for label in _LABELS))
        for review in reviews
        for side in (review["white"], review["black"])
    ]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--engine", required=True, help="the engine's command line")
    table = Table("Game, side", "Accuracy", *map(str.capitalize, _LABELS))
    agreed = []
    found = _review(parser.parse_args().engine)
    for (name, published), ours in zip(_PUBLISHED.items(), found, strict=True):
        # The published accuracy has one decimal, and ours is rounded too.
        same = [abs(a - b) < 0.0501 for a, b in zip(ours, published, strict=True)]
        cells = zip(ours, published, same, strict=True)
        table.add_row(name, *(f"{a:g}" if ok else f"{a:g}, not {b:g}" for a, b, ok in cells))
        agreed += same
    Console().print(table, f"{sum(agreed)} of {len(agreed)} figures are the published ones.")
    sys.exit(0 if all(agreed) else 1)


if __name__ == "__main__":
    main()
