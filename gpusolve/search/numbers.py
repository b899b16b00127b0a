"""Tuning numbers of the backtracker, its restarts, the skyline and the proofs."""

# ---- The backtracker. A step is about the removal of one placement from one item.
BACKTRACK_STEP = 3.5e-9  # seconds, while its tables fit in the processor's cache
BACKTRACK_CACHED = 100_000  # entries that do; a step costs up to three times as much with more
BACKTRACK_NUMPY_STEP = 2.5e-8  # seconds, on the numpy backend
BACKTRACK_CALL = 2e-5  # seconds of Python for each launch
BACKTRACK_LAUNCH = 0.02  # seconds at most in one launch; threads that run out of work wait for its end
BACKTRACK_ALONE = 0.002  # seconds of work before a count starts more threads
RESTART_DEAD_ENDS = 32  # allowed in the shortest run; the others get 2, 4, 8... times as many
RESTART_ENTRIES = 400  # for each so many entries one more is allowed, since a fresh descent costs more

# ---- The proofs. Costs are in seconds.
PROOF_CALL = 6e-5  # for the NumPy calls of one attempt
PROOF_ENTRY = 4e-9  # for one entry of one array
PROOF_ROW = 1e-5  # for reading one placement into an elimination
PROOF_COPY = 4e-7  # for adding one copy of a piece to the reachable sums of a small board
PROOF_BASIS = 2**25  # the most bytes of an elimination, which allows some 5,000 items

# ---- The skyline. A step is about a look at one shape or one segment.
SKYLINE_STEP = 4e-9  # seconds
SKYLINE_NUMPY_STEP = 1e-7  # seconds, on the numpy backend
SKYLINE_PLACEMENT = 3e-7  # seconds to put one placement in its tables
# Its restarts take these in turn: a liking for pieces that line up, and the dead ends of the shortest run.
# A strong liking suits rectangles cut from a whole, and a weak one many copies of a few squares.
SKYLINE_RUNS = ((8, 400), (64, 400), (3, 1_000))
