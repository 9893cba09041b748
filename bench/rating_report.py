"""Tables of the game rating's error, from estimates of sides that were held out of the fit."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from bench.rating_data import MIX, Side, mix_weights, quantile
from bot.review.game_rating import pool_within, rounded
from bot.review.model import GameRating
from bot.review.rating_features import Column
from bot.review.rating_model import Estimate, Population

_MOST_ERROR_RATIO = 0.8
_COVERAGE = (0.75, 0.85)
# Rapid and bullet have too few sides to hold to that.
_COVERED = ("mix", "blitz", "classical")
_MOST_POOLED_ERROR = 150
_BAND = 200
_BANDS = range(800, 2800, _BAND)
_POOLS = 500
_REGULAR_GAMES = 5


def report(
    sides: Sequence[Side], estimates: Mapping[str, Sequence[Estimate]], population: Population
) -> bool:
    """Print the tables, and say whether games with clocks meet every target."""
    print(f"{len(sides)} sides, {sum(side.is_extra for side in sides)} of them extra. {population}")
    passed = {}
    for record, found in estimates.items():
        print(f"\nRecord: {record}")
        shown = [rounded(estimate.value, estimate.margin) for estimate in found]
        passed[record] = _by_speed(sides, shown) & _by_band(sides, found, shown, population)
        _by_player(sides, found, population)
    return passed["clocks"]


def _misses(sides: Sequence[Side], shown: Sequence[GameRating]) -> tuple[Column, Column]:
    pairs = list(zip(sides, shown, strict=True))
    return (
        np.array([rating.value - side.rating for side, rating in pairs], float),
        np.array([rating.low <= side.rating <= rating.high for side, rating in pairs], float),
    )


def _by_speed(sides: Sequence[Side], shown: Sequence[GameRating]) -> bool:
    ratings, mix = np.array([side.rating for side in sides], float), mix_weights(sides)
    misses, inside = _misses(sides, shown)
    groups = {"mix": mix} | {s.value: mix * [side.speed is s for side in sides] for s in MIX}
    print("| Speed | Sides | Error | Constant's | Ratio | Bias | In range |")
    passed = True
    for name, weights in groups.items():
        constant = np.average(abs(ratings - quantile(ratings, weights, 0.5)), weights=weights)
        error, bias, covered = (
            np.average(v, weights=weights) for v in (abs(misses), misses, inside)
        )
        print(
            f"| {name} | {np.count_nonzero(weights)} | {error:.0f} | {constant:.0f} "
            f"| {error / constant:.3f} | {bias:+.0f} | {covered:.1%} |"
        )
        passed &= name not in _COVERED or _COVERAGE[0] <= covered <= _COVERAGE[1]
        passed &= name != "mix" or error <= _MOST_ERROR_RATIO * constant
    return bool(passed)


def _by_band(
    sides: Sequence[Side],
    estimates: Sequence[Estimate],
    shown: Sequence[GameRating],
    population: Population,
) -> bool:
    mix, rng = mix_weights(sides), random.Random(0)
    misses, inside = _misses(sides, shown)
    evidences = [found.evidence for found in estimates]
    print("| Band | Sides | Error | Bias | In range | Ten games: error | Ten games: bias |")
    pooled_errors = []
    for low in _BANDS:
        weights = mix * [low <= side.rating < low + _BAND for side in sides]
        error, bias, covered = (
            np.average(v, weights=weights) for v in (abs(misses), misses, inside)
        )
        members = np.flatnonzero(weights).tolist()
        pooled = np.array(
            [
                pool_within(population, [evidences[index] for index in ten]).value
                - np.mean([sides[index].rating for index in ten])
                for ten in (rng.choices(members, weights[members], k=10) for _ in range(_POOLS))
            ]
        )
        pooled_errors.append(abs(pooled).mean())
        print(
            f"| {low}-{low + _BAND - 1} | {len(members)} | {error:.0f} | {bias:+.0f} "
            f"| {covered:.0%} | {pooled_errors[-1]:.0f} | {pooled.mean():+.0f} |"
        )
    print(f"Ten games, mean of the bands: {np.mean(pooled_errors):.0f}")
    return bool(np.mean(pooled_errors) <= _MOST_POOLED_ERROR)


def _by_player(
    sides: Sequence[Side], estimates: Sequence[Estimate], population: Population
) -> None:
    """Unlike a band's games, one player's share a repertoire and habits with the clock."""
    games = defaultdict(list)
    for side, found in zip(sides, estimates, strict=True):
        if side.player and not side.is_extra:
            games[side.player].append((side.rating, found.evidence))
    errors, inside = [], []
    for own in games.values():
        if len(own) >= _REGULAR_GAMES:
            rating = np.mean([rating for rating, _ in own])
            pooled = pool_within(population, [evidence for _, evidence in own])
            errors.append(abs(pooled.value - rating))
            inside.append(pooled.low <= rating <= pooled.high)
    print(
        f"{len(errors)} players with {_REGULAR_GAMES} games or more, pooled: "
        f"error {np.mean(errors):.0f}, in range {np.mean(inside):.0%}"
    )
