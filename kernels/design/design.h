// Designing interlocking puzzles by annealing. gpusolve/tools/generate/design/launcher.py prepares the arrays.
//
// A design gives each cell of the target to a piece, or leaves it as a hole. A chain changes a cell or two at a
// time, and scores the result by the level of this one assembly. Chains are independent, one to a thread.
//
// For each pair of pieces a table counts the cells that would overlap at each offset. Giving away a cell
// changes one entry for each other cell, and the search for the level then needs no geometry but look-ups.
#pragma once
#include "../motion/sliding.h"

#ifndef __CUDACC__

struct DesignArgs {
    i64 cells;
    i64 pieces;  // also the owner of a hole
    i64 least;  // cells in a piece
    const i32* spot;  // [cells]; the difference between two is an offset into a table
    const i32* neighbours;  // [cells, 6]; `cells` where there is none
    const u8* may_be_hole;  // [cells]
    i64 volume;  // of a table, with offset 0 in the middle
    const u8* border;  // [volume], the offsets at which two pieces are well clear of each other
    i64 axes;
    const i32* slides;  // [axes, 2]: the offset of one step, and of a cell passed on the way, or 0 if none is
    i64 chains;
    u8* owners;  // [chains, cells], the design that each chain is at
    i32* scores;  // [chains]
    u8* best_owners;  // the first of this launch to have its best score
    i32* best_scores;
    const u64* seeds;
    i64 goal;  // a higher level scores no more than this
    const u32* downhill;  // [goal + 1]: at each level, the chance of accepting each level lost, out of 2^32
    i64 rough;  // the same, for each further face between two pieces
    i64 budget;  // of work for each chain
    i64 capacity;  // a design with more states than this is passed over
    u64* queue;
    u64* scratch;
    i64 scratch_words;
};

namespace design {
using namespace sliding;

constexpr int MOST_PIECES = 32;
constexpr int FEW = 6;  // up to this many pieces, a word has a bit for each set of them
constexpr short CLEAR = -1;  // in a table, on the border
constexpr int TRIES = 20;  // to find a second change near the first
constexpr int MOST_EXITS = 64;
constexpr int EXIT_ODDS = 64;  // one change in so many may add to the exits
constexpr int WORST = -(1 << 30);
constexpr int LOCKED = 0, UNKNOWN = -1;  // in place of a level
constexpr u64 SETS_WITH[FEW] = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
                                0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000};

// Some pieces, and where they are.
struct Part {
    int size;
    int piece[MOST_PIECES];
    i32 place[MOST_PIECES];
};

// Scores a design, given its tables.
struct Judge {
    const DesignArgs& a;
    short* counts;  // a table that nothing reads, and then one for each pair
    Queue states;
    i64 work = 0;
    int exits = 0;  // the removals that the last design allows as its first move, up to MOST_EXITS
    // Two cells count at the absolute value of middle[owner][other owner] + spot - other spot.
    i32 middle[MOST_PIECES + 1][MOST_PIECES + 1];

    bool blocked(const short* at, int axis, int sign) const {
        const i32 step = sign * a.slides[2 * axis], passed = sign * a.slides[2 * axis + 1];
        return (at[step] > 0) | (passed && (at[passed] > 0) | (at[step - passed] > 0));
    }

