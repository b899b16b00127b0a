"""A font for each text of a PNG. Unlike an SVG, a PNG can show only what a font on this computer has."""

from contextlib import suppress
from functools import lru_cache
from itertools import groupby

from PIL import ImageFont

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

MISSING = "[?]"  # stands for a run of characters that no font has
# Pillow's own font, named "", is the same on every machine, but it lacks even accented letters. The others
# come with Linux, Windows or macOS: first those for alphabets, then those for Chinese, Japanese and Korean.
FONTS = (
    *("", "DejaVuSans.ttf", "NotoSans-Regular.ttf", "LiberationSans-Regular.ttf", "Arial.ttf", "arial.ttf"),
    *("NotoSansCJK-Regular.ttc", "wqy-zenhei.ttc", "ipag.ttf", "DroidSansFallbackFull.ttf"),
    *("YuGothR.ttc", "msgothic.ttc", "msyh.ttc", "malgun.ttf"),
    *("Arial Unicode.ttf", "Hiragino Sans GB.ttc", "AppleSDGothicNeo.ttc"),
)


@lru_cache(maxsize=1024)
def typeset(text: str) -> tuple[str, str]:
    """The font that has the most of a text, and the text with `MISSING` in place of the rest."""
    if text.isascii():
        return "", text
    best, known = "", set[str]()
    for name in FONTS:
        has = {character for character in text if _has(name, character)}
        if len(has) > len(known):
            best, known = name, has
        if known.issuperset(text):
            break
    return best, "".join("".join(run) if has else MISSING for has, run in groupby(text, known.__contains__))


@lru_cache(maxsize=64)
def font(name: str, size: int) -> Font:
    return ImageFont.truetype(name, size) if name else ImageFont.load_default(size)


@lru_cache(maxsize=len(FONTS))
def _installed(name: str) -> Font | None:
    with suppress(OSError):
        return font(name, 24)
    return None


def _has(name: str, character: str) -> bool:
    """A font draws every character that it lacks alike, and no font has the last one of Unicode."""
    found = _installed(name)
    return found is not None and (
        character == " " or bytes(found.getmask(character)) != bytes(found.getmask("\U0010ffff"))
    )
