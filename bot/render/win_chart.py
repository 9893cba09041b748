"""The Win% chart: White's share from below, Black's from above."""

import math
from collections.abc import Sequence
from itertools import groupby

import chess
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyBboxPatch
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from bot.games import tags
from bot.render import style, wording
from bot.render.labels import LABEL_STYLES
from bot.review.model import Label, MoveReview, Review

_HEIGHT_INCHES = 4.3
_LEFT, _RIGHT = 0.11, 0.965
_BOTTOM, _TOP = 0.185, 0.715
_BLACK_SHARE = "#3c4049"
_OUTLINE = "#16181c"
# Past this many marks they hide the curve, so the lesser kinds are left out.
_MOST_MARKS = 36


def draw_win_chart(review: Review) -> bytes:
    wins = [position.score.win(chess.WHITE) for position in review.analysis.positions]
    with style.card(_HEIGHT_INCHES) as figure:
        axes = style.add_panel(figure, _LEFT, _BOTTOM, _RIGHT - _LEFT, _TOP - _BOTTOM)
        _draw_shares(axes, wins)
        _number_moves(axes, review.moves)
        _draw_phases(axes, review.moves)
        _draw_legend(figure, _draw_marks(axes, review, wins))
        if review.turning_point:
            _name_turning_point(axes, review.turning_point, wins)
        for color in chess.COLORS:
            _draw_player(figure, review, color)
        figure.text(0.5, 0.855, "accuracy", ha="center", va="center", size=11.5, color=style.MUTED)
        return style.png(figure)


def describe_win_chart(review: Review) -> str:
    """The chart's alt text."""
    wins = [position.score.win(chess.WHITE) for position in review.analysis.positions]
    text = (
        f"Chart of winning chances, move by move, in {wording.pairing(review.game.headers)}. "
        f"White's chances start at {wins[0]:.0f}%, range from {min(wins):.0f}% to "
        f"{max(wins):.0f}%, and end at {wins[-1]:.0f}%."
    )
    if turn := review.turning_point:
        text += f" The turning point is {turn.numbered}: {wording.swing(turn)}."
    return text


def _draw_shares(axes: Axes, wins: Sequence[float]) -> None:
    plies = range(len(wins))
    axes.set_facecolor(_BLACK_SHARE)
    axes.fill_between(plies, 0, wins, color=style.LIGHT_SIDE, linewidth=0)
    axes.plot(plies, wins, color="white", linewidth=1.2, solid_joinstyle="round")
    axes.axhline(50, color="#8b909a", linewidth=1.1)
    for level in (25, 75):
        axes.axhline(level, color="#8b909a", linewidth=0.6, alpha=0.35)
    axes.set(xlim=(0, len(wins) - 1), ylim=(0, 100))
    axes.set_yticks((0, 50, 100), ("0", "50", "100"))


