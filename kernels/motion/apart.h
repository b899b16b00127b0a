// Taking assemblies apart: a breadth-first search for the first removal, and then the same in each half.
// gpusolve/model/disassembly.py has the vocabulary, and gpusolve/motion/launcher.py prepares the arrays.
//
// Assemblies are independent, so each lane is a worker that draws them from a queue. All that a worker knows
// lies in its arena: a launch stops after `budget` steps and the next one carries on.
//
// All geometry is one question: how far can one piece slide, in each direction, before it meets another?
// A worker keeps the answer for each pair, and asks again only about pieces that have moved. The answers also
// go in a cache, since neighbouring assemblies have most of their placements in common.
#pragma once
#include "sliding.h"

struct ApartArgs {
    i64 axes;
    const i32* views;  // [axes], each an apart::View
    const i32* boxes;  // [shapes, axes], each an apart::Box
    const u64* lines;
    i64 assemblies;
    i64 pieces;
    const i32* shape;  // [assemblies, pieces]; -1 where an assembly has fewer pieces
    const i32* place;  // x + (y << 10) + (z << 20)
    const u64* may_join;  // the groups to which some copies of the piece belong, as bits
    const u64* belongs;  // those to which all its copies do
    u64* queue;
    i32* level;  // [assemblies], or a verdict below 0
    i32* length;  // [assemblies], the entries of its plan
    u64* plans;  // [room, assemblies, 2]: a set of pieces, and direction + (distance << 8)
    i64 room;
    u64* arena;  // [workers, arena_words]
    i64 arena_words;
    i64 workers;
    i64 capacity;  // of states in one search
    i64 cache_bits;
    i64 budget;
};

namespace apart {
using namespace sliding;

enum Verdict { LOCKED = -1, NO_ROOM = -2, TOO_FAR = -3, UNDECIDED = -4 };
constexpr int KEPT_TOGETHER = 8;  // in place of a direction in a plan; a removal has a direction and distance 0
constexpr int FARTHEST = 120;  // between the corners of two pieces; any distance to slide then fits in a byte
constexpr i32 ORIGIN = 512 + (512 << 10) + (512 << 20);  // makes each coordinate of a difference positive

// Seen along an axis, the cells lie on lines. A cell is on line (u, v) at position p.
struct View {
    i32 u[3], v[3], p[3];  // what a translation adds to each, as factors of its x, y and z
    i32 step;  // what sliding one step adds to a place
    i32 stride;  // and to p: a prism passes over one neighbour and lands on the next
};

// The lines of one shape, seen along one axis. Each is a word in `lines`, with a bit for each position from `p` on.
struct Box {
    i32 first, u, v, p, width, height;
};

// A pair's leeway has a byte for each direction: 0 if the first piece can slide for ever, else 255 - how far.
struct CacheEntry {
    u64 key, leeway;
};

// The start of an arena.
struct Progress {
    u64 busy;  // 1 + the number of the assembly in hand, or 0
    u64 set;  // the pieces that are being searched, or 0 between searches
    u64 current;  // the pieces between which `leeway` and `graphs` are up to date for `poses`
    i32 waiting, level, length;
    u32 head, size;
    i32 table_bits;
    u32 to_rebuild, unused[3];
};

struct Worker {
    const ApartArgs& a;
    Progress now;
    int n;
    u64* waiting;  // [n], the sets still to be taken apart
    u64* stack;  // [2 * n]
    u64* poses;  // [n], shape << 32 | place
    u64* graphs;  // [n, 2, 8 directions]: the pieces that a piece would meet in the end, and those that it touches
    u64* leeway;  // [n, n], above the diagonal
    CacheEntry* cache;
    Queue states;
    i64 work = 0;

    STEP Worker(const ApartArgs& args, u64* arena) : a(args), now(*(Progress*)arena), n(args.pieces) {
        waiting = (u64*)((Progress*)arena + 1), stack = waiting + n, poses = stack + 2 * n, graphs = poses + n;
        leeway = graphs + GRAPHS * n, cache = (CacheEntry*)(leeway + n * n);
        u32* table = (u32*)(cache + bit(a.cache_bits));
        states = {(u64*)(table + 4 * a.capacity), table, n, (n + 4) / 2, u32(a.capacity), now.size, now.table_bits, now.to_rebuild};
    }

