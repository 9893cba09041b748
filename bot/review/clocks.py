"""Which moves were made in time trouble."""

from bot.games import tags
from bot.games.model import Game

# Time trouble is less than this share of the starting time, and never more than the cap.
TROUBLE_SHARE = 0.1
TROUBLE_CAP_SECONDS = 300


def running_clocks(game: Game) -> tuple[float | None, ...]:
    """The game's clocks, or none where they say nothing of hurry."""
    # Chess.com's daily games ("1/86400") put other figures in their clock comments.
    is_daily = game.headers.get("TimeControl", "").startswith("1/")
    return () if is_daily or not any(game.clocks) else game.clocks


def time_trouble(game: Game) -> tuple[bool, ...] | None:
    """For each ply, whether its mover was left short of time. None without clocks."""
    clocks = running_clocks(game)
    if not clocks:
        return None
    control = tags.time_control(game.headers)
    start = control.base if control else max(clock or 0 for clock in clocks)
    limit = min(start * TROUBLE_SHARE, TROUBLE_CAP_SECONDS)
    return tuple(clock is not None and clock < limit for clock in clocks)
