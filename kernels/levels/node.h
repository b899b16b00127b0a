// A node of kernels/levels/sift.h, and the steps that make and judge one. The common steps have no branch that
// depends on the node, so a processor works on several nodes at once.
#pragma once
#include "picks.h"
#ifndef __CUDACC__

namespace sift {

using lanes::lowest_or_64;

constexpr u8 NO_NEIGHBOURS = 5 * EXIT;    // the room of an item that has none
constexpr int KNOWN_WIDTH = 8;            // vectors. Each width up to this has code of its own
constexpr int WALLS = 3;                  // the most that are dropped at a node of a narrow sieve
constexpr i64 BLOCK = 64 / lanes::COUNT;  // vectors, so that each of their words has a bit in one word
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

// Followed by its live placements, its rooms, its guesses, two sets of items, and its `Counters` if there are any.
struct alignas(Vector) Node {
    Choice best;
    u32 block;  // the first vector of the block of placements that is being tried
    Node* parent;
    union {
        short picks[4];  // until it branches. A closed one is negative
        struct {
            u64 occupied;  // the words of the block that have untried holders of the best item
            u64 untried;   // what may be left of the lowest of those words
        };
    };
};

struct Counters {
    u64 fills;    // those that one more use blocks
    u64 settles;  // those that one more use leaves no longer needed
    u64 owed;     // those that are still needed
    i32 left[63];
};

// V is the sieve's width and W its number of words, or 0 for any. If both are known, the sieve is narrow.
template <int V, int W>
struct Steps {
    const Sieve sieve;  // a copy, which no write to the arena can change
    const i64 counters;
    const i32* const leeway;
    static constexpr bool TABULATED = V, NARROW = V && W;
    static constexpr Item ITEM_BITS = NARROW ? 255 : MOST_ITEMS - 1;

    STEP i64 width() const { return V ? V : sieve.width; }
    STEP i64 words() const { return W ? W : sieve.words; }
    STEP i64 length() const { return width() + 2 * PER_WORD * words(); }  // of a row
    STEP u64 no_item() const { return 64 * words(); }
    STEP const Vector* row(u64 item) const { return sieve.rows + item * length(); }
    STEP const Vector* holders(Choice choice) const { return row(choice & ITEM_BITS); }
    STEP const u64* entry(u64 position) const { return sieve.entries + position * sieve.stride; }

    STEP Vector* live(Node& node) const { return (Vector*)(&node + 1); }
    STEP Bytes* rooms(Node& node) const { return (Bytes*)(live(node) + width()); }
    STEP Bytes* guesses(Node& node) const { return rooms(node) + PER_WORD * words(); }
    STEP u64* needed(Node& node) const { return (u64*)(live(node) + length()); }
    STEP u64* due(Node& node) const { return needed(node) + words(); }  // the items that a step has yet to visit
    STEP Counters& counted(Node& node) const { return *(Counters*)(due(node) + words()); }
    STEP i64 counters_bytes() const { return counters ? __builtin_offsetof(Counters, left) + 4 * counters : 0; }
    STEP i64 node_bytes() const {
        return sizeof(Node) + length() * sizeof(Vector) + (16 * words() + counters_bytes() + 31) / 32 * 32;
    }
    STEP Node& nth(char* nodes, i64 index) const { return *(Node*)(nodes + index * node_bytes()); }

    STEP i64 size(const u64* items) const {
        i64 size = 0;
        for (i64 w = 0; w < words(); w++) size += popcount(items[w]);
        return size;
    }

    // --- Making a child

    // From vector `from`, sum the rows of a placement's items: so many vectors as SETS of placements, and then as BYTES.
    template <int SETS, int BYTES>
    STEP void add_up(u64 position, i64 from, Vector* effect) const {
        Vector sum[SETS + BYTES] = {};
        const Item *item = list_of(entry(position)), *const last = item + *item;
        ROLLED while (item < last) {
            const Vector* const own = row(*++item) + from;
            UNROLL for (int v = 0; v < SETS + BYTES; v++)
                sum[v] = v < SETS ? sum[v] | own[v] : Vector(Bytes(sum[v]) + Bytes(own[v]));
        }
        UNROLL for (int v = 0; v < SETS + BYTES; v++) effect[from + v] = sum[v];
    }