def _number_moves(axes: Axes, moves: Sequence[MoveReview]) -> None:
    first_ply = {move.number: move.ply for move in reversed(moves)}
    locator = MaxNLocator(nbins=8, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
    rounds = locator.tick_values(moves[0].number - 1, moves[-1].number)
    numbers = [int(number) for number in rounds if number in first_ply]
    axes.set_xticks([first_ply[n] for n in numbers], [str(n) for n in numbers])
    axes.tick_params(axis="x", pad=8)
    axes.text(
        -0.012,
        -0.052,
        "Move",
        transform=axes.transAxes,
        ha="right",
        va="top",
        size=10.5,
        color=style.MUTED,
    )
    axes.text(
        -0.012,
        1.05,
        "Win%",
        transform=axes.transAxes,
        ha="right",
        va="bottom",
        size=10.5,
        color=style.MUTED,
    )


def _draw_phases(axes: Axes, moves: Sequence[MoveReview]) -> None:
    for phase, group in groupby(moves, key=lambda move: move.phase):
        plies = [move.ply for move in group]
        start, end = plies[0] - 1, plies[-1]
        if start:
            axes.plot(
                [start, start],
                [0, 111],
                color="#8b909a",
                linewidth=1,
                linestyle=(0, (3, 3)),
                clip_on=False,
            )
        room = axes.bbox.width * (end - start) / len(moves)
        name = phase.value.capitalize()
        text = axes.text(
            (start + end) / 2, 105, name, ha="center", va="bottom", size=11.5, color=style.MUTED
        )
        if _width(text) > room:
            text.set_text(name[:3] if phase.value != "opening" else "Op.")
            text.set_visible(_width(text) <= room)


def _draw_marks(axes: Axes, review: Review, wins: Sequence[float]) -> list[Label]:
    """Returns the labels that were marked."""
    moves = [move for move in review.moves if move.label.is_notable]
    for lesser in (Label.INACCURACY, Label.ONLY_MOVE):
        if len(moves) > _MOST_MARKS:
            moves = [move for move in moves if move.label is not lesser]
    labels = [label for label in Label if any(move.label is label for move in moves)]
    scale = 1.0 if len(wins) <= 100 else 0.85
    for label in labels:
        plies = [move.ply for move in moves if move.label is label]
        mark = _mark(label, scale)
        mark.set_data(plies, [wins[ply] for ply in plies])
        axes.add_line(mark)
        mark.set_clip_on(False)
    return labels


def _mark(label: Label, scale: float) -> Line2D:
    size, layer = {
        Label.BRILLIANT: (18, 9),
        Label.ONLY_MOVE: (11, 5),
        Label.INACCURACY: (8.5, 6),
        Label.MISTAKE: (9, 7),
        Label.BLUNDER: (13, 8),
    }[label]
    look = LABEL_STYLES[label]
    return Line2D(
        [],
        [],
        linestyle="none",
        marker=look.marker,
        markersize=size * scale,
        markerfacecolor=look.color,
        markeredgecolor=_OUTLINE,
        markeredgewidth=1.0,
        zorder=layer,
        label=label.display_name,
    )


def _draw_legend(figure: Figure, labels: Sequence[Label]) -> None:
    if labels:
        figure.legend(
            handles=[_mark(label, 1.0) for label in labels],
            loc="center",
            bbox_to_anchor=(0.5, 0.055),
            ncols=len(labels),
            frameon=False,
            fontsize=11.5,
            handlelength=1,
            handletextpad=0.35,
            columnspacing=0.8,
        )


def _name_turning_point(axes: Axes, turn: MoveReview, wins: Sequence[float]) -> None:
    plies = len(wins) - 1
    x, y = _clearest_spot(turn.ply / plies, wins[turn.ply] / 100, wins)
    color = LABEL_STYLES[turn.label].color
    axes.annotate(
        f"Turning point\n{wording.marked(turn)}",
        xy=(turn.ply, wins[turn.ply]),
        xytext=(x, y),
        textcoords="axes fraction",
        ha="center",
        va="center",
        size=11.5,
        weight="bold",
        linespacing=1.25,
        bbox={"boxstyle": "round,pad=0.4", "fc": style.CARD, "ec": color, "lw": 1.4},
        arrowprops={"arrowstyle": "-", "color": color, "lw": 1.4, "shrinkA": 0, "shrinkB": 6},
        annotation_clip=False,
        zorder=4,
    )


def _clearest_spot(x: float, y: float, wins: Sequence[float]) -> tuple[float, float]:
    """Where the turning point's box covers least of the curve and is nearest, in axes fractions."""
    half_width, half_height = 0.16, 0.17
    across = np.linspace(0, 1, 200)
    heights = np.interp(across, np.linspace(0, 1, len(wins)), wins) / 100

    def cost(spot: tuple[float, float]) -> float:
        covered = (abs(across - spot[0]) < half_width) & (abs(heights - spot[1]) < half_height)
        hides_move = abs(x - spot[0]) < half_width and abs(y - spot[1]) < half_height
        distance = math.hypot(2.3 * (spot[0] - x), spot[1] - y)
        return 0.1 * int(covered.sum()) + 100 * hides_move + distance

    columns = [0.16 + 0.04 * step for step in range(18)]
    return min(((a, b) for a in columns for b in (0.15, 0.3, 0.7, 0.85)), key=cost)


def _draw_player(figure: Figure, review: Review, color: chess.Color) -> None:
    is_white = color == chess.WHITE
    edge, inward = (0.035, 1) if is_white else (0.965, -1)
    align = "left" if is_white else "right"
    figure.add_artist(
        FancyBboxPatch(
            (edge + (0.006 if is_white else -0.018), 0.835),
            0.012,
            0.12,
            boxstyle="round,pad=0.006",
            facecolor=style.LIGHT_SIDE if is_white else _BLACK_SHARE,
            edgecolor="none" if is_white else "#8b909a",
            linewidth=0.8,
        )
    )
    x = edge + inward * 0.04
    name = style.drawable(tags.player(review.game.headers, color), 40) or tags.side_name(color)
    text = figure.text(x, 0.932, name, ha=align, va="center", size=13)
    while _width(text) > 0.41 * figure.bbox.width:
        name = name[:-1].rstrip()
        text.set_text(name + "…")
    accuracy = review.side(color).accuracy
    figure.text(
        x,
        0.855,
        "–" if accuracy is None else f"{accuracy:.1f}%",
        ha=align,
        va="center",
        size=19,
        weight="bold",
    )


def _width(text: Text) -> float:
    return text.get_window_extent().width
