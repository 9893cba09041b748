"""Bytes to text, in whichever encoding they were saved."""

import codecs
import re
import unicodedata

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# The commonest first: it wins a tie. Each has the letters that its languages use, by frequency.
_CYRILLIC = "оеаинтсрвлкмдпуяыьгзбчйхжшюцщэфъёіїєґ"
_CODE_PAGES = (
    ("cp1252", ("äöüß", "éèàçêâîôûëïùœ", "áéíóúñü", "ãõçáéíóúâêô", "åøæäöé", "àèéìòù", "áíóðþæöý")),
    ("cp1251", (_CYRILLIC,)),
    ("cp1250", ("áíéěřšžčýůúňťďľôä", "łóęążśńćź", "áéóöőüűíú", "ăâîşţ", "čćšžđ")),
    ("cp1254", ("ıişğçöüİ",)),
    ("cp1257", ("ąčęėįšųūž", "āčēģīķļņšūž")),
    ("cp1253", ("αοιετσνςηυρπκμλίόάέωδγήχύθφβώξζψ",)),
    ("koi8-r", (_CYRILLIC,)),
    ("cp866", (_CYRILLIC,)),
    ("cp850", ("äöüß", "éèàçêâîôûëïù", "áéíóúñü", "åøæäöé")),
    ("mac-roman", ("äöüß", "éèàçêâîôûëïù", "áéíóúñü", "åøæäöé")),
)
_PUNCTUATION = "\xa0–—‘’“”„…«»½±×°†‡²³µ÷©№¿¡¢£¤¥¦"
_RARE = "œõûïùêðþý"  # in the West; in another page the same bytes are common letters
_HIGH_BYTE = re.compile(rb"[\x80-\xff]")
_WORD = re.compile(rb"[A-Za-z\x80-\xff]{1,40}")
_SAMPLE_WORDS = 400


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte order mark, else a legacy code page."""
    wide = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding := wide or _unmarked_wide_encoding(data[:4096]):
        return data.decode(encoding, errors="replace")
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode()
    except UnicodeDecodeError:
        text = data.decode(errors="replace")
    # UTF-8 with a few damaged bytes is still UTF-8: a code page seldom makes a valid sequence.
    damaged = text.count("\ufffd")
    beyond_ascii = len(text) - len(text.encode("ascii", errors="ignore"))
    if beyond_ascii > 2 * damaged:
        return text
    return data.decode(_code_page(data), errors="replace")


def _unmarked_wide_encoding(head: bytes) -> str | None:
    """Mostly-ASCII text in a wide encoding has its zero bytes in fixed columns."""
    columns = (head[column::4] for column in range(4))
    zeros = tuple(2 * column.count(0) > len(column) for column in columns)
    return {
        (False, True, True, True): "utf-32-le",
        (True, True, True, False): "utf-32-be",
        (False, True, False, True): "utf-16-le",
        (True, False, True, False): "utf-16-be",
    }.get(zeros)  # type: ignore[arg-type]


def _code_page(data: bytes) -> str:
    # Statistical detectors need running prose; a PGN has two names in a sea of ASCII.
    words = _sample(data)

    def fit(page: tuple[str, tuple[str, ...]]) -> float:
        decoded = (word.decode(page[0], errors="replace") for word in words)
        scores = [[_plausibility(word, letters) for letters in page[1]] for word in decoded]
        # Names come from many countries, but a page that explains all by one language is likelier.
        return sum(map(max, scores)) + 0.1 * max(map(sum, zip(*scores, strict=True)), default=0)

    return max(_CODE_PAGES, key=fit)[0]


def _sample(data: bytes) -> set[bytes]:
    """Words that have a byte beyond ASCII."""
    words: set[bytes] = set()
    position = 0
    for _ in range(_SAMPLE_WORDS):
        if not (found := _HIGH_BYTE.search(data, position)):
            break
        start, position = max(position, found.start() - 20), found.end() + 40
        words.update(w for w in _WORD.findall(data[start:position]) if not w.isascii())
    return words


def _plausibility(word: str, letters: str) -> float:
    """How well the characters beyond ASCII suit a language that uses `letters`."""
    latin = unicodedata.name(letters[0]).startswith("LATIN")
    plain = sum(character.isascii() for character in word)
    score = 0.0
    for index, character in enumerate(word):
        if character.isascii():
            continue
        lower = character if character in letters else character.lower()
        if character in _PUNCTUATION:
            inside = word[:index][-1:].isalpha() and word[index + 1 :][:1].isalpha()
            glued = index and character in "²³µ±"  # these follow a square's digit
            score += 0 if glued or (inside and character not in "’\xa0–×") else 1
        elif lower not in letters or (character.isupper() and word[:index][-1:].islower()):
            score -= 1
        elif _is_piece_letter(word):
            score += 1.5
        elif latin:
            # Accented letters are a minority of any word but the shortest.
            score += (0.5 if lower in _RARE else 1) if 2 * plain >= len(word) - 1 else 0
        elif plain:
            score -= 1
        elif len(word) > 1:
            score += 1.5 - letters.index(lower) / len(letters)
    return score


def _is_piece_letter(word: str) -> bool:
    """Whether this is the start of a Russian or Turkish move, such as the Кf of Кf3."""
    return re.fullmatch("(?:Кр|[КФЛСТŞ])[a-hxасех]{1,3}|Кр|[КФЛС]", word) is not None
