// The depth-first count or listing with the tightest rule on a CPU, a thread per state, states taken from a queue.
//
// A node is a set of live placements. An item is weighed by counting the live ones among its holders. A child weighs
// only the four items that it guesses to be tightest, and that shows most dead ends. If it lives, it drops the
// placements that would wall in a cell, which spares a third of the nodes. It weighs all the items only if those four
// were not tight. At depths where subtrees have been large, a poor choice costs most, so all the items are always
// weighed, and a node may get a smaller sieve of its own.
//
// The search goes down in batches of nodes. Each step is a short loop over a batch, with no branch that depends on the
// node, so the processor works on several nodes at once. One longer loop, or one node at a time, is a fifth slower.
//
// These were measured on Bedlam and O'Beirne's hexagon, and left out. Probing items before choosing one, screening
// every live placement, and choosing by the sizes of the children, each cost as much as they saved. Even the best choice
// of six items, found by searching each, spares only a fifth of the nodes. Counting dark and light cells, checking the
// size of each walled-off region, and remembering recent nodes, each spared under 3%. Searching only one of the ways in
// which two pieces make the same shape spares 6% at most, and a table of what the last two pieces can fill 13%.
// Looking a piece ahead near the root spares 6% on Bedlam, and costs 17% on the hexagon.
// Keeping a node as a list of masks, searching 256 to 1,024 states at once with a bit for each, and making smaller sieves
// for smaller subtrees were no quicker.
#pragma once
#include "stack.h"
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
    i64 first;   // whether to leave a state at its first solution
    i32* paths;  // [room, depth], solutions padded with -1, for one thread to list; null when only counting
    i64 room;    // at least BATCH, even then
    i64 depth;
};

