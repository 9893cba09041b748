"""Fit the game rating, report its error on games held out of the fit, and write the model.

pip install lightgbm
python -m bench.rating_fit rated.pgn.gz rated-strong-accounts.pgn.gz [--write]
"""

import argparse
import json
import math
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from itertools import combinations
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import bot.review
from bench.rating_data import FOLDS, Side, mix_weights, quantile, read_sides
from bench.rating_report import report
from bench.rating_trees import grow
from bot.review.rating_features import Column, control_group
from bot.review.rating_model import (
    ANY,
    MODEL_FILE,
    Estimate,
    Forest,
    Head,
    Linear,
    Population,
    weigh,
    with_verdicts,
)

_PACE = ("pace", "pace_squared", "increment")
_CLOCK = ("clock", "clock_by_length")
# What each kind of game record lacks.
_LACKS = {"clocks": (), "control": _CLOCK, "moves": (*_CLOCK, *_PACE)}
_RIDGE = 0.003
_SMALL_GROUP = 20


def _figures_without(sides: Sequence[Side], folds: Iterable[int]) -> dict[int, Linear]:
    """Figures for the sides in `folds`, from forests that saw neither their games nor players."""
    held = {index: side for index, side in enumerate(sides) if side.fold in folds}
    players = {side.player for side in held.values()} - {None}
    rest = [s for index, s in enumerate(sides) if index not in held and s.player not in players]
    play, clock = (Forest.from_json(grow(rest, with_clocks=timed)) for timed in (False, True))
    print(f"Grew forests without folds {folds}", file=sys.stderr)
    return {
        index: with_verdicts(side.figures, play.judge(side.play), clock.judge(side.play))
        for index, side in held.items()
    }


def _regression(
    rows: Sequence[Linear], names: Sequence[str], targets: Column, weights: Column
) -> dict[str, float]:
    """Weighted least squares, with a light ridge on all but the constant."""
    table = np.array([[row[name] for name in names] for row in rows], dtype=float)
    weights = weights / weights.sum()
    variances = weights @ (table - weights @ table) ** 2
    normal = table.T @ (table * weights[:, None]) + _RIDGE * np.diag(variances)
    solved = np.linalg.solve(normal, table.T @ (weights * targets))
    return {name: float(f"{value:.5g}") for name, value in zip(names, solved, strict=True)}


def _fit_head(sides: Sequence[Side], rows: Sequence[Linear], record: str) -> Head:
    ratings, weights = np.array([side.rating for side in sides], float), mix_weights(sides)
    value = _regression(rows, [n for n in rows[0] if n not in _LACKS[record]], ratings, weights)
    values = np.array([weigh(value, row) for row in rows])
    controls = [None if record == "moves" else side.play.control for side in sides]
    speeds = np.array([control.speed.value if control else ANY for control in controls])
    groups = np.array([control_group(control) if control else ANY for control in controls])
    margins = {
        speed: round(quantile(abs(values - ratings), weights * (speeds == speed), 0.8))
        for speed in sorted(set(speeds.tolist()))
    }
    typical, usual = (_group_means(figure, groups, weights) for figure in (values, ratings))
    distances = ratings - [usual[group] for group in groups]
    scaled = [{"one": d, "length": d * r["length"]} for d, r in zip(distances, rows, strict=True)]
    shown = values - [typical[group] for group in groups]
    reliability = _regression(scaled, ("one", "length"), shown, weights)
    spread = math.sqrt(np.average(distances**2, weights=weights))
    head = Head(value, margins, typical, reliability, round(spread))
    return replace(head, style=_style(sides, map(head.estimate, rows, controls)))


def _group_means(values: Column, groups: NDArray[np.str_], weights: Column) -> dict[str, float]:
    """A small group's mean is drawn towards the mean of all."""
    means: dict[str, float] = {ANY: round(np.average(values, weights=weights))}
    for group in sorted(set(groups.tolist()) - {ANY}):
        own = values[(groups == group) & (weights > 0)]
        means[group] = round((own.sum() + _SMALL_GROUP * means[ANY]) / (len(own) + _SMALL_GROUP))
    return means


def _style(sides: Sequence[Side], estimates: Iterable[Estimate]) -> int:
    """From how alike the misses are in two games of one player."""
    misses = defaultdict(list)
    for side, estimate in zip(sides, estimates, strict=True):
        if side.player and not side.is_extra:
            misses[side.player].append(estimate.unshrunk - side.rating)
    regulars = [own for own in misses.values() if len(own) > 1]
    return round(
        math.sqrt(np.mean([np.mean([a * b for a, b in combinations(m, 2)]) for m in regulars]))
    )


def _population(sides: Sequence[Side]) -> Population:
    ratings, weights = np.array([side.rating for side in sides]), mix_weights(sides)
    mean = np.average(ratings, weights=weights)
    spread = math.sqrt(np.average((ratings - mean) ** 2, weights=weights))
    return Population(round(mean), round(spread))


def _held_out(sides: Sequence[Side], rows: dict[int, Linear]) -> dict[str, list[Estimate]]:
    """Nested folds: a side's estimate comes from forests and a head that never saw its fold."""
    inner = {pair: _figures_without(sides, pair) for pair in combinations(range(FOLDS), 2)}
    heads = {}
    for fold in range(FOLDS):
        players = {side.player for side in sides if side.fold == fold} - {None}
        known = [
            (side, inner[min(fold, side.fold), max(fold, side.fold)][index])
            for index, side in enumerate(sides)
            if side.fold != fold and side.player not in players
        ]
        for record in _LACKS:
            heads[record, fold] = _fit_head([s for s, _ in known], [r for _, r in known], record)
    return {
        record: [
            heads[record, side.fold].estimate(rows[i], side.play.control)
            for i, side in enumerate(sides)
        ]
        for record in _LACKS
    }


def _write(sides: Sequence[Side], rows: Sequence[Linear], population: Population) -> None:
    model = {
        "heads": {record: asdict(_fit_head(sides, rows, record)) for record in _LACKS},
        "population": asdict(population),
        "play": grow(sides, with_clocks=False),
        "clock": grow(sides, with_clocks=True),
    }
    path = Path(bot.review.__file__).with_name(MODEL_FILE)
    path.write_text(json.dumps(model, separators=(",", ":")) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rated", type=Path)
    parser.add_argument("accounts", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the model in bot/review")
    options = parser.parse_args()
    sides = read_sides(options.rated, options.accounts)
    rows = {i: row for fold in range(FOLDS) for i, row in _figures_without(sides, [fold]).items()}
    estimates = _held_out(sides, rows)
    population = _population(sides)
    passed = report(sides, estimates, population)
    if options.write:
        _write(sides, [rows[index] for index in range(len(sides))], population)
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