    // A placement's effect is the sum of its items' rows: the placements that it rules out, and the change of each byte.
    // The sums stay in registers, so a long row is taken in parts, which may overlap.
    STEP void find_effect(u64 position, Vector* effect) const {
        if constexpr (NARROW) return add_up<V, 2 * PER_WORD * W>(position, 0, effect);
        constexpr int SETS = V ? V : KNOWN_WIDTH, BYTES = 4 * PER_WORD;
        for (i64 v = 0; v < width(); v += SETS) add_up<SETS, 0>(position, lesser(v, width() - SETS), effect);
        if (words() == 1) return add_up<0, BYTES / 2>(position, width(), effect);
        for (i64 v = width(); v < length(); v += BYTES) add_up<0, BYTES>(position, lesser(v, length() - BYTES), effect);
    }

    // Have a placement's effect ready, unless they are too many to keep. A wide sieve's are worked out on demand.
    STEP const Vector* fetch(u64 position) const {
        if (!V && !sieve.known) return prefetch(entry(position)), nullptr;
        Vector* const effect = sieve.effects + position * length();
        if (!V && !sieve.known[position]) find_effect(position, effect), sieve.known[position] = true;
        for (i64 v = 0; V && v < length(); v += 64 / sizeof(Vector)) prefetch(effect + v);
        return effect;
    }

    // Make a child, and pick four items that should be tight. An item's score is its guess plus its room.
    STEP void place(Node& parent, const Vector* effect, Node& node) const {
        for (i64 v = 0; v < width(); v++) live(node)[v] = live(parent)[v] & ~effect[v];
        const Bytes *const changes = (const Bytes*)effect + width(), *const shadows = changes + PER_WORD * words();
        lanes::Shorts least = ~lanes::Shorts{};
        Bytes items;
        for (u32 lane = 0; lane < sizeof(Vector); lane++) items[lane] = lane;
        for (i64 at = 0; at < PER_WORD * words(); at++, items += u8(sizeof(Vector))) {
            const Bytes room = rooms(parent)[at] + changes[at], guess = lanes::minus(guesses(parent)[at], shadows[at]);
            const Bytes score = lanes::plus(guess, room), high = Bytes{} + u8(NARROW ? 0 : at * sizeof(Vector) >> 8);
            rooms(node)[at] = room, guesses(node)[at] = guess;
            least = lesser(least, lanes::lesser_pair(items, (score & u8(~ITEM_BITS >> 8)) | high));
        }
        *(u64*)node.picks = four_least(least), node.parent = &parent;
    }

    // For a child that lives: work out the items that it needs, and leave `due` those that have just been cramped.
    STEP void settle(Node& node) const {
        const Bytes* const before = rooms(*node.parent);
        for (i64 w = 0; w < words(); w++) {
            u64 closed = 0, cramped = 0;
            for (i64 j = 0, at = PER_WORD * w; j < PER_WORD; j++, at++) {
                const Bytes room = rooms(node)[at];
                closed |= lanes::signs(room) << sizeof(Vector) * j;
                cramped |= lanes::signs((room - u8(3 * EXIT)) & (room - before[at])) << sizeof(Vector) * j;
            }
            needed(node)[w] = ~closed, due(node)[w] = cramped & ~closed & sieve.linked[w];
        }
    }

    STEP void use_up(u64 item, Node& node) const {
        for (i64 v = 0; v < width(); v++) live(node)[v] &= ~row(item)[v];
    }