    // The level of a part, whose places become those before its first removal. It is UNKNOWN if the states
    // are too many, or if two pieces get as far as the border of their table while still joined.
    int first_removal(Part& part, u64& leaving) {
        const int n = part.size;
        const u64 all = bit(n) - 1;
        states.pieces = n, states.state_words = (n + 4) / 2;
        for (int i = 0; i < n; i++) states[0].places()[i] = part.place[i];
        states.restart();
        int level = 1;
        for (u32 state = 0, level_end = 1; state < states.size; state++) {
            if (state == level_end) level++, level_end = states.size;
            const i32* place = states[state].places();
            auto table = [&](int i, int j) {  // for i > j
                return counts + middle[part.piece[i]][part.piece[j]] + place[j] - place[i];
            };
            work += n * n;
            int found = 0;  // removals; only those of the whole assembly, as it lies, are counted beyond the first
            bool going = true;
            for (int axis = 0; axis < a.axes && going; axis++) {
                const i32 step = a.slides[2 * axis];
                auto slide = [&](u64 movers) {
                    int room = 1 << 30, inside = 1 << 30;
                    for (u64 moving = movers; moving; moving &= moving - 1) {
                        for (u64 staying = all ^ movers; staying; staying &= staying - 1) {
                            const int i = lowest(moving), j = lowest(staying), sign = i > j ? -1 : 1;
                            const short* at = i > j ? table(i, j) : table(j, i);
                            for (int free = 0; free < room; free++, at += sign * step) {
                                if (blocked(at, axis, sign)) room = free;
                                else if (at[sign * step] == CLEAR) inside = free < inside ? free : inside;
                                else continue;
                                break;
                            }
                        }
                    }
                    work += 4 * n;
                    if (room == 1 << 30) {
                        if (!found++) leaving = movers;
                        return !state && n == a.pieces && found < MOST_EXITS;
                    }
                    if (found) return true;
                    if (room > inside) return false;
                    const u64 moved = movers & 1 ? all ^ movers : movers, factor = hash_factor_of_set(moved);
                    for (int distance = 1; distance <= room; distance++)
                        if (!states.add(state, moved, (movers & 1 ? -distance : distance) * step, factor)) return false;
                    return true;
                };
                going = n <= FEW ? each_of_few(n, axis, table, slide) : each_of_many(n, axis, table, slide);
            }
            if (found) {
                if (n == a.pieces) exits = state ? 0 : found;
                for (int i = 0; i < n; i++) part.place[i] = place[i];
                return level;
            }
            if (!going) return UNKNOWN;
        }
        return LOCKED;
    }

    // As `each_movable`: each pair that touches strikes out the sets that would push one into the other.
    template <typename Table, typename Visit>
    STEP bool each_of_few(int n, int axis, Table table, Visit visit) const {
        u64 sets = bit(bit(n) - 1) - 2;
        for (int i = 1; i < n; i++) {
            for (int j = 0; j < i; j++) {
                const short* at = table(i, j);
                sets &= ~(SETS_WITH[i] & ~SETS_WITH[j] & -u64(blocked(at, axis, -1)));
                sets &= ~(SETS_WITH[j] & ~SETS_WITH[i] & -u64(blocked(at, axis, 1)));
            }
        }
        for (; sets; sets &= sets - 1)
            if (!visit(lowest(sets))) return false;
        return true;
    }

    template <typename Table, typename Visit>
    bool each_of_many(int n, int axis, Table table, Visit visit) const {
        u64 graphs[MOST_PIECES][GRAPHS], stack[2 * MOST_PIECES];
        for (int i = 0; i < n; i++) {
            graphs[i][0] = graphs[i][1] = 0;
            for (int j = 0; j < i; j++) {
                const u64 pushes = blocked(table(i, j), axis, -1), pushed = blocked(table(i, j), axis, 1);
                graphs[i][0] |= pushes << j, graphs[j][1] |= pushes << i;
                graphs[j][0] |= pushed << i, graphs[i][1] |= pushed << j;
            }
        }
        return each_movable(graphs[0], graphs[0] + 1, bit(n) - 1, 0, stack, visit);
    }

    // The removals that the two halves still need and do not allow.
    int stuck_in_halves(const Part& part, u64 leaving) {
        int stuck = 0;
        for (u64 side = 0; side < 2; side++) {
            Part half;
            half.size = 0;
            for (int i = 0; i < part.size; i++)
                if ((leaving >> i & 1) == side)
                    half.piece[half.size] = part.piece[i], half.place[half.size++] = part.place[i];
            u64 next;
            if (half.size > 1) stuck += first_removal(half, next) > 0 ? stuck_in_halves(half, next) : half.size - 1;
        }
        return stuck;
    }

