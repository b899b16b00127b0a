// The depth-first count with the tightest rule on a CPU, a thread per state, states taken from a queue.
//
// A node is the list of its live placements, each as a mask of the items that it uses. Most children are dead
// ends, and one pass over the parent's list shows that: the OR of the masks that do not clash with the child
// lacks a needed item. Only a child that passes gets a list of its own, and has its items counted. When the
// items that are left fit in fewer words, the masks are squeezed. The clash matrix of kernels/dive.h, which
// suits a warp, has to count every item for every child.
//
// These were measured on Bedlam and O'Beirne's hexagon, and left out. Probing several items before choosing one,
// even near the root alone, and screening every live placement, each cost as much as it saved. Counting dark and
// light cells, and remembering recent nodes, each spared under 2% of the nodes. Preferring pieces to cells, and
// interleaving several searches to hide their latency, were slower. Dropping the placements that would wall in a cell
// beside the last piece spared a quarter of the nodes but only a tenth of the time, and slowed burrs by half.
//
// The lowest bits of a mask stand for the counters that allow more than one use, and are never squeezed out.
// As in kernels/dive.h the stack lies in an arena, so that a launch can stop after `budget` nodes.
#pragma once
#include "census.h"
#include "squeezer.h"
#ifndef __CUDACC__