    STEP i64 row() const { return (now.busy - 1) * n; }
    STEP const View& view(int axis) const { return ((const View*)a.views)[axis]; }
    STEP i32 step(int direction) const { return direction & 1 ? -view(direction / 2).step : view(direction / 2).step; }
    STEP const u64* meets(int direction) const { return graphs + direction; }
    STEP const u64* touches(int direction) const { return graphs + 8 + direction; }

    // The two bytes of leeway along one axis, for a shape that lies at (x, y, z) from another.
    STEP u64 measure(int axis, i32 shape, i32 other, int x, int y, int z) {
        const View& along = view(axis);
        const Box mine = ((const Box*)a.boxes)[shape * a.axes + axis], its = ((const Box*)a.boxes)[other * a.axes + axis];
        const int du = along.u[0] * x + along.u[1] * y + along.u[2] * z + mine.u - its.u;
        const int dv = along.v[0] * x + along.v[1] * y + along.v[2] * z + mine.v - its.v;
        const int u_end = mine.width < its.width - du ? mine.width : its.width - du;
        const int v_end = mine.height < its.height - dv ? mine.height : its.height - dv;
        // Bit 63 + k of high:low says that two cells on one line are k apart, were both boxes to start at p = 0.
        u64 low = 0, high = 0;
        for (int u = du < 0 ? -du : 0; u < u_end; u++) {
            const u64 *own = a.lines + mine.first + u * mine.height, *facing = a.lines + its.first + (u + du) * its.height;
            for (int v = dv < 0 ? -dv : 0; v < v_end; v++, work++) {
                const u64 line = own[v], there = facing[v + dv];
                for (u64 ends = there ? line & ~(line << 1 & line >> 1) : 0; ends; ends &= ends - 1)
                    low |= there << (63 - lowest(ends)), high |= there >> 1 >> lowest(ends);
            }
        }
        const int here = 63 + along.p[0] * x + along.p[1] * y + along.p[2] * z + mine.p - its.p;
        const u64 low_ahead = low & from_bit(here), high_ahead = high & from_bit(here - 64);
        const u64 low_behind = low ^ low_ahead, high_behind = high ^ high_ahead;
        const int ahead = low_ahead ? lowest(low_ahead) - here : high_ahead ? 64 + lowest(high_ahead) - here : 0;
        const int behind = high_behind ? here - 64 - highest(high_behind) : low_behind ? here - highest(low_behind) : 0;
        const int shift = along.stride - 1;
        return (ahead ? 255 - ((ahead - 1) >> shift) : 0) | (behind ? 255 - ((behind - 1) >> shift) : 0) << 8;
    }

    static STEP u64 from_bit(int first) { return first <= 0 ? ~0ull : first < 64 ? ~0ull << first : 0; }

    // In each byte of a leeway, bit 0 becomes whether the pieces would meet, and bit 1 whether they touch.
    static STEP u64 edges(u64 bytes) {
        constexpr u64 ONES = 0x0101010101010101ull, LOW = 0x7f * ONES;
        return (((bytes & LOW) + LOW | bytes) >> 7 & ONES) | (((bytes & LOW) + ONES & bytes) >> 6 & 2 * ONES);
    }

    // Bring pieces i < j up to date. Returns false if they are too far apart.
    STEP bool update_pair(int i, int j) {
        const u64 shape = poses[i] >> 32, other = poses[j] >> 32;
        const u32 offset = u32(poses[i]) - u32(poses[j]) + ORIGIN;
        const u64 key = shape << 47 | other << 30 | offset;
        CacheEntry& entry = cache[(key ^ key >> 29) * 0x9e3779b97f4a7c15ull >> (64 - a.cache_bits)];
        if (entry.key != key) {
            const int x = (offset & 1023) - 512, y = (offset >> 10 & 1023) - 512, z = (offset >> 20) - 512;
            if (u32(x + FARTHEST) > 2 * FARTHEST || u32(y + FARTHEST) > 2 * FARTHEST || u32(z + FARTHEST) > 2 * FARTHEST)
                return false;
            u64 bytes = 0;
            for (int axis = 0; axis < a.axes; axis++) bytes |= measure(axis, shape, other, x, y, z) << 16 * axis;
            entry = {key, bytes};
        }
        const u64 fresh = entry.leeway;
        const u64 changed = edges(fresh) ^ edges(leeway[i * n + j]);
        leeway[i * n + j] = fresh, work++;
        constexpr u64 EVEN = 0x00ff00ff00ff00ffull;
        flip(graphs + i * GRAPHS, changed, j), flip(graphs + j * GRAPHS, (changed & EVEN) << 8 | (changed >> 8 & EVEN), i);
        return true;
    }

