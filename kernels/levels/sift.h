// The depth-first count with the tightest rule on a CPU, a thread per state, states taken from a queue.
//
// A node is a set of live placements. An item is weighed by counting the live ones among its holders. For a child,
// only the neighbours of its placement are weighed, and the items that were scarce in its parent. On O'Beirne's
// hexagon that costs 5% more nodes. All the items are weighed if none of those few is tight, and at depths where
// subtrees have been large, since a poor choice costs most there. At those depths a node may also get a smaller
// sieve of its own. The clash matrix of kernels/levels/dive.h, which suits a warp, has to count every item for every child.
//
// Where even the tightest item has several placements, those that would wall in a cell are dropped first. That spares
// a third of the nodes. Doing so at every node spares half of them, and costs as much as it saves.
//
// These were measured on Bedlam and O'Beirne's hexagon, and left out. Probing several items before choosing one,
// and screening every live placement, each cost as much as it saved. Counting dark and light cells, checking the size
// of each walled-off region, and remembering recent nodes, each spared under 3% of the nodes. Preferring pieces to
// cells was slower. Keeping a node as a list of masks, copied for each child, was slower on most puzzles, by up to
// 2.4 times; it was quicker on sudokus, and where there are few pieces and all are large. Searching 256 to 1,024 states
// at once, with a bit for each, was no quicker. Nor were smaller sieves for smaller subtrees: a node's time goes on
// branches that are guessed wrong, and hardly depends on the width.
//
// As in kernels/levels/dive.h the stack lies in an arena, so that a launch can stop after `budget` nodes.
#pragma once
#include "sieve.h"
#ifndef __CUDACC__

struct SiftArgs {
    const i32* covers;  // [placements, longest], the items of each in ascending order, padded with `items`
    i64 placements;
    i64 longest;
    const i32* neighbours;  // [items, degree], padded likewise. They change no count
    i64 items;
    i64 degree;
    i64 counters;       // the first items, which allow more than one use
    const i32* leeway;  // [counters], the most uses less the least
    const u64* needed;  // [words]
    const u64* keys;    // [states, words], the items that are used up
    const i32* left;    // [states, counters], the uses that each counter still allows
    i64 states;
    u64* queue;
    u64* found;
    u64* arena;  // [threads, arena_words]
    i64 arena_words;
    i64 budget;
    i64 first;  // whether to leave a state at its first solution
};

