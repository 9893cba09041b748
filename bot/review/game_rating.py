"""The strength that a side showed in one game, and a player's in many, on Lichess's scale."""

import math
from collections.abc import Sequence

import chess

from bot.games.model import Game
from bot.review.model import GameRating, Opening
from bot.review.rating_features import side_plays
from bot.review.rating_model import Population, fitted_model
from bot.score import WhiteScore

LEAST_MOVES = 10

_STEP = 50
_LOWEST, _HIGHEST = 400, 3300
# 80% of a normal distribution lies within so many deviations.
_EIGHTY_PERCENT = 1.2816

# The estimate without its pull towards the middle, and its standard deviation.
Evidence = tuple[float, ...]


def why_withheld(game: Game) -> str | None:
    """A plain phrase, for a game unlike those that the model was fitted on."""
    if game.chess960:
        return "not estimated for Chess960"
    if game.start_fen != chess.STARTING_FEN:
        return "the game began from a set position"
    if (len(game.moves) + 1) // 2 < LEAST_MOVES:
        return f"the game is under {LEAST_MOVES} moves"
    return None


def rate_game(
    game: Game, scores: Sequence[WhiteScore], opening: Opening | None
) -> dict[chess.Color, tuple[GameRating, Evidence]]:
    """For a game whose rating is not withheld."""
    rated = {}
    for color, play in side_plays(game, scores, opening.book_plies if opening else 0).items():
        found = fitted_model().estimate(play)
        evidence: Evidence = (float(round(found.unshrunk)), float(round(math.sqrt(found.variance))))
        rated[color] = rounded(found.value, found.margin), evidence
    return rated


def pool(evidences: Sequence[Evidence]) -> GameRating | None:
    """One player's strength over many games; None for no games."""
    return pool_within(fitted_model().population, evidences) if evidences else None


def pool_within(population: Population, evidences: Sequence[Evidence]) -> GameRating:
    """Each game's own estimate leans to the middle, so pool the evidence and shrink it once."""
    # A game's variance includes the player's style, which must be counted only once.
    shared = population.style**2
    weights = [1 / max(deviation**2 - shared, deviation**2 / 2) for _, deviation in evidences]
    total = sum(weights)
    mean = sum(w * value for w, (value, _) in zip(weights, evidences, strict=True)) / total
    # The style widens the range. It is no reason to stay near the middle after many games.
    trust = population.spread**2 / (population.spread**2 + 1 / total)
    value = population.mean + trust * (mean - population.mean)
    return rounded(value, _EIGHTY_PERCENT * math.sqrt(trust / total + trust**2 * shared))


def rounded(value: float, margin: float) -> GameRating:
    middle = max(_LOWEST, min(_HIGHEST, value))
    ends = (middle, max(100, middle - margin), middle + margin)
    return GameRating(*(round(end / _STEP) * _STEP for end in ends))
