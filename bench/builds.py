"""Compares builds of one Stockfish version by the CPU time that the same searches take.

afterboard engine install --from debian --quick --into out/plain
afterboard engine install --from debian --into out/profiled
python -m bench.builds out/plain/stockfish out/profiled/stockfish
"""

import argparse
import os
import re
import statistics
import subprocess


def _run(program: str, *arguments: str) -> tuple[float, str]:
    before = os.times()
    done = subprocess.run([program, *arguments], capture_output=True, text=True, check=True)
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4]), done.stderr


def _search(program: str, depth: int) -> tuple[float, int]:
    """CPU seconds and nodes of Stockfish's own `bench`, without the time to start."""
    start, _ = _run(program, "quit")
    seconds, report = _run(program, "bench", "16", "1", str(depth))
    return seconds - start, int(re.findall(r"Nodes searched\s*: (\d+)", report)[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="+", help="the first is the yardstick")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--depth", type=int, default=11)
    options = parser.parse_args()

    seconds: dict[str, list[float]] = {program: [] for program in options.programs}
    counts = set()
    for turn in range(options.rounds):
        # Interleaved, in alternating order, so that drift falls on all alike.
        for program in options.programs[:: -1 if turn % 2 else 1]:
            spent, nodes = _search(program, options.depth)
            seconds[program].append(spent)
            counts.add(nodes)
    if len(counts) > 1:
        parser.error("these are different versions: they searched different numbers of nodes")

    nodes, yardstick = counts.pop(), seconds[options.programs[0]]
    print(f"{nodes:,} nodes a round; medians of {options.rounds} rounds")
    for program, times in seconds.items():
        ratios = [first / own for first, own in zip(yardstick, times, strict=True)]
        print(
            f"{program}: {nodes / statistics.median(times):,.0f} nodes a CPU second, "
            f"speed {statistics.median(ratios):.3f}x ({min(ratios):.2f} to {max(ratios):.2f})"
        )


if __name__ == "__main__":
    main()
