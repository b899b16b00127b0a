"""Capitals and digits of three dots by five, which a printer's nozzle can draw."""

from itertools import product
from string import ascii_uppercase, digits

# An octal digit for each row, from the top. Its high bit is the left dot.
_ROWS = (
    "75557 26227 71747 71317 55711 74717 74757 71122 75757 75717 "
    "25755 65656 34443 65556 74647 74644 34553 55755 72227 11152 55655 44447 57755 "
    "65555 25552 65644 25573 65655 34216 72222 55557 55552 55775 55255 55222 71247"
)
GLYPHS = dict(zip(digits + ascii_uppercase, _ROWS.split()))
SPREAD = 0.56  # half a dot's side, in steps; dots overlap, so that none meet along a bare edge


def lettering(text: str, width: float) -> list[list[tuple[float, float]]]:
    """The corners of each dot, about (0, 0) and with y up. Other characters are left out."""
    glyphs = [GLYPHS[character] for character in text.upper() if character in GLYPHS]
    columns = 4 * len(glyphs) - 1
    step = width / max(columns, 7)
    dots = [
        (4 * place + column - (columns - 1) / 2, 2 - row)
        for place, glyph in enumerate(glyphs)
        for row, column in product(range(5), range(3))
        if int(glyph[row]) & 4 >> column
    ]
    corners = list(product((-SPREAD, SPREAD), repeat=2))
    return [[((x + a) * step, (y + b) * step) for a, b in corners] for x, y in dots]
