// A node of kernels/levels/sift.h, and the steps that make and judge one. The common steps have no branch that
// depends on the node, so a processor works on several nodes at once.
#pragma once
#include "sieve.h"
#ifndef __CUDACC__

namespace sift {

using lanes::lowest_or_64;

// An item in the low 11 bits, its room above that, and its weight in the upper half. The least is the best to branch on.
using Choice = u32;
constexpr Choice NO_CHOICE = ~0u;
STEP u32 weight_of(Choice choice) { return choice >> 16; }
STEP bool can_branch(Choice choice) { return weight_of(choice) - 1 < weight_of(NO_CHOICE) - 1; }
STEP u32 item_of(Choice choice) { return choice & 0x7ff; }

template <typename T>
STEP T lesser(T x, T y) { return x < y ? x : y; }

// The best of an earlier choice and four items, given what `Steps::gather` has found of them.
template <typename Pick>
STEP Choice best_of(const Pick* four, const u64* folded, Choice best) {
    UNROLL for (int k = 0; k < 4; k++) best = lesser(best, Choice(popcount(folded[k]) << 16 | four[k]));
    return best;
}

constexpr u8 NO_NEIGHBOURS = (MOST_DEGREE + 1) * EXIT;  // the room of an item that has none
constexpr int KNOWN_WIDTH = 8;                          // vectors. Each width up to this has code of its own
constexpr int WALLS = 4;                                // the most that are dropped at a node of a narrow sieve
constexpr i64 BLOCK = 64 / lanes::COUNT;                // vectors, so that each of their words has a bit in one word
static_assert(KNOWN_WIDTH * VECTOR_BITS <= MOST_EFFECTS);

// Each way to have one or two of an item's neighbours as exits has a number, from 1. The first neighbours come first.
struct ExitNumbers {
    u8 of[1 << MOST_DEGREE] = {};
    constexpr ExitNumbers() {
        for (int last = 0, number = 0; last < MOST_DEGREE; last++)
            for (int first = 0; first <= last; first++) of[1 << first | 1 << last] = ++number;
    }
};
constexpr ExitNumbers EXIT_NUMBERS;

// Followed by its live placements, its rooms, two sets of items, and its `Counters` if there are any.
struct alignas(Vector) Node {
    Choice best;
    u32 block;  // the first vector of the block of placements that is being tried
    union {
        // Until it branches: four cornered items with their rooms, and four less so. A closed one is negative.
        alignas(16) short picks[8];
        struct {
            u64 occupied;  // the words of the block that have untried holders of the best item
            u64 untried;   // what may be left of the lowest of those words
        };
    };
};

struct Counters {
    u64 fills;    // those that one more use blocks
    u64 settles;  // the bits of word 0 that one more use leaves no longer needed
    i32 left[63];
};

// V is the sieve's width and W its number of words, or 0 for any. If both are known, the sieve is narrow.
template <int V, int W>
struct Steps {
    const Sieve sieve;  // a copy, which no write to the arena can change
    const i64 counters;
    const i32* const leeway;
    static constexpr bool NARROW = V && W;

    STEP i64 width() const { return V ? V : sieve.width; }
    STEP i64 words() const { return W ? W : sieve.words; }
    STEP i64 length() const { return width() + ROOMS_PER_WORD * words(); }  // of a row
    STEP u64 no_item() const { return 64 * words(); }
    STEP const Vector* row(u64 item) const { return sieve.rows + item * length(); }
    STEP const u64* entry(u64 position) const { return sieve.entries + position * sieve.stride; }
    STEP u64 branchable(i64 w) const { return w ? ~0ull : -(1ull << counters); }

    STEP Vector* live(Node& node) const { return (Vector*)(&node + 1); }
    STEP Bytes* rooms(Node& node) const { return (Bytes*)(live(node) + width()); }
    STEP u64* needed(Node& node) const { return (u64*)(live(node) + length()); }
    STEP u64* due(Node& node) const { return needed(node) + words(); }  // the items that a step has yet to visit
    STEP Counters& counted(Node& node) const { return *(Counters*)(due(node) + words()); }
    STEP i64 node_bytes() const {
        return sizeof(Node) + length() * sizeof(Vector) + (16 * words() + (counters ? 16 + 4 * counters : 0) + 31) / 32 * 32;
    }

