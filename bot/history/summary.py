"""The figures kept beside each review, so that a history is read without opening its games."""

from typing import Any

import chess

from bot.options import AccuracyMethod
from bot.review.model import Review
from bot.review.scope import judged_scope

# Raise this when a figure is added or its formula changes: stored summaries are then rebuilt.
SUMMARY_VERSION = 1


def summarise(review: Review) -> dict[str, Any]:
    """Plain data, the same whichever accuracy method and label scheme `review` used."""
    scope = judged_scope(review.game, review.analysis)
    by_method = {method: scope.accuracy(method) for method in AccuracyMethod}
    return {
        chess.COLOR_NAMES[color]: {
            "accuracy": {method.value: sides[color] for method, sides in by_method.items()}
        }
        for color in chess.COLORS
    }