    // Left as a loop, this becomes a few vector instructions.
    static STEP void flip(u64* masks, u64 changed, int piece) {
#ifndef __CUDACC__
#pragma GCC unroll 1
#endif
        for (u64 graph = 0; graph < GRAPHS; graph++)
            masks[graph] ^= (changed >> (graph % 8 * 8 + graph / 8) & 1) << u64(piece);
    }

    // Pieces that have made the same slide since the last state need no new look at each other.
    STEP bool update_graphs(const i32* places) {
        const i32* shape = a.shape + row();
        u64 *slid = stack, moved = 0;
        for (u64 rest = now.set; rest; rest &= rest - 1) {
            const int i = lowest(rest);
            const u64 pose = u64(shape[i]) << 32 | u32(places[i]);
            const bool same_piece = now.current >> i & (pose >> 32 == poses[i] >> 32);
            slid[i] = same_piece ? u32(pose - poses[i]) : ~u64(i), poses[i] = pose;
            moved |= u64(slid[i] != 0) << i;
        }
        now.current = 0;
        for (u64 others = now.set; moved &= others;) {
            u64 alike = 0;
            for (int i = 0; i < n; i++) alike |= u64(slid[i] == slid[lowest(moved)]) << i;
            alike &= others, others ^= alike;
            for (; alike; alike &= alike - 1) {
                for (u64 rest = others; rest; rest &= rest - 1) {
                    const int i = lowest(alike), j = lowest(rest);
                    if (!update_pair(i < j ? i : j, i < j ? j : i)) return false;
                }
            }
        }
        now.current = now.set;
        return true;
    }

    // How far some pieces can slide. Something is in their way.
    STEP int farthest(u64 movers, int direction) const {
        u32 most = 0;
        for (u64 rest = movers; rest; rest &= rest - 1) {
            const int i = lowest(rest);
            for (u64 met = meets(direction)[i * GRAPHS] & now.set & ~movers; met; met &= met - 1) {
                const int j = lowest(met);
                const u8 byte = i < j ? leeway[i * n + j] >> 8 * direction : leeway[j * n + i] >> 8 * (direction ^ 1);
                most = byte > most ? byte : most;
            }
        }
        return 255 - most;
    }

    // Entries past the room are only counted, since most assemblies that begin a plan prove to be locked.
    STEP void write(i64 at, u64 set, int direction, int distance) {
        if (at >= a.room) return;
        u64* entry = a.plans + (at * a.assemblies + now.busy - 1) * 2;
        entry[0] = set, entry[1] = direction | distance << 8;
    }

    // Write the moves that lead to a state, and return their number.
    STEP int write_path(u32 last) {
        int moves = 0;
        for (u32 state = last; state; state = states[state].parent) moves++;
        i64 at = now.length += moves;
        for (u32 state = last; state; state = states[state].parent) {
            const i32 *after = states[state].places(), *before = states[states[state].parent].places();
            u64 movers = 0;
            for (int i = 0; i < n; i++) movers |= u64(after[i] != before[i]) << i;
            const i32 shift = after[lowest(movers)] - before[lowest(movers)], size = shift < 0 ? -shift : shift;
            int axis = -1;  // the longest step that divides the shift is the one that made it
            for (int other = 0; other < a.axes; other++)
                if (size % view(other).step == 0 && (axis < 0 || view(other).step > view(axis).step)) axis = other;
            write(--at, movers, 2 * axis + (shift < 0), size / view(axis).step);
        }
        return moves;
    }

    STEP u64 common_groups(const u64* groups, u64 set) const {
        u64 common = ~0ull;
        for (; set && common; set &= set - 1) common &= groups[row() + lowest(set)];
        return common;
    }

    STEP void decide(int verdict) {
        const bool fits = verdict < 0 || now.length <= a.room;
        a.length[now.busy - 1] = now.length, a.level[now.busy - 1] = fits ? verdict : NO_ROOM;
        now.busy = now.set = 0;
    }

    STEP void keep_together() { write(now.length++, now.set, KEPT_TOGETHER, 0), now.set = 0; }

    STEP bool take_assembly() {
        const u64 number = atomic_add(a.queue, 1);
        if (number >= u64(a.assemblies)) return false;
        now.busy = number + 1, now.level = now.length = 0, now.waiting = 1;
        u64 all = 0;
        for (int i = 0; i < n; i++) all |= u64(a.shape[row() + i] >= 0) << i, states[0].places()[i] = a.place[row() + i];
        waiting[0] = all;
        return true;
    }

