"""The beam's tuning numbers. Rewards are in natural logarithms of odds.

They were chosen by the work to a first solution, over several seeds, on sets of 24 to 195 polyominoes,
polyiamonds, polyhexes and polycubes.
"""

# --- Losses and rewards
UNIT = 64  # steps of a kernel's loss to one reward; more is finer, but a loss has only 16 bits
CONTACT = 0.65  # for a side that meets a piece or wall; more gives smooth fronts, but leaves hard pieces
GAIN = 2.0  # times a piece's hardness; more uses hard pieces sooner, but leaves ragged fronts
COPY_GAIN = 1.0  # times the logarithm of the copies in hand; more keeps a variety of pieces for the end
SIZE_REWARD = 0.5  # hardness for each cell of a piece; more keeps small pieces for the end
GAP_REWARD = -4.0  # beside the easiest piece; less keeps gaps for the end
LEFTOVER = 0.3  # added to a piece that a pass leaves over; more mends a wrong survey sooner, but overshoots
NOISE = 1.0  # the most that is added at random to a loss; more keeps states that are worse, but less alike

# --- Branching
BROOD = 5  # children ranked for each state; fewer is quicker and more varied, but passes over good ones
FOCUS = 24  # cells among which the tightest is sought; more sees dead ends sooner, at more work for a state
LEAN = 56  # sixteenths by which the last of them counts as looser; more keeps the front straight

# --- Widths, in states to a level
FIRST_WIDTH = 100  # of the first pass; a narrower one would cost as much in launches
GROWTH = 1.6  # from pass to pass; less tries more courses, and is slower to reach a great width
LEAST_WIDTH = 8  # far from the end of a pass, where any few states will do
REWIND = 8  # levels that a pass goes back, for each time that it dies without getting further
WIDENING = 3  # of the stretch that it then repeats, each time
ENDGAME = 8  # levels at the end that have the full width
TAPER = 2.0  # before them, the width falls as this power of the distance to the end

# --- Courses
ROOMINESS = (0.8, 0.4)  # least share of the most room where the first course ends, and where any rival does
RIVAL_AFTER = 5000  # states made on the best course before another is tried; about the cost of setting one up
RIVAL_PLACEMENT = 0.02  # and so many more for each placement, since large tables take long to build

# --- The survey
SURVEY_LEVELS = 36  # at the end of a course; more gives a hardness that suits the whole board, not its end
SURVEY_WIDTH = 8
SURVEY_STATES = 200  # that vote; more measures hardness better, and delays the first pass
SURVEY_BROOD = 128  # children that share a state's vote
EASE_FLOOR = 0.004  # of the mean of the votes, added to each piece's; less gives more to those never seen

LEAST_COVER = 0.75  # share of the board that the pieces must be able to cover; each gap costs a level
ENTRY = 8e-9  # seconds for each cell of each placement, in each of three stages of making tables
STEP = 0.004  # seconds of work for each thread between two yields
