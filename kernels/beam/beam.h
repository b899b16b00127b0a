// One level of the beam: rank the best children of each state, and then make those that the host keeps.
// gpusolve/search/methods/beam/tensors.py describes the tables, the states and the format of a rank.
#pragma once
#include "../machine.h"

struct BeamTables {
    i64 cells;
    i64 words;
    i64 kinds;
    i64 size;
    i64 degree;
    const i32* covers;
    const i32* neighbours;
    const i32* starts;
    const i32* blocks;
    const u64* rows;
    const i32* pieces;
};

struct BeamStates {
    u64* footprints;
    u8* left;
    i32* spare;
    i32* losses;
    u64* hashes;
};

struct BeamScores {
    i64 contact;
    i64 noise;
    const i32* rewards;
    const i32* copy_rewards;
    const u64* salts;
};

struct BeamRankArgs {
    BeamTables tables;
    BeamStates states;
    BeamScores scores;
    i64 begin;
    i64 end;
    i64 focus;
    i64 lean;
    i64 brood;
    i64 cut;
    i64 most_blocks;
    i64 most_children;
    i64 scratch_words;
    u64* scratch;
    u64* tally;
    u64* ranks;
    i32* slots;
};

struct BeamMakeArgs {
    BeamTables tables;
    BeamStates states;
    BeamScores scores;
    BeamStates made;
    i64 brood;
    const u64* ranks;
    const i32* slots;
    i32* trail;
};

