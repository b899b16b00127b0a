"""What a search reports."""

from gpusolve.model.record import public_record, value_record


@public_record
class Level:
    """One row of a trace."""

    level: int  # from 1
    piece: str | None  # under the pieces rule, the piece that this level placed
    states: int  # after merging
    ways: int
    shapes: int  # different sets of covered cells, where states are grouped by them; else `states`
    tests: int  # pairs of a state and a placement that were tested for a clash
    merges: int | None  # children that joined an equal state; rows add them up without counting them
    seconds: float  # since the search began
    depth_first: bool = False  # this row stands for all the remaining levels, and has only `ways`


@value_record
class Progress:
    stage: str
    fraction: float | None  # of the stage, where it can be estimated


@value_record
class Result:
    """A finished count."""

    count: int
    backend: str
    seconds: float
    plan: str
    distinct: int | None = None
    levels: tuple[Level, ...] = ()
