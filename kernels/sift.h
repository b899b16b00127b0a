// The depth-first count with the tightest rule on a CPU, a thread per state, states taken from a queue.
//
// A node is the list of its live placements, each as a mask of the items that it uses. Most children are dead
// ends, and one pass over the parent's list shows that: the OR of the masks that do not clash with the child
// lacks a needed item. Only a child that passes gets a list of its own, and has its items counted. When the
// items that are left fit in fewer words, the masks are squeezed. The clash matrix of kernels/dive.h, which
// suits a warp, has to count every item for every child.
//
// The lowest bits of a mask stand for the counters that allow more than one use, and are never squeezed out.
// As in kernels/dive.h the stack lies in an arena, so that a launch can stop after `budget` nodes.
#pragma once
#include "lanes.h"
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

// Followed by needed[words] and then, on a cache line, the list: word w of mask i is at [w * stride + i].
struct Node {
    Node* parent;
    u64* list;
    i64 words, size, stride;
    i64 item;     // the bit to cover
    i64 block;    // `untried` has that item's placements among the 64 from here
    u64 untried;
    u64 fills;    // the bits of word 0 that one more use blocks
    u64 settles;  // and those that it leaves no longer needed
    u64 used;     // the counters of the placement that led here
    STEP u64* needed() { return (u64*)(this + 1); }
};

// The start of an arena. gpusolve/backends/sift.py reads the first two words.
struct Thread {
    Node* top;
    i64 nodes;
    u64 state, found;
    i32 left[64];
};

STEP u64* on_a_line(void* at) { return (u64*)((u64(at) + 63) & ~63ull); }

STEP Node* start_node(void* at, Node* parent, i64 words, i64 room) {
    Node* node = (Node*)at;
    node->parent = parent, node->words = words, node->stride = (room + 15) & ~7;
    node->list = on_a_line(node->needed() + words);
    return node;
}

// In what follows W is the number of words, or 0 for any.
template <int W>
STEP lanes::Picks unblocked(const u64* list, i64 stride, i64 words, const u64* blocked) {
    lanes::Vector clash = lanes::load(list) & lanes::splat(blocked[0]);
    for (i64 w = 1; w < (W ? W : words); w++) clash |= lanes::load(list + w * stride) & lanes::splat(blocked[w]);
    return lanes::zeros(clash);
}

// The items that some unblocked placement of a list uses.
template <int W>
STEP void reachable(const u64* list, i64 size, i64 stride, i64 any, const u64* blocked, u64* reach) {
    const i64 words = W ? W : any;
    lanes::Vector sums[W ? W : MOST_WORDS];
    for (i64 w = 0; w < words; w++) sums[w] = lanes::splat(0);
    for (i64 i = 0; i < size; i += lanes::COUNT) {
        const lanes::Picks live = unblocked<W>(list + i, stride, words, blocked);
        for (i64 w = 0; w < words; w++) sums[w] = lanes::unite(sums[w], live, lanes::load(list + w * stride + i));
    }
    for (i64 w = 0; w < words; w++) reach[w] = lanes::united(sums[w]);
}

template <int W>
STEP void keep_unblocked(const u64* list, i64 size, i64 stride, const u64* blocked, Node& child) {
    const i64 words = W ? W : child.words, to_stride = child.stride;
    u64* const to = child.list;
    i64 kept = 0;
    for (i64 i = 0; i < size; i += lanes::COUNT) {
        const lanes::Picks live = unblocked<W>(list + i, stride, words, blocked);
        for (i64 w = 0; w < words; w++) lanes::pack(to + w * to_stride + kept, live, lanes::load(list + w * stride + i));
        kept += popcount(lanes::bits(live));
    }
    child.size = kept;
}

// Move the bits that `keep` selects down next to each other, in `count` masks.
STEP void squeeze_masks(u64* masks, i64 count, i64 stride, i64 words, const u64* keep) {
    for (i64 w = 0, filled = 0; w < words; filled += popcount(keep[w++])) {
        u64 *from = masks + w * stride, *to = masks + (filled >> 6) * stride;
        const u64 chosen = keep[w];
        const int shift = filled & 63;
        const bool spills = shift + popcount(chosen) > 64;
        for (i64 i = 0; i < count; i++) {
            const u64 part = squeeze(from[i], chosen);
            to[i] = shift ? to[i] | part << shift : part;
            if (spills) to[stride + i] = part >> (64 - shift);
        }
    }
}

// Pad a new node's list, and choose its item.
template <int W>
STEP void choose(Node& node, u64 counters) {
    const i64 words = W ? W : node.words, size = node.size;
    u32 best = ~0u;
    for (i64 w = 0; w < words; w++) {
        u64* const masks = node.list + w * node.stride;
        UNROLL for (int i = 0; i < 8; i++) masks[size + i] = ~0ull;
        const u64 among = node.needed()[w] & (w ? ~0ull : ~counters);
        if (W != 1 && !among) continue;
        lanes::Census a, b, c, d;  // the padding adds the same to every count
        for (i64 i = 0; i < size; i += 4) a.add(masks[i]), b.add(masks[i + 1]), c.add(masks[i + 2]), d.add(masks[i + 3]);
        a.add(b), c.add(d), a.add(c);
        const u32 rarest = a.rarest(among), rank = (rarest >> 8) << 16 | (w * 64 + (rarest & 63));
        best = rank < best ? rank : best;
    }
    node.item = best & 0xffff, node.block = -64, node.untried = 0;
}

