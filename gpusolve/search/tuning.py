"""Every tuning number of the search. None can change an answer, only how soon it comes.

Times are nominal seconds, which are about those of one core. Unless a line says otherwise, a number was
chosen with benchmarks/evenness.py and the catalogue's counts, on the `cpu` backend.
"""

# --- What work costs
CALL = 60e-6  # a step of the level loop, however few its states
CHILD = 45e-9  # making and merging a child of the level loop, with a key of one or two words
SWEEP_CHILD = 135e-9  # the same in a sweep, with its look-ahead and the children that this prunes
NODE = 90e-9  # a node of a dive, with a small clash matrix
NODE_WORD = 0.03e-9  # and more for each word of that matrix
ENTRY = 60e-9  # building tables, for each item of each placement
TABLES = 1e-3  # and whatever their size
FINDING_PIECES = 5  # among the items of an exact cover, next to building tables
ROW_FLOW = 0.06e-9  # one level of a grouped sweep's rows, for each edge times each tally
ALL_ROWS = 0.35e-9  # and all its levels and the join, for each of those of the middle level
TALLY_CODE = 0.4e-9  # and the tables of its tallies, for each code times each move, on each level
TALLIES_CACHED = 1 << 21  # codes; with so many, each costs twice that
HOPELESS_WORD = 0.2e-9  # a word that is touched in looking for hopeless placements
NUMPY_SLOWNESS = 6  # next to the compiled kernels

# --- The race
OPENING = 1e-3  # the backtracker runs alone this long: tiny problems then need no tables
SHORTEST_TURN, LONGEST_TURN = 2e-3, 0.2  # shorter turns waste calls; longer ones are slow to change leader
HORIZON = 20  # times the work so far. Forecasts beyond it count for little, to bound the harm of a wrong one
BEYOND_HORIZON = 0.15  # the power to which their excess is raised
LEAST_SHARE = 0.02  # of an entrant's prior, however badly it does
NEAR_END = 3  # times the work so far. Until a listing has a solution, a search no longer than this gets half
DOUBT = 0.12  # but not before so much work, within which most puzzles that have a solution give one
MEMORY_OF_TURNS = 0.75  # what is kept of an entrant's recent figures at each turn
FIRST_CHANCE = 0.04  # times its prior: the work that an entrant gets before its forecast counts
PLANNING_CHANCE = 0.12  # the same while it has none, since planning can use up the first
LEAST_PRIOR = 0.1
MATRIX_WORD = 0.4  # a word of the clash matrix, next to a step of the backtracker
HEAD_START = 0.03  # a favourite runs alone this long; the sweep of a count on a grid, somewhat longer
RESUMED_START = 0.25  # likewise the work read from a checkpoint, so that short runs make headway
DEVICE_START = 1.0  # likewise a GPU that the user asked for, before methods that only a CPU has
HOPELESS = 10  # times the leader's forecast. Past it, an entrant that holds much memory is dropped
MUCH_MEMORY = 1 << 27
WORTH_A_GPU = 5.0  # real seconds still to go. A guess at what starting CuPy costs: not measured on a GPU
WORTH_A_CLUSTER = 0.3  # real seconds still to go

# --- The terms on which methods enter a race
PROOFS_PRIOR = 0.3  # they soon run out of things to try
QUICK_PASSES = 10  # over the placements, that the quick ones may make in their first turn
SLOW_PROOFS = 3e-3  # the first turn of the others, which is enough for dominoes on a mutilated board
SAMPLING = 0.02  # about what a count in a listing needs, once it has its tables, to make a forecast
DESCENT = 6e-8  # for each entry: the backtracker's tables and its first way down
LARGE_PIECE = 6  # cells in a mean placement. Past this, the skyline is far the quickest for rectangles
LARGE_RECTANGLES = 4.0  # its prior then
CELLS_PRIOR = 4.0  # the cell-by-cell count declines a problem unless it is likely to win
CORNER_ROOM = 4  # times the pieces' area. A loose board of twice that is first tried in so much of it
CORNER_RARE = 64  # placements; a piece with no more may lie anywhere
BLOCKS_PIECES = 64  # on the board, from which it may pay to make it of small boxes
MANY_PIECES = ((16, 0), (8, 24))  # kinds and copies, from which the beam mostly wins
BEAM_PRIOR = 12.0  # its prior then, which is four fifths of the work
BEAM_LEAST_LENGTH = 4  # cells in a mean placement of an exact cover, from which it is such a packing
BEAM_FEWEST_PIECES = 15  # with fewer, depth-first search is not stuck for long
BEAM_MOST_PIECES = 200  # items of an exact cover that may be taken for its pieces

# --- Planning a count
AFFORDABLE = 2 * 10**9  # words that dropping placements, or one round of sampling, may touch
WALKERS = 512  # states that a sample follows down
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
DIVE_NODES = 4_000_000  # in one chunk, for each core

# --- The proofs. Costs are in seconds.
PROOF_CALL = 6e-5  # for the NumPy calls of one attempt
PROOF_ENTRY = 4e-9  # for one entry of one array

# --- Listing
BATCH_ENTRIES = 1 << 17  # placements in a batch of solutions
REMEMBERED = 1 << 19  # placements of solutions that are kept to prevent repeats, until one method is chosen
FLOWING = 16  # solutions, after which the methods that are built for many join the race
TRAILED = 1.2  # what a step costs when its edges are kept, next to one that counts
BATCH = 1e-4  # what it costs to filter and check a batch, however few its solutions
SWEEP_FLOWING, SWEEP_LEAD = 64, 0.22  # the wide sweep joins later, with time to reach the last level
WIDEST_SLICE = 1 << 17  # children to a step
IMAGES_WAIT = 1.0  # mirror images follow the solutions that were searched for within this time

# --- Tracing
TRIAL = 3.0  # the longest race for choosing the plan to show
DEEP = 50_000  # states in a level of the tightest rule, from which they are finished depth-first
TRACE_PATIENCE = 5.0  # a trace goes on this long after a rival has found the total
TRACE_RIVAL = 0.05  # the prior of each rival, next to the trace's own

# --- Sequences, samples and the fullest packing
STRIP_PRIOR = 4  # of a strip's sweep against counting one board, while it is the one that gives the terms
PROOF_WORK = 3.0  # spent on further terms, to prove a recurrence
LISTED_ENTRIES = 1 << 23  # placements in a list of solutions to draw from; sorting more takes over a second
FEW_SOLUTIONS = 64  # at which a descent stops counting and lists what is left
THROWS, FEWEST_HITS = 1 << 16, 4  # random throws of the pieces, and how many must fit for that to be used
FIRST_WIDTH, WIDENING = 64, 8  # states in a bin on the first pass for the fewest gaps, and their growth