    STEP i64 size(const u64* items) const {
        i64 size = 0;
        for (i64 w = 0; w < words(); w++) size += popcount(items[w]);
        return size;
    }

    // --- Making a child

    // Sum N vectors of the rows of a placement's items, from vector `from`: as sets of placements, or as rooms.
    template <int N, bool ROOMS>
    STEP void add_up(u64 position, i64 from, Vector* effect) const {
        Vector sum[N] = {};
        const Item *item = list_of(entry(position), words()), *const last = item + *item;
        ROLLED while (item < last) {
            const Vector* const own = row(*++item) + from;
            for (int v = 0; v < N; v++) sum[v] = ROOMS ? Vector(Bytes(sum[v]) + Bytes(own[v])) : sum[v] | own[v];
        }
        for (int v = 0; v < N; v++) effect[from + v] = sum[v];
    }

    // A placement's effect is the sum of its items' rows: the placements that it rules out, and the change of each room.
    // The sums stay in registers, so a long row is taken in parts, of which the last may overlap.
    STEP void find_effect(u64 position, Vector* effect) const {
        constexpr int PART = V ? V : KNOWN_WIDTH, WORDS = W ? W : 1;
        for (i64 v = 0; v < width(); v += PART) add_up<PART, false>(position, lesser(v, width() - PART), effect);
        i64 w = 0;
        for (; !W && w + 4 <= words(); w += 4) add_up<4 * ROOMS_PER_WORD, true>(position, width() + ROOMS_PER_WORD * w, effect);
        for (; w < words(); w += WORDS) add_up<WORDS * ROOMS_PER_WORD, true>(position, width() + ROOMS_PER_WORD * w, effect);
    }

    // Have ready what `place` will read. A wide sieve's effects are worked out on demand, as many are never needed.
    STEP void fetch(u64 position) const {
        Vector* const effect = sieve.effects + position * length();
        if (!V && sieve.known && !sieve.known[position]) find_effect(position, effect), sieve.known[position] = true;
        for (i64 v = 0; V && v < length(); v += 64 / sizeof(Vector)) prefetch(effect + v);
        prefetch(entry(position));
    }

    // Make a child, and pick its cornered items: of eight classes of items, the one in each that has least room.
    // A room that has just shrunk counts as one exit less. The items of those that have few exits are left `due`.
    STEP void place(Node& parent, u64 position, Node& node) const {
        using lanes::Shorts;
        const Vector* const effect = V || sieve.known ? sieve.effects + position * length() : live(node);
        if (!V && !sieve.known) find_effect(position, live(node));
        for (i64 v = 0; v < width(); v++) live(node)[v] = live(parent)[v] & ~effect[v];
        Shorts items, least = ~Shorts{};
        for (int lane = 0; lane < 4 * lanes::COUNT; lane++) items[lane] = 2 * lane;
        for (i64 w = 0; w < words(); w++) {
            u64 cramped = 0;
            for (i64 j = 0; j < ROOMS_PER_WORD; j++, items += Item(sizeof(Vector))) {
                const i64 at = ROOMS_PER_WORD * w + j;
                const Bytes change = Bytes(effect[width() + at]), room = rooms(node)[at] = rooms(parent)[at] + change;
                const Bytes same = Bytes(change == 0);
                const Shorts pairs = Shorts(room + (same & EXIT));
                least = lesser(least, lesser(pairs << 8 | items, (pairs & 0xff00) | (items + 1)));
                cramped |= lanes::signs((room - u8(3 * EXIT)) & ~same) << sizeof(Vector) * j;
            }
            needed(node)[w] = needed(parent)[w] & ~entry(position)[w], due(node)[w] = cramped;
        }
        typedef Item Eight __attribute__((vector_size(16)));
        typedef u64 Halves __attribute__((vector_size(16)));
        const Eight eight = lesser(((Eight*)&least)[0], ((Eight*)&least)[lanes::COUNT / 2 - 1]);
        const Eight other = Eight(Halves{Halves(eight)[1], Halves(eight)[0]});
        *(Halves*)node.picks = Halves{Halves(lesser(eight, other))[0], Halves(eight < other ? other : eight)[0]};
    }

