"""Each method's claim on a race before there is any evidence, from the size of the problem alone."""

from dataclasses import dataclass
from typing import NamedTuple

from gpusolve.model import Problem
from gpusolve.search import tuning
from gpusolve.search.presolve.rectangles import seems_rectangular


class Terms(NamedTuple):
    prior: float  # its share is in proportion to this
    delay: float  # the race's work before which it stands by
    credit: float = 0.0  # work that it may do then, before the others go on


@dataclass(frozen=True)
class Size:
    cells: int
    items: int
    placements: int
    entries: int
    kinds: int  # that have a bounded amount
    on_grid: bool
    pieces: int = 0  # the most copies of those kinds
    rectangles: bool = False  # whether the pieces seem to be
    loose: bool = False  # whether every cell may stay empty

    @classmethod
    def of(cls, problem: Problem) -> "Size":
        sizes = problem.cells, problem.items, problem.placements, len(problem.covers), len(problem.low)
        pieces = min(sum(problem.high.tolist()), problem.cells)
        loose = problem.max_gaps is None and not problem.required.any()
        return cls(*sizes, problem.orders is not None, pieces, seems_rectangular(problem), loose)

    @property
    def length(self) -> float:
        """The items of a mean placement."""
        return self.entries / max(1, self.placements)


def bitset_share(size: Size) -> float:
    """How the bitset dive and the backtracker, which search much the same tree, divide one share.

    A node of the dive reads the whole clash matrix. One of the backtracker visits each item of each placement
    that it rules out.
    """
    matrix = (size.items + size.kinds) * (size.placements / 64 + 1)
    visits = size.length**2 * size.entries / max(1, size.items)
    share = visits / (visits + tuning.MATRIX_WORD * matrix + 1)
    return min(max(share, tuning.LEAST_PRIOR), 1 - tuning.LEAST_PRIOR)


def _one_descent(size: Size) -> float:
    """What the backtracker takes to build its tables and go down once, which settles a loose problem."""
    return tuning.OPENING + tuning.DESCENT * size.entries


def _skyline_prior(size: Size) -> float:
    """A node of the other methods costs more the larger the pieces are."""
    return tuning.LARGE_RECTANGLES if size.length > tuning.LARGE_PIECE else tuning.LEAST_PRIOR


def favours_beam(size: Size) -> bool:
    varied = any(size.kinds >= kinds and size.pieces >= pieces for kinds, pieces in tuning.MANY_PIECES)
    return varied and (size.on_grid or size.length >= tuning.BEAM_LEAST_LENGTH)


def _quick_proofs(size: Size) -> float:
    """About enough for all of them."""
    return tuning.HEAD_START + tuning.QUICK_PASSES * tuning.PROOF_ENTRY * size.entries


def counting_terms(size: Size, slowness: float = 1.0) -> dict[str, Terms]:
    """The sweep's head start is longer by the backend's `slowness`."""
    dive, later = bitset_share(size), tuning.HEAD_START * (3.5 if size.on_grid else 0.25) * slowness
    terms = {
        "backtrack": Terms(1 - dive, 0.0),
        "sweep": Terms(1.0, tuning.OPENING, later * size.on_grid),
        "tightest": Terms(dive, later),
        "restarts": Terms(tuning.LEAST_PRIOR, later),
        "proofs": Terms(tuning.PROOFS_PRIOR, later, _quick_proofs(size)),
    }
    if size.on_grid:
        many_copies = size.pieces >= 4 * size.kinds  # without which it seldom has anything to offer
        terms["cells"] = Terms(tuning.CELLS_PRIOR, tuning.HEAD_START if many_copies else later)
    if size.rectangles:
        prior = _skyline_prior(size)
        terms["skyline"] = Terms(prior, later) if prior < 1 else Terms(prior, tuning.OPENING, later)
    return terms


def listing_terms(size: Size) -> dict[str, Terms]:
    dive, opening = bitset_share(size), tuning.OPENING
    terms = {
        "backtrack": Terms(max(0.3, 1 - dive), 0.0),  # its tree differs, since it stays near its last move
        "restarts": Terms(1.0 if size.on_grid else 1.5, _one_descent(size)),
        "tightest": Terms(max(0.5, dive), 3 * opening),
        "sweep": Terms(0.4, 10 * opening),
        "proofs": Terms(
            tuning.PROOFS_PRIOR, max(2 * tuning.HEAD_START, _one_descent(size)), _quick_proofs(size)
        ),
        "count": Terms(0.2, tuning.HEAD_START, tuning.SAMPLING / 2),
    }
    skyline = _skyline_prior(size) if size.rectangles else 0.0
    if skyline:
        terms |= {"skyline": Terms(skyline, opening), "skyline-restarts": Terms(2 * skyline, opening)}
    if size.loose and size.on_grid and size.cells > 2 * tuning.CORNER_ROOM * size.pieces * size.length:
        terms["corner"] = Terms(1.0, 0.0, _one_descent(size) / 2)
    if (
        size.on_grid
        and not size.loose
        and size.pieces >= size.cells // max(1, size.length) >= tuning.BLOCKS_PIECES
    ):
        terms["blocks"] = Terms(1.0, _one_descent(size))
    if favours_beam(size) and skyline < 1:
        terms["beam"] = Terms(tuning.BEAM_PRIOR, opening)
        # The beam can prove nothing, and one descent will not settle such a problem.
        terms["proofs"] = terms["proofs"]._replace(prior=1.0, delay=2 * tuning.HEAD_START)
    elif size.pieces >= tuning.BEAM_FEWEST_PIECES or not size.on_grid:
        likely = size.length > tuning.BEAM_LEAST_LENGTH  # to be a packing
        terms["beam"] = Terms(1.0 if size.on_grid else 2.0 if likely else 0.4, 2 * tuning.HEAD_START)
    return terms