namespace sift {

constexpr i64 COPY = 2;                // what copying a placement to a new sieve costs, next to a vector of width at a node
constexpr i64 NODE = 4;                // what a node that is spared is worth, next to weighing one item
constexpr i64 BATCH_BYTES = 12288;     // which a batch keeps to, so that it stays in the first cache
constexpr i64 LAG = 3;                 // moves that are chosen while the effect of one is fetched
constexpr i64 VECTORS_TO_A_NODE = 64;  // in the work of a listing

using AnySteps = Steps<0, 0>;

// Call `use` with a null pointer to the quickest `Steps` for a sieve.
template <int V = KNOWN_WIDTH, typename Use>
STEP void with_steps(const Sieve& sieve, Use use) {
    if constexpr (V == 0) use((AnySteps*)nullptr);
    else if (sieve.width != V) with_steps<V - 1>(sieve, use);
    else if (sieve.words == 1) use((Steps<V, 1>*)nullptr);
    else if (sieve.words == 2) use((Steps<V, 2>*)nullptr);
    else use((Steps<V, 0>*)nullptr);
}

inline void tabulate(Sieve& sieve, char*& free) {
    with_steps(sieve, [&](auto* kind) {
        const __typeof__(*kind) steps{sieve};
        steps.tabulate(sieve, free);
    });
}

// A listing is not timed, so it counts the vectors that it reads as more nodes.
STEP void charge(const SiftArgs& a, Thread& thread, i64 vectors) { thread.nodes += a.paths ? vectors / VECTORS_TO_A_NODE : 0; }

// Make every placement of a node live, and work out its rooms from the items that it needs.
inline void fill(const AnySteps& steps, Node& node) {
    const Sieve& sieve = steps.sieve;
    u64 *const live = (u64*)steps.live(node), *const needed = steps.needed(node);
    for (i64 w = 0; w < sieve.width * lanes::COUNT; w++)
        live[w] = w < sieve.placements / 64 ? ~0ull : w > sieve.placements / 64 ? 0 : (1ull << sieve.placements % 64) - 1;
    for (i64 item = 0; item < 64 * sieve.words; item++) {
        const u64* const around = sieve.around + item * sieve.words;
        u8& room = ((u8*)steps.rooms(node))[item] = has(needed, item) ? 0 : CLOSED;
        for (i64 w = 0; w < sieve.words; w++) room += EXIT * popcount(around[w] & needed[w]);
        if (!steps.size(around)) room += NO_NEIGHBOURS;
        ((u8*)steps.guesses(node))[item] = 0;
    }
}

// Give a batch a sieve of only its one node's `size` live placements and their items. Each needed item must have some.
inline Node& narrowed(const SiftArgs& a, Batch& batch, Node& node, i64 size) {
    const AnySteps from{*batch.sieve, a.counters, a.leeway};
    Item moved[MOST_ITEMS];
    i64 items = 0;
    for (i64 item = 0; item < from.sieve.items; item++)
        moved[item] = item < a.counters || has(from.needed(node), item) || from.exact_weight(item, node) ? items++ : DROPPED;
    batch.sieve = &smaller_sieve(batch.end, {a.counters, a.longest}, from.sieve, (u64*)from.live(node), size, moved, items);
    const AnySteps to{*batch.sieve, a.counters, a.leeway};
    Node& copy = *(Node*)take<char>(batch.end, to.node_bytes());
    __builtin_memset(to.needed(copy), 0, 8 * to.words());
    move_items(from.needed(node), from.words(), moved, to.needed(copy));
    if (a.counters) __builtin_memcpy(&to.counted(copy), &from.counted(node), to.counters_bytes());
    write_rooms(*batch.sieve, to.needed(copy)), fill(to, copy), tabulate(*batch.sieve, batch.end);
    for (i64 item = 0; item < from.sieve.items; item++)
        if (moved[item] != DROPPED) ((u8*)to.guesses(copy))[moved[item]] = ((u8*)from.guesses(node))[item];
    copy.best = moved[Item(node.best)], copy.parent = node.parent;
    return copy;
}

// Write down the placements that have led to a node.
inline void list(const SiftArgs& a, Thread& thread, Batch* batch, Node* node) {
    i32 *path = a.paths + thread.listed++ * a.depth, *const end = path + a.depth;
    for (; batch->parent; batch = batch->parent, node = node->parent) {
        char* free = (char*)(batch + 1);
        const i64 offset = batch->sieve == batch->parent->sieve ? (char*)node - (char*)take<Node>(free, 0) : 0;
        *path++ = batch->placed[offset / AnySteps{*batch->sieve, a.counters, a.leeway}.node_bytes()];
    }
    while (path < end) *path++ = -1;
}

// Count a node that needs nothing as a solution. If it needs just one item, each live holder of that makes a
// solution, and a loose packing has very many, so a count does not visit them. Returns whether the node is done with.
template <typename Steps>
STEP bool finish(const SiftArgs& a, const Steps& steps, Thread& thread, Batch& batch, Node& node) {
    const i64 owed = steps.counters ? popcount(steps.counted(node).owed) : 0, needs = steps.size(steps.needed(node)) + owed;
    if (needs > 1) return false;
    if (a.paths) return !needs && (list(a, thread, &batch, &node), true);
    i64 last = -1;
    each_of(steps.needed(node), steps.words(), [&](i64 item) { last = item; });
    return thread.found += owed ? 0 : last < 0 ? 1 : steps.exact_weight(last, node), true;
}

// Open the only node of a batch, whose subtree may be large.
__attribute__((noinline)) inline void open_with_care(const SiftArgs& a, Thread& thread, Batch& batch, Node& node) {
    const AnySteps steps{*batch.sieve, a.counters, a.leeway};
    const Sieve& sieve = steps.sieve;
    __builtin_memset(steps.due(node), 0, 8 * sieve.words);
    each_of(steps.needed(node), sieve.words, [&](u64 item) {
        if (((u8*)steps.rooms(node))[item] < 3 * EXIT && has(sieve.linked, item)) add(steps.due(node), item);
    });
    steps.keep_open(node);
    node.best = steps.best_of_all(node);
    if (!can_branch(node.best) || (a.counters && !steps.counters_allow(node))) return;
    if (weight_of(node.best) > 8) {  // then many holders were counted as one
        node.best = NO_CHOICE;
        each_of(steps.needed(node), sieve.words, [&](i64 item) {
            node.best = lesser(node.best, Choice(lesser(steps.exact_weight(item, node), 0xfffell) << 16 | item));
        });
    }
    const i64 size = steps.exact_weight(steps.no_item(), node), items = steps.size(steps.needed(node)) + sieve.spare;
    const i64 saved = sieve.width - width_for(size) + PER_WORD * (sieve.words - words_for(items));
    const i64 cost = COPY * (size + sieve.items * sieve.width / 16 + items * items / 32);
    // Each sieve has at most half the placements of the last, which the size of an arena relies on.
    const bool pays = 2 * size <= sieve.placements && thread.levels[thread.depth].subtree / MEMORY * saved > cost;
    charge(a, thread, 4 * items * sieve.width + 64 * cost * pays);
    Node& top = pays ? narrowed(a, batch, node, size) : node;
    AnySteps{*batch.sieve, a.counters, a.leeway}.branch(top);
    const double share = batch.parent ? batch.parent->share : 1;
    thread.begun -= share, batch.share = share / steps.exact_weight(Item(node.best), node);
    batch.ring[batch.tail++] = &top, enter(thread, batch);
}

// Some of the nodes of a batch that is being made.
struct Nodes {
    i64 size;
    Node* at[BATCH];
};

// Call `step` with each node, and keep those for which it is true. `kept` may be the same list.
template <typename Step>
STEP i64 filter(const Nodes& nodes, Node** kept, Step step) {
    i64 count = 0;
    for (i64 i = 0, size = nodes.size; i < size; i++) {
        Node& node = *nodes.at[i];
        kept[count] = &node, count += step(node);
    }
    return count;
}

// Make up to `most` children of the top batch's nodes, at the end of a new batch. Returns how many.
template <typename Steps>
STEP i64 make_children(const Steps& steps, Batch& top, i64 most, bool lists, Batch& batch) {
    struct {
        Node* parent;
        const Vector* effect;
        u64 position;
    } moves[BATCH];
    i64 size = 0, made = 0;
    char* end = batch.end;
    const auto make = [&]() INLINED {
        Node& node = *(Node*)end;
        const auto& move = moves[made++];
        const bool is_kept = Steps::TABULATED || move.effect;
        if (!is_kept) steps.find_effect(move.position, steps.live(node));
        steps.place(*move.parent, is_kept ? move.effect : steps.live(node), node), end += steps.node_bytes();
    };
    u32 head = top.head, tail = top.tail;
    for (; size < most && head != tail; size++) {
        Node& parent = *(moves[size].parent = top.ring[head++ % BATCH]);
        moves[size].effect = steps.fetch(moves[size].position = steps.next_untried(parent));
        const bool has_more = parent.occupied;
        top.ring[tail % BATCH] = &parent, tail += has_more;
        if (size >= LAG) make();
    }
    while (made < size) make();
    top.head = head, top.tail = tail;
    for (i64 i = 0; steps.counters && i < size; i++)
        steps.use_counters(*moves[i].parent, moves[i].position, steps.nth(batch.end, i));
    for (i64 i = 0; lists && i < size; i++) batch.placed[i] = steps.sieve.origins[moves[i].position];
    return batch.end = end, size;
}

// Drop the walls of each node, and branch. All the items are weighed first if the best so far is not tight.
template <typename Steps>
STEP void open_all(const SiftArgs& a, const Steps& steps, Thread& thread, const Nodes& nodes, Batch& batch) {
    Level& level = thread.levels[thread.depth];
    const Vector* walls[BATCH][WALLS];
    Nodes unsure;
    const u32 tight = level.trust / TRUST;
    i64 tail = 0, doubts = 0;
    for (i64 i = 0; Steps::NARROW && i < nodes.size; i++) steps.find_walls(*nodes.at[i], walls[i]);
    for (i64 i = 0, size = nodes.size; i < size; i++) {
        Node& node = *nodes.at[i];
        const bool loose = weight_of(node.best) > tight;
        Steps::NARROW ? steps.drop_walls(node, walls[i]) : steps.keep_open(node);
        steps.branch(node);
        batch.ring[tail] = unsure.at[doubts] = &node, tail += !loose & (node.occupied != 0), doubts += loose;
    }
    const i64 child = NODE * lesser(16ll, 1 + level.subtree / MEMORY / 2);
    i64 trust = level.trust;
    charge(a, thread, (unsure.size = doubts) * steps.size(steps.needed(*nodes.at[0])) * (2 * steps.width() + 6));
    batch.tail = tail + filter(unsure, batch.ring + tail, [&](Node& node) INLINED {
        const i64 before = weight_of(node.best), after = weight_of(node.best = steps.best_of_all(node));
        trust += (before == tight + 1) * (steps.size(steps.needed(node)) - (before - after) * child);
        return can_branch(node.best) && (steps.branch(node), true);
    });
    level.trust = trust < TRUST ? TRUST : lesser(trust, 9 * TRUST);
}

// Make a batch of the top batch's next children, and enter it unless all are solutions or dead ends.
template <typename Steps>
__attribute__((noinline)) void expand(const SiftArgs& a, Thread& thread) {
    Batch &top = *thread.top, &batch = new_batch(top.end, &top, top.sieve);
    const Steps steps{*top.sieve, a.counters, a.leeway};
    const bool careful = thread.levels[thread.depth].subtree > LARGE * MEMORY;
    i64 most = careful ? 1 : lesser<i64>(BATCH, 1 + u32(BATCH_BYTES) / u32(steps.node_bytes()));
    if (a.first || a.paths) most = lesser(most, 1 + (thread.clock - thread.began) / 16);  // the first descent may be enough
    char* const children = batch.end;
    const i64 size = make_children(steps, top, most, a.paths, batch);
    thread.nodes += size, thread.clock += size, thread.begun += size * top.share, charge(a, thread, 6 * size * steps.length());
    u64 folded[BATCH][4];
    Nodes nodes;
    i64 alive = 0;
    for (i64 i = 0; i < size; i++) steps.gather(steps.nth(children, i).picks, steps.nth(children, i), folded[i]);
    for (i64 i = 0; i < size; i++) {
        Node& node = *(nodes.at[alive] = &steps.nth(children, i));
        alive += weight_of(node.best = steps.best_pick(folded[i], node)) != 0;
    }
    nodes.size = alive;
    nodes.size = filter(nodes, nodes.at, [&](Node& node) INLINED {
        return steps.settle(node), !finish(a, steps, thread, batch, node);
    });
    if (steps.counters) nodes.size = filter(nodes, nodes.at, [&](Node& node) { return steps.counters_allow(node); });
    if (!nodes.size) return;
    if (careful) return open_with_care(a, thread, batch, *nodes.at[0]);
    open_all(a, steps, thread, nodes, batch);
    enter(thread, batch);
}

// Make the thread's state its top node, unless it is a solution or a dead end.
inline void begin(const SiftArgs& a, Thread& thread) {
    if (!thread.whole) {
        thread.free = (char*)(&thread + 1), thread.clock = 0;
        thread.whole = &whole_sieve(thread.free, {a.counters, a.longest}, a.items, a.placements, a.covers,
                                    a.neighbours, a.degree, a.needed);
        tabulate(*thread.whole, thread.free);
        for (i64 depth = 0; depth <= a.items + 1; depth++) thread.levels[depth] = Level();
    }
    const AnySteps steps{*thread.whole, a.counters, a.leeway};
    const u64* const key = a.keys + thread.state * steps.words();
    Batch& batch = new_batch(thread.free, nullptr, thread.whole);
    Node& node = *(Node*)take<char>(batch.end, steps.node_bytes());
    for (i64 w = 0; w < steps.words(); w++) steps.needed(node)[w] = a.needed[w] & ~key[w];
    steps.needed(node)[0] &= -(1ull << a.counters);
    if (a.counters) steps.counted(node).owed = 0;
    for (i64 c = 0; c < a.counters; c++) {
        steps.counted(node).left[c] = a.left[thread.state * a.counters + c];
        steps.counted(node).owed |= u64(steps.counted(node).left[c] > a.leeway[c]) << c;
    }
    fill(steps, node);
    each_of(key, steps.words(), [&](u64 item) { steps.use_up(item, node); });
    thread.found = thread.depth = 0, thread.begun = 1, thread.began = thread.clock, thread.nodes += 1 + a.items / 16;
    if (!finish(a, steps, thread, batch, node)) open_with_care(a, thread, batch, node);
}

inline void run(const SiftArgs& a, i64 index, Team, u64*) {
    Thread& thread = *(Thread*)(a.arena + index * a.arena_words);
    for (thread.nodes = thread.listed = 0; thread.nodes < a.budget && thread.listed + BATCH <= a.room;) {
        const Batch* const top = thread.top;
        if (!top && (thread.state = atomic_add(a.queue, 1)) >= u64(a.states)) return;
        if (!top) begin(a, thread);
        else if (top->head == top->tail) leave(thread);
        else with_steps(*top->sieve, [&](auto* kind) { expand<__typeof__(*kind)>(a, thread); });
        if (a.first && thread.found) thread.top = nullptr;
        if (!thread.top) a.found[thread.state] = thread.found;
    }
}

}  // namespace sift

HOST(sift, SiftArgs, sift::run)
#endif