    STEP void use_up(u64 item, Node& node) const {
        for (i64 v = 0; v < width(); v++) live(node)[v] &= ~row(item)[v];
    }

    STEP void use_counters(Node& parent, u64 position, Node& node) const {
        const u64 used = entry(position)[0] & ~branchable(0), full = used & counted(parent).fills;
        each_of(&full, 1, [&](u64 counter) { use_up(counter, node); });
        needed(node)[0] |= needed(parent)[0] & used & ~counted(parent).settles;
        for (i64 c = 0; c < counters; c++) counted(node).left[c] = counted(parent).left[c] - (used >> c & 1);
    }

    // --- Weighing items. The weight of one is the number of its live holders.

    STEP i64 exact_weight(u64 item, Node& node) const {
        i64 weight = 0;
        for (i64 w = 0; w < width() * lanes::COUNT; w++) weight += popcount(((const u64*)row(item))[w] & ((u64*)live(node))[w]);
        return weight;
    }

    // For each of four items, the OR of the words of its live holders. As a weight, that counts holders as one if they
    // have the same place in their words. That is seldom wrong for a tight item, and never turns some into none.
    template <typename Pick>
    STEP void gather(const Pick* four, Node& node, u64* folded) const {
        const Vector* holders[4];
        Vector some[4] = {};
        UNROLL for (int k = 0; k < 4; k++) holders[k] = row(item_of(four[k]));
        for (i64 v = 0; v < width(); v++) {
            UNROLL for (int k = 0; k < 4; k++) some[k] |= holders[k][v] & live(node)[v];
        }
        lanes::fold(some, folded);
    }

    STEP Choice best_of_all(Node& node) const {
        Choice best = NO_CHOICE;
        for (i64 w = 0; w < words(); w++) {
            for (u64 items = needed(node)[w] & branchable(w), last = 1ull << highest(items | 1); items;) {
                u32 four[4];  // the last is taken again where there are fewer
                u64 folded[4];
                UNROLL for (int k = 0; k < 4; k++) four[k] = 64 * w + lowest(items | last), items &= items - 1;
                gather(four, node, folded), best = best_of(four, folded, best);
            }
        }
        return best;
    }

    // --- Keeping items open

    // The wall of a linked item with one or two exits: the placements that use those exits and not the item.
    STEP Vector wall(u64 item, u64 one, u64 other, i64 v) const { return row(one)[v] & row(other)[v] & ~row(item)[v]; }

    // Drop the walls of the items that are due.
    STEP void keep_open(Node& node) const {
        for (i64 w = 0; w < words(); w++) due(node)[w] &= needed(node)[w] & sieve.linked[w];
        each_of(due(node), words(), [&](u64 item) INLINED {
            u64 one = item, other = item;
            for (i64 w = 0; w < words(); w++)
                if (const u64 exits = sieve.around[item * words() + w] & needed(node)[w])
                    one = one == item ? 64 * w + lowest(exits) : one, other = 64 * w + highest(exits);
            for (i64 v = 0; v < width(); v++) live(node)[v] &= ~wall(item, one, other, v);
        });
    }

    // In a narrow sieve, look up the walls of the first few, among the 64 items from the first. If there are fewer,
    // the first is taken again.
    STEP void find_walls(Node& node, const Vector** walls) const {
        const auto word = [&](i64 w) { return w < W ? due(node)[w] & needed(node)[w] & sieve.linked[w] : 0; };
        const u64 low = word(0), high = word(1), in_low = -u64(low != 0);
        const u64 first = lowest_or_64(low) + (W == 2 ? ~in_low & lowest_or_64(high) : 0), shift = first % 64;
        u64 items = (low | (high & ~in_low)) >> shift | (high & in_low) << 1 << (63 - shift);
        UNROLL for (int k = 0; k < WALLS; k++, items &= items - 1) {
            const Exits& exits = sieve.exits[first + (k ? lowest_or_64(items) % 64 : 0)];
            u64 open;
            __builtin_memcpy(&open, (char*)needed(node) + (W == 2 ? exits.byte : 0), 8);
            walls[k] = sieve.walls + (exits.first_wall + EXIT_NUMBERS.of[squeeze(open, exits.mask)]) * width();
        }
    }

