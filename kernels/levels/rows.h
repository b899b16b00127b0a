// The grouped frontier: a sparse row of (tally, ways) for each shape. One team owns a target shape. It adds
// its sources' rows into a dense scratch row, so there is no hashing and no atomic per state.
//
// Scratch is zero between targets. Its last GROUP tallies are a bin for moves that are not allowed, which
// spares the CPU a branch that it would guess wrong half of the time.
#pragma once
#include "merge.h"

constexpr int GROUP = Team::LANES > 8 ? Team::LANES : 8;  // tallies that share one "touched" flag

// The edges into each target, and the rows at their other ends.
struct Inflow {
    const i64* offsets;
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
    u64 *sums, *flags;
    i64 flag_words;
    // gpusolve/backends/compiled.py allots `scratch_words` to match.
    STEP Scratch(u64* memory, i64 tallies, i64 limbs)
        : sums(memory), flags(memory + (tallies + 32) * limbs), flag_words(tallies / GROUP / 8 + 1) {}
    STEP u64* end() const { return flags + flag_words + 1; }
};

// `tallies` is a multiple of 32. LIMBS is 1 for the common case, or 0 for any number.
template <int LIMBS>
STEP void pour(const Inflow& in, i64 target, i64 tallies, Scratch s, Team team) {
    const i64 limbs = LIMBS ? LIMBS : in.limbs;
    u64* __restrict__ sums = s.sums;
    u8* __restrict__ flags = (u8*)s.flags;
    for (i64 e = in.offsets[target], last = in.offsets[target + 1]; e < last; e++) {
        const i64 source = in.source[e], size = in.sizes[source];
        const u64 weight = in.weights[in.placement[e]];
        const i32* __restrict__ move = in.moves + in.move_of[in.placement[e]] * in.source_tallies;
        const u32* __restrict__ row = in.entries + in.starts[source] * (1 + limbs);
        if (e + 1 < last) prefetch(in.entries + in.starts[in.source[e + 1]] * (1 + limbs));
        // One move sends different tallies to different tallies, so lanes do not collide.
        for (i64 k = team.lane; k < size; k += Team::LANES) {
            const u32 to = move[row[k * (1 + limbs)]];
            if (Team::LANES > 1 && to >= tallies) continue;
            for (i64 j = 0; j < limbs; j++) sums[to * limbs + j] += row[k * (1 + limbs) + 1 + j] * weight;
            flags[to / GROUP] = 1;
        }
        team.sync();
    }
}

// Call `visit` on each tally that may be touched, in order, all lanes together; then wipe the scratch.
template <int LIMBS, typename Visit>
STEP void drain(Scratch s, i64 tallies, i64 any_limbs, Team team, Visit visit) {
    const i64 limbs = LIMBS ? LIMBS : any_limbs;
    for (i64 w = 0; w < s.flag_words; w++) {
        const u64 touched = s.flags[w];
        if (!touched) continue;
        for (u64 rest = touched; rest; rest &= rest - 1) {
            const i64 first = (w * 8 + lowest(rest) / 8) * GROUP;
            if (first >= tallies) break;
            UNROLL for (int k = 0; k < GROUP; k += Team::LANES) {
                const i64 tally = first + k + team.lane;
                visit(tally, s.sums + tally * limbs);
                for (i64 j = 0; j < limbs; j++) s.sums[tally * limbs + j] = 0;
            }
        }
        team.sync();
        if (!team.lane) s.flags[w] = 0;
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
    const Scratch s(memory, a.tallies, limbs);
    u32* staging = a.staging + index * (a.tallies + 1) * (1 + new_limbs);
    bool fits = true;
    each_target(a.queue, a.begin, a.end, team, [&](i64 target) {
        pour<LIMBS>(a.inflow, target, a.tallies, s, team);
        i64 size = 0;
        drain<LIMBS>(s, a.tallies, limbs, team, [&](i64 tally, const u64* sum) {
            u64 any = 0;
            for (i64 j = 0; j < limbs; j++) any |= sum[j];
            const u32 votes = team.ballot(any != 0);
            // A CPU writes whether or not the entry is kept, again to avoid a branch.
            if (Team::LANES == 1 || any) {
                u32* out = staging + (size + popcount(votes & ((1u << team.lane) - 1))) * (1 + new_limbs);
                out[0] = tally;
                fits &= carry_limbs(sum, limbs, out + 1, new_limbs);
            }
            size += Team::LANES == 1 ? votes : popcount(votes);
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

// The middle level: ways to reach each state times ways to finish it. Neither row is ever stored.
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
    const Scratch reach(memory, a.tallies, limbs), finish(reach.end(), a.tallies, back_limbs);
    u64* total = a.totals + (index * Team::LANES + team.lane) * a.total_limbs;
    each_target(a.queue, a.begin, a.end, team, [&](i64 target) {
        pour<LIMBS>(a.forward, target, a.tallies, reach, team);
        pour<LIMBS>(a.backward, target, a.tallies, finish, team);
        u64 small = 0;  // products of numbers under 2^20 go here: 2^22 tallies cannot overflow it
        drain<LIMBS>(reach, a.tallies, limbs, team, [&](i64 tally, const u64* x) {
            const u64* y = finish.sums + tally * back_limbs;
            if (LIMBS == 1 && !((*x | *y) >> 20)) {
                small += *x * *y;
                return;
            }
            for (i64 i = 0; i < limbs; i++)
                for (i64 j = 0; j < back_limbs; j++) add_product(total + i + j, x[i], y[j]);
        });
        drain<LIMBS>(finish, a.tallies, back_limbs, team, [](i64, const u64*) {});
        total[0] += small;
        for (i64 j = 0; j + 1 < a.total_limbs; j++) total[j + 1] += total[j] >> 32, total[j] = u32(total[j]);
    });
}

TEAMS(accumulate1, AccumulateArgs, accumulate<1>)
TEAMS(accumulate0, AccumulateArgs, accumulate<0>)
TEAMS(join1, JoinArgs, join<1>)
TEAMS(join0, JoinArgs, join<0>)
