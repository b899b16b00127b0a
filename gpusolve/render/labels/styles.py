"""How the labels of edges are shown: each has a colour, and a short tag for those who cannot see it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import cycle
from typing import NamedTuple

from gpusolve.geometry.edges import corners_of_sides
from gpusolve.model import printable
from gpusolve.render.figure import Figure, Labelling, shorten, spare_letters, text_width
from gpusolve.render.palette import COLOURS, PAPER, mix

NAMED = {
    **{"red": "#d7263d", "orange": "#f28e1c", "yellow": "#f5d833", "green": "#1b9e55", "blue": "#2166c9"},
    **{"purple": "#7b3fb0", "violet": "#a066d3", "pink": "#f291bd", "brown": "#86542b", "cyan": "#3cc8dc"},
    **{"black": "#2b2f36", "grey": "#8b919a", "gray": "#8b919a", "white": "#ffffff"},
}
BLACK = "#000000"
TINTS = (
    0,
    0.57,
    -0.37,
    0.31,
    -0.61,
    0.77,
)  # of the labels that share a colour: towards white, or towards black


class Style(NamedTuple):
    tag: str
    fill: str


@lru_cache(maxsize=4)
def styles(labelling: Labelling) -> dict[str, Style]:
    """A label that names a colour has it. Two that match only each other are shades of one colour."""
    partners = defaultdict(set)
    for a, b in labelling.matches or ():
        partners[a].add(b)
        partners[b].add(a)
    fresh, uses, tags = cycle(COLOURS), Counter[str](), _tags(labelling.labels)
    bases, found = dict[str, str](), {}
    for label in labelling.labels:
        words = (NAMED[word] for word in re.findall("[a-z]+", label.lower()) if word in NAMED)
        twins = (bases.get(each) for each in partners[label] if len(partners[each] | partners[label]) == 2)
        bases[label] = base = next(words, None) or next(twins, None) or next(fresh)
        tint = TINTS[uses[base] % len(TINTS)]
        found[label] = Style(tags[label], mix(base, PAPER if tint > 0 else BLACK, abs(tint)))
        uses[base] += 1
    return found


def _tags(labels: tuple[str, ...]) -> dict[str, str]:
    """Short labels are their own tags. Long ones go by their initials or first letters, if all differ."""
    short = {
        label: label for label in labels if printable(label) == label.strip() and 0 < text_width(label) <= 2
    }
    long = [label for label in labels if label not in short]
    words = [re.findall("[A-Za-z0-9]+", label) or ["?"] for label in long]
    for forms in (
        [each[0][0] for each in words],
        ["".join(word[0] for word in each[:2]) for each in words],
        [each[0][:2] for each in words],
        [each[0][0] + each[-1][-1] for each in words],
    ):
        if len({*forms, *short}) == len(labels):
            return short | dict(zip(long, forms))
    return short | dict(zip(long, spare_letters(set(short))))


def key_to_tags(labelling: Labelling) -> list[str]:
    """Entries such as `rh = red head`, for the tags that are not their labels."""
    return [f"{tag} = {shorten(label, 40)}" for label, (tag, _) in styles(labelling).items() if tag != label]


def by_cell(figure: Figure) -> dict[int, dict[int, Style]]:
    """For each cell that has labels, by its index, the style of each labelled side."""
    index, known = {cell: at for at, cell in enumerate(figure.cells)}, styles(figure.labelling)
    found: dict[int, dict[int, Style]] = defaultdict(dict)
    for cell, near, label in figure.edges:
        found[index[cell]][figure.grid.neighbours(cell).index(near)] = known[label]
    return found


def undrawn(figure: Figure) -> list[str]:
    """The labels that a plan of the layers has no place for, in words."""
    if corners_of_sides(figure.grid):
        return []
    return [f"{cell} to {near}: {shorten(label, 40)}" for cell, near, label in figure.edges]


def backdrop(figure: Figure, fills: Sequence[str]) -> Sequence[str]:
    """The colours of the pieces. They are pale where there are labels, so as not to pass for one."""
    return [mix(fill, PAPER, 0.8) for fill in fills] if figure.labelling.labels else fills