    // The first state holds the places of all pieces, those of the waiting sets too.
    STEP void take_set() {
        if (!now.waiting) return decide(now.level);
        now.set = waiting[--now.waiting];
        if (popcount(now.set) < 2) now.set = 0;
        else if (now.level && common_groups(a.belongs, now.set)) keep_together();
        else states.restart(), now.head = 0;
    }

    // Remove the smallest set that can go on for ever. There is one.
    STEP void remove(u32 state) {
        u64 best = now.set;
        int way = 0;
        for (int direction = 0; direction < 2 * a.axes && popcount(best) > 1; direction++) {
            for (u64 rest = now.set; rest && popcount(best) > 1; rest ^= bit(highest(rest)), work++) {
                const u64 leaving = closure(meets(direction), 0, highest(rest), now.set);
                if (popcount(leaving) < popcount(best)) best = leaving, way = direction;
            }
        }
        const int moves = write_path(state);
        write(now.length++, best, way, 0);
        if (!now.level) now.level = moves + 1;
        for (int i = 0; i < n; i++) states[0].places()[i] = states[state].places()[i];
        waiting[now.waiting++] = now.set ^ best, waiting[now.waiting++] = best, now.set = 0;
    }

    // Whether some pieces hold each other fast, whatever the rest do, and cannot be one group. Most assemblies
    // end here. Such pieces push each other in every direction, so splitting by that rule never parts them.
    STEP bool has_rigid_part() {
        u64* top = stack;
        for (*top++ = now.set; top != stack;) {
            const u64 part = *--top;
            u64 bound = part;
            for (int direction = 0; direction < 2 * a.axes; direction++, work++)
                bound = closure(touches(direction), 0, lowest(part), bound);
            if (bound == part && !common_groups(a.may_join, part)) return true;
            if (bound != part && popcount(bound) > 1) *top++ = bound;
            if (popcount(part ^ bound) > 1) *top++ = part ^ bound;
        }
        return false;
    }

    // Visit one state. Only relative places matter, so the first piece of the set never moves.
    STEP void search() {
        const u64 set = now.set;
        if (now.head == states.size) return common_groups(a.may_join, set) ? keep_together() : decide(LOCKED);
        if (!states.to_rebuild && states.crowded()) states.start_growing();
        if (states.to_rebuild) return void(work += states.rebuild(a.budget - work));
        const u32 state = now.head++;
        if (!update_graphs(states[state].places())) return decide(TOO_FAR);
        if (!state && has_rigid_part()) return decide(LOCKED);
        const int anchor = lowest(set);
        u32 loose = 0;  // the directions in which something can slide
        for (int direction = 0; direction < 2 * a.axes; direction++) {
            const u64 staying = closure(touches(direction ^ 1), 0, anchor, set);
            if (staying == set) continue;
            if (closure(meets(direction ^ 1), 0, anchor, set) != set) return remove(state);
            loose |= 1 << direction;
        }
        for (; loose; loose &= loose - 1) {
            const int direction = lowest(loose);
            auto slide = [&](u64 movers) {
                const u64 factor = hash_factor_of_set(movers);
                for (int distance = 1, most = farthest(movers, direction); distance <= most; distance++, work += 4)
                    if (!states.add<7>(state, movers, distance * step(direction), factor)) return false;
                return true;
            };
            const u64 *ahead = touches(direction), *behind = touches(direction ^ 1);
            if (!each_movable(ahead, behind, set, closure(behind, 0, anchor, set), stack, slide)) return decide(NO_ROOM);
        }
    }
};

STEP void run(const ApartArgs& a, i64 index, Team team, u64*) {
    const i64 number = index * Team::LANES + team.lane;
    if (number >= a.workers) return;
    u64* arena = a.arena + number * a.arena_words;
    Worker worker(a, arena);
    Progress& now = worker.now;
    for (; worker.work < a.budget && (now.busy || worker.take_assembly()); worker.work += worker.n) {
        if (now.set) worker.search();
        else worker.take_set();
    }
    now.size = worker.states.size, now.table_bits = worker.states.table_bits, now.to_rebuild = worker.states.to_rebuild;
    *(Progress*)arena = now;
}

}  // namespace apart

TEAMS(apart, ApartArgs, apart::run)
