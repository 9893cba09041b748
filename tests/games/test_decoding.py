import pytest

from bot.games.decoding import decode

GAME = '[White "{}"]\n[Black "Smith, Tom"]\n\n1. e4 e5 2. Nf3 Nc6 *\n'


@pytest.mark.parametrize(
    "encoding",
    ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"],
)
def test_unicode(encoding):
    text = GAME.format("Žabkovič, Ива ♞")
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", "Müller, Jörg"),
        ("cp1252", "Peña, José"),
        ("cp1252", "Ødegård, Bjørn"),
        ("cp1252", "Gonçalves, João"),
        ("cp1252", "Lefèvre, Élise"),
        ("cp1252", "Þórsson, Guðni"),
        ("cp1252", "O’Neill – ½–½ “good”"),
        ("cp1252", "2. ¤f3 ¥b5 £e2 ¦e1 ¢h1²"),
        ("cp1252", "à la pendule"),
        ("cp1250", "Dvořák, Jiří"),
        ("cp1250", "Wiśniewski, Paweł"),
        ("cp1250", "Kovačević, Đorđe"),
        ("cp1250", "Szőke, Győző"),
        ("cp1254", "Yılmaz, Çağrı"),
        ("cp1254", "2. Şe2 Şe7 3. Şxf3"),
        ("cp1251", "Иванов, Пётр"),
        ("cp1251", "Коваль, Євгенія"),
        ("cp1251", "2. Кf3 Кc6 3. Сb5"),
        ("cp1251", "2. Кf3"),
        ("cp1251", "2. Фh5 Крe7 3. Ф:e5"),
        ("cp1253", "Παπαδόπουλος, Νίκος"),
        ("koi8-r", "Иванов, Сергей"),
        ("cp866", "Иванов, Сергей"),
        ("cp850", "Müller, Jörg"),
        ("mac-roman", "Müller, Jörg"),
    ],
)
def test_legacy_code_pages(encoding, words):
    text = GAME.format(words)
    assert decode(text.encode(encoding)) == text


def test_utf8_with_a_damaged_byte_stays_utf8():
    assert decode("Иванов ".encode() + b"\xff") == "Иванов \ufffd"


def test_nothing():
    assert decode(b"") == ""