namespace sift {

constexpr u32 TIGHT = 4;    // placements. An item with no more is branched on, without weighing all the others
constexpr u32 LOOSE = 4;    // placements. A node whose tightest item has so many looks for cells that may be walled in
constexpr i64 LARGE = 600;  // nodes in a subtree
constexpr i64 COPY = 3;     // what copying a placement to a new sieve costs, next to one vector of width at one node
constexpr int MEMORY = 16;  // subtrees, over which their size is averaged
constexpr i64 BLOCK = 64 / lanes::COUNT;  // vectors, so that each of their words has a bit in one word

// The most weight that a scarce item has, below a node whose tightest item has this one.
STEP u32 scarce_limit(u32 weight) { return 2 * weight + 3; }

// A weight in the upper half and an item in the lower, so that the least is the tightest.
using Choice = u32;
constexpr Choice NO_ITEM = ~0u;
STEP u32 weight_of(Choice choice) { return choice >> 16; }
STEP u32 item_of(Choice choice) { return choice & 0xffff; }

// Followed by two sets of placements and two sets of items.
struct alignas(Vector) Node {
    Node* parent;
    const Sieve* sieve;
    u32 limit;     // for the scarce items of its children
    u32 block;     // the first vector of the block of `untried` that is being worked on
    u64 occupied;  // the words of that block that are not zero
    u64 used;      // the counters of the placement that led here
    u64 fills;     // the counters that one more use blocks
    u64 settles;   // the bits of word 0 that one more use leaves no longer needed
    i64 opened;    // the thread's clock then
    STEP Vector* live() { return (Vector*)(this + 1); }
    STEP Vector* untried(i64 width) { return live() + width; }  // the live holders of the item that it branches on
    STEP u64* needed(i64 width) { return (u64*)(live() + 2 * width); }
    STEP u64* scarce(i64 width, i64 words) { return needed(width) + words; }
    STEP char* end(i64 width, i64 words) { return (char*)(needed(width) + (2 * words + 3) / 4 * 4); }
};

// The start of an arena. gpusolve/search/levels/depth_first/sift.py reads the first two words, and clears the first three.
struct Thread {
    Node* top;
    i64 nodes;  // in this launch
    const Sieve* whole;
    Node* root;
    u64 state, found;
    i64 depth, clock;  // the clock counts nodes over all launches
    i32 left[64];
    i64 subtree[MOST_ITEMS + 1];  // for each depth, MEMORY times the recent mean size
};

STEP u64 counter_bits(const SiftArgs& a) { return (1ull << a.counters) - 1; }
STEP u64 branchable(const SiftArgs& a, i64 w) { return w ? ~0ull : ~counter_bits(a); }
STEP Form form_of(const SiftArgs& a) { return {a.counters, a.longest, a.degree}; }

STEP i64 size_of(const Vector* set, const Vector* among, i64 width) {
    i64 size = 0;
    for (i64 w = 0; w < width * lanes::COUNT; w++) size += popcount(((const u64*)set)[w] & ((const u64*)among)[w]);
    return size;
}

// The number of live holders. Unless EXACT, those that have the same place in their words count as one. That is
// seldom wrong for a tight item, and never turns some into none.
template <bool EXACT>
STEP u32 weigh(const Vector* holders, const Vector* live, i64 width) {
    if (EXACT) {
        const i64 size = size_of(holders, live, width);
        return size < 0xffff ? size : 0xfffe;
    }
    Vector some = holders[0] & live[0];
    for (i64 v = 1; v < width; v++) some |= holders[v] & live[v];
    return popcount(lanes::folded(some));
}

// Weigh some of the items in word w, and return the scarce ones. It stops at one that nothing can cover.
template <bool EXACT>
STEP u64 survey(const Sieve& sieve, const Vector* live, i64 width, i64 w, u64 items, u32 limit, Choice& best) {
    const Vector* const holders = sieve.holders + 64 * w * width;
    u64 scarce = 0;
    ROLLED for (; items; items &= items - 1) {
        const u64 bit = lowest(items);
        const u32 weight = weigh<EXACT>(holders + bit * width, live, width);
        const Choice choice = weight << 16 | (64 * w + bit);
        scarce |= u64(weight <= limit) << bit, best = choice < best ? choice : best;
        if (!weight) break;
    }
    return scarce;
}

// The tightest of all the needed items that a node can branch on.
template <bool EXACT>
STEP Choice survey_all(const SiftArgs& a, const Sieve& sieve, Node& node, i64 width, i64 words) {
    Choice best = NO_ITEM;
    for (i64 w = 0; w < words && weight_of(best); w++) {
        const u64 items = node.needed(width)[w] & branchable(a, w);
        node.scarce(width, words)[w] = survey<EXACT>(sieve, node.live(), width, w, items, scarce_limit(TIGHT), best);
    }
    return best;
}

// Find the placements that are still live after the one with this entry. `live` first gathers those that are not.
STEP void place(const SiftArgs& a, const Sieve& sieve, i64 width, i64 words, Node& node, const u64* entry, Vector* live) {
    const auto use_up = [&](u64 item) __attribute__((always_inline)) {
        const Vector* const holders = sieve.holders + item * width;
        for (i64 v = 0; v < width; v++) live[v] |= holders[v];
    };
    const Item *item = list_of(entry, words), *const last = item + *item;
    for (i64 v = 0; v < width; v++) live[v] = ~node.live()[v];
    ROLLED while (item < last) use_up(*++item);
    if (a.counters)
        for (u64 full = entry[0] & node.fills; full; full &= full - 1) use_up(lowest(full));
    for (i64 v = 0; v < width; v++) live[v] = ~live[v];
}

// If a linked item has just one or two neighbours left, drop the placements that use them all and not the item.
STEP void keep_open(const Sieve& sieve, i64 width, i64 words, const u64* needed, u64 item, Vector* live) {
    u64 exits = 0, first = item, last = item;
    for (i64 w = 0; w < words; w++) {
        const u64 open = sieve.around[item * words + w] & needed[w];
        first = open && !exits ? 64 * w + lowest(open | 1ull << 63) : first;
        last = open ? 64 * w + highest(open | 1) : last;
        exits += popcount(open);
    }
    // With the item as its own exit nothing is dropped, which is quicker than a branch.
    const Vector *const own = sieve.holders + item * width, *const one = sieve.holders + (exits > 2 ? item : first) * width;
    for (i64 v = 0; v < width; v++) live[v] &= ~(one[v] & sieve.holders[last * width + v] & ~own[v]);
}

// The same for the linked ones among some items. Returns whether there are any.
STEP bool keep_all_open(const Sieve& sieve, i64 width, i64 words, const u64* needed, const u64* items, Vector* live) {
    u64 any = 0;
    _Pragma("GCC unroll 2") for (i64 w = 0; w < words; w++) {
        any |= items[w] & sieve.linked[w];
        ROLLED for (u64 some = items[w] & sieve.linked[w]; some; some &= some - 1)
            keep_open(sieve, width, words, needed, 64 * w + lowest(some), live);
    }
    return any;
}

STEP void branch(const Sieve& sieve, Node& node, i64 width, Choice chosen) {
    const Vector* const holders = sieve.holders + item_of(chosen) * width;
    u64 occupied = 0;
    for (i64 v = 0; v < width; v++) {
        const Vector some = node.untried(width)[v] = holders[v] & node.live()[v];
        if (v < BLOCK) occupied |= lanes::occupied(some) << lanes::COUNT * v;
    }
    node.occupied = occupied, node.block = 0, node.limit = scarce_limit(weight_of(chosen));
}

STEP void next_block(Node& node, i64 width) {
    node.block += BLOCK;
    for (i64 v = 0; v < BLOCK && node.block + v < width; v++)
        node.occupied |= lanes::occupied(node.untried(width)[node.block + v]) << lanes::COUNT * v;
}

// Remove an untried placement of the current block, and return its position.
STEP u64 next_untried(Node& node, i64 width, i64 block) {
    const u64 at = block * lanes::COUNT + lowest(node.occupied);
    u64& word = ((u64*)node.untried(width))[at];
    const u64 bit = lowest(word), rest = word &= word - 1;
    node.occupied &= node.occupied - !rest;
    return 64 * at + bit;
}

// Count a new node as a solution, or return whether it can lead to any. If it can, its counters are used.
STEP bool enter(const SiftArgs& a, Thread& thread, const Sieve& sieve, Node& node, i64 width, Choice best) {
    if (best == NO_ITEM) return thread.found += !node.needed(width)[0], false;
    if (!weight_of(best)) return false;
    node.fills = 0, node.settles = ~counter_bits(a);
    if (a.counters) {
        for (u64 owed = node.needed(width)[0] & counter_bits(a); owed; owed &= owed - 1)
            if (!weigh<false>(sieve.holders + lowest(owed) * width, node.live(), width)) return false;
        for (u64 used = node.used; used; used &= used - 1) thread.left[lowest(used)]--;
        for (i64 c = 0; c < a.counters; c++) {
            node.fills |= u64(thread.left[c] == 1) << c;
            node.settles |= u64(thread.left[c] <= a.leeway[c] + 1) << c;
        }
    }
    node.opened = thread.clock, thread.depth++;
    return true;
}

// If just one item is still needed, each of its live holders makes a solution. A loose packing has very many.
STEP bool finish_at_once(const SiftArgs& a, Thread& thread, const Sieve& sieve, Node& node, i64 width, i64 words) {
    i64 needed = 0, item = 0;
    for (i64 w = 0; w < words; w++)
        if (const u64 items = node.needed(width)[w]) needed += popcount(items), item = 64 * w + lowest(items);
    if (needed != 1 || item < a.counters) return false;
    return thread.found += size_of(sieve.holders + item * width, node.live(), width), true;
}

STEP void leave(Thread& thread, const Node& node) {
    for (u64 used = node.used; used; used &= used - 1) thread.left[lowest(used)]++;
    i64& subtree = thread.subtree[--thread.depth];
    subtree += thread.clock - node.opened - u64(subtree) / MEMORY;
}

inline void revive_all(Node& node) {
    const Sieve& sieve = *node.sieve;
    u64* const live = (u64*)node.live();
    for (i64 w = 0; w < sieve.width * lanes::COUNT; w++)
        live[w] = w < sieve.placements / 64 ? ~0ull : w > sieve.placements / 64 ? 0 : (1ull << sieve.placements % 64) - 1;
}

// A copy of a node, with a sieve of only its `size` live placements and their items. Each needed item must have some.
inline Node& narrowed(const SiftArgs& a, Node& node, i64 size, Choice& best) {
    const Sieve& from = *node.sieve;
    Item moved[MOST_ITEMS];
    i64 items = 0;
    for (i64 item = 0; item < from.items; item++)
        moved[item] = item < a.counters || weigh<false>(from.holders + item * from.width, node.live(), from.width) ? items++ : DROPPED;
    char* free = node.end(from.width, from.words);
    const Sieve& sieve = *smaller_sieve(free, form_of(a), from, (const u64*)node.live(), size, moved, items);
    Node& copy = *take<Node>(free, 1) = node;
    copy.sieve = &sieve;
    revive_all(copy);
    for (int set = 0; set < 3; set++) {  // the needed items, the scarce ones, and the linked ones
        const u64* const before = set < 2 ? node.needed(from.width) + set * from.words : from.linked;
        u64* const after = set < 2 ? copy.needed(sieve.width) + set * sieve.words : sieve.linked;
        for (i64 w = 0; w < sieve.words; w++) after[w] = 0;
        for (i64 w = 0; w < from.words; w++) {
            for (u64 some = before[w]; some; some &= some - 1) {
                const Item item = moved[64 * w + lowest(some)];
                if (item != DROPPED) after[item / 64] |= 1ull << item % 64;
            }
        }
    }
    best += moved[item_of(best)] - item_of(best);
    return copy;
}

// Open a node whose subtree may be large, and return the new top of the stack.
__attribute__((noinline)) inline Node* open_with_care(const SiftArgs& a, Thread& thread, Node& node) {
    const Sieve& sieve = *node.sieve;
    const i64 subtree = thread.subtree[thread.depth] / MEMORY;
    keep_all_open(sieve, sieve.width, sieve.words, node.needed(sieve.width), node.needed(sieve.width), node.live());
    Choice best = survey_all<false>(a, sieve, node, sieve.width, sieve.words);
    if (weight_of(best) > 2 * TIGHT) best = survey_all<true>(a, sieve, node, sieve.width, sieve.words);
    if (!enter(a, thread, sieve, node, sieve.width, best)) return node.parent;
    const i64 size = size_of(node.live(), node.live(), sieve.width), saved = sieve.width - width_for(size);
    // Each sieve has at most half the placements of the last, which the size of an arena relies on.
    const bool pays = 2 * size <= sieve.placements && subtree * saved > COPY * (size + sieve.items * sieve.width / 16);
    Node& top = pays ? narrowed(a, node, size, best) : node;
    branch(*top.sieve, top, top.sieve->width, best);
    return &top;
}

// Search until the top node has another sieve, or there is none, or the launch is over.
// V is the sieve's width and W its number of words, or 0 for any.
template <int V, int W>
__attribute__((noinline)) void search(const SiftArgs& args, Thread& thread) {
    const SiftArgs a = args;  // copies, which no write to the arena can change
    Node* top = thread.top;
    const Sieve *const shared = top->sieve, sieve = *shared;
    const i64 width = V ? V : sieve.width, words = W ? W : sieve.words;
    while (top && top->sieve == shared && thread.nodes < a.budget && !(a.first && thread.found)) {
        const i64 block = V ? 0 : top->block;
        if (!top->occupied) {
            if (block + BLOCK < width) next_block(*top, width);
            else leave(thread, *top), top = top->parent;
            continue;
        }
        const u64* const entry = sieve.entries + next_untried(*top, width, block) * sieve.stride;
        thread.nodes++, thread.clock++;
        Node& node = *(Node*)top->end(width, words);
        Vector registers[V ? V : 1], *const live = V ? registers : node.live();
        place(a, sieve, width, words, *top, entry, live);
        Choice best = NO_ITEM;
        _Pragma("GCC unroll 2") for (i64 w = 0; w < words; w++) {
            const u64 needed = node.needed(width)[w] = top->needed(width)[w] & ~(entry[w] & (w ? ~0ull : top->settles));
            const u64 items = (entry[words + w] | top->scarce(width, words)[w]) & needed & branchable(a, w);
            node.scarce(width, words)[w] = survey<false>(sieve, live, width, w, items, top->limit, best);
            if (!weight_of(best)) break;
        }
        if (!weight_of(best)) continue;
        const u64* const scarce = node.scarce(width, words);
        if (weight_of(best) >= LOOSE && keep_all_open(sieve, width, words, node.needed(width), scarce, live)) {
            _Pragma("GCC unroll 2") for (i64 w = 0; w < words; w++) survey<false>(sieve, live, width, w, scarce[w], 0, best);
            if (!weight_of(best)) continue;
        }
        for (i64 v = 0; v < V; v++) node.live()[v] = registers[v];
        if (weight_of(best) > TIGHT && finish_at_once(a, thread, sieve, node, width, words)) continue;
        node.parent = top, node.sieve = shared, node.used = entry[0] & counter_bits(a);
        if (thread.subtree[thread.depth] > LARGE * MEMORY) {
            top = open_with_care(args, thread, node);
            continue;
        }
        if (weight_of(best) > TIGHT) best = survey_all<false>(a, sieve, node, width, words);
        if (enter(a, thread, sieve, node, width, best)) branch(sieve, node, width, best), top = &node;
    }
    thread.top = a.first && thread.found ? nullptr : top;
}

template <int W, int V = 8>
STEP void search_any_width(const SiftArgs& a, Thread& thread) {
    if constexpr (V == 0) search<0, W>(a, thread);
    else thread.top->sieve->width == V ? search<V, W>(a, thread) : search_any_width<W, V - 1>(a, thread);
}

inline void prepare(const SiftArgs& a, Thread& thread) {
    char* free = (char*)(&thread + 1);
    thread.whole = whole_sieve(free, form_of(a), a.items, a.placements, a.covers, a.neighbours);
    find_linked(*thread.whole, a.counters, a.needed);
    thread.root = take<Node>(free, 1), thread.clock = 0;
    for (i64 depth = 0; depth <= a.items; depth++) thread.subtree[depth] = 2 * LARGE * MEMORY;
}

// Make the thread's state its top node, unless it is a solution or a dead end.
inline void begin(const SiftArgs& a, Thread& thread) {
    if (!thread.whole) prepare(a, thread);
    const Sieve& sieve = *thread.whole;
    const i64 width = sieve.width;
    const u64* const key = a.keys + thread.state * sieve.words;
    Node& node = *thread.root;
    node.parent = nullptr, node.sieve = &sieve, node.used = 0;
    revive_all(node);
    for (i64 w = 0; w < sieve.words; w++) {
        node.needed(width)[w] = a.needed[w] & ~key[w];
        for (u64 used = key[w]; used; used &= used - 1)
            for (i64 v = 0; v < width; v++) node.live()[v] &= ~sieve.holders[(64 * w + lowest(used)) * width + v];
    }
    for (i64 c = 0; c < a.counters; c++) {
        thread.left[c] = a.left[thread.state * a.counters + c];
        node.needed(width)[0] |= u64(thread.left[c] > a.leeway[c]) << c;
    }
    thread.found = thread.depth = 0, thread.nodes += 1 + a.items / 16;
    thread.top = open_with_care(a, thread, node);
}

inline void run(const SiftArgs& a, i64 index, Team, u64*) {
    Thread& thread = *(Thread*)(a.arena + index * a.arena_words);
    for (thread.nodes = 0; thread.nodes < a.budget;) {
        switch (thread.top ? thread.top->sieve->words : 0) {
            case 0:
                if ((thread.state = atomic_add(a.queue, 1)) >= u64(a.states)) return;
                begin(a, thread);
                break;
            case 1: search_any_width<1>(a, thread); break;
            case 2: search_any_width<2>(a, thread); break;
            default: search_any_width<0>(a, thread);
        }
        if (!thread.top) a.found[thread.state] = thread.found;
    }
}

}  // namespace sift

HOST(sift, SiftArgs, sift::run)
#endif
