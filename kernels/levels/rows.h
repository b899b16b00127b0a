// The grouped frontier: a sparse row of (tally, ways) for each shape. One team owns a target shape. It adds
// its sources' rows into a dense scratch row, so there is no hashing and no atomic per state.
//
// Scratch is zero between targets. Its last BIN tallies are a bin for moves that are not allowed, which
// spares the CPU a branch that it would guess wrong half of the time.
//
// A CPU lists the tallies that it touches, since rows are sparse: on one-sided-9x10 a row has one tally in 70.
// A warp flags groups of them instead, which its lanes then visit together.
#pragma once
#include "merge.h"

constexpr int BIN = 8;

// The edges into each target, and the rows at their other ends.
struct Inflow {
    const i64* offsets;
    i64 edges;
    const i32* source;
    const i32* placement;
    const i32* move_of;  // by placement
    const u32* weights;  // by placement
    const i32* moves;    // [moves, source_tallies]: the target's tally, or one in the bin
    i64 source_tallies;
    const i64* starts;
    const i32* sizes;
    const u32* entries;  // [entries, 1 + limbs]
    i64 limbs;
};

struct Scratch {
    u64* sums;
    u32* touched;  // on a CPU the tallies, and on a GPU a flag for each group of as many as it has lanes
    i64 tallies;   // a multiple of 32
    i64 listed = 0;
    // gpusolve/backends/compiled.py allots `scratch_words` to match.
    STEP Scratch(u64* memory, i64 tallies, i64 limbs)
        : sums(memory), touched((u32*)(memory + (tallies + 32) * limbs)), tallies(tallies) {}
};

// Call `visit` on each edge into a target, with its weight, its move, and its source's row and that row's size.
template <typename Visit>
STEP void each_edge(const Inflow& in, i64 target, i64 limbs, Visit visit) {
    for (i64 e = in.offsets[target], last = in.offsets[target + 1]; e < last; e++) {
        // Rows lie far apart in memory. Edges are in order, so those of the next targets are fetched too.
        if (Team::LANES == 1 && e + 8 < in.edges) {
            const i64 far = in.source[e + 8], near = in.source[e + 2];
            prefetch(in.starts + far), prefetch(in.sizes + far);
            const u32* const ahead = in.entries + in.starts[near] * (1 + limbs);
            UNROLL for (int line = 0; line < 8; line++) prefetch(ahead + 16 * line);
        }
        const i64 source = in.source[e], placement = in.placement[e];
        const i32* const move = in.moves + in.move_of[placement] * in.source_tallies;
        visit(u64(in.weights[placement]), move, in.entries + in.starts[source] * (1 + limbs), i64(in.sizes[source]));
    }
}

// LIMBS is 1 for the common case, or 0 for any number.
template <int LIMBS>
STEP void pour(const Inflow& in, i64 target, Scratch& s, Team team) {
    const i64 limbs = LIMBS ? LIMBS : in.limbs;
    u64* __restrict__ sums = s.sums;
    u32* __restrict__ touched = s.touched;
    const u32 tallies = s.tallies;
    i64 listed = 0;
    each_edge(in, target, limbs, [&](u64 weight, const i32* __restrict__ move, const u32* __restrict__ row, i64 size) {
        // One move sends different tallies to different tallies, so lanes do not collide.
        for (i64 k = team.lane; k < (weight ? size : 0); k += Team::LANES) {
            const u32 to = move[row[k * (1 + limbs)]];
            if (Team::LANES > 1 && to >= tallies) continue;
            u64 before = 0, added = 0;
            for (i64 j = 0; j < limbs; j++) {
                const u64 sum = sums[to * limbs + j], ways = row[k * (1 + limbs) + 1 + j];
                before |= sum, added |= ways, sums[to * limbs + j] = sum + ways * weight;
            }
            if (Team::LANES > 1) touched[to / Team::LANES] = 1;
            else touched[listed] = to, listed += (before == 0) & (added != 0) & (to < tallies);
        }
        team.sync();
    });
    s.listed = listed;
    for (i64 j = 0; Team::LANES == 1 && j < BIN * limbs; j++) sums[tallies * limbs + j] = 0;
}

// Call `visit` on each tally that may be touched, all lanes together; then wipe the scratch.
template <int LIMBS, typename Visit>
STEP void drain(const Scratch& s, i64 any_limbs, Team team, Visit visit) {
    const i64 limbs = LIMBS ? LIMBS : any_limbs;
    const auto take = [&](i64 tally) {
        visit(tally, s.sums + tally * limbs);
        for (i64 j = 0; j < limbs; j++) s.sums[tally * limbs + j] = 0;
    };
    for (i64 k = 0; k < s.listed; k++) take(s.touched[k]);
    for (i64 first = 0; Team::LANES > 1 && first * Team::LANES < s.tallies; first += Team::LANES) {
        const i64 own = first + team.lane;
        const bool flagged = own * Team::LANES < s.tallies && s.touched[own];
        if (flagged) s.touched[own] = 0;
        for (u32 rest = team.ballot(flagged); rest; rest &= rest - 1) take((first + lowest(rest)) * Team::LANES + team.lane);
    }
    team.sync();
}

