"""The tuning numbers that parts of the search share. None can change an answer, only how soon it comes.

Times are nominal seconds, which are about those of one core. Unless a line says otherwise, a number was
chosen with `benchmarks/evenness.py --tuning` and the catalogue's counts, on the `cpu` backend.
"""

# --- What work costs
CALL = 60e-6  # a step of the level loop, however few its states
CHILD = 45e-9  # making and merging a child of the level loop, with a key of one or two words
SWEEP_CHILD = 135e-9  # the same in a sweep, with its look-ahead and the children that this prunes
NODE = 90e-9  # a node of a dive, with a small clash matrix
NODE_WORD = 0.03e-9  # and more for each word of that matrix
MATRIX_ROW = 2e-6  # building a row of it
SIEVE_ROW = 4e-5  # or one of a sift's sieve, with the item's neighbours
ENTRY = 60e-9  # building tables, for each item of each placement
TABLES = 1e-3  # and whatever their size
FINDING_PIECES = 2  # among the items of an exact cover, next to building tables
ROW_FLOW = 0.06e-9  # one level of a grouped sweep's rows, for each edge times each tally
ALL_ROWS = 0.35e-9  # and all its levels and the join, for each of those of the middle level
TALLY_CODE = 0.4e-9  # and the tables of its tallies, for each code times each move, on each level
TALLIES_CACHED = 1 << 21  # codes; with so many, each costs twice that
HOPELESS_WORD = 0.2e-9  # a word that is touched in looking for hopeless placements
ARRAY_CALL = 6e-5  # a few NumPy calls, as in one attempt at a proof
ARRAY_ENTRY = 4e-9  # and each entry of an array that they read
NUMPY_SLOWNESS = 6  # next to the compiled kernels

# --- The race
OPENING = 1e-3  # the backtracker runs alone this long: tiny problems then need no tables
LONGEST_TURN = 0.2  # a longer one would be slow to change leader
LEAST_PRIOR = 0.1
HEAD_START = 0.03  # a favourite runs alone this long; the sweep of a count on a flat grid, somewhat longer

# --- The terms on which methods enter a race
SAMPLING = 0.02  # about what a count in a listing needs, once it has its tables, to make a forecast

# --- Planning a count
AFFORDABLE = 2 * 10**9  # words that dropping placements, or one round of sampling, may touch
SWEEP_GROWTH = 1.75  # a sweep's later levels are forecast at its last one times its growth to this power
LIVE_EDGES = 0.7  # the share of a graph's edges that are guessed to lead to a full board
FIRST_LEVELS = 3  # of any search soar, and say nothing about the rest
ORDER_WORK = 20_000_000  # array elements that judging the orders of the cells may touch

# --- The level loop
TABLE_BYTES = 32 * 2**20  # of clash tables; past this the digits get shorter
MATRIX_WORDS = 1 << 23  # the largest clash matrix for a dive
NARROWEST = 256  # children to a step when memory is short, unless so many on each level would not fit
SLICE = 1 << 16  # children to a step of the tightest rule, whose states seldom merge
MIRROR_LEVELS = 3  # symmetric states meet in the first few levels; later, mirroring costs more than it saves
MIRROR_WORK = 200_000  # words of keys times symmetries
PART_WORK = 2 * 10**10  # middle edges times tallies in one chunk of a grouped sweep: a few seconds
PART_WORK_PER_BYTE = 18  # or so many for each byte of the budget, if chunks are neither stored nor shared
DIVE_NODES = 4_000_000  # in one chunk, for each core

# --- Listing
BATCH_ENTRIES = 1 << 17  # placements in a batch of solutions
TRAILED = 1.2  # what a step costs when its edges are kept, next to one that counts
WIDEST_SLICE = 1 << 17  # children to a step
IMAGES_WAIT = 1.0  # mirror images follow the solutions that were searched for within this time