// Finish a node whose list is filtered. `reach` has the items that are still in it.
template <int W>
STEP void complete(const SiftArgs& a, const Thread& thread, Node& node, u64* reach) {
    const u64 counters = (1ull << a.counters) - 1;
    node.fills = node.settles = ~counters;
    for (i64 c = 0; c < a.counters; c++) {
        node.fills |= u64(thread.left[c] == 1) << c;
        node.settles |= u64(thread.left[c] <= a.leeway[c] + 1) << c;
    }
    if (W != 1) {
        const i64 words = W ? W : node.words;
        i64 items = 0;
        reach[0] |= counters;
        for (i64 w = 0; w < words; w++) items += popcount(reach[w]);
        if (items <= 64 * (words - 1)) {
            squeeze_masks(node.list, node.size, node.stride, words, reach);
            squeeze_masks(node.needed(), 1, 1, words, reach);
            node.words = (items + 63) / 64;
            return choose<0>(node, counters);
        }
    }
    choose<W>(node, counters);
}

STEP bool next_candidates(Node& node) {
    const u64* const masks = node.list + (node.item >> 6) * node.stride;
    const lanes::Vector item = lanes::splat(1ull << (node.item & 63));
    while ((node.block += 64) < node.size) {
        const i64 count = node.size - node.block < 64 ? node.size - node.block : 64;
        u64 without = 0;
        for (i64 i = 0; i < count; i += lanes::COUNT)
            without |= u64(lanes::bits(lanes::zeros(lanes::load(masks + node.block + i) & item))) << i;
        if ((node.untried = ~without & ~0ull >> (64 - count))) return true;
    }
    return false;
}

// Search until the top node has another width, or there is none, or the launch is over.
template <int W>
void search(const SiftArgs& a, Thread& thread) {
    const u64 counters = (1ull << a.counters) - 1;
    const i64 words = W ? W : thread.top->words;
    Node* top = thread.top;
    i64 nodes = thread.nodes;
    while (top && top->words == words && nodes < a.budget) {
        if (!top->untried && !next_candidates(*top)) {
            for (u64 used = top->used; used; used &= used - 1) thread.left[lowest(used)]++;
            top = top->parent;
            continue;
        }
        const u64 *const list = top->list, *const mask = list + top->block + lowest(top->untried);
        const i64 size = top->size, stride = top->stride;
        top->untried &= top->untried - 1;
        nodes++;

        u64 blocked[W ? W : MOST_WORDS], needed[W ? W : MOST_WORDS], reach[W ? W : MOST_WORDS], open = 0, lost = 0;
        for (i64 w = 0; w < words; w++) {
            blocked[w] = mask[w * stride] & (w ? ~0ull : top->fills);
            needed[w] = top->needed()[w] & ~(mask[w * stride] & (w ? ~0ull : top->settles));
            open |= needed[w] & (w ? ~0ull : ~counters);
        }
        if (!open) {
            thread.found += !needed[0];
            if (a.first && thread.found) top = nullptr;
            continue;
        }
        reachable<W>(list, size, stride, words, blocked, reach);
        for (i64 w = 0; w < words; w++) lost |= needed[w] & ~reach[w];
        if (lost) continue;

        top = start_node(top->list + words * stride, top, words, size);
        for (i64 w = 0; w < words; w++) top->needed()[w] = needed[w];
        for (u64 used = top->used = *mask & counters; used; used &= used - 1) thread.left[lowest(used)]--;
        keep_unblocked<W>(list, size, stride, blocked, *top);
        complete<W>(a, thread, *top, reach);
    }
    thread.top = top, thread.nodes = nodes;
}

// Make the thread's state its top node, unless it is a solution or a dead end.
inline void begin(const SiftArgs& a, Thread& thread) {
    const u64* const key = a.keys + thread.state * a.words;
    Node* const node = start_node(&thread + 1, nullptr, a.words, a.placements);
    u64 reach[MOST_WORDS], open = 0, lost = 0, *const needed = node->needed();
    for (i64 w = 0; w < a.words; w++) open |= needed[w] = a.needed[w] & ~key[w];
    for (i64 c = 0; c < a.counters; c++) {
        thread.left[c] = a.left[thread.state * a.counters + c];
        needed[0] |= u64(thread.left[c] > a.leeway[c]) << c;
    }
    thread.found = !open && !needed[0];
    thread.nodes += 1 + a.placements / 64;
    reachable<0>(a.masks, a.placements, a.placements, a.words, key, reach);
    for (i64 w = 0; w < a.words; w++) lost |= needed[w] & ~reach[w];
    if (!open || lost) return;
    node->used = 0;
    keep_unblocked<0>(a.masks, a.placements, a.placements, key, *node);
    complete<0>(a, thread, *node, reach);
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
