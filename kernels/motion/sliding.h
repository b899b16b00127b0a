// What apart.h and design.h share: the sets of pieces that can slide, and a queue of the states seen.
//
// A set of pieces is a bitmask. Direction 2 * axis runs along an axis, and 2 * axis + 1 against it. For one
// direction, a graph has a mask for each piece: the pieces that are in its way.
#pragma once
#include "../machine.h"

namespace sliding {

STEP u64 bit(int piece) { return 1ull << piece; }

constexpr int GRAPHS = 16;  // are interleaved, so a piece's masks lie together and are changed together

// The closed set `known`, with `piece` and everything within `set` that the graph leads to from it.
STEP u64 closure(const u64* graph, u64 known, int piece, u64 set) {
    u64 reached = known | bit(piece);
    for (u64 done = known; reached != done && reached != set;) {
        const int next = lowest(reached ^ done);
        done |= bit(next), reached |= graph[next * GRAPHS] & set;
    }
    return reached;
}

// Call visit(movers), in ascending order, for each part of `set` that has nothing else in its way and holds
// none of `staying`, until a call returns false. `behind` is `ahead` with its edges reversed, and `staying` is
// closed in it. Every choice below leads to such a part, so the work is in proportion to their number.
template <typename Visit>
STEP bool each_movable(const u64* ahead, const u64* behind, u64 set, u64 staying, u64* stack, Visit visit) {
    u64 moving = 0;
    for (u64* top = stack;;) {
        while ((moving | staying) != set) {
            top[0] = moving, top[1] = staying, top += 2;
            staying = closure(behind, staying, highest(set ^ moving ^ staying), set);
        }
        if (moving && staying && !visit(moving)) return false;
        if (top == stack) return true;
        top -= 2, staying = top[1];
        moving = closure(ahead, top[0], highest(set ^ top[0] ^ staying), set);
    }
}

// Followed by the place of each piece. A place is a sum of one term for each coordinate, so a slide adds to it.
struct State {
    u64 hash;  // the sum, over the pieces, of their distance from the first state times their `hash_factor`
    u32 parent;
    STEP i32* places() { return (i32*)&parent + 1; }
};

STEP u64 hash_factor(int piece) {
    const u64 mixed = (piece + 1) * 0x9e3779b97f4a7c15ull;
    return (mixed ^ mixed >> 31) * 0xd6e8feb86659fd93ull | 1;
}

STEP u64 hash_factor_of_set(u64 set) {
    u64 sum = 0;
    for (; set; set &= set - 1) sum += hash_factor(lowest(set));
    return sum;
}

// The states of one breadth-first search, in the order found. Most searches are tiny, so the table that finds
// repeats starts small and grows where it lies.
struct Queue {
    u64* words;  // [capacity, state_words]
    u32* table;  // [4 * capacity], 1 + the number of a state, or 0
    i32 pieces, state_words;
    u32 capacity, size;
    i32 table_bits;
    u32 to_rebuild;  // slots still to clear and then states still to enter, while the table grows

    STEP State& operator[](u32 number) const { return *(State*)(words + u64(number) * state_words); }

    STEP void clear_table(int bits) {
        table_bits = bits;
        for (u64 slot = 0; slot < bit(bits); slot++) table[slot] = 0;
    }

    STEP u32 next_slot(u32 slot) const { return (slot + 1) & (bit(table_bits) - 1); }

    // Keep the first state alone.
    STEP void restart() {
        clear_table(6);
        (*this)[0].hash = 0, table[0] = size = 1;
    }

    // Add, unless it has been seen, the state in which `movers` are `shift` away from their places in `parent`.
    // `factor` is theirs. Returns false if there is no room for it. The table grows here when it is more than
    // EIGHTHS full; a caller that has a budget keeps it from that with `start_growing` and `rebuild`.
    template <int EIGHTHS = 4>
    STEP bool add(u32 parent, u64 movers, i32 shift, u64 factor) {
        const u64 hash = (*this)[parent].hash + factor * u64(i64(shift));
        const i32* before = (*this)[parent].places();
        u32 slot = hash >> (64 - table_bits);
        for (; table[slot]; slot = next_slot(slot)) {
            State& seen = (*this)[table[slot] - 1];
            if (seen.hash != hash) continue;
            i32 differs = 0;
            for (int i = 0; i < pieces; i++) differs |= seen.places()[i] ^ (before[i] + (shift & -i32(movers >> i & 1)));
            if (!differs) return true;
        }
        if (size == capacity) return false;
        State& fresh = (*this)[size];
        fresh.hash = hash, fresh.parent = parent, table[slot] = ++size;
        for (int i = 0; i < pieces; i++) fresh.places()[i] = before[i] + (shift & -i32(movers >> i & 1));
        if (size > bit(table_bits - 3) * EIGHTHS) start_growing(), rebuild(to_rebuild);
        return true;
    }

    STEP bool crowded() const { return size > bit(table_bits - 1); }
    STEP void start_growing() { to_rebuild = bit(++table_bits) + size; }

    // Go on growing for up to `most` steps, and return their number. Nothing may be added until all are done.
    STEP i64 rebuild(i64 most) {
        const u32 from = to_rebuild, to = most < from ? from - most : 0, states = size;
        for (u64 slot = to > states ? to - states : 0; slot + states < from; slot++) table[slot] = 0;
        for (u32 number = to; number < from && number < states; number++) {
            u32 slot = (*this)[number].hash >> (64 - table_bits);
            while (table[slot]) slot = next_slot(slot);
            table[slot] = number + 1;
        }
        to_rebuild = to;
        return from - to;
    }
};

}  // namespace sliding