    // The level; or, below 0, minus the number of faults. A score below `needed` may be given as WORST.
    int score(int faults, int needed) {
        Part whole;
        whole.size = a.pieces;
        for (int i = 0; i < whole.size; i++) whole.piece[i] = i, whole.place[i] = 0;
        u64 leaving;
        const int level = first_removal(whole, leaving);
        if (needed > 0 && level < needed) return WORST;
        faults += level > 0 ? stuck_in_halves(whole, leaving) : whole.size - 1;
        return faults ? -faults : level < a.goal ? level : a.goal;
    }
};

struct Chain {
    const DesignArgs& a;
    Judge judge;
    u8* owner;  // [cells + 1]; the last belongs to nobody
    u32* visited;  // [cells + 1], the number of the last flood that reached each cell
    i32* flood;  // [cells + 1]
    u32 floods = 0;
    u64 random;
    int size[MOST_PIECES + 1];

    struct Change {
        int cell, from, to;
    };

    Chain(const DesignArgs& args, u64* scratch) : a(args), judge{args} {
        u32* table = (u32*)(scratch + a.capacity * ((a.pieces + 4) / 2));
        judge.states = {scratch, table, 0, 0, u32(a.capacity), 0, 0, 0};
        visited = table + 4 * a.capacity, flood = (i32*)visited + a.cells + 1;
        judge.counts = (short*)(flood + a.cells + 1);
        owner = (u8*)(judge.counts + (1 + a.pieces * (a.pieces - 1) / 2) * a.volume);
        for (int i = 0, tables = 1; i <= a.pieces; i++) {
            for (int j = 0; j <= i; j++) {
                judge.middle[i][j] = j < i && i < a.pieces ? tables++ * a.volume + a.volume / 2 : 0;
                judge.middle[j][i] = -judge.middle[i][j];
            }
        }
    }

    u32 below(u64 bound) {
        random = random * 6364136223846793005ull + 1442695040888963407ull;
        return (random >> 32) * bound >> 32;
    }

    STEP short& count(int piece, int cell, int other) const {
        const i32 at = judge.middle[piece][owner[other]] + a.spot[cell] - a.spot[other];
        return judge.counts[at < 0 ? -at : at];
    }

    void load(const u8* owners) {
        for (int i = 0; i <= a.pieces; i++) size[i] = 0;
        for (int cell = 0; cell < a.cells; cell++) size[owner[cell] = owners[cell]]++, visited[cell] = 0;
        owner[a.cells] = 255, floods = 0;
        for (short* table = judge.counts + a.volume; table < (short*)owner; table += a.volume)
            for (i64 at = 0; at < a.volume; at++) table[at] = a.border[at] ? CLEAR : 0;
        for (int cell = 0; cell < a.cells; cell++)
            for (int other = 0; other < cell; other++) count(owner[cell], cell, other)++;
    }

    void set_owner(int cell, int to) { size[owner[cell]]--, size[to]++, owner[cell] = to; }

    // Change an owner, and the tables with it.
    void give(int cell, int to) {
        const int from = owner[cell];
        size[from]--, size[to]++, owner[cell] = a.pieces;
        const int cells = a.cells;
        const i32 *before = judge.middle[from], *after = judge.middle[to], *spot = a.spot, here = spot[cell];
        const u8* owners = owner;
        short* counts = judge.counts;
        for (int other = 0; other < cells; other++) {
            const i32 lost = before[owners[other]] + here - spot[other], won = after[owners[other]] + here - spot[other];
            counts[lost < 0 ? -lost : lost]--, counts[won < 0 ? -won : won]++;
        }
        owner[cell] = to, judge.work += a.cells / 4;
    }

    // Whether a piece that has lost this cell is still in one part.
    bool connected(int piece, int cell) {
        int end = 0;
        floods++;
        for (int side = 0; side < 6 && !end; side++)
            if (owner[a.neighbours[6 * cell + side]] == piece)
                visited[flood[end++] = a.neighbours[6 * cell + side]] = floods;
        for (int next = 0; next < end; next++) {
            for (int side = 0; side < 6; side++) {
                const int near = flood[end] = a.neighbours[6 * flood[next] + side];
                end += (owner[near] == piece) & (visited[near] != floods), visited[near] = floods;
            }
        }
        judge.work += end;
        return end && end == size[piece];
    }

