"""The records that every other package passes around, and the errors that users see.

Vocabulary, the same in Python, CUDA, messages and documentation:

cell       one tile of a grid
piece      a shape to be laid on the board, in some number of interchangeable copies
placement  one position of a piece on the board: the cells that it covers
item       anything that placements compete for: a cell, or a secondary item of an exact cover
shape      in the search, the items covered so far
tally      how many of each piece are used
state      a shape and a tally
frontier   the states of one level, each with its number of ways
chunk      a part of a count that can be finished on its own
"""

from gpusolve.model.errors import (
    BackendError,
    Error,
    InputError,
    LimitError,
    NoteWarning,
    SearchTimeout,
    printable,
)
from gpusolve.model.messages import Message
from gpusolve.model.problem import Array, Problem
from gpusolve.model.puzzle import (
    ANY,
    Board,
    Cell,
    Cover,
    Edge,
    Item,
    Mobility,
    Piece,
    Placed,
    Puzzle,
    Shape,
    Solution,
    Wrap,
)
from gpusolve.model.result import Level, Progress, Result

__all__ = [
    "ANY",
    "Array",
    "BackendError",
    "Board",
    "Cell",
    "Cover",
    "Edge",
    "Error",
    "InputError",
    "Item",
    "Level",
    "LimitError",
    "Message",
    "Mobility",
    "NoteWarning",
    "Piece",
    "Placed",
    "Problem",
    "Progress",
    "Puzzle",
    "Result",
    "SearchTimeout",
    "Shape",
    "Solution",
    "Wrap",
    "printable",
]
