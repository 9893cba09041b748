"""What a member's games prove: a rise, a fall, or a weakness.

A weakness is judged against the opponents in the same games, since everybody errs more in the
middlegame than in the opening, and in sharp openings more than in quiet ones.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from bot.games import tags
from bot.history.played import PlayedGame
from bot.history.significance import chance_of, drift, excess, shortfall
from bot.review.model import Phase

LEAST_GAMES = 10


class Topic(Enum):
    PHASE = auto()
    KIND = auto()
    TIME_TROUBLE = auto()
    CONVERSION = auto()
    COLOR = auto()
    OPENING = auto()


# How often each claim may be made by chance. All together stay under one time in ten, and a
# topic's allowance is divided among all that is tested under it.
_CHANGE_RISK = 0.04
_RISKS = {
    Topic.PHASE: 0.015,
    Topic.KIND: 0.015,
    Topic.TIME_TROUBLE: 0.005,
    Topic.CONVERSION: 0.005,
    Topic.COLOR: 0.003,
    Topic.OPENING: 0.005,
}

# With thousands of games a trifle is beyond chance too, and is still not worth anybody's time.
_LEAST_CHANGE = 1.0
_LEAST_RATIO = 1.2
_LEAST_ACCURACY_GAP = 3.0

# What is rarer than this could not pass its test, and would only use up the allowance.
_LEAST_CASES = 10
_LEAST_GROUP = 5


@dataclass(frozen=True, slots=True)
class Weakness:
    """`figure` is the member's and `usual` what it was set against.

    For a colour or an opening they are the lead in accuracy over the opponent, there and in the
    other games. Otherwise they are percentages, the member's and the opponents': of errors, or for
    conversion, of winning positions not won.
    """

    topic: Topic
    # A phase, a kind of error, a colour's name or an opening; else empty.
    subject: str
    figure: float
    usual: float


@dataclass(frozen=True, slots=True)
class Claims:
    # How many more it takes before anything is claimed.
    games_needed: int
    # Points of accuracy gained or lost from the first game to the last, where that is proved.
    change: float | None = None
    # The best proved one.
    weakness: Weakness | None = None


# A weakness that may be there, and how often chance would give as much.
_Suspect = tuple[Weakness, float]


def find_claims(games: Sequence[PlayedGame]) -> Claims:
    """`games` are oldest first."""
    if len(games) < LEAST_GAMES:
        return Claims(games_needed=LEAST_GAMES - len(games))
    return Claims(0, _change(games), _weakness(games))


def _change(games: Sequence[PlayedGame]) -> float | None:
    # Within each speed: going from bullet to rapid raises accuracy with no gain in skill.
    score, size = drift(
        [game.accuracy for game in games],
        [game.speed for game in games],
        [game.day for game in games],
    )
    is_proved = 2 * chance_of(abs(score)) < _CHANGE_RISK and score * size > 0
    return size if is_proved and abs(size) >= _LEAST_CHANGE else None


def _weakness(games: Sequence[PlayedGame]) -> Weakness | None:
    suspects = [*_habit_suspects(games), *_group_suspects(games)]
    tested = Counter(weakness.topic for weakness, _ in suspects)
    proved = [
        (used, weakness)
        for weakness, chance in suspects
        if (used := chance * tested[weakness.topic] / _RISKS[weakness.topic]) < 1
    ]
    return min(proved, key=lambda pair: pair[0])[1] if proved else None


def _habit_suspects(games: Sequence[PlayedGame]) -> Iterator[_Suspect]:
    plays = [play for game in games for play in (game.own, game.opponent)]
    errors = [play.error_count for play in plays]
    for index, phase in enumerate(Phase):
        yield from _habit(Topic.PHASE, phase, [play.phase_errors[index] for play in plays], errors)
    for kind in sorted({kind for play in plays for kind in play.kinds}):
        yield from _habit(Topic.KIND, kind, [play.kinds.get(kind, 0) for play in plays], errors)
    clocked = [0 if play.hurried_moves is None else play.error_count for play in plays]
    yield from _habit(Topic.TIME_TROUBLE, "", [play.hurried_errors for play in plays], clocked)
    winning = [play.was_winning and play.points is not None for play in plays]
    let_slip = [play.was_winning and play.points in (0, 0.5) for play in plays]
    yield from _habit(Topic.CONVERSION, "", let_slip, winning)


def _habit(
    topic: Topic, subject: str, cases: Sequence[int], of: Sequence[int]
) -> Iterator[_Suspect]:
    """Both counts are for the member and then the opponent, game by game."""
    part, other_part = np.array(cases, float).reshape(-1, 2).T
    whole, other_whole = np.array(of, float).reshape(-1, 2).T
    if part.sum() + other_part.sum() < _LEAST_CASES or not (whole.any() and other_whole.any()):
        return
    figure, usual = part.sum() / whole.sum(), other_part.sum() / other_whole.sum()
    matters = figure >= _LEAST_RATIO * usual
    chance = chance_of(excess(part, whole, other_part, other_whole)) if matters else 1.0
    yield Weakness(topic, subject, 100 * float(figure), 100 * float(usual)), chance


def _group_suspects(games: Sequence[PlayedGame]) -> Iterator[_Suspect]:
    paired = [(g, g.accuracy - other) for g in games if (other := g.opponent.accuracy) is not None]
    leads = np.array([lead for _, lead in paired])
    for topic, names in (
        (Topic.COLOR, [tags.side_name(game.color) for game, _ in paired]),
        (Topic.OPENING, [game.opening or "" for game, _ in paired]),
    ):
        name_of = np.array(names)
        for name, count in Counter(names).items():
            if name and _LEAST_GROUP <= count <= len(names) - _LEAST_GROUP:
                inside = name_of == name
                figure, usual = float(leads[inside].mean()), float(leads[~inside].mean())
                matters = usual - figure >= _LEAST_ACCURACY_GAP
                chance = chance_of(shortfall(leads, inside)) if matters else 1.0
                yield Weakness(topic, name, figure, usual), chance
