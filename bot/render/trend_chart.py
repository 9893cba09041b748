"""Accuracy and errors over a member's games.

Games stand evenly spaced in the order of play, with dates beneath: people play in bursts, and on
a true time axis an evening's games would fall on one spot.
"""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from bot.history.advice import verdict
from bot.history.played import PlayedGame
from bot.history.summary import ERRORS
from bot.history.trends import Trends
from bot.render import style
from bot.render.labels import LABEL_STYLES
from bot.text import plural

_LEFT, _RIGHT = 0.1, 0.97
# The rolling mean's window, for up to so many games.
_WINDOWS = ((2, 1), (12, 3), (35, 5), (120, 11), (400, 25), (1000, 51))
_WIDEST_WINDOW = 101
_MOST_BARS = 25
_MOST_LABELLED = 8
_MANY = 200
_PERCENT_OFF_THE_CHART = 5
_MOST_DATES = 4

_Floats = NDArray[np.float64]


def draw_trend_chart(trends: Trends) -> bytes:
    """A PNG."""
    games = trends.games
    with style.card(5.6) as figure:
        top = style.add_panel(figure, _LEFT, 0.43, _RIGHT - _LEFT, 0.43)
        bottom = style.add_panel(figure, _LEFT, 0.125, _RIGHT - _LEFT, 0.205)
        _draw_heading(figure, trends)
        _draw_key(figure, _draw_accuracy(top, games), 0.86)
        figure.text(_LEFT, 0.355, "Errors per 100 moves", size=14, weight="bold")
        _draw_key(figure, _draw_errors(bottom, games), 0.0)
        _draw_dates(top, bottom, games)
        return style.png(figure)


def describe_trend_chart(trends: Trends) -> str:
    """Alt text."""
    return (
        f"Accuracy and errors in {plural(len(trends.games), 'game')}, in the order of play. "
        f"Mean accuracy {trends.overall.accuracy:.1f}%. {'. '.join(verdict(trends))}"
    )


def _draw_heading(figure: Figure, trends: Trends) -> None:
    figure.text(_LEFT, 0.937, f"Accuracy {trends.overall.accuracy:.1f}%", size=16, weight="bold")
    text, color = plural(len(trends.games), "game"), style.MUTED
    if change := trends.claims.change:
        text = f"{'▲' if change > 0 else '▼'} {plural(round(abs(change)), 'point')} in {text}"
        color = style.GAIN if change > 0 else style.DROP
    figure.text(_RIGHT, 0.937, text, size=13, ha="right", color=color)


def _draw_accuracy(axes: Axes, games: Sequence[PlayedGame]) -> list[Artist]:
    count = len(games)
    own = np.array([game.accuracy for game in games])
    opponents = np.array([game.opponent.accuracy for game in games], float)
    window = next((size for most, size in _WINDOWS if count <= most), _WIDEST_WINDOW)
    size, alpha = (8, 1.0) if count <= 20 else (5, 0.6) if count <= _MANY else (2.2, 0.3)
    mean = _rolling(own, window)
    axes.plot(own, "o", color=style.ACCENT, ms=size, mew=0, alpha=alpha, zorder=2.5)
    key: list[Artist] = [*axes.plot([], "o", color=style.ACCENT, ms=7, mew=0, label="Game")]
    if window > 1:
        key += axes.plot(mean, color=style.ACCENT, lw=2.8, zorder=5, label=f"Mean of {window}")
    if count <= _MOST_LABELLED:
        theirs = opponents
        key += axes.plot(
            theirs, "o", color=style.LIGHT_SIDE, ms=5, mew=0, zorder=3, label="Opponents"
        )
        _label_games(axes, own, mean if window > 1 else opponents)
    else:
        theirs = _rolling(opponents, window)
        key += axes.plot(theirs, color=style.LIGHT_SIDE, lw=1.4, zorder=4, label="Opponents")
    # Among hundreds of games the few worst would flatten the lines, so they fall off the chart.
    worst = np.percentile(own, 0 if count <= _MANY else _PERCENT_OFF_THE_CHART)
    lowest = float(np.nanmin([80, worst, *mean, *theirs]))
    margin = (100 - lowest) * (0.16 if count <= _MOST_LABELLED else 0.04)
    axes.set_ylim(lowest - margin, 100 + margin)
    step = 20 if lowest < 45 else 10
    axes.set_yticks([tick for tick in range(0, 101, step) if tick >= lowest - margin])
    axes.grid(axis="y", color=style.GRID, linewidth=0.7)
    return key