    STEP void drop_walls(Node& node, const Vector* const* found) const {
        const Vector* walls[WALLS];  // a copy, which no write to the node can change
        UNROLL for (int k = 0; k < WALLS; k++) walls[k] = found[k];
        for (i64 v = 0; v < width(); v++) {
            Vector any = {};
            UNROLL for (int k = 0; k < WALLS; k++) any |= walls[k][v];
            live(node)[v] &= ~any;
        }
    }

    // Write down every effect if the width is known, and every wall if the sieve is narrow. The first wall is empty.
    STEP void tabulate(Sieve& own, char*& free) const {
        for (i64 p = 0; V && p < sieve.placements; p++) find_effect(p, own.effects + p * length());
        if (!NARROW) return;
        own.exits = take<Exits>(free, no_item() + 1), own.walls = take<Vector>(free, 0);
        u32 walls = 0;
        const auto put = [&](u64 item, u64 one, u64 other) {
            for (i64 v = 0; v < width(); v++) own.walls[walls * width() + v] = wall(item, one, other, v);
            walls++;
        };
        put(0, 0, 0), __builtin_memset(own.exits, 0, (no_item() + 1) * sizeof(Exits));
        each_of(sieve.linked, W, [&](u64 item) {
            const u64* const around = sieve.around + item * W;
            Exits exits = {0, u32(W == 1 ? 0 : around[0] ? lowest(around[0]) / 8 : 8), walls - 1};
            __builtin_memcpy(&exits.mask, (char*)around + exits.byte, 8);
            if (W == 2 && exits.byte < 8 && around[1] >> 8 * exits.byte) return;  // its neighbours lie too far apart
            own.exits[item] = exits;
            each_of(around, W, [&](u64 last) {
                each_of(around, W, [&](u64 first) { if (first <= last) put(item, first, last); });
            });
        });
        free = (char*)(own.walls + walls * width());
    }

    // --- Branching

    // Whether each counter that is still needed has a live holder. Notes what one more use of each would do.
    STEP bool counters_allow(Node& node) const {
        Counters& own = counted(node);
        own.fills = own.settles = 0;
        for (i64 c = 0; c < counters; c++) {
            own.fills |= u64(own.left[c] == 1) << c, own.settles |= u64(own.left[c] <= leeway[c] + 1) << c;
        }
        for (u64 owed = needed(node)[0] & ~branchable(0); owed; owed &= owed - 1) {
            Vector some = {};
            for (i64 v = 0; v < width(); v++) some |= row(lowest(owed))[v] & live(node)[v];
            if (popcount(lanes::empty(some)) == lanes::COUNT) return false;
        }
        return true;
    }

    // Begin on the live holders of the best item, from a block on. `occupied` is 0 if there are none.
    STEP void branch(Node& node, i64 block = 0) const {
        const Vector* const holders = row(item_of(node.best));
        u64 occupied = 0;
        do {
            const i64 vectors = V ? V : lesser(BLOCK, width() - block);
            u64 empty = 0;
            for (i64 v = 0; v < vectors; v++)
                empty |= lanes::empty(holders[block + v] & live(node)[block + v]) << lanes::COUNT * v;
            occupied = empty ^ ~0ull >> (64 - lanes::COUNT * vectors), node.block = block;
        } while (!V && !occupied && (block += BLOCK) < width());
        node.occupied = occupied, node.untried = ~0ull;
    }

    // Remove an untried placement, and return its position.
    STEP u64 next_untried(Node& node) const {
        const u64 at = (V ? 0 : node.block * lanes::COUNT) + lowest(node.occupied);
        const u64 word = ((const u64*)row(item_of(node.best)))[at] & ((u64*)live(node))[at] & node.untried;
        const u64 rest = word & (word - 1), ended = -u64(!rest);
        node.untried = rest | ended, node.occupied &= node.occupied + ended;
        if (!V && !node.occupied && node.block + BLOCK < width()) branch(node, node.block + BLOCK);
        return 64 * at + lowest(word);
    }
};

}  // namespace sift
#endif