// Teams take targets from a queue, a few at a time on a CPU.
template <typename Work>
STEP void each_target(u64* queue, i64 begin, i64 end, Team team, Work work) {
    constexpr int BATCH = Team::LANES > 1 ? 1 : 4;
    for (;;) {
        const i64 first = begin + team.from_first(team.lane ? 0 : atomic_add(queue, BATCH));
        if (first >= end) return;
        for (i64 target = first; target < first + BATCH && target < end; target++) work(target);
    }
}

struct AccumulateArgs {
    Inflow inflow;
    i64 tallies;
    i64 begin;
    i64 end;
    u64* queue;
    u64* scratch;  // [teams, scratch_words], or null for shared memory
    i64 scratch_words;
    u32* staging;  // [teams, tallies + 1, 1 + new_limbs]
    i64 new_limbs;
    i64 room;
    u64* used;  // may pass `room`, in which case the rows are incomplete
    u32* overflow;
    i64* starts;
    i32* sizes;
    u32* entries;
};

template <int LIMBS>
STEP void accumulate(const AccumulateArgs& a, i64 index, Team team, u64* memory) {
    const i64 limbs = LIMBS ? LIMBS : a.inflow.limbs, new_limbs = LIMBS ? LIMBS : a.new_limbs;
    Scratch s(memory, a.tallies, limbs);
    u32* staging = a.staging + index * (a.tallies + 1) * (1 + new_limbs);
    bool fits = true;
    each_target(a.queue, a.begin, a.end, team, [&](i64 target) {
        pour<LIMBS>(a.inflow, target, s, team);
        i64 size = 0;
        drain<LIMBS>(s, limbs, team, [&](i64 tally, const u64* sum) {
            u64 any = 0;
            for (i64 j = 0; j < limbs; j++) any |= sum[j];
            const u32 votes = team.ballot(any != 0);
            if (any) {
                u32* out = staging + (size + popcount(votes & ((1u << team.lane) - 1))) * (1 + new_limbs);
                out[0] = tally;
                fits &= carry_limbs(sum, limbs, out + 1, new_limbs);
            }
            size += popcount(votes);
        });
        const i64 start = team.from_first(team.lane || !size ? 0 : atomic_add(a.used, size));
        if (!team.lane) a.starts[target] = start, a.sizes[target] = size;
        if (start + size <= a.room) {
            u32* __restrict__ to = a.entries + start * (1 + new_limbs);
            for (i64 k = team.lane; k < size * (1 + new_limbs); k += Team::LANES) to[k] = staging[k];
        }
        team.sync();
    });
    if (!fits) atomic_swap_if(a.overflow, 0, 1);
}

// The middle level: ways to reach each state times ways to finish it. Neither row is ever stored:
// the forward one is poured, and what flows backward is looked up in it.
struct JoinArgs {
    Inflow forward;
    Inflow backward;
    i64 tallies;
    i64 begin;
    i64 end;
    u64* queue;
    u64* scratch;
    i64 scratch_words;
    i64 total_limbs;
    u64* totals;  // [teams, lanes, total_limbs], 32 bits to a limb
};

STEP void add_product(u64* total, u64 x, u64 y) {
    UNROLL for (int i = 0; i < 2; i++) {
        UNROLL for (int j = 0; j < 2; j++) {
            const u64 product = u64(u32(x >> 32 * i)) * u32(y >> 32 * j);
            total[i + j] += u32(product);
            total[i + j + 1] += product >> 32;
        }
    }
}

template <int LIMBS>
STEP void join(const JoinArgs& a, i64 index, Team team, u64* memory) {
    const i64 limbs = LIMBS ? LIMBS : a.forward.limbs, back_limbs = LIMBS ? LIMBS : a.backward.limbs;
    Scratch reach(memory, a.tallies, limbs);
    u64* total = a.totals + (index * Team::LANES + team.lane) * a.total_limbs;
    each_target(a.queue, a.begin, a.end, team, [&](i64 target) {
        pour<LIMBS>(a.forward, target, reach, team);
        const u64* const sums = reach.sums;
        each_edge(a.backward, target, back_limbs, [&](u64 weight, const i32* move, const u32* row, i64 size) {
            // If every number is under 2^21, this cannot overflow: a row has at most 2^22 tallies.
            u64 small = 0, any = 0;
            for (i64 k = team.lane; LIMBS == 1 && k < size; k += Team::LANES) {
                const u64 sum = sums[move[row[2 * k]]], ways = row[2 * k + 1];
                small += sum * ways, any |= sum | ways;
            }
            if (LIMBS == 1 && !(any >> 21)) add_product(total, small, weight);
            else
                for (i64 k = team.lane; k < size; k += Team::LANES) {
                    const u32* const entry = row + k * (1 + back_limbs);
                    for (i64 i = 0; i < limbs; i++)
                        if (const u64 sum = sums[move[entry[0]] * limbs + i])
                            for (i64 j = 0; j < back_limbs; j++) add_product(total + i + j, sum, entry[1 + j] * weight);
                }
            for (i64 j = 0; j + 1 < limbs + back_limbs + 4; j++) total[j + 1] += total[j] >> 32, total[j] = u32(total[j]);
        });
        team.sync();
        drain<LIMBS>(reach, limbs, team, [](i64, const u64*) {});
    });
}

TEAMS(accumulate1, AccumulateArgs, accumulate<1>)
TEAMS(accumulate0, AccumulateArgs, accumulate<0>)
TEAMS(join1, JoinArgs, join<1>)
TEAMS(join0, JoinArgs, join<0>)
