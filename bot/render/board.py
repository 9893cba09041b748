"""A Scene as a PNG: the board between its two players, beside an evaluation bar."""

import io
import math
from collections.abc import Sequence

import chess
from PIL import Image, ImageColor, ImageDraw

from bot.games import tags
from bot.render import board_sprites as sprites
from bot.render import style
from bot.render.board_scene import Path, Scene, clock_text
from bot.render.board_sprites import BADGE, SQUARE
from bot.render.labels import LABEL_STYLES
from bot.review.model import Label
from bot.score import WhiteScore

_LIGHT_SQUARE = "#e9e6dc"
_DARK_SQUARE = "#7f9bb3"
_LAST_MOVE = "#e3d95c"
_BETTER = "#2fa84f"
_PLAYED = "#3f86d8"
_DARK_SIDE = "#111317"

_BOARD = 8 * SQUARE
_MARGIN = 8
_BAR = 56
_GUTTER = 34
_STRIP = 60
_DISC = 26
# How far from the middle of a square an arrow stops when a piece stands there.
_TAIL_CLEARANCE = 0.2 * SQUARE
_TIP_CLEARANCE = 0.3 * SQUARE
_LANE = 0.2 * SQUARE


def draw_board(scene: Scene) -> bytes:
    canvas = _Canvas(scene)
    canvas.draw()
    buffer = io.BytesIO()
    canvas.image.save(buffer, "png", compress_level=2)
    return buffer.getvalue()