namespace beam {

constexpr u64 NONE = ~0ull;
constexpr int BLOCK_SLOTS = 512, ENDLESS = 255, BEST_LOSS = 1 << 15, WORST_LOSS = 65000;
constexpr int QUEUE = 0, ROWS_READ = 1, CHILDREN = 2, FINISHED = 3;  // the words of `tally`
constexpr int SHARE = 4;  // states that a team takes from the queue at once

// A bit for each slot of a block.
#if defined(__AVX512VPOPCNTDQ__) && !defined(__CUDACC__)
struct Slots {
    __m512i bits;
    STEP void fill_from(int slot) {
        const __m512i shifts = _mm512_set1_epi64(slot) - _mm512_setr_epi64(0, 64, 128, 192, 256, 320, 384, 448);
        bits = _mm512_sllv_epi64(_mm512_set1_epi64(-1), _mm512_max_epi64(shifts, _mm512_setzero_si512()));
    }
    STEP void drop(const u64* row) { bits &= ~_mm512_loadu_si512(row); }
    STEP void store(u64* to) const { _mm512_storeu_si512(to, bits); }
};

struct Overlap {
    __m512i sums = _mm512_setzero_si512();
    STEP void add(const u64* a, const u64* b) {
        sums += _mm512_popcnt_epi64(_mm512_loadu_si512(a) & _mm512_loadu_si512(b));
    }
    STEP u64 total() const { return _mm512_reduce_add_epi64(sums); }
};
#else
struct Slots {
    Window<8> bits;
    STEP void fill_from(int slot) {
        bits.fill(~0ull);
        if (slot <= 0) return;
        u64 before[8];
        UNROLL for (int j = 0; j < 8; j++) {
            const int n = slot - 64 * j;
            before[j] = n <= 0 ? 0 : n >= 64 ? ~0ull : (1ull << n) - 1;
        }
        bits.drop(before);
    }
    STEP void drop(const u64* row) { bits.drop(row); }
    STEP void store(u64* to) const { bits.store(to, 8); }
};

struct Overlap {
    u32 sum = 0;
    STEP void add(const u64* a, const u64* b) {
        UNROLL for (int j = 0; j < 8; j++) sum += popcount(a[j] & b[j]);
    }
    STEP u64 total() const { return sum; }
};
#endif

// A block that may hold placements for the state in hand. Its rows are for the cells from `low` to `high`.
struct Block {
    i32 row_of_cell_0, low, high, kind, first_slot, dead_slots;
    STEP bool has(int cell) const { return u32(cell - low) < u32(high - low); }
    STEP const u64* row(const BeamTables& t, int cell) const { return t.rows + 8 * i64(row_of_cell_0 + cell); }
};

struct Piece {
    i32 size, optional, pocket;
};

// A team's scratch row. gpusolve/search/methods/beam/launcher.py works out its length.
struct Desk {
    u64 *live, *children;
    Block* blocks;
    i32 *filled, *open, *marks, *flood;
    i32 mark = 0;
    STEP Desk(const BeamRankArgs& a, u64* scratch) {
        live = scratch + (-(u64(scratch) >> 3) & 7);  // on a cache line
        children = live + 8 * a.most_blocks;
        blocks = (Block*)(children + a.most_children);
        filled = (i32*)(blocks + a.most_blocks);
        open = filled + a.tables.cells + 1;
        marks = open + a.tables.cells + 1;
        flood = marks + a.tables.cells + 1;
    }
};

STEP int bit(const u64* words, u32 at) { return words[at >> 6] >> (at & 63) & 1; }
STEP Piece piece_of(const BeamTables& t, int kind) { return ((const Piece*)t.pieces)[kind]; }
STEP int kind_of(const BeamTables& t, int slot) { return t.blocks[4 * (slot / BLOCK_SLOTS) + 3]; }
STEP int noise_of(const BeamScores& s, u64 rank) { return int((rank >> 24 & 255) * s.noise >> 8); }

// The cells of the spare area that a placement takes: all of them, unless this copy has to be placed.
STEP int waste(Piece piece, int left, int size) { return left <= piece.optional ? size : size - piece.size; }

STEP u64 hash_after(const BeamTables& t, const BeamScores& s, u64 hash, int slot, int left) {
    const i32* cells = t.covers + slot * t.size;
    for (int j = 0; j < t.size; j++) hash += s.salts[cells[j]];
    return left == ENDLESS ? hash : hash + s.salts[t.cells + 1 + kind_of(t, slot)];
}

// List the first `most` open cells, and the filled cells after the first of them. Returns how many are open.
STEP int list_cells(const BeamTables& t, const u64* footprint, int most, const Desk& desk, Team team) {
    int open = 0, filled = 0;
    for (int w = 0; w < t.words; w++) {
        u64 taken = footprint[w], free = ~taken;
        if (!open) taken &= -(free & -free);
        for (; free && open < most; free &= free - 1, open++)
            if (!team.lane) desk.open[open] = 64 * w + lowest(free);
        if (w == t.words - 1) taken &= (1ull << (t.cells & 63)) - 1;
        for (; taken; taken &= taken - 1, filled++)
            if (!team.lane) desk.filled[filled] = 64 * w + lowest(taken);
    }
    if (!team.lane) desk.filled[filled] = t.cells;
    return open;
}

// List the blocks of the pieces in hand whose placements start from cell `from` to before cell `to`.
// `pocket` becomes the size of the smallest sealed region that those pieces could fill.
STEP int list_blocks(const BeamRankArgs& a, i64 state, int from, int to, int& pocket, const Desk& desk, Team team) {
    const BeamTables& t = a.tables;
    const u8* left = a.states.left + state * t.kinds;
    const i32 *first = t.starts + from * t.kinds, *last = t.starts + to * t.kinds;
    int n = 0;
    for (int kind = 0; kind < t.kinds; kind++) {
        if (!left[kind]) continue;
        const Piece piece = piece_of(t, kind);
        if (waste(piece, left[kind], piece.size) > a.states.spare[state]) continue;
        if (piece.pocket < pocket) pocket = piece.pocket;
        if (first[kind] == last[kind]) continue;
        for (int slot = first[kind] & -BLOCK_SLOTS; slot < last[kind]; slot += BLOCK_SLOTS, n++) {
            const i32* b = t.blocks + 4 * (slot / BLOCK_SLOTS);
            if (!team.lane) desk.blocks[n] = {b[0], b[1], b[2], kind, slot, first[kind] - slot};
        }
    }
    return n;
}

// Mark in each listed block the placements that meet no filled cell. Returns the rows that this lane read.
STEP int find_live(const BeamTables& t, int blocks, const Desk& desk, Team team) {
    int read = 0;
    for (int b = team.lane; b < blocks; b += Team::LANES) {
        const Block block = desk.blocks[b];
        Slots live;
        live.fill_from(block.dead_slots);
        const i32* cell = desk.filled;
        while (*cell < block.low) cell++;
        for (; *cell < block.high; cell++, read++) live.drop(block.row(t, *cell));
        live.store(desk.live + 8 * b);
    }
    return read;
}

// The open cell that the fewest live placements cover, leaning to the earlier ones; or -1 if one has none.
STEP int tightest(const BeamRankArgs& a, int open, int blocks, u64& read, const Desk& desk, Team team) {
    u64 best = NONE;
    for (int i = team.lane; i < open && best >> 16; i += Team::LANES) {
        const int cell = desk.open[i];
        const u64 weight = 16 * a.focus + a.lean * i;
        Overlap count;
        u64 cost = 0;
        // Most cells are far looser than the best, which a few blocks show.
        for (int b = 0; b < blocks && cost <= best >> 16; cost = count.total() * weight) {
            for (const int stop = b + 6 < blocks ? b + 6 : blocks; b < stop; b++, read++)
                if (desk.blocks[b].has(cell)) count.add(desk.live + 8 * b, desk.blocks[b].row(a.tables, cell));
        }
        const u64 entry = cost << 16 | i;
        if (entry < best) best = entry;
    }
    best = team.least(best);
    return best >> 16 ? desk.open[best & 0xffff] : -1;
}

// A child as its loss, then 12 bits that break ties at random, then its slot; or NONE if it is ruled out.
STEP u64 weigh(const BeamRankArgs& a, i64 state, int kind, int slot) {
    const BeamTables& t = a.tables;
    const u64* footprint = a.states.footprints + state * t.words;
    int size = 0, touching = 0;
    for (const i32* cell = t.covers + slot * t.size; size < t.size && *cell < t.cells; cell++, size++)
        for (int j = 0; j < t.degree; j++) touching += bit(footprint, t.neighbours[*cell * t.degree + j]);
    const int left = a.states.left[state * t.kinds + kind];
    i64 loss = a.states.losses[state] - a.scores.rewards[kind] - a.scores.copy_rewards[left] - a.scores.contact * touching;
    loss = loss < 0 ? 0 : loss > WORST_LOSS ? WORST_LOSS : loss;
    if (loss > a.cut || waste(piece_of(t, kind), left, size) > a.states.spare[state]) return NONE;
    return loss << 40 | (a.states.hashes[state] + slot) * 0x9E3779B97F4A7C15ull >> 52 << 28 | slot;
}

// Weigh the live placements that cover a cell. Returns how many.
STEP int list_children(const BeamRankArgs& a, i64 state, int cell, int blocks, const Desk& desk, Team team) {
    int n = 0;
    for (int b = 0; b < blocks; b++) {
        const Block block = desk.blocks[b];
        if (!block.has(cell)) continue;
        const u64 *live = desk.live + 8 * b, *row = block.row(a.tables, cell);
        u32 busy = 0;
        UNROLL for (int j = 0; j < 8; j++) busy |= u32((live[j] & row[j]) != 0) << j;
        for (; busy; busy &= busy - 1) {
            const int j = lowest(busy);
            const u64 word = live[j] & row[j];
            for (u64 mine = word & team.share(); mine; mine &= mine - 1)
                desk.children[n + popcount(word & (mine - 1) & ~mine)] =
                    weigh(a, state, block.kind, block.first_slot + 64 * j + lowest(mine));
            n += popcount(word);
        }
    }
    return n;
}

// Whether a placement seals off a region of fewer than `pocket` cells. One lane floods from each side of it.
// The placement's cells and each flood get a new mark, so that marks never have to be cleared.
STEP bool seals(const BeamTables& t, int slot, int pocket, const u64* footprint, Desk& desk) {
    const i32* cells = t.covers + slot * t.size;
    const i32 placed = ++desk.mark;
    for (int i = 0; i < t.size; i++) desk.marks[cells[i]] = placed;
    for (int i = 0; i < t.size; i++) {
        for (int side = 0; side < t.degree; side++) {
            const int start = t.neighbours[cells[i] * t.degree + side];
            if (bit(footprint, start) | (desk.marks[start] >= placed)) continue;
            const i32 own = desk.marks[start] = ++desk.mark;
            int size = 1;
            bool roomy = false;  // it has met an earlier flood, which found room enough
            desk.flood[0] = start;
            for (int done = 0; done < size && size < pocket && !roomy; done++) {
                const i32* near = t.neighbours + desk.flood[done] * t.degree;
                for (int j = 0; j < t.degree; j++) {
                    const i32 mark = desk.marks[near[j]];
                    const bool fresh = !bit(footprint, near[j]) & (mark < placed);
                    roomy |= (mark > placed) & (mark != own);
                    desk.marks[near[j]] = fresh ? own : mark;
                    desk.flood[size] = near[j];
                    size += fresh;
                }
            }
            if (size < pocket && !roomy) return true;
        }
    }
    return false;
}

// Write the ranks and slots of the best `brood` children that seal no pocket.
STEP void keep_best(const BeamRankArgs& a, i64 state, int children, int pocket, Desk& desk, Team team) {
    const BeamTables& t = a.tables;
    const u64* footprint = a.states.footprints + state * t.words;
    u64 floor = 0;
    for (int kept = 0; kept < a.brood;) {
        // Counting from `floor` sends the children that were taken already to the back.
        u64 best = NONE - floor;
        for (int i = team.lane; i < children; i += Team::LANES)
            best = desk.children[i] - floor < best ? desk.children[i] - floor : best;
        best = team.least(best) + floor;
        if (best == NONE) return;
        floor = best + 1;
        const int slot = best & 0xfffffff;
        if (pocket > 1 && team.ballot(!team.lane && seals(t, slot, pocket, footprint, desk))) continue;
        const int left = a.states.left[state * t.kinds + kind_of(t, slot)];
        const u64 mark = hash_after(t, a.scores, a.states.hashes[state], slot, left) >> 40 << 24;
        const i64 index = state * a.brood + kept++;
        if (team.lane) continue;
        a.ranks[index - a.begin * a.brood] = ((best >> 40) + noise_of(a.scores, mark)) << 48 | mark | index;
        a.slots[index] = slot;
    }
}

STEP void rank_children(const BeamRankArgs& a, i64 state, u64& read, u64& weighed, Desk& desk, Team team) {
    const BeamTables& t = a.tables;
    const u64* footprint = a.states.footprints + state * t.words;
    team.sync();
    for (int j = team.lane; j < a.brood; j += Team::LANES) a.ranks[(state - a.begin) * a.brood + j] = NONE;
    const int open = list_cells(t, footprint, a.focus, desk, team);
    if (!open) {
        if (!team.lane) atomic_min((u32*)(a.tally + FINISHED), state);
        return;
    }
    team.sync();
    int pocket = t.size;
    const int blocks = list_blocks(a, state, desk.open[0], desk.open[open - 1] + 1, pocket, desk, team);
    team.sync();
    read += find_live(t, blocks, desk, team);
    team.sync();
    const int cell = tightest(a, open, blocks, read, desk, team);
    if (cell < 0) return;
    const int children = list_children(a, state, cell, blocks, desk, team);
    weighed += children;
    team.sync();
    keep_best(a, state, children, pocket, desk, team);
}

STEP void rank(const BeamRankArgs& a, i64, Team team, u64* scratch) {
    Desk desk(a, scratch);
    for (int cell = team.lane; cell <= a.tables.cells; cell += Team::LANES) desk.marks[cell] = 0;
    u64 read = 0, weighed = 0;
    for (;;) {
        const i64 first = a.begin + team.from_first(team.lane ? 0 : atomic_add(a.tally + QUEUE, SHARE));
        if (first >= a.end) break;
        for (i64 state = first; state < first + SHARE && state < a.end; state++)
            rank_children(a, state, read, weighed, desk, team);
    }
    atomic_add(a.tally + ROWS_READ, read);
    if (!team.lane) atomic_add(a.tally + CHILDREN, weighed);
}

// Make the child that has the i-th rank. Losses are shifted so that the first has about BEST_LOSS.
STEP void make(const BeamMakeArgs& a, i64 i) {
    const BeamTables& t = a.tables;
    const u64 rank = a.ranks[i];
    const u32 index = rank & 0xffffff;
    const i64 parent = index / u32(a.brood);
    const int slot = a.slots[index], kind = kind_of(t, slot), left = a.states.left[parent * t.kinds + kind];
    u64* footprint = a.made.footprints + i * t.words;
    for (int w = 0; w < t.words; w++) footprint[w] = a.states.footprints[parent * t.words + w];
    for (int k = 0; k < t.kinds; k++) a.made.left[i * t.kinds + k] = a.states.left[parent * t.kinds + k];
    int size = 0;
    for (const i32* cell = t.covers + slot * t.size; size < t.size && *cell < t.cells; cell++, size++)
        footprint[*cell >> 6] |= 1ull << (*cell & 63);
    a.made.left[i * t.kinds + kind] = left - (left != ENDLESS);
    a.made.spare[i] = a.states.spare[parent] - waste(piece_of(t, kind), left, size);
    a.made.losses[i] = int(rank >> 48) - noise_of(a.scores, rank) - int(a.ranks[0] >> 48) + BEST_LOSS;
    a.made.hashes[i] = hash_after(t, a.scores, a.states.hashes[parent], slot, left);
    a.trail[2 * i] = parent, a.trail[2 * i + 1] = slot;
}

}  // namespace beam

TEAMS(beam_rank, BeamRankArgs, beam::rank)
EACH(beam_make, BeamMakeArgs, beam::make)