struct SiftArgs {
    const u64* masks;  // [words, placements], padded to a multiple of 8 with masks that are all ones
    i64 words;
    i64 placements;
    i64 counters;
    const i32* leeway;  // [counters], the most uses less the least
    const u64* needed;  // [words]
    const u64* keys;    // [states, words], the items that are used up, and a bit that only the padding has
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

constexpr int MOST_WORDS = 32;

// Lists are short, so an unrolled loop and its remainder only add branches that are guessed wrong.
#define ROLLED _Pragma("GCC unroll 1")

// Clang vectorises a loop through pointers that may be equal only if it is told that the turns are independent.
// It warns where it cannot, as in the other builds.
#if defined(__clang__) && defined(__AVX2__) && !defined(__AVX512F__)
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT
#endif

// Some masks. Word w of mask i is at[w * stride + i].
struct List {
    u64* at;
    i64 size, stride;
};

// Followed by needed[words], and then by the memory of its lists.
struct Node {
    Node* parent;
    i64 words;
    List live;
    List untried;  // the placements of its tightest item that lead to no dead end
    u64 fills;     // the bits of word 0 that one more use blocks
    u64 settles;   // and those that it leaves no longer needed
    u64 used;      // the counters of the placement that led here
    STEP u64* needed() { return (u64*)(this + 1); }
};

// The start of an arena. gpusolve/backends/sift.py reads the first two words.
struct Thread {
    Node* top;
    i64 nodes;
    u64 state, found;
    i32 left[64];
};

STEP i64 stride_for(i64 size) { return (size + lanes::Census::BATCH + 7) & ~7; }

STEP Node* start_node(void* at, Node* parent, i64 words, i64 most) {
    Node* node = (Node*)at;
    node->parent = parent, node->words = words;
    node->live.at = (u64*)((u64(node->needed() + words) + 63) & ~63ull), node->live.stride = stride_for(most);
    return node;
}

// In what follows W is the number of words, or 0 for any.
template <int W>
STEP lanes::Picks unblocked(List list, i64 i, i64 words, const u64* blocked) {
    if (W == 1) return lanes::disjoint(lanes::load(list.at + i), lanes::splat(blocked[0]));
    lanes::Vector clash = lanes::load(list.at + i) & lanes::splat(blocked[0]);
    for (i64 w = 1; w < (W ? W : words); w++) clash |= lanes::load(list.at + w * list.stride + i) & lanes::splat(blocked[w]);
    return lanes::disjoint(clash, clash);
}

// Copy the masks that `pick` chooses, and return their number.
template <int W, typename Pick>
STEP i64 copy_some(List from, List to, i64 words, Pick pick) {
    i64 size = 0;
    ROLLED for (i64 i = 0; i < from.size; i += lanes::COUNT) {
        const lanes::Picks picks = pick(i);
        for (i64 w = 0; w < (W ? W : words); w++)
            lanes::pack(to.at + w * to.stride + size, picks, lanes::load(from.at + w * from.stride + i));
        size += popcount(lanes::bits(picks));
    }
    return size;
}

// Move the bits that `keep` selects down next to each other. They must fit in fewer words.
STEP void squeeze_masks(List list, i64 words, const u64* keep) {
    if (const int shift = popcount(keep[0]); words == 2 && shift < 64) {  // the commonest case, in one pass
        const u64* const high = list.at + list.stride;
        const Squeezer low_bits(keep[0]), high_bits(keep[1]);
        _Pragma("GCC unroll 4") for (i64 i = 0; i < list.size; i++)
            list.at[i] = low_bits(list.at[i]) | high_bits(high[i]) << shift;
        return;
    }
    for (i64 w = 0, filled = 0; w < words; filled += popcount(keep[w++])) {
        u64 *from = list.at + w * list.stride, *to = list.at + (filled >> 6) * list.stride;
        const Squeezer chosen(keep[w]);
        const int shift = filled & 63;
        const bool spills = shift + popcount(keep[w]) > 64;
        INDEPENDENT for (i64 i = 0; i < list.size; i++) {
            const u64 part = chosen(from[i]);
            to[i] = shift ? to[i] | part << shift : part;
            if (spills) to[list.stride + i] = part >> (64 - shift);
        }
    }
}

// Squeeze a node's masks if the items that are still in them fit in fewer words.
template <int W>
STEP bool shorten(Node& node, u64 counters) {
    const i64 words = W ? W : node.words;
    u64 present[W ? W : MOST_WORDS];
    i64 items = 0;
    for (i64 w = 0; w < words; w++) {
        u64* const masks = node.live.at + w * node.live.stride;
        lanes::Vector sum = lanes::splat(node.needed()[w] | (w ? 0 : counters));
        lanes::store(masks + node.live.size, lanes::splat(0));
        ROLLED for (i64 i = 0; i < node.live.size; i += lanes::COUNT) sum |= lanes::load(masks + i);
        items += popcount(present[w] = lanes::united(sum));
    }
    if (items > 64 * (words - 1)) return false;
    squeeze_masks(node.live, words, present);
    squeeze_masks({node.needed(), 1, 1}, words, present);
    node.words = (items + 63) / 64;
    return true;
}

// Pad a node's list with masks that clash with everything, and return the needed item that is rarest in it.
// Of equals it takes the last, which gave 1 to 17% fewer nodes than the first on four puzzles.
template <int W>
STEP i64 tightest_item(Node& node, u64 counters) {
    const i64 size = node.live.size;
    u32 best = ~0u;
    for (i64 w = 0; w < (W ? W : node.words); w++) {
        u64* const masks = node.live.at + w * node.live.stride;
        UNROLL for (int i = 0; i < lanes::Census::BATCH; i += lanes::COUNT) lanes::store(masks + size + i, lanes::splat(~0ull));
        const u64 among = node.needed()[w] & (w ? ~0ull : ~counters);
        if (W != 1 && !among) continue;
        lanes::Census census;  // the padding adds the same to every count
        ROLLED for (i64 i = 0; i < size; i += lanes::Census::BATCH) census.add(masks + i);
        const u32 rarest = census.rarest(among), rank = (rarest >> 8) << 16 | (~(w * 64 + (rarest & 63)) & 0xffff);
        best = rank < best ? rank : best;
    }
    return ~best & 0xffff;
}

// Keep the untried placements after which every needed item can still be covered, and count those that end
// a solution. GROUP of them share a pass over the list, and nothing branches on the outcome.
template <int W, int GROUP>
STEP void screen(Node& node, Thread& thread, u64 counters) {
    constexpr int MOST = W ? W : MOST_WORDS;
    const i64 words = W ? W : node.words;
    const List live = node.live, untried = node.untried;
    i64 kept = 0, solved = 0;
    for (i64 first = 0; first < untried.size; first += GROUP) {
        u64 blocked[GROUP][MOST];
        lanes::Vector reach[GROUP][MOST];
        UNROLL for (int k = 0; k < GROUP; k++) {
            for (i64 w = 0; w < words; w++) {
                blocked[k][w] = untried.at[w * untried.stride + first + k] & (w ? ~0ull : node.fills);
                reach[k][w] = lanes::splat(0);
            }
        }
        ROLLED for (i64 i = 0; i < live.size; i += lanes::COUNT) {
            UNROLL for (int k = 0; k < GROUP; k++) {
                const lanes::Picks picks = unblocked<W>(live, i, words, blocked[k]);
                for (i64 w = 0; w < words; w++)
                    reach[k][w] = lanes::unite(reach[k][w], picks, lanes::load(live.at + w * live.stride + i));
            }
        }
        UNROLL for (int k = 0; k < GROUP; k++) {
            u64 owed = 0, open = 0, lost = 0;
            for (i64 w = 0; w < words; w++) {
                const u64 mask = untried.at[w * untried.stride + first + k];
                const u64 needed = node.needed()[w] & ~(mask & (w ? ~0ull : node.settles));
                owed |= needed, open |= needed & (w ? ~0ull : ~counters), lost |= needed & ~lanes::united(reach[k][w]);
                untried.at[w * untried.stride + kept] = mask;
            }
            const bool real = first + k < untried.size;
            solved += real & !owed, kept += real & (open != 0) & !lost;
        }
    }
    node.untried.size = kept;
    thread.nodes += untried.size, thread.found += solved;
}

template <int W>
STEP void branch(Node& node, Thread& thread, u64 counters) {
    const i64 words = W ? W : node.words, item = tightest_item<W>(node, counters);
    const List live = node.live;
    const u64* const column = live.at + (W == 1 ? 0 : item >> 6) * live.stride;
    const lanes::Vector bit = lanes::splat(1ull << (item & 63));
    node.untried = {live.at + words * live.stride, 0, stride_for(live.size)};
    const List untried = node.untried;
    i64 size = 0;
    for (i64 block = 0; block < live.size; block += 64) {
        u64 without = 0;  // past the end of the list this reads memory of the arena, and ignores it
        UNROLL for (int i = 0; i < 64; i += lanes::COUNT)
            without |= u64(lanes::bits(lanes::disjoint(lanes::load(column + block + i), bit))) << i;
        for (u64 with = ~without & (live.size - block < 64 ? (1ull << (live.size - block)) - 1 : ~0ull); with; with &= with - 1, size++)
            for (i64 w = 0; w < words; w++) untried.at[w * untried.stride + size] = live.at[w * live.stride + block + lowest(with)];
    }
    node.untried.size = size;
    if (size == 1 || (W != 1 && W != 2)) return screen<W, 1>(node, thread, counters);
    if (size == 2 || W == 2) return screen<W, 2>(node, thread, counters);
    if (size == 3) return screen<W, 3>(node, thread, counters);
    screen<W, 4>(node, thread, counters);
}

// Make the rest of a new node from its parent's list.
template <int W>
STEP void fill(const SiftArgs& a, Thread& thread, Node& node, List from, const u64* blocked) {
    const u64 counters = (1ull << a.counters) - 1;
    const i64 words = node.words;
    node.live.size = copy_some<W>(from, node.live, words, [&](i64 i) { return unblocked<W>(from, i, words, blocked); });
    node.fills = node.settles = ~counters;
    for (i64 c = 0; c < a.counters; c++) {
        node.fills |= u64(thread.left[c] == 1) << c;
        node.settles |= u64(thread.left[c] <= a.leeway[c] + 1) << c;
    }
    if (W == 1 || !shorten<W>(node, counters)) return branch<W>(node, thread, counters);
    if (W > 2 && node.words == W - 1) return branch<(W > 2 ? W - 1 : 0)>(node, thread, counters);
    if (node.words == 1) return branch<1>(node, thread, counters);
    branch<0>(node, thread, counters);
}

// Search until the top node has another width, or there is none, or the launch is over.
template <int W>
void search(const SiftArgs& a, Thread& thread) {
    const i64 words = W ? W : thread.top->words;
    Node* top = thread.top;
    while (top && top->words == words && thread.nodes < a.budget && !(a.first && thread.found)) {
        if (!top->untried.size) {
            for (u64 used = top->used; used; used &= used - 1) thread.left[lowest(used)]++;
            top = top->parent;
            continue;
        }
        const i64 stride = top->untried.stride;
        const u64* const mask = top->untried.at + --top->untried.size;
        Node* const child = start_node(top->untried.at + words * stride, top, words, top->live.size);
        u64 blocked[W ? W : MOST_WORDS];
        for (i64 w = 0; w < words; w++) {
            blocked[w] = mask[w * stride] & (w ? ~0ull : top->fills);
            child->needed()[w] = top->needed()[w] & ~(mask[w * stride] & (w ? ~0ull : top->settles));
        }
        child->used = *mask & ((1ull << a.counters) - 1);
        for (u64 used = child->used; used; used &= used - 1) thread.left[lowest(used)]--;
        fill<W>(a, thread, *child, top->live, blocked);
        top = child;
    }
    thread.top = a.first && thread.found ? nullptr : top;
}

// Make the thread's state its top node, unless nothing is left to cover.
inline void begin(const SiftArgs& a, Thread& thread) {
    const u64* const key = a.keys + thread.state * a.words;
    Node* const node = start_node(&thread + 1, nullptr, a.words, a.placements);
    u64 open = 0, *const needed = node->needed();
    for (i64 w = 0; w < a.words; w++) open |= needed[w] = a.needed[w] & ~key[w];
    for (i64 c = 0; c < a.counters; c++) {
        thread.left[c] = a.left[thread.state * a.counters + c];
        needed[0] |= u64(thread.left[c] > a.leeway[c]) << c;
    }
    thread.found = !open && !needed[0];
    thread.nodes += 1 + a.placements / 64;
    if (!open) return;
    node->used = 0;
    fill<0>(a, thread, *node, {(u64*)a.masks, a.placements, a.placements}, key);
    thread.top = node;
}

inline void run(const SiftArgs& a, i64 index, Team, u64*) {
    Thread& thread = *(Thread*)(a.arena + index * a.arena_words);
    for (thread.nodes = 0; thread.nodes < a.budget;) {
        switch (thread.top ? thread.top->words : 0) {
            case 0:
                if ((thread.state = atomic_add(a.queue, 1)) >= u64(a.states)) return;
                begin(a, thread);
                break;
            case 1: search<1>(a, thread); break;
            case 2: search<2>(a, thread); break;
            case 3: search<3>(a, thread); break;
            case 4: search<4>(a, thread); break;
            default: search<0>(a, thread);
        }
        if (!thread.top) a.found[thread.state] = thread.found;
    }
}

}  // namespace sift

HOST(sift, SiftArgs, sift::run)
#endif
