"""The fitted game-rating model, which `python -m bench.rating_fit` writes as JSON."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from bot.games.tags import TimeControl
from bot.review.rating_features import Column, SidePlay, control_group, summary

MODEL_FILE = "rating_model.json"
# The key of a figure that serves where there is none for the time control.
ANY = "any"

# A weight for each named figure.
Linear = Mapping[str, float]


@dataclass(frozen=True)
class Forest:
    """Boosted trees that judge single moves. All are full, so node i has children 2i+1 and 2i+2."""

    features: tuple[str, ...]
    splits: NDArray[np.intp]
    thresholds: Column
    leaves: Column

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        arrays = (np.array(data[name]) for name in ("splits", "thresholds", "leaves"))
        return cls(tuple(data["features"]), *arrays)

    def judge(self, play: SidePlay) -> float:
        """The mean over the side's moves, in rating points above the usual."""
        table = np.column_stack([play.columns[name] for name in self.features])
        moves, trees = np.arange(len(table))[:, None], np.arange(len(self.splits))
        inner = self.splits.shape[1]
        node = np.zeros((len(table), len(trees)), dtype=np.intp)
        for _ in range(inner.bit_length()):
            goes_right = table[moves, self.splits[trees, node]] > self.thresholds[trees, node]
            node = 2 * node + 1 + goes_right
        return float(self.leaves[trees, node - inner].sum(axis=1).mean())


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    # Half the width of the 80% range.
    margin: float
    # The estimate without its pull towards the middle, and the standard deviation that it then has.
    unshrunk: float
    deviation: float
    # The part of that deviation which all of one player's games share.
    style: float

    @property
    def evidence(self) -> tuple[float, ...]:
        return tuple(float(round(part)) for part in (self.unshrunk, self.deviation, self.style))


@dataclass(frozen=True)
class Head:
    """Turns a side's figures into an estimate. There is one for each kind of game record."""

    value: Linear
    # Half the width of the range, by speed.
    margins: Mapping[str, float]
    # The mean estimate, by group of time controls.
    typical: Mapping[str, float]
    # The share of a player's distance from the typical that one game's estimate shows.
    reliability: Linear
    spread: float
    style: float = 0

    def estimate(self, figures: Mapping[str, float], control: TimeControl | None) -> Estimate:
        speed, group = (control.speed, control_group(control)) if control else (ANY, ANY)
        value, typical = weigh(self.value, figures), self.typical.get(group) or self.typical[ANY]
        shown = max(0.15, min(0.85, weigh(self.reliability, figures)))
        return Estimate(
            value,
            margin=self.margins.get(speed) or self.margins[ANY],
            unshrunk=typical + (value - typical) / shown,
            deviation=self.spread * math.sqrt((1 - shown) / shown),
            style=self.style,
        )


@dataclass(frozen=True)
class Population:
    mean: float
    spread: float


@dataclass(frozen=True)
class Model:
    play: Forest
    clock: Forest
    heads: Mapping[str, Head]
    population: Population

    def estimate(self, play: SidePlay) -> Estimate:
        clock = self.clock.judge(play) if play.has_clocks else None
        figures = with_verdicts(summary(play), self.play.judge(play), clock)
        record = "clocks" if play.has_clocks else "control" if play.control else "moves"
        return self.heads[record].estimate(figures, play.control)


def with_verdicts(figures: Mapping[str, float], play: float, clock: float | None) -> Linear:
    """The figures with the forests' verdicts, which count for more in a longer game."""
    verdicts = {"play": play} if clock is None else {"play": play, "clock": clock}
    by_length = {f"{name}_by_length": v * figures["length"] for name, v in verdicts.items()}
    return {**figures, **verdicts, **by_length}


def weigh(weights: Linear, figures: Mapping[str, float]) -> float:
    return sum(weight * figures[name] for name, weight in weights.items())


@cache
def fitted_model() -> Model:
    data = json.loads((files("bot.review") / MODEL_FILE).read_text(encoding="utf-8"))
    return Model(
        Forest.from_json(data["play"]),
        Forest.from_json(data["clock"]),
        {record: Head(**head) for record, head in data["heads"].items()},
        Population(**data["population"]),
    )