class _Canvas:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._left = _MARGIN + (_BAR if scene.score else 0) + _GUTTER
        size = self._left + _BOARD + _MARGIN, _BOARD + _GUTTER + 2 * _STRIP
        self.image = Image.new("RGB", size, style.CARD)
        self._pen = ImageDraw.Draw(self.image)

    def draw(self) -> None:
        scene, board = self._scene, self._scene.board
        self._squares()
        if board.is_check() and (king := board.king(board.turn)) is not None:
            self._put(sprites.check_glow(), self._corner(king))
        if scene.ringed is not None:
            self._put(sprites.ring(_BETTER), self._corner(scene.ringed))
        self._coordinates()
        self._arrows(scene.worse, style.DROP)
        if scene.label:
            self._arrows(scene.last_move, _arrow_color(scene.label))
        self._arrows(scene.better, _BETTER)
        # After the arrows, so that none hides a piece.
        inset = (SQUARE - sprites.PIECE) // 2
        for square, piece in board.piece_map().items():
            x, y = self._corner(square)
            self._put(sprites.piece(piece.symbol()), (x + inset, y + inset))
        self._player(not scene.orientation, _STRIP // 2)
        self._player(scene.orientation, _STRIP + _BOARD + _GUTTER + _STRIP // 2)
        if scene.score:
            self._bar(scene.score)
        if scene.label:
            self._badge(scene.label, scene.last_move[0][1])

    def _put(self, sprite: Image.Image, corner: tuple[int, int]) -> None:
        self.image.paste(sprite, corner, sprite)

    def _corner(self, square: chess.Square) -> tuple[int, int]:
        column, row = chess.square_file(square), 7 - chess.square_rank(square)
        if self._scene.orientation == chess.BLACK:
            column, row = 7 - column, 7 - row
        return self._left + column * SQUARE, _STRIP + row * SQUARE

    def _squares(self) -> None:
        label = self._scene.label
        tint = LABEL_STYLES[label].color if label and label.is_notable else _LAST_MOVE
        touched = {square for path in self._scene.last_move for square in path}
        for square in chess.SQUARES:
            color = _LIGHT_SQUARE if _is_light(square) else _DARK_SQUARE
            x, y = self._corner(square)
            fill = _tinted(tint, square) if square in touched else color
            self.image.paste(fill, (x, y, x + SQUARE, y + SQUARE))

    def _coordinates(self) -> None:
        """Outside the board, where they can be large enough to type a move from on a phone."""
        face = sprites.font(28)
        for index in range(8):
            x, y = self._corner(chess.square(index, index))
            under = x + SQUARE // 2, _STRIP + _BOARD + _GUTTER - 8
            beside = self._left - _GUTTER // 2, y + SQUARE // 2
            self._pen.text(under, chess.FILE_NAMES[index], style.MUTED, face, "ms")
            self._pen.text(beside, chess.RANK_NAMES[index], style.MUTED, face, "mm")

    def _arrows(self, paths: Sequence[Path], color: str) -> None:
        board = self._scene.board
        for index, (start, end) in enumerate(paths):
            (x0, y0), (x1, y1) = self._corner(start), self._corner(end)
            length = math.dist((x0, y0), (x1, y1))
            dx, dy = (x1 - x0) / length, (y1 - y0) / length
            tail = _TAIL_CLEARANCE if board.piece_at(start) else 0
            tip = _TIP_CLEARANCE if board.piece_at(end) else 0
            # A castling king and rook pass each other on one rank.
            across, down = SQUARE / 2, SQUARE / 2 + _LANE * (2 * index + 1 - len(paths))
            start_point = x0 + across + dx * tail, y0 + down + dy * tail
            end_point = x1 + across - dx * tip, y1 + down - dy * tip
            self._put(*sprites.arrow(start_point, end_point, color))

    def _badge(self, label: Label, square: chess.Square) -> None:
        """At the top right, or the top left where an arrow comes in from that side."""
        x, y = self._corner(square)
        arriving = self._scene.last_move + self._scene.better
        origins = [self._corner(start) for start, end in arriving if end == square]
        is_taken = any(across > x and down < y for across, down in origins)
        left = x - BADGE // 3 if is_taken else x + SQUARE - BADGE * 2 // 3
        left = max(2, min(left, self.image.width - BADGE - 2))
        self._put(sprites.badge(label), (left, y - BADGE // 4))

    def _player(self, color: chess.Color, middle: int) -> None:
        scene, right = self._scene, self._left + _BOARD
        paint = style.LIGHT_SIDE if color == chess.WHITE else _DARK_SIDE
        self._put(sprites.disc(paint, _DISC), (self._left, middle - _DISC // 2))
        if color in scene.clocks:
            text, face = clock_text(scene.clocks[color]), sprites.font(30)
            width = round(face.getlength(text)) + 28
            is_running = scene.board.turn == color
            box = right - width, middle - 22, right, middle + 21
            self._pen.rounded_rectangle(box, 8, style.GRID if is_running else style.PANEL)
            self._pen.text((right - 14, middle), text, style.TEXT, face, "rm")
            right -= width + 12
        left, face = self._left + _DISC + 12, sprites.font(29, bold=False)
        rating = tags.rating(scene.headers, color)
        suffix = f"  {rating}" if rating else ""
        name = style.drawable(tags.player(scene.headers, color), 40) or tags.side_name(color)
        while face.getlength(name + suffix) > right - left:
            name = name[:-2] + "…"
        self._pen.text((left, middle), name, style.TEXT, face, "lm")
        self._pen.text((left + face.getlength(name), middle), suffix, style.MUTED, face, "lm")

    def _bar(self, score: WhiteScore) -> None:
        """Each side's share of the bar is its Win%, and lies at its own edge of the board."""
        near = self._scene.orientation
        paints = {chess.WHITE: style.LIGHT_SIDE, chess.BLACK: _DARK_SIDE}
        left, right, bottom = _MARGIN, _MARGIN + _BAR, _STRIP + _BOARD
        split = bottom - round(_BOARD * score.win(near) / 100)
        self.image.paste(paints[not near], (left, _STRIP, right, split))
        self.image.paste(paints[near], (left, split, right, bottom))
        self._pen.rectangle((left, _STRIP, right - 1, bottom - 1), outline=style.GRID, width=2)
        level = _STRIP + _BOARD // 2
        self.image.paste(style.ACCENT, (left, level - 1, right, level + 2))
        leader = score.packed >= 0
        place = (left + right) / 2, bottom - 22 if leader == near else _STRIP + 22
        self._pen.text(place, _bar_text(score), paints[not leader], sprites.font(23), "mm")


def _bar_text(score: WhiteScore) -> str:
    if score.cp is None:
        moves = score.mate_in or 0
        return f"M{moves}" if 0 < moves < 100 else "#"
    pawns = abs(score.cp) / 100
    return f"{pawns:.1f}" if pawns < 9.95 else f"{min(pawns, 99):.0f}"


def _arrow_color(label: Label) -> str:
    """Green is kept for the engine's move."""
    if label.is_notable:
        return LABEL_STYLES[label].color
    return _BETTER if label is Label.BEST else _PLAYED


def _is_light(square: chess.Square) -> bool:
    return bool(chess.BB_SQUARES[square] & chess.BB_LIGHT_SQUARES)


def _tinted(tint: str, square: chess.Square) -> tuple[int, ...]:
    """Mixed with a grey, since yellow or red over the dark squares' blue turns to mud."""
    grey = 240 if _is_light(square) else 190
    return tuple((grey + channel) // 2 for channel in ImageColor.getrgb(tint))
