MATE = "1. f3 e5 2. g4 Qh4#"
MATE_UCI = ("f2f3", "e7e5", "g2g4", "d8h4")


def pgn(moves=MATE, result="0-1", **tags):
    tags = {"White": "Ada_Q", "Black": "tom-b", "Result": result} | tags
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n{moves} {result}"