def _label_games(axes: Axes, own: _Floats, near: _Floats) -> None:
    """Each figure stands on the side away from what is drawn `near` it."""
    for place, accuracy in enumerate(own):
        is_below = accuracy < near[place]
        axes.annotate(
            f"{accuracy:.0f}",
            (place, accuracy),
            xytext=(0, -8 if is_below else 6),
            textcoords="offset points",
            ha="center",
            va="top" if is_below else "bottom",
            size=13,
            zorder=6,
        )


def _rolling(values: _Floats, window: int) -> _Floats:
    """Centred, and over fewer games towards either end. Gaps are skipped."""
    kernel = np.ones(window)
    totals = np.convolve(np.nan_to_num(values), kernel, "same")
    counts = np.convolve(~np.isnan(values), kernel, "same")
    return np.asarray(totals / np.where(counts, counts, np.nan))


def _draw_errors(axes: Axes, games: Sequence[PlayedGame]) -> list[Artist]:
    """One bar for each game, or for each run of games where they are many."""
    count = len(games)
    bars = -(-count // -(-count // _MOST_BARS))
    edges = np.linspace(0, count, bars + 1).round().astype(int)
    errors = np.add.reduceat(np.array([game.own.errors for game in games]), edges[:-1])
    moves = np.add.reduceat(np.array([game.own.moves for game in games]), edges[:-1])
    rates = 100 * errors / moves[:, None]
    middles = (edges[:-1] + edges[1:] - 1) / 2
    widths = np.diff(edges) * min(0.8, 0.12 * count + 0.1)
    key: list[Artist] = []
    for index, label in enumerate(ERRORS):
        color = LABEL_STYLES[label].color
        # Blunders stand on the axis, where their height is easiest to compare.
        graver = rates[:, index + 1 :].sum(axis=1)
        patch = axes.bar(middles, rates[:, index], widths, graver, color=color, zorder=2)[0]
        patch.set_label(label.display_name)
        key.append(patch)
    axes.set_ylim(0, max(10.0, rates.sum(axis=1).max() * 1.1))
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]))
    axes.grid(axis="y", color=style.GRID, linewidth=0.7)
    return key


def _draw_dates(top: Axes, bottom: Axes, games: Sequence[PlayedGame]) -> None:
    count = len(games)
    first, last = games[0].day, games[-1].day
    places = np.linspace(0, count - 1, min(count, _MOST_DATES)).round().astype(int)
    ticks: dict[str, int] = {}
    for place in places:
        day = games[place].day
        text = f"{day:%b} {day.year}" if (last - first).days > 300 else f"{day.day} {day:%b}"
        ticks.setdefault(text, place)
    if len(ticks) == 1:
        ticks = {f"{first.day} {first:%b} {first.year}": (count - 1) // 2}
    bottom.set_xticks(list(ticks.values()), list(ticks))
    if count > _MOST_LABELLED and len(ticks) > 1:
        labels = bottom.get_xticklabels()
        labels[0].set_horizontalalignment("left")
        if max(ticks.values()) == count - 1:
            labels[-1].set_horizontalalignment("right")
    bottom.tick_params(axis="x", length=3)
    top.set_xticks([])
    margin = 0.5 + count * 0.012
    for axes in (top, bottom):
        axes.tick_params(labelsize=13)
        axes.set_xlim(-margin, count - 1 + margin)


def _draw_key(figure: Figure, handles: list[Artist], height: float) -> None:
    figure.legend(
        handles=handles,
        loc="lower left",
        bbox_to_anchor=(_LEFT, height + 0.008),
        ncols=len(handles),
        frameon=False,
        fontsize=13,
        labelcolor=style.MUTED,
        borderaxespad=0,
        borderpad=0.1,
        handlelength=1.1,
        handletextpad=0.5,
        columnspacing=1.4,
    )