    // The cells that pieces lack, to be of the least size.
    int shortfall() const {
        int missing = 0;
        for (int piece = 0; piece < a.pieces; piece++) missing += size[piece] < a.least ? a.least - size[piece] : 0;
        return missing;
    }

    int neighbour(int cell) { return a.neighbours[6 * cell + below(6)]; }

    // Give a cell to the piece beside it. If it was a hole, another cell becomes one.
    bool propose(int cell, Change* changes, int& made) {
        const int from = owner[cell], to = owner[neighbour(cell)];
        if (to == from || to >= a.pieces) return false;
        if (from == a.pieces) {
            const int hole = below(2) ? neighbour(cell) : below(a.cells);
            if (owner[hole] >= a.pieces || !a.may_be_hole[hole]) return false;
            changes[made++] = {hole, owner[hole], from}, set_owner(hole, from);
        }
        changes[made++] = {cell, from, to}, set_owner(cell, to);
        return true;
    }

    // Choose one change, or two that are near each other. Returns how many cells change: 0 if the choice
    // would split a piece or make it too small. The owners are left as they were.
    int choose(Change* changes, int& missing) {
        const int cell = below(a.cells), missing_before = missing;
        int made = 0;
        if (!propose(cell, changes, made)) return 0;
        for (int tries = below(5) < 2 ? TRIES : 0; tries--;) {
            int next = cell;
            for (int steps = 1 + below(3); steps-- && next < a.cells;) next = neighbour(next);
            if (next < a.cells && next != cell && propose(next, changes, made)) break;
        }
        missing = shortfall();
        bool sound = missing <= missing_before;
        int faces = 0;  // how many more there are between pieces
        for (int i = 0; i < made; i++) {
            for (int side = 0; side < 6; side++) {
                const int beside = owner[a.neighbours[6 * changes[i].cell + side]];
                faces += (beside == changes[i].from) - (beside == changes[i].to);
            }
        }
        for (; sound && faces > 0 && missing == missing_before; faces--) sound = below(1ull << 32) < a.rough;
        for (int i = 0; i < made && sound; i++)
            sound = changes[i].from == a.pieces || connected(changes[i].from, changes[i].cell);
        for (int i = made; i--;) set_owner(changes[i].cell, changes[i].from);
        return sound ? made : 0;
    }

    void run(i64 chain) {
        load(a.owners + chain * a.cells);
        random = a.seeds[chain], judge.work = 0;
        int missing = shortfall(), score = judge.score(missing, WORST), best = WORST, exits = judge.exits;
        for (;; judge.work++) {
            if (score > best) {
                best = score;
                for (int cell = 0; cell < a.cells; cell++) a.best_owners[chain * a.cells + cell] = owner[cell];
            }
            if (judge.work >= a.budget) break;
            Change changes[4];
            int missing_after = missing;
            const int made = choose(changes, missing_after);
            if (!made) continue;
            int needed = score;  // drawn first, so that most designs are turned down by their first removal
            while (needed > 1 && below(1ull << 32) < a.downhill[score]) needed--;
            for (int i = 0; i < made; i++) give(changes[i].cell, changes[i].to);
            const int fresh = judge.score(missing_after, needed);
            // At level 1 there is no level to lose, and the way up is to close the exits one by one.
            const bool opens = score == 1 && fresh == 1 && judge.exits > exits && below(EXIT_ODDS);
            if (fresh >= needed && !opens) score = fresh, missing = missing_after, exits = judge.exits;
            else for (int i = made; i--;) give(changes[i].cell, changes[i].from);
        }
        for (int cell = 0; cell < a.cells; cell++) a.owners[chain * a.cells + cell] = owner[cell];
        a.scores[chain] = score, a.best_scores[chain] = best;
    }
};

STEP void run(const DesignArgs& a, i64, Team, u64* scratch) {
    Chain chain(a, scratch);
    for (i64 number; (number = atomic_add(a.queue, 1)) < a.chains;) chain.run(number);
}

}  // namespace design

HOST(design, DesignArgs, design::run)

#endif