    STEP void use_counters(Node& parent, u64 position, Node& node) const {
        const u64 used = entry(position)[0], full = used & counted(parent).fills;
        each_of(&full, 1, [&](u64 counter) { use_up(counter, node); });
        counted(node).owed = counted(parent).owed & ~(used & counted(parent).settles);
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
        const Vector* rows[4];
        Vector some[4] = {};
        UNROLL for (int k = 0; k < 4; k++) rows[k] = holders(four[k]);
        for (i64 v = 0; v < width(); v++) {
            UNROLL for (int k = 0; k < 4; k++) some[k] |= rows[k][v] & live(node)[v];
        }
        lanes::fold(some, folded);
    }

    // The best of an earlier choice and four items that have been gathered. It may correct their guesses too.
    template <typename Pick>
    STEP Choice best_of(const Pick* four, const u64* folded, Choice best, Node& node, bool corrects) const {
        UNROLL for (int k = 0; k < 4; k++) {
            const u32 weight = popcount(folded[k]), pick = four[k];
            best = lesser(best, weight << 16 | pick);
            if (corrects) ((u8*)guesses(node))[pick & ITEM_BITS] = GUESSES.of[weight];
        }
        return best;
    }

    // With one word of items, the tree is too shallow for guesses to drift far.
    STEP Choice best_pick(const u64* folded, Node& node) const { return best_of(node.picks, folded, NO_CHOICE, node, W != 1); }

    STEP Choice best_of_all(Node& node) const {
        Choice best = NO_CHOICE;
        for (i64 w = 0; w < words(); w++) {
            for (u64 items = needed(node)[w], last = 1ull << highest(items | 1); items;) {
                u32 four[4];  // the last is taken again where there are fewer
                u64 folded[4];
                UNROLL for (int k = 0; k < 4; k++) four[k] = 64 * w + lowest(items | last), items &= items - 1;
                gather(four, node, folded), best = best_of(four, folded, best, node, true);
            }
        }
        return best;
    }

    // --- Keeping items open

    // The wall of a linked item with one or two exits: the placements that use those exits and not the item.
    STEP Vector wall(u64 item, u64 one, u64 other, i64 v) const { return row(one)[v] & row(other)[v] & ~row(item)[v]; }

    // Drop the walls of the items that are due.
    STEP void keep_open(Node& node) const {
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
        const u64 low = due(node)[0], high = W == 2 ? due(node)[1] : 0, in_low = -u64(low != 0);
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
        for (u64 owed = own.owed; owed; owed &= owed - 1) {
            Vector some = {};
            for (i64 v = 0; v < width(); v++) some |= row(lowest(owed))[v] & live(node)[v];
            if (popcount(lanes::empty(some)) == lanes::COUNT) return false;
        }
        return true;
    }

    // Begin on the live holders of the best item, from a block on. `occupied` is 0 if there are none.
    STEP void branch(Node& node, i64 block = 0) const {
        const Vector* const own = holders(node.best);
        u64 occupied = 0;
        do {
            const i64 vectors = V ? V : lesser(BLOCK, width() - block);
            u64 empty = 0;
            for (i64 v = 0; v < vectors; v++)
                empty |= lanes::empty(own[block + v] & live(node)[block + v]) << lanes::COUNT * v;
            occupied = empty ^ ~0ull >> (64 - lanes::COUNT * vectors), node.block = block;
        } while (!V && !occupied && (block += BLOCK) < width());
        node.occupied = occupied, node.untried = ~0ull;
    }

    // Remove an untried placement, and return its position.
    STEP u64 next_untried(Node& node) const {
        const u64 at = (V ? 0 : node.block * lanes::COUNT) + lowest(node.occupied);
        const u64 word = ((const u64*)holders(node.best))[at] & ((u64*)live(node))[at] & node.untried;
        const u64 rest = word & (word - 1), ended = -u64(!rest);
        node.untried = rest | ended, node.occupied &= node.occupied + ended;
        if (!V && !node.occupied && node.block + BLOCK < width()) branch(node, node.block + BLOCK);
        return 64 * at + lowest(word);
    }
};

}  // namespace sift
#endif
