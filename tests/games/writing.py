"""Games written out in the forms that people use, without the reader's own tables."""

import re

import chess

# King, queen, rook, bishop, knight.
LANGUAGES = {
    "German": "KDTLS",
    "French": "RDTFC",
    "Spanish": "RDTAC",
    "Portuguese": "RDTBC",
    "Dutch": "KDTLP",
    "Polish": "KHWGS",
    "Czech": "KDVSJ",
    "Hungarian": "KVBFH",
    "Romanian": "RDTNC",
    "Turkish": "ŞVKFA",
    "Finnish": "KDTLR",
    "Icelandic": "KDHBR",
    "Russian": ("Кр", "Ф", "Л", "С", "К"),
    "Ukrainian": ("Кр", "Ф", "Т", "С", "К"),
    "Bulgarian": "ЦДТОК",
}


def translate(text, letters):
    table = dict(zip("KQRBN", letters, strict=True))
    return re.sub("[KQRBN]", lambda found: table[found[0]], text)


def random_game(random, start=None, longest=70):
    """Captures and castling are favoured, so that promotions and bare endings turn up."""
    board = start.copy() if start else chess.Board()
    for _ in range(random.randint(4, longest)):
        moves = list(board.legal_moves)
        if not moves:
            break
        lively = [m for m in moves if board.is_capture(m) or board.is_castling(m) or m.promotion]
        board.push(random.choice(lively if lively and random.random() < 0.5 else moves))
    return board


def spelled(game, spell=chess.Board.san):
    board = game.root()
    for move in game.move_stack:
        yield spell(board, move)
        board.push(move)


def numbered(words, white="{}. ", black="", between=" "):
    numbers = ((black if ply % 2 else white).format(ply // 2 + 1) for ply in range(len(words)))
    return between.join(number + word for number, word in zip(numbers, words, strict=True))
